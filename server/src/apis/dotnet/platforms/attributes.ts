import type { Attribute } from "../../../languages/csharp/syntax";
import { ifCertain } from "../../../model/certainty";
import { assemblyAttribute } from "../../../semantics/csharp/attributes";
import { evaluate } from "../../../semantics/csharp/constants";
import type { Scope } from "../../../semantics/csharp/scope";
import type { Target } from "../../../targets/target";
import { systemsIn } from "../../../workspace/dotnet/systems";

/** A platform with a version, or one that only shares the ABI, leaves the rest of the system supported. */
const WHOLE_SYSTEMS: Readonly<Record<string, string>> = {
  windows: "windows",
  linux: "linux",
  macos: "macos",
  osx: "macos",
};

/** The platforms that the attributes of one name list. */
export function platformsIn(attributes: readonly Attribute[], attributeName: string, scope: Scope): string[] {
  return attributes
    .filter(({ name }) => name === attributeName)
    .flatMap(
      ({ positional }) => ifCertain(() => String(evaluate(positional[0] ?? [], { ...scope, assumed: [] }))) ?? [],
    )
    .map((platform) => platform.toLowerCase());
}

export function namesSystem(platforms: readonly string[], { system }: Target): boolean {
  return systemsIn(platforms.join(" ")).includes(system);
}

/** Whether `[SupportedOSPlatform]` and `[UnsupportedOSPlatform]` allow a host. */
export function attributesAllow(attributes: readonly Attribute[], scope: Scope, host: Target): boolean {
  const supported = platformsIn(attributes, "SupportedOSPlatform", scope);
  const unsupported = platformsIn(attributes, "UnsupportedOSPlatform", scope);
  if (namesSystem(supported, host)) return true;
  if (unsupported.some((platform) => WHOLE_SYSTEMS[platform] === host.system)) return false;
  // Beside `Unsupported("ios")`, a `Supported("ios14")` only says from which version on it works there.
  return supported.every((platform) => unsupported.includes(platform.replace(/[\d.]+$/, "")));
}

export function assemblyAllows(from: Scope, host: Target): boolean {
  return ["SupportedOSPlatform", "UnsupportedOSPlatform"].every((name) => {
    const { scope } = assemblyAttribute(name, from) ?? {};
    return !scope || attributesAllow(scope.file.attributes, scope, host);
  });
}

import { cached } from "../model/collections";
import { cpuTargets } from "./cpu";
import { commonScalars, extent, type Target } from "./target";

export type Processor = "x64" | "arm64" | "x86";

/** `managed` is what pointers and spans see, and `marshal` what the interop marshaller makes of it. */
export type Scheme = "managed" | "marshal" | "ilgpu";

/** A way of laying out C# types. The C family never sees one. */
export interface DotnetTarget extends Target {
  readonly scheme: Scheme;
  readonly processor: Processor;
  /** Of the runtime, or for `ilgpu` of that library. Undefined leaves it to the project. */
  readonly version: string | undefined;
}

/** The major versions of the runtime whose rules are known, oldest first. */
export const RUNTIME_VERSIONS = ["6", "7", "8", "9", "10"] as const;
export const ILGPU_VERSIONS = ["1.5.1", "1.5.2", "1.5.3"] as const;

const PROCESSORS: Readonly<Record<string, Processor>> = { x86_64: "x64", aarch64: "arm64", i386: "x86" };
const NAMED_ALONE = { x64: "x86_64-linux", arm64: "aarch64-linux", x86: "i386-windows" } as const;

const DESCRIPTIONS: Readonly<Record<Scheme, string>> = {
  managed: ".NET managed layout, which pointers and spans see",
  marshal: ".NET marshalled layout, which P/Invoke passes",
  ilgpu: "The layout that ILGPU gives a C# type on the device",
};

const made = new Map<string, DotnetTarget>();

export function isDotnet(target: Target): target is DotnetTarget {
  return "scheme" in target;
}

/** The .NET target of a native host's processor and system, if .NET is known there. */
export function dotnetOn(host: Target, scheme: Scheme, version?: string): DotnetTarget | undefined {
  const processor = isDotnet(host) ? host.processor : PROCESSORS[host.name.replace(/-.*/, "")];
  if (!processor) return undefined;
  return cached(made, `${scheme} ${processor} ${host.system} ${version}`, () => {
    const stem = scheme === "ilgpu" ? scheme : `${scheme === "managed" ? "dotnet" : scheme}-${processor}`;
    // System V for i386 aligns 8-byte members to 4, and the runtime follows it.
    const wide = processor === "x86" && host.system !== "windows" ? extent(8, 4) : extent(8);
    return {
      ...host,
      name: version ? `${stem}@${version}` : stem,
      description: DESCRIPTIONS[scheme],
      side: scheme === "ilgpu" ? "device" : "host",
      scalars: { ...commonScalars, long: wide, "long long": wide, double: wide },
      scheme,
      processor,
      version,
    };
  });
}

/** The same machine and runtime under another scheme. */
export function inScheme(target: DotnetTarget, scheme: Scheme): DotnetTarget {
  const sharesVersion = (target.scheme === "ilgpu") === (scheme === "ilgpu");
  return dotnetOn(target, scheme, sharesVersion ? target.version : undefined) as DotnetTarget;
}

/** The native host that a .NET target stands for when it is named alone. */
export function nativeHostOf({ processor }: Pick<DotnetTarget, "processor">): Target {
  return cpuTargets.find(({ name }) => name === NAMED_ALONE[processor]) as Target;
}

const named = (scheme: Scheme, processor: Processor): DotnetTarget =>
  dotnetOn(nativeHostOf({ processor }), scheme) as DotnetTarget;

export const managedTarget = named("managed", "x64");
export const marshalTarget = named("marshal", "x64");
export const ilgpuTarget = named("ilgpu", "x64");

export const defaultDotnetTargets: readonly DotnetTarget[] = [managedTarget, marshalTarget, ilgpuTarget];

export const dotnetTargets: readonly DotnetTarget[] = [
  ...(["managed", "marshal"] as const).flatMap((scheme) =>
    (["x64", "arm64", "x86"] as const).map((processor) => named(scheme, processor)),
  ),
  ilgpuTarget,
];

export function versionsOf({ scheme }: DotnetTarget): readonly string[] {
  return scheme === "ilgpu" ? ILGPU_VERSIONS : RUNTIME_VERSIONS;
}

/** Undefined unless the version is known. `8.0` is `8`. */
export function atVersion(target: DotnetTarget, version: string): DotnetTarget | undefined {
  const isKnown = versionsOf(target).includes(
    target.scheme === "ilgpu" ? version : version.replace(/\.0(\.\d+)?$/, ""),
  );
  return isKnown ? dotnetOn(target, target.scheme, version) : undefined;
}

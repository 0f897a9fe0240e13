import { dotnetOn } from "../../../targets/dotnet";
import type { Target } from "../../../targets/target";
import { systemsIn } from "../../../workspace/dotnet/systems";

/** What an expression is on a host. A string is the name of an enum's member, or a literal's text. */
export type Value = boolean | number | string;

/** Every file that asks for its platform has one of these words. */
export const MAY_PROBE =
  /OSPlatform|OperatingSystem|RuntimeInformation|OSVersion|Is64Bit|Ptr\s*\.\s*Size|nu?int\s*\.\s*Size|sizeof\s*\(\s*(nu?int|U?IntPtr|void)|Separator|RuntimePlatform|CU?Long\s*[)>]|"(lib(c|dl)|[Kk]ernel32|[Uu]ser32|[Aa]dvapi32)\b|^\s*#\s*if/m;

const PLATFORM_IDS: Readonly<Record<string, number>> = {
  Win32S: 0,
  Win32Windows: 1,
  Win32NT: 2,
  WinCE: 3,
  Unix: 4,
  MacOSX: 6,
};

const SYSTEM_NAMES = "Windows|Linux|MacOS|OSX|FreeBSD|Android|IOS|TvOS|WatchOS|MacCatalyst|Browser|Wasi";
const NAMESPACES = /^(global::)?(System\.(Runtime\.InteropServices\.|IO\.)?)?/;

/** Undefined for a phone, for which a host of the same ABI stands in. */
function isSystem(name: string, { system }: Target): boolean | undefined {
  if (!systemsIn(name.toLowerCase()).includes(system)) return false;
  return /^(windows|linux|macos|osx)$/i.test(name) ? true : undefined;
}

const PROBES: readonly [RegExp, (host: Target, part: string) => Value | undefined][] = [
  [new RegExp(`^(?:OperatingSystem\\.)?Is(${SYSTEM_NAMES})\\(\\)$`), (host, name) => isSystem(name, host)],
  [/^(?:OperatingSystem\.)?Is(\w+)VersionAtLeast\(.*\)$/, (host, name) => isSystem(name, host) && undefined],
  [
    /^(?:(?:RuntimeInformation|OperatingSystem)\.)?IsOSPlatform\((?:[\w.:]+\.)?(?:Create\()?"?(\w+)"?\)?\)$/,
    (host, name) => (new RegExp(`^(${SYSTEM_NAMES})$`, "i").test(name) ? isSystem(name, host) : undefined),
  ],
  [/^Environment\.OSVersion\.Platform$/, ({ system }) => PLATFORM_IDS[system === "windows" ? "Win32NT" : "Unix"]],
  [/^Environment\.Is64BitProcess$/, ({ pointerBits }) => pointerBits === 64],
  [/^Environment\.Is64BitOperatingSystem$/, ({ pointerBits }) => pointerBits === 64 || undefined],
  [
    /^(?:(?:U?IntPtr|nu?int)\.Size|sizeof\((?:U?IntPtr|nu?int|void\*)\)|Marshal\.SizeOf(?:<U?IntPtr>\(\)|\(typeof\(U?IntPtr\)\)))$/,
    ({ pointerBits }) => pointerBits / 8,
  ],
  [
    /^(?:sizeof\(CU?Long\)|(?:Marshal|Unsafe)\.SizeOf<CU?Long>\(\))$/,
    ({ system, pointerBits }) => (system === "windows" ? 4 : pointerBits / 8),
  ],
  [/^(?:RuntimeInformation\.)?(?:Process|OS)Architecture$/, (host) => dotnetOn(host, "managed")?.processor],
  [
    /^(?:RuntimeInformation\.(?:RuntimeIdentifier|OSDescription)|Environment\.OSVersion(?:\.Platform)?\.ToString\(\))\.(?:StartsWith|Contains)\("((?:Microsoft )?[Ww]in(?:dows|-)?)"(?:,[\w.]+)?\)$/,
    ({ system }) => system === "windows",
  ],
  [/^(?:UnityEngine\.)?Application\.platform$/, ({ system }) => system],
  [/^Path\.DirectorySeparatorChar$/, ({ system }) => (system === "windows" ? "'\\\\'" : "'/'")],
  [/^Path\.PathSeparator$/, ({ system }) => (system === "windows" ? "';'" : "':'")],
];

/** The answer to one of .NET's questions about the platform, written without spaces. Undefined for other text. */
export function probe(text: string, host: Target): { readonly value: Value | undefined } | undefined {
  const bare = text.replace(NAMESPACES, "");
  for (const [pattern, answer] of PROBES) {
    const match = pattern.exec(bare);
    if (match) return { value: answer(host, match[1] ?? "") };
  }
  return undefined;
}

/** A member of one of the enums that those answers are compared with. */
export function platformConstant(text: string): Value | undefined {
  const [, type, name = ""] =
    /^(PlatformID|Architecture|OSPlatform|RuntimePlatform)\.(\w+)$/.exec(text.replace(NAMESPACES, "")) ?? [];
  if (!type) return undefined;
  // Unity's phones and consoles have no host of their own.
  if (type === "RuntimePlatform") return /(Player|Editor|Server)$/.test(name) ? systemsIn(name)[0] : undefined;
  return type === "PlatformID" ? PLATFORM_IDS[name] : name.toLowerCase();
}

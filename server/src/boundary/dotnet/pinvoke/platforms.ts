import { nameOf } from "../../../languages/csharp/syntax";
import type { SourceFile } from "../../../model/source";
import { type DotnetTarget, dotnetOn, nativeHostOf } from "../../../targets/dotnet";
import type { System, Target } from "../../../targets/target";
import { type Assembly, solutionOf } from "../../../workspace/dotnet/solution";
import { stemOf } from "../../../workspace/paths";
import type { DotnetSurvey, Runtime } from "../survey";
import { type Import, MAY_IMPORT } from "./imports";

const SYSTEM_WORDS: readonly [RegExp, readonly System[]][] = [
  [/^(win|windows|winapi|msvc)$/, ["windows"]],
  [/^(linux|android)$/, ["linux"]],
  [/^(mac|macos|osx|darwin|ios|maccatalyst|apple)$/, ["macos"]],
  [/^(unix|posix)$/, ["linux", "macos"]],
];

const BY_EXTENSION: Readonly<Record<string, string>> = { dll: "windows", so: "linux", dylib: "macos" };

const SYSTEM_LIBRARY =
  /^(lib)?(c|m|dl|rt|pthread|system(\.b)?|objc|x11|msvcrt|ucrtbase|ntdll|(kernel|user|gdi|advapi|shell|ole|oleaut|crypt|ws2_|comctl|comdlg)32|shlwapi|winmm|psapi|setupapi|dwmapi)$/;

/** Its file's name, without `lib`, a folder, a version or an extension. */
export function libraryStemOf({ library }: Import): string {
  return stemOf(library.toLowerCase()).replace(/^lib/, "");
}

/** A function of the workspace that has the same name as one of the system's is another function. */
export function isFromSystem(entry: Import): boolean {
  return SYSTEM_LIBRARY.test(libraryStemOf(entry));
}

/** The runtimes of a check. A project that is built for x86 alone adds its own to the default ones. */
export function runtimesOf({ sides, files, workspace }: DotnetSurvey): readonly Runtime[] {
  const isX86 = (file: SourceFile): boolean =>
    MAY_IMPORT.test(file.text) && solutionOf(workspace).assemblyOf(file).project?.isX86 === true;
  if (!sides.hosts.areDefaults || !files.some(isX86)) return sides.runtimes;
  const native = nativeHostOf({ processor: "x86" });
  return [...sides.runtimes, { native, managed: dotnetOn(native, "managed") as DotnetTarget }];
}

/** Whether a default host has the width of address that a project is built for. */
export function hasWidthOf({ project }: Assembly, { pointerBits }: Target): boolean {
  return (pointerBits === 32) === (project?.isX86 === true);
}

/** Whether an import can be meant for a host, by its attributes, its project, its library and the names around it. */
export function isMeantFor(entry: Import, host: Target): boolean {
  const { platforms, library, method, scope, assembly } = entry;
  if (assembly.project?.isX86 || host.pointerBits === 32) return hasWidthOf(assembly, host);
  const extension = /\.(dll|so|dylib)(\.[\d.]+)?$/i.exec(library)?.[1]?.toLowerCase() ?? "";
  const around = `${scope.type?.name ?? scope.namespace.name} ${stemOf(scope.file.file.path)}`;
  // A function's own name says so only at its end, since `window` and `mac` are everyday words.
  const hints = [
    wordsIn(platforms.join(" ")),
    [BY_EXTENSION[extension] ?? ""],
    wordsIn(around),
    wordsIn(nameOf(method.name)).slice(-1),
  ];

  const systems = hints.map(systemsIn).find((found) => found.length > 0);
  return systems?.includes(host.system) ?? true;
}

/** Whether its name, or its type's, marks it as the variant for another width of address. */
export function isForOtherWidth({ method, scope }: Import, { pointerBits }: Target): boolean {
  return (pointerBits === 64 ? /32|x86/i : /64/).test(`${scope.type?.name} ${method.name.text}`);
}

/** Whether a project's platforms, if it names any, include a host's system. */
export function runsOn(platforms: readonly string[], { system }: Target): boolean {
  const systems = systemsIn(wordsIn(platforms.join(" ")));
  return systems.length === 0 || systems.includes(system);
}

function systemsIn(words: readonly string[]): System[] {
  return SYSTEM_WORDS.flatMap(([pattern, systems]) => (words.some((word) => pattern.test(word)) ? systems : []));
}

function wordsIn(text: string): string[] {
  return (text.match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []).map((word) => word.toLowerCase());
}

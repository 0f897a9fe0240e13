import { Unresolved } from "../../../model/certainty";
import { bytes, hasUsualLibraries, type Library, type Platform, pick, type Spelling, systemName } from "../library";

/** The three implementations of the C++ library, and the settings that change their layouts. */

type Implementation = "gnu" | "llvm" | "microsoft";

function implementationOn({ target, processor }: Platform): Implementation {
  if (target.family === "microsoft") return "microsoft";
  const usual = target.system === "macos" ? "libc++" : "libstdc++";
  const named = target.options?.cppLibrary ?? usual;
  const isCheckedOnLinux = named === "libc++" && target.system === "linux" && /^(x86_64|aarch64)$/.test(processor);
  if (named !== usual && !isCheckedOnLinux)
    throw new Unresolved(`structlens does not know the types of ${named} on ${target.name}`);
  return named === "libc++" ? "llvm" : "gnu";
}

/** Whether Microsoft's containers keep track of their iterators, as they do in a debug build. */
export function tracksIterators({ setting }: Platform): boolean {
  const level = setting("_ITERATOR_DEBUG_LEVEL");
  const older = ["_HAS_ITERATOR_DEBUGGING", "_SECURE_SCL"].find((macro) => setting(macro) !== undefined);
  if (level === undefined && !older) return setting("_DEBUG") !== undefined;
  if (level === "0" || level === "2") return level === "2";
  throw new Unresolved(`structlens does not follow this setting of ${older ?? "_ITERATOR_DEBUG_LEVEL"}`);
}

export function hasOldStrings({ setting }: Platform): boolean {
  return setting("_GLIBCXX_USE_CXX11_ABI") === "0";
}

export function refuse(macro: string, { setting }: Platform): void {
  if (setting(macro) !== undefined)
    throw new Unresolved(`structlens does not know the C++ library's types under ${macro}`);
}

export function describeImplementation(platform: Platform): string {
  return `the C++ library is ${nameOfImplementation(platform)} on ${systemName(platform)}`;
}

function nameOfImplementation(platform: Platform): string {
  const implementation = implementationOn(platform);
  if (implementation === "llvm") return "libc++";
  if (implementation === "microsoft") return `Microsoft's ${tracksIterators(platform) ? "debug" : "release"} build`;
  return platform.target.system === "windows" ? "libstdc++ with POSIX threads" : "libstdc++";
}

type Choice<Value> = Value | ((platform: Platform) => Value | undefined) | undefined;
export type Choices<Value> = Readonly<Record<Implementation, Choice<Value>>>;

export function choose<Value extends string | number>(choices: Choices<Value>, platform: Platform): Value | undefined {
  const implementation = implementationOn(platform);
  if (implementation === "llvm") {
    refuse("_LIBCPP_ABI_UNSTABLE", platform);
    if (platform.setting("_LIBCPP_ABI_VERSION") !== "1") refuse("_LIBCPP_ABI_VERSION", platform);
  }
  const choice = choices[implementation];
  return typeof choice === "function" ? choice(platform) : choice;
}

export const byLibrary =
  (choices: Choices<string>): Spelling =>
  (platform) =>
    choose(choices, platform);

export const pointers = (count: number | string): string => `void *_data[${count}];`;

/** Members of an extent that is given for each kind of target. */
export const extents =
  (choices: Readonly<Record<string, string>>) =>
  (platform: Platform): string | undefined => {
    const extent = pick(choices, platform);
    return extent && bytes(extent);
  };

interface ClassParts {
  /** Those of a template. */
  readonly parameters?: string;
  /** After the name: its bases, or `final` where its layout as a base was not written out. */
  readonly heading?: string;
  readonly types?: string;
}

/** A class that is no plain data. A number of members stands for as many pointers. */
export function classOf(members: string | number, { parameters, heading = "", types = "" }: ClassParts = {}): string {
  const template = parameters === undefined ? "" : `template <${parameters}> `;
  const data = typeof members === "number" ? pointers(members) : members;
  return `${template}class $ ${heading} { public: $(); ${types} private: ${data} };`;
}

/** A class whose members each implementation chooses. */
export const varyingClass =
  (members: Choices<string | number>, parts?: ClassParts): Spelling =>
  (platform) => {
    const chosen = choose(members, platform);
    return chosen === undefined ? undefined : classOf(chosen, parts);
  };

/** A part of the library that each implementation lays out in its own way. */
export const assumedPart = (namespace: string, declarations: Library["declarations"]): Library => ({
  namespace,
  isOn: hasUsualLibraries,
  assumption: describeImplementation,
  declarations,
});

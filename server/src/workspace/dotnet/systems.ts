import type { System } from "../../targets/target";

/** The systems that names speak of. Android and iOS count as the system whose ABI they share. */

const UNIX: readonly System[] = ["linux", "macos"];

const SYSTEM_WORDS: readonly [RegExp, readonly System[]][] = [
  [/^(win|windows|winapi|msvc)$/, ["windows"]],
  [/^(lin|linux|android|alpine|ubuntu|debian|rhel|centos|fedora)$/, ["linux"]],
  [/^(mac|macos|macosx|osx|darwin|ios|tvos|maccatalyst|apple)$/, ["macos"]],
  [/^(unix|posix)$/, UNIX],
];

/** A symbol such as `NO_WINDOWS` or `SUPPORT_LINUX` names a system, but not the one that is built for. */
const FEATURE_WORD = /^(no|not|non|without|with|has|have|use|supports?|enabled?|disabled?|include|exclude|feature)$/;

const LIBRARIES: readonly [RegExp, readonly System[]][] = [
  [/\.(dll|drv|exe|ocx)$/, ["windows"]],
  [/\.so(\.[\d.]+)?$/, ["linux"]],
  [/\.(dylib|bundle)$|\.framework\//, ["macos"]],
  [/^(msvcrt|ucrtbase|ntdll|shlwapi|winmm|psapi|setupapi|dwmapi|api-ms-win-.*)$/, ["windows"]],
  [/^(kernel|user|gdi|advapi|shell|ole|oleaut|crypt|ws2_|comctl|comdlg)32$/, ["windows"]],
  [/^(lib)?(rt|x11)$/, ["linux"]],
  [/^(lib)?(system|objc)$/, ["macos"]],
  [/^(lib)?(c|m|dl|pthread)$/, UNIX],
];

export function wordsIn(text: string): string[] {
  return (
    text.replace(/MacOS|iOS|tvOS/g, (word) => `_${word.toUpperCase()}_`).match(/[A-Z]+(?![a-z])|[A-Z]?[a-z]+/g) ?? []
  ).map((word) => word.toLowerCase());
}

export function systemsIn(text: string): System[] {
  const words = wordsIn(text);
  return SYSTEM_WORDS.flatMap(([pattern, systems]) => (words.some((word) => pattern.test(word)) ? systems : []));
}

/** A name of a phone or of one processor stands for no desktop system as a whole, though it may name one. */
export function isNarrower(name: string): boolean {
  return /ANDROID|IOS|TVOS|CATALYST|ARM|X86|32/i.test(name);
}

/** The systems whose builds define a conditional symbol. None if it does not say. */
export function systemsOfSymbol(symbol: string): System[] {
  const words = wordsIn(symbol);
  const isFeature = words.some((word) => FEATURE_WORD.test(word));
  // Only its last words count, as in `LIB_LINUX_OR_MAC` and `LIB_OS_X`.
  const last = words.findLastIndex((word) => !/^(or|os|x)$/.test(word) && systemsIn(word).length === 0);
  return isFeature ? [] : systemsIn(words.slice(last + 1).join(" "));
}

/** The systems that have a library of this name. None if any may. */
export function systemsOfLibrary(library: string): readonly System[] {
  return LIBRARIES.find(([pattern]) => pattern.test(library.toLowerCase()))?.[1] ?? [];
}

import type { Target } from "../target";

/** What decides a library's declarations in one view. */
export interface Platform {
  readonly target: Target;
  readonly isCpp: boolean;
  /** As the target's name starts: `x86_64`, `i386`, `aarch64` and so on. */
  readonly processor: string;
  readonly is64Bit: boolean;
  /** The value of a macro that `settings.ts` lists, where the library's headers are included. */
  setting(macro: string): string | undefined;
}

/** A declaration's text, in which `$` stands for its name. Undefined where the platform lacks it, or it was not checked. */
export type Spelling = string | ((platform: Platform) => string | undefined);

/** Each key is a list of names. A name is relative to the library's namespace. */
export type Declarations = Readonly<Record<string, Spelling>>;

/** Types that a file gets from headers which we do not read. Each is parsed only when a lookup of its name fails. */
export interface Library {
  /** Such as `std::`. */
  readonly namespace: string;
  /** Whether a target has it. */
  isOn(target: Target): boolean;
  /** If set, a file has the library only if it includes such a header, since the names alone could be anyone's. */
  readonly header?: RegExp;
  /** If set, a file that includes such a header has other types under the same names. */
  readonly rival?: RegExp;
  /** For a library that a build can replace with another: a clause that says which was taken. */
  readonly assumption?: (platform: Platform) => string;
  /** A function, so that only a project that needs the table pays for making it. */
  readonly declarations: () => Declarations;
}

export const words = (text: string): string[] => text.trim().split(/\s+/);

/** A C struct that is known by its tag. */
export const struct = (members: string): string => `struct $ { ${members} };`;

/** A C struct that is known by its tag and by a typedef. */
export const typedefStruct = (members: string, keyword = "struct"): string => `typedef ${keyword} $ { ${members} } $;`;

export const typedef = (type: string): string => `typedef ${type} $;`;

/** Members that no program names, as so many units of a type. A comparison takes them for any bytes. */
export const opaque = (unit: string, count: number | string): string => `${unit} _reserved[${count}];`;

export const HANDLE = "typedef struct $_T *$;";
export const ENUM = "typedef enum $ { _$_most = 0x7fffffff } $;";

/**
 * Picks a value by target. A key is a target's name; or `linux`, `macos`, `mingw`, `msvc` or `windows`, which is both of
 * the last two, with or without `32` or `64` after it; or `any`. The narrowest that fits counts.
 */
export function pick<Value>(choices: Readonly<Record<string, Value>>, platform: Platform): Value | undefined {
  const { target, processor } = platform;
  const { system, family, pointerBits } = target;
  const toolchain = family === "microsoft" ? "msvc" : system.replace("windows", "mingw");
  const keys = [`${processor}-${system}`, toolchain + pointerBits, toolchain, system + pointerBits, system, "any"];
  return choices[keys.find((key) => key in choices) ?? ""];
}

export const systemName = (platform: Platform): string | undefined =>
  pick({ linux: "Linux", macos: "macOS", mingw: "MinGW", msvc: "Windows" }, platform);

/** A spelling for each kind of target, as `pick` takes them. */
export const per =
  (choices: Readonly<Record<string, Spelling | undefined>>): Spelling =>
  (platform) => {
    const chosen = pick(choices, platform);
    return typeof chosen === "function" ? chosen(platform) : chosen;
  };

const UNITS: Readonly<Record<string, string>> = { 1: "char", 2: "short", 4: "int", 8: "long long" };

/** Opaque members of a size and an alignment in bytes, which are written as `40/8`. */
export function bytes(extent: string): string {
  const [size, align] = extent.split("/").map(Number) as [number, number];
  const unit = UNITS[align];
  return unit ? opaque(unit, size / align) : `_Alignas(${align}) ${opaque("char", size)}`;
}

/** A type of which only the size and the alignment are known, for each kind of target. */
export const sized =
  (declare: (members: string) => string, extents: Readonly<Record<string, string | undefined>>): Spelling =>
  (platform) => {
    const extent = pick(extents, platform);
    return extent && declare(bytes(extent));
  };

export const hasUsualLibraries = ({ system }: Target): boolean => system !== "opencl" && system !== "wasm";

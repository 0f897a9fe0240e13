import type { AbiOptions } from "../../targets/abi-options";

const UNMODELLED =
  /^(-fshort-wchar|-mlong-double-\d+|-m(96|128)bit-long-double|-mx32|-mabi=(ilp32\w*|ms|apcs-gnu|atpcs|ieeelongdouble)|-mstructure-size-boundary=.*|-malign-(int|natural|power|mac68k)|-fsso-struct=.*|-fno-bitfield-type-align|-frandomize-layout-seed.*|-fabi-version=([1-9]|1[01])|-fclang-abi-compat=\d(\.\d)?|[-/]vm[gsmv]|[-/]vd[02])$/;

/** What some flags change about the rules of layout. A later flag overrides an earlier one. */
export function abiOptionsOf(flags: readonly string[]): AbiOptions {
  return Object.assign({}, ...flags.map(abiChangeOf));
}

export function abiChangeOf(flag: string): AbiOptions | undefined {
  const [, packing, bytes] = /^(-fpack-struct|[-/]Zp)(?:=?(1|2|4|8|16))?$/.exec(flag) ?? [];
  if (packing) return { packBits: Number(bytes ?? 1) * 8, packsByAttribute: packing === "-fpack-struct" && !bytes };
  if (flag === "-fno-pack-struct") return { packBits: undefined, packsByAttribute: false };
  if (UNMODELLED.test(flag) || flag.startsWith("-fpack-struct=")) return { unmodelled: flag };
  if (/^-stdlib=lib(std)?c\+\+$/.test(flag)) return { cppLibrary: flag.replace("-stdlib=", "") };
  if (/^[-/]J$/.test(flag)) return { charIsSigned: false };
  const [, negation, name] = /^-[fm](no-)?(.*)$/.exec(flag) ?? [];
  const isOn = !negation;
  if (name === "short-enums") return { shortEnums: isOn };
  if (name === "align-double") return { alignsDouble: isOn };
  if (name === "ms-bitfields") return { msBitFields: isOn };
  if (name === "signed-char") return { charIsSigned: isOn };
  return name === "unsigned-char" ? { charIsSigned: !isOn } : undefined;
}

/** nvcc hands these flags to the host's compiler, and what its own pass makes of them is not documented. */
export function inDevicePass(options: AbiOptions): AbiOptions {
  if (options.packBits) return { unmodelled: "a packing flag in a device pass" };
  if (options.shortEnums) return { unmodelled: "-fshort-enums in a device pass" };
  return options.msBitFields === undefined ? options : { unmodelled: "a bit-field flag in a device pass" };
}

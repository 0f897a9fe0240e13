import { Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import { type Storage, type StoredField, storageOf } from "../../semantics/csharp/storage";
import { isNamed, isReference, structIn } from "../../semantics/csharp/types";
import type { Engine } from "./scheme";

const known = new WeakMap<Engine, WeakMap<Storage, boolean>>();

export function isWide(charSet: string, { target }: Engine): boolean {
  return charSet === "Unicode" || (charSet === "Auto" && target.system === "windows");
}

/** The members of `UnmanagedType` that a number takes. The runtime refuses any other. */
const SAME_WIDTH: Readonly<Record<string, RegExp>> = {
  sbyte: /^[IU]1$/,
  byte: /^[IU]1$/,
  short: /^[IU]2$/,
  ushort: /^[IU]2$/,
  char: /^[IU]2$/,
  int: /^([IU]4|Error)$/,
  uint: /^([IU]4|Error)$/,
  long: /^[IU]8$/,
  ulong: /^[IU]8$/,
  float: /^R4$/,
  double: /^R8$/,
  nint: /^SysU?Int$/,
  nuint: /^SysU?Int$/,
};

export function keepsWidth(primitive: string, as: string): boolean {
  return SAME_WIDTH[primitive]?.test(as) === true;
}

/** Whether the marshaller would copy a struct's bytes as they are. The struct must be known not to contain itself. */
export function isBlittable(storage: Storage, engine: Engine): boolean {
  const isPlain = ({ type, marshalAs }: StoredField): boolean => {
    if (marshalAs instanceof Unresolved || isReference(type) || isNamed(type, "System.Decimal")) return false;
    const struct = structIn(type);
    if (type.kind !== "primitive") return !struct || isBlittable(storageOf(struct), engine);
    if (marshalAs) return keepsWidth(type.name, marshalAs.as);
    return type.name === "char" ? isWide(storage.charSet, engine) : type.name !== "bool";
  };
  const results = cached(known, engine, () => new WeakMap());
  return storage.kind !== "Auto" && cached(results, storage, () => storage.fields.every(isPlain));
}

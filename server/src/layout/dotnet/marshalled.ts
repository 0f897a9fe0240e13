import { attempt, certain, Unresolved } from "../../model/certainty";
import { integer, type Type } from "../../model/types";
import type { MarshalAs } from "../../semantics/csharp/attributes";
import { baseOf, lineageOf, withoutEnum } from "../../semantics/csharp/names";
import { type Storage, type StoredField, storageOf } from "../../semantics/csharp/storage";
import { type CsType, describe, type Instance, isNamed } from "../../semantics/csharp/types";
import { isBlittable, isWide, keepsWidth } from "./blittable";
import { type Item, type Placed, placeAsDeclared, requireLoadable } from "./placing";
import {
  ADDRESS,
  type Arrangement,
  BYTE,
  declaredCause,
  type Engine,
  managedItems,
  primitiveType,
  type Rules,
  repeated,
  scalarItem,
  structItem,
} from "./scheme";

const TEXT_POINTER = /^(LPStr|LPWStr|LPTStr|LPUTF8Str|BStr|AnsiBStr|TBStr)$/;
const COM_POINTER = /^(IUnknown|IDispatch|Interface|SafeArray)$/;

/** The marshaller is known to throw on a type, where other reasons only say that its layout is not known. */
export class Unmarshallable extends Unresolved {
  constructor(
    reason: string,
    /** The innermost of the project's types that is at fault, and its field if that is the cause. */
    readonly culprit?: { readonly type: Instance; readonly field?: StoredField },
  ) {
    super(reason);
  }
}

/** How the interop marshaller lays a struct or class out for native code. */
export const marshalledRules: Rules = {
  itemOf: (type, engine) => marshalled(type, undefined, "Ansi", engine),

  arrange(type, storage, engine) {
    // A class that derives from an unknown one may be a SafeHandle.
    const root = type.keyword === "class" ? baseOf(lineageOf(type).at(-1) ?? type) : undefined;
    if (root?.kind === "unknown") throw root.why;
    if (storage.kind === "Auto")
      throw new Unmarshallable(
        `'${type.name}' has automatic layout, so it cannot be marshalled`,
        type.isBuiltIn ? undefined : { type },
      );
    // A type that the runtime cannot load is not marshalled either.
    if (storage.kind === "Explicit")
      requireLoadable(managedItems(storage, engine.under("managed")), engine.target.pointerBits / 8);
    const base = baseArrangement(type, engine);
    if (base && storage.kind === "Explicit")
      throw new Unresolved("runtimes differ on a derived class with explicit layout");
    const own = storage.fields.map((field) => {
      const item = attempt(() => marshalledField(field, storage.charSet, engine));
      const isBlamed = item instanceof Unmarshallable && !item.culprit && !type.isBuiltIn;
      return { ...certain(isBlamed ? new Unmarshallable(item.reason, { type, field }) : item), offset: field.offset };
    });
    const placed = placeMarshalled(type, storage, own, base, engine);
    const inherited = base?.fields.length ?? 0;
    return {
      ...placed,
      fields: [...(base?.fields ?? []), ...storage.fields],
      items: [...(base?.items ?? []), ...own],
      offsets: [...(base?.offsets ?? []), ...placed.offsets],
      causeOf: (index) =>
        (index < inherited ? base?.causeOf : declaredCause(storage, own))?.(
          index < inherited ? index : index - inherited,
        ),
    };
  },
};

function placeMarshalled(
  type: Instance,
  storage: Storage,
  items: readonly Item[],
  base: Arrangement | undefined,
  engine: Engine,
): Placed {
  // What is blittable has its managed size, which the runtime rounds in ways of its own.
  const isCopied = lineageOf(type).every(
    (each) => isBlittable(storageOf(each), engine) || isNamed(each, "System.Object"),
  );
  const placed = placeAsDeclared(items, storage, base && isCopied && engine.runtime < 7 ? { ...base, align: 1 } : base);
  if (storage.isInlineArray)
    return { ...placed, size: isCopied ? engine.under("managed").arrangementOf(type).size : (items[0]?.size ?? 0) };
  if (type.keyword !== "class" || storage.kind !== "Explicit" || !isCopied || engine.runtime < 10) return placed;
  if (items.length === 0) throw new Unresolved("runtimes differ on the size of an explicit class with no fields");
  return { ...placed, size: placeAsDeclared(items, { ...storage, pack: 1 }).size };
}

function baseArrangement(type: Instance, engine: Engine): Arrangement | undefined {
  const base = type.keyword === "class" ? baseOf(type) : undefined;

  const isClass = base?.kind === "named" && base.keyword === "class" && !isNamed(base, "System.Object");
  const arrangement = isClass ? engine.arrangementOf(base) : undefined;
  // The one byte of an empty class is not inherited.
  return arrangement?.fields.length === 0 && arrangement.size === 1 ? { ...arrangement, size: 0 } : arrangement;
}

function marshalledField(field: StoredField, charSet: string, engine: Engine): Item {
  const { type, count, syntax } = field;
  if (count === undefined) return marshalled(type, certain(field.marshalAs), charSet, engine);
  if (!syntax.bound) return repeated(marshalled(type, certain(field.marshalAs), charSet, engine), count);
  if (field.marshalAs && certain(field.marshalAs).as !== "Struct")
    throw refusal(field.typeText, certain(field.marshalAs));
  // A fixed buffer is a struct of one element, with the Size of them all in managed memory.
  const element = marshalled(type, undefined, charSet, engine);
  const managed = engine.under("managed").itemOf(type);
  if (element.size === managed.size) return repeated(element, count);
  const bytes = repeated(scalarItem(BYTE, engine), Math.max(managed.size * count, element.size));
  return { ...bytes, align: element.align };
}

/** One field, or one value of a call. */
export function marshalled(given: CsType, how: MarshalAs | undefined, charSet: string, engine: Engine): Item {
  const type = withoutEnum(given);
  const as = how?.as ?? "";
  const hasCom = engine.target.system === "windows";
  const scalar = (scalarType: Type | false | undefined): Item => {
    if (!scalarType) throw refusal(describe(type), how);
    return scalarItem(scalarType, engine);
  };
  const inPlace = (element: Item): Item => {
    if (!how?.count) throw new Unresolved(`${as} needs a SizeConst above 0`);
    return repeated(element, how.count);
  };
  const character = (wide: boolean): Type => (wide ? integer("short", false) : BYTE);

  if (type.kind === "unknown") throw type.why;
  if (hasCom && COM_POINTER.test(as)) return scalar(ADDRESS);
  if (type.kind === "pointer") return scalar((!how || as === "FunctionPtr") && ADDRESS);
  if (type.kind === "primitive" && type.name === "bool") {
    if (as === "VariantBool") return scalar(hasCom && integer("short", true));
    return scalar(/^[IU]1$/.test(as) ? integer("bool", false) : /^(Bool)?$/.test(as) && integer("int", true));
  }
  if (type.kind === "primitive" && type.name === "char")
    return scalar(/^([IU][12])?$/.test(as) && character(how ? as.endsWith("2") : isWide(charSet, engine)));
  if (type.kind === "primitive") return scalar((!how || keepsWidth(type.name, as)) && primitiveType(type.name, engine));
  if (type.kind === "array" && as === "ByValArray")
    return inPlace(marshalledElement(type.element, how?.elementAs, charSet, engine));
  if (!how && !hasCom && (type.kind === "array" || isNamed(type, "System.Collections.Generic.List")))
    throw new Unmarshallable(refusal(describe(type), how).reason);
  if (type.kind !== "named") return scalar(false);
  if (isNamed(type, "System.String")) {
    if (as === "ByValTStr") return inPlace(scalar(character(isWide(charSet, engine))));
    return scalar((!how || TEXT_POINTER.test(as)) && ADDRESS);
  }
  if (isCallback(type)) return scalar((!how || as === "FunctionPtr") && ADDRESS);
  if (isHandle(type)) return scalar(!how && ADDRESS);
  if (isNamed(type, "System.Decimal") && as === "Currency") return scalar(integer("long long", true));
  if ((how && as !== "Struct") || type.keyword === "interface" || (type.isBuiltIn && type.keyword === "class"))
    return scalar(false);
  if (isNamed(type, "System.DateTime")) return scalar({ kind: "float", name: "double" });
  return structItem(type, engine);
}

/** `ArraySubType` counts for `bool`, `char` and `string` alone. */
export function marshalledElement(type: CsType, as: string | undefined, charSet: string, engine: Engine): Item {
  const name = type.kind === "primitive" ? type.name : "";
  const choices = name === "bool" ? /^([IU]1|VariantBool)$/ : /^[IU][12]$/;
  const counts =
    as !== undefined && (isNamed(type, "System.String") || (/^(bool|char)$/.test(name) && choices.test(as)));
  if (
    type.kind === "array" ||
    (type.kind === "named" && /^(class|delegate)$/.test(type.keyword) && !isNamed(type, "System.String"))
  )
    throw refusal(`${describe(type)}[]`, undefined);
  const item = attempt(() => marshalled(type, counts ? { as } : undefined, charSet, engine));
  // As the elements of an array, the runtime does marshal some automatic structs.
  return certain(item instanceof Unmarshallable ? new Unresolved(item.reason) : item);
}

export function isCallback(type: Instance): boolean {
  return type.keyword === "delegate" || isNamed(type, "System.Delegate", "System.MulticastDelegate");
}

export function isHandle(type: Instance): boolean {
  return lineageOf(type).some(({ fullName }) =>
    /^System\.Runtime\.InteropServices\.(Safe|Critical)Handle$/.test(fullName),
  );
}

function refusal(typeText: string, how: MarshalAs | undefined): Unresolved {
  return new Unresolved(`the marshaller has no layout for '${typeText}'${how ? ` as ${how.as}` : ""}`);
}

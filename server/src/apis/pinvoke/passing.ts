import type { Typed } from "../../languages/csharp/syntax";
import { isWide } from "../../layout/dotnet/blittable";
import type { DotnetEngine } from "../../layout/dotnet/engine";
import { isCallback, isHandle, marshalled, marshalledElement } from "../../layout/dotnet/marshalled";
import { ADDRESS, BYTE } from "../../layout/dotnet/scheme";
import { ifCertain, Unresolved } from "../../model/certainty";
import { integer, type Type } from "../../model/types";
import { attributeCalled, type MarshalAs, marshalAsOf } from "../../semantics/csharp/attributes";
import { typeOf } from "../../semantics/csharp/names";

import { type CsType, isNamed, structIn } from "../../semantics/csharp/types";
import type { Import } from "./imports";

/** `raw` is a C# pointer, `array` any run of elements, and `text` a string. */
export type Indirection = "ref" | "in" | "out" | "raw" | "array" | "text";

/** What native code gets for a C# parameter, or must give for a result. */
export interface Passed {
  readonly type: Type;
  /** Its target says whether a struct is marshalled or crosses as it is. */
  readonly engine: DotnetEngine;
  readonly source: CsType;
  /** For an address, what lies there, if that is known. */
  readonly pointee?: { readonly how: Indirection; readonly passed: Passed };
}

/** The members of `UnmanagedType` that give UTF-16, on every system. */
export const WIDE_TEXT = /^(LPWStr|LPTStr|BStr|TBStr)$/;

const UTF16 = integer("short", false);

/** Undefined where that is not known, as under a custom marshaller. */
export function passedFor(
  declared: Typed,
  isResult: boolean,
  entry: Import,
  managed: DotnetEngine,
): Passed | undefined {
  const { attributes, modifiers } = declared;
  const { scope } = entry;
  const targets = isResult ? ["return"] : [undefined, "param"];
  if (attributeCalled("MarshalUsing", attributes, scope, targets)) return undefined;
  return ifCertain(() => {
    const attribute =
      entry.marshalling === "none" ? undefined : attributeCalled("MarshalAs", attributes, scope, targets);
    const how = attribute && marshalAsOf(attribute, scope);
    const conversion = new Conversion(entry, managed);
    const passed = conversion.of(typeOf(declared.type, scope), how);
    const modifier = (["out", "in", "ref"] as const).find((word) => modifiers.has(word));
    return modifier ? conversion.addressOf(passed, modifier, passed.source) : passed;
  });
}

class Conversion {
  private readonly engine: DotnetEngine;

  constructor(
    private readonly entry: Import,
    private readonly managed: DotnetEngine,
  ) {
    this.engine = entry.marshalling === "runtime" ? managed.under("marshal") : managed;
  }

  addressOf(passed: Passed | undefined, how: Indirection, source: CsType): Passed {
    return { type: ADDRESS, engine: this.engine, source, pointee: passed && { how, passed } };
  }

  of(source: CsType, how: MarshalAs | undefined): Passed {
    const { engine, entry } = this;
    const as = how?.as ?? "";
    const plain = (type: Type): Passed => ({ type, engine, source });
    // An `ICustomMarshaler` always gives an address, whatever lies there.
    if (as === "CustomMarshaler") return this.addressOf(undefined, "raw", source);
    if (as === "AsAny" || hasOwnMarshaller(source)) throw new Unresolved("it has a custom marshaller");
    if (source.kind === "pointer") return this.unmarshalled(source, 0);
    if (source.kind === "primitive" && source.name === "void") return plain({ kind: "void" });
    if (isNamed(source, "System.String", "System.Text.StringBuilder"))
      return this.addressOf(this.characterOf(source, as), "text", source);

    const isSpan = source.kind === "named" && /^System\.(ReadOnly)?Span$/.test(source.fullName);
    const spanned = isSpan ? source.args[0] : undefined;
    const element = source.kind === "array" ? source.element : spanned;
    if (element)
      return this.addressOf(
        as === "SafeArray" ? undefined : ifCertain(() => this.elementOf(element, how?.elementAs)),
        "array",
        source,
      );
    if (
      source.kind === "named" &&
      (isCallback(source) || isHandle(source) || isNamed(source, "System.Runtime.InteropServices.HandleRef"))
    )
      return plain(ADDRESS);
    if (source.kind === "named" && source.keyword !== "struct" && source.keyword !== "enum")
      return this.addressOf(
        source.keyword === "class" &&
          !source.isBuiltIn &&
          (!how || as === "LPStruct") &&
          entry.marshalling === "runtime"
          ? plain(engine.recordOf(source))
          : undefined,
        "ref",
        source,
      );
    const struct = structIn(source);
    if (struct && as === "LPStruct") return this.addressOf(plain(engine.recordOf(struct)), "in", source);
    if (struct && !struct.isBuiltIn) return plain(engine.recordOf(struct));
    const isConverted = entry.marshalling === "runtime" || how !== undefined;
    return plain(
      (isConverted && !(struct && entry.marshalling !== "runtime")
        ? marshalled(source, how, entry.charSet ?? "Unicode", engine)
        : engine.itemOf(source)
      ).type,
    );
  }

  private elementOf(source: CsType, as: string | undefined): Passed {
    const { engine, entry } = this;
    if (source.kind !== "primitive") return this.of(source, as && as !== "Struct" ? { as } : undefined);
    const isConverted = entry.marshalling === "runtime" || as !== undefined;
    const item = isConverted
      ? marshalledElement(source, as, entry.charSet ?? "Unicode", engine)
      : engine.itemOf(source);
    return { type: item.type, engine, source };
  }

  private characterOf(source: CsType, as: string): Passed | undefined {
    const { engine, entry } = this;
    const byDefault = entry.charSet === undefined ? undefined : isWide(entry.charSet, engine);
    const wide = as === "" ? byDefault : WIDE_TEXT.test(as);
    return wide === undefined ? undefined : { type: wide ? UTF16 : BYTE, engine, source };
  }

  /** Nothing behind a pointer is marshalled. */
  private unmarshalled(source: CsType, depth: number): Passed {
    const engine = this.managed;
    const struct = structIn(source);
    if (source.kind !== "pointer")
      return { type: struct ? engine.recordOf(struct) : engine.itemOf(source).type, engine, source };
    const passed = depth < 4 ? ifCertain(() => this.unmarshalled(source.to(), depth + 1)) : undefined;
    return { ...this.addressOf(passed, "raw", source), engine };
  }
}

function hasOwnMarshaller(type: CsType): boolean {
  return (
    type.kind === "named" &&
    type.definition.parts.some(({ attributes }) => attributes.some(({ name }) => name === "NativeMarshalling"))
  );
}

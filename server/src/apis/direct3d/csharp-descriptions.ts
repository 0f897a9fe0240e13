import { type Code, nodesIn } from "../../languages/csharp/tree";
import { unique } from "../../model/collections";
import type { Expressions } from "../../semantics/csharp/expressions";
import { argumentAt } from "../dotnet/usage/routines";
import { spanOf, type Values } from "../dotnet/usage/values";
import { DESCRIBES, type Described, slotOf } from "./descriptions";

const sizeOf = (type: string): string => `System.Runtime.CompilerServices.Unsafe.SizeOf<${type}>()`;

/** The strides and the counts of root constants that a file gives SharpDX or Vortice. */
export function describedInCSharp(reader: Expressions, values: Values): Described[] {
  const words = reader.file.tokens.filter(({ text }) => DESCRIBES.test(text) || text === "structureByteStride");
  const roots = unique(words.flatMap(({ offset }) => reader.bodyAt(offset)?.root ?? []));
  const numberOf = (code: Code | undefined): number | undefined => {
    const numbers = unique(
      (code && values.origins.ask({ code, reader, calls: [] }, (site) => values.sizeAt(site)?.value)) ?? [],
    );
    return numbers.length === 1 ? numbers[0] : undefined;
  };
  const stated = (kind: Described["kind"], code: Code | undefined, slot?: string): Described[] =>
    code ? [{ kind, value: numberOf(code), span: spanOf(code), slot, sizeOf }] : [];

  return roots
    .flatMap((root) => nodesIn(root))
    .flatMap((code) => {
      if (code.kind === "setting" && code.word.text === "StructureByteStride") return stated("stride", code.value);
      if (code.kind === "assignment" && code.target.last.text === "StructureByteStride")
        return stated("stride", code.value);
      if (code.kind !== "new") return [];
      const name = code.type?.at(-1)?.text;
      if (name === "RootConstants") {
        const slot = slotOf(
          numberOf(argumentAt(code, 0, "shaderRegister")),
          numberOf(argumentAt(code, 1, "registerSpace")),
        );
        return stated("root constants", argumentAt(code, 2, "num32BitValues"), slot);
      }
      // The stride comes last, after the flag that makes the buffer structured.
      const flag = code.args.findIndex(({ last }) => last.text === "BufferStructured");
      const isBuffer = (name === "Buffer" || name === "BufferDescription") && flag >= 0;
      return isBuffer ? stated("stride", argumentAt(code, flag + 1, "structureByteStride")) : [];
    });
}

import { importsIn } from "../../boundary/dotnet/pinvoke/imports";
import type { Fix } from "../../model/edit";
import type { Span } from "../../model/source";
import { typeOf } from "../../semantics/csharp/names";
import { describe } from "../../semantics/csharp/types";
import { solutionOf } from "../../workspace/dotnet/solution";
import { isCSharp } from "../../workspace/dotnet/sources";
import type { Workspace } from "../../workspace/workspace";
import { canEditBytes } from "../bytes";
import { withAttribute, withInteropNames } from "./attribute-edits";
import type { Surroundings } from "./surroundings";

/** Attributes that may mend a parameter or a result of an import, best first. None is verified yet. */
export function importFixes(span: Span, around: Workspace | Surroundings): Fix[] {
  const workspace = "boundary" in around ? around.workspace : around;
  if (!isCSharp(workspace, span.file.path)) return [];
  const assembly = solutionOf(workspace).assemblyOf(span.file);
  return importsIn(assembly.compilation.outline(span.file), assembly).flatMap(({ method, scope }) => {
    const declared = [method, ...method.parameters()].find((each) => each?.name.offset === span.offset);
    const isResult = declared === method;
    const text = declared ? describe(typeOf(declared.type, scope)) : "";
    // .NET Standard 2.0, and .NET Framework before 4.7, have no LPUTF8Str.
    const hasUtf8 = assembly.project?.framework?.symbols.includes("NETCOREAPP") ?? !assembly.project;
    const choices = {
      bool: ["I1", "Bool"],
      "bool[]": ["LPArray, ArraySubType = UnmanagedType.I1"],
      "System.String": isResult ? [] : [hasUtf8 ? "LPUTF8Str" : "LPStr", "LPWStr"],
      "System.Text.StringBuilder": ["LPStr", "LPWStr"],
    }[text];
    if (
      !declared ||
      !Array.isArray(choices) ||
      declared.attributes.some(({ named }) => named.has("SizeParamIndex") || named.has("SizeConst"))
    )
      return [];
    return choices.flatMap((as) => {
      const edit = withAttribute(declared, `MarshalAs(UnmanagedType.${as})`, isResult ? "return" : undefined);
      const edits = withInteropNames([edit], scope);
      const subject = isResult ? "the result" : `'${declared.name.text}'`;
      return edits.every(canEditBytes) ? { title: `marshal ${subject} as ${as.replace(/.*\./, "")}`, edits } : [];
    });
  });
}

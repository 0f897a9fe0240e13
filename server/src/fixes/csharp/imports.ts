import { importsIn } from "../../apis/pinvoke/imports";
import { memberAt } from "../../languages/csharp/places";
import type { Fix } from "../../model/edit";
import type { Span } from "../../model/source";
import { typeOf } from "../../semantics/csharp/names";
import { describe } from "../../semantics/csharp/types";
import { solutionOf } from "../../workspace/dotnet/solution";
import { isCSharp } from "../../workspace/dotnet/sources";
import { canEditBytes } from "../bytes";
import { withAttribute, withInteropNames } from "./attribute-edits";
import { buildsOf, hasUtf8Strings } from "./builds";
import { importRisk } from "./import-risk";
import type { Surroundings } from "./surroundings";

/** Attributes that may mend a parameter or a result of an import, best first. None is verified yet. */
export function importFixes(span: Span, surroundings: Surroundings): Fix[] {
  const { workspace } = surroundings;
  if (!isCSharp(workspace, span.file.path)) return [];
  const assembly = solutionOf(workspace).assemblyOf(span.file);
  const imports = importsIn(assembly.compilation.outline(span.file), assembly);
  const entry = memberAt(imports, span.offset, ({ method }) => method.tokens);
  if (!entry) return [];
  const { method, scope } = entry;
  const declared = [method, ...method.parameters()].find((each) => each?.name.offset === span.offset);
  if (!declared) return [];
  const isResult = declared === method;
  const text = describe(typeOf(declared.type, scope));
  const hasUtf8 = buildsOf(span.file, workspace).every(hasUtf8Strings);
  const choices = {
    bool: ["I1", "Bool"],
    "bool[]": ["LPArray, ArraySubType = UnmanagedType.I1"],
    "System.String": isResult ? [] : [hasUtf8 ? "LPUTF8Str" : "LPStr", "LPWStr"],
    "System.Text.StringBuilder": ["LPStr", "LPWStr"],
  }[text];
  if (
    !Array.isArray(choices) ||
    declared.attributes.some(({ named }) => named.has("SizeParamIndex") || named.has("SizeConst"))
  )
    return [];
  return choices.flatMap((as) => {
    const edit = withAttribute(declared, `MarshalAs(UnmanagedType.${as})`, isResult ? "return" : undefined);
    const edits = withInteropNames([edit], scope);
    const subject = isResult ? "the result" : `'${declared.name.text}'`;
    if (!edits.every(canEditBytes)) return [];
    const risk = importRisk(entry, declared, as, surroundings);
    return { title: `marshal ${subject} as ${as.replace(/.*\./, "")}`, edits, risk };
  });
}

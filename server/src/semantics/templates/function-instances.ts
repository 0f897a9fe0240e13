import { readAngles, splitList } from "../../expressions/angles";
import { ifCertain } from "../../model/certainty";
import type { TemplateParameter, TypeSyntax } from "../../model/syntax";
import { insideBrackets, type Token } from "../../model/token";
import { decayed } from "../../model/types";
import type { FunctionDefinition } from "../../model/unit";
import type { Context } from "../context";
import type { Declared } from "../declared";
import { BindingScope, type Scope } from "../scopes";
import { bind, expandedItems, readArgument } from "./binding";
import { Deduction } from "./deduction";

/** What a call makes of a function template's parameters. */

export interface Call {
  readonly explicit: readonly Token[];
  readonly args: readonly (readonly Token[])[];
}

/** Undefined unless the name at the index is that of a free function that is called there. */
export function callAt(tokens: readonly Token[], at: number): Call | undefined {
  const angles = tokens[at + 1]?.text === "<" ? readAngles(tokens, at + 1) : undefined;
  const open = angles?.end ?? at + 1;
  if (tokens[open]?.text !== "(" || /^(\.|->)$/.test(tokens[at - 1]?.text ?? "")) return undefined;
  return { explicit: angles?.inside ?? [], args: splitList(insideBrackets(tokens, open)) };
}

/** The scope around the callee's body. A parameter that the call does not settle keeps its open meaning in `around`. */
export function boundByCall(
  callee: FunctionDefinition,
  around: Scope,
  { explicit, args }: Call,
  caller: Scope,
  context: Context,
): Scope {
  const scope = new BindingScope(around);
  const written = ifCertain(() => expandedItems(explicit, caller, context));
  const deduced = (parameter: TemplateParameter): Declared | undefined => {
    for (const [index, declaration] of callee.parameters.entries()) {
      const declarator = declaration.kind === "declarators" ? declaration.declarators[0] : undefined;
      const argument = args[index];
      if (!argument || !declarator?.typeText.split(/\W+/).includes(parameter.name ?? " ")) continue;
      const found = ifCertain(() => {
        const deduction = new Deduction([parameter], around, context);
        const type = decayed(context.evaluate(argument, caller).type);
        return deduction.type(loosened(declarator.type), type, "") ? deduction.bound() : undefined;
      });
      if (found) return found.find(parameter.name ?? "")[0]?.declared;
    }
    return undefined;
  };
  for (const [index, parameter] of callee.templateParameters.entries()) {
    if (!written || parameter.isPack) break;
    const item = written[index];
    const given = item && ifCertain(() => readArgument(parameter, item, () => scope, context));
    const declared = item ? undefined : deduced(parameter);
    if (given) bind(scope, parameter, [given]);
    else if (declared) scope.declare(declared);
  }
  return scope;
}

/** A call may add references and `const`, and neither has a say in a layout. */
function loosened(syntax: TypeSyntax): TypeSyntax {
  if (syntax.kind === "reference") return loosened(syntax.of);
  if (syntax.kind === "pointer") return { kind: "pointer", of: loosened(syntax.of) };
  return syntax.kind === "name" ? { kind: "name", name: syntax.name } : syntax;
}

import type { Parameter } from "../../../link/ports";
import { NO_ASSUMPTIONS, Unresolved } from "../../../model/certainty";
import type { Declaration } from "../../../model/syntax";
import { withoutAliases } from "../../../model/types";
import type { FunctionDefinition } from "../../../model/unit";
import type { View } from "../../../workspace/view";

const OPAQUE_TYPE = /^(image\w+_t|sampler_t|queue_t|event_t|clk_event_t|ndrange_t|reserve_id_t|counter(32|64)_t)$/;

export function parameterOf(
  declaration: Declaration,
  kernel: FunctionDefinition,
  index: number,
  view: View,
): Parameter | undefined {
  if (declaration.kind === "unreadable" && declaration.problem.unknownMacro === "pipe") return undefined;
  const scope = view.scopeAround(kernel);
  const declarator = declaration.kind === "declarators" ? declaration.declarators[0] : undefined;
  if (declaration.kind !== "declarators" || !declarator) {
    const why =
      declaration.kind === "unreadable"
        ? view.semantics.explain(declaration.problem, scope)
        : new Unresolved("cannot read it");
    const name = declaration.kind === "unreadable" ? declaration.names.at(-1) : undefined;
    const span = (name ?? kernel.name).span;
    return {
      kernel,
      index,
      name: name?.text ?? "",
      span,
      typeText: "",
      type: { kind: "unknown", why },
      space: "global",
      assumed: NO_ASSUMPTIONS,
    };
  }
  const { base } = declaration;
  if (base.kind === "name" && OPAQUE_TYPE.test(base.name.name)) return undefined;
  const syntax =
    declarator.type.kind === "array" ? ({ kind: "pointer", of: declarator.type.of } as const) : declarator.type;
  const { value, assumed } = view.semantics.track(() => {
    const declared = view.semantics.typeOf(syntax, scope);
    const bare = withoutAliases(declared);
    return { type: bare.kind === "pointer" ? bare.pointee() : declared, isBuffer: bare.kind === "pointer" };
  });
  if (value instanceof Unresolved) return undefined;
  const space = value.isBuffer ? (declaration.addressSpace ?? "global") : "value";
  const { name, start, typeText } = declarator;
  return {
    kernel,
    index,
    name: name?.text ?? "",
    span: (name ?? start).span,
    typeText,
    type: value.type,
    space,
    assumed,
  };
}

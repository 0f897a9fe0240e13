import { ifCertain } from "../model/certainty";
import { spanKey } from "../model/source";
import type { QualifiedName } from "../model/syntax";
import { INT } from "../semantics/conversions";
import { MemberScope } from "../semantics/member-scope";
import type { Node } from "./code";
import type { Frame } from "./frame";
import { addressOf, memberPlace, temporary, variablePlace } from "./places";
import { derived, exactly, type Traits } from "./sums";
import { builtInVariable } from "./threads";
import { amendedPlace, type Place, pointerType, type Site, type Value } from "./values";
import { memoryOf, traitsOfVariable } from "./variables";

/** What a name stands for: a variable, a member of the object, a global or a constant. */

export function placeNamed(name: QualifiedName, site: Site): Place {
  const { frame, node } = site;
  const { semantics } = frame.view;
  const local = name.qualifiers.length === 0 ? frame.variable(name.name) : undefined;
  if (local) return local;
  if (name.name === "this" && frame.self) return temporary(frame, addressOf(frame.self, site));
  if (/^(NULL|nullptr)$/.test(name.name))
    return temporary(frame, { type: pointerType({ kind: "void" }), sum: exactly(0) });
  const builtIn = builtInVariable(name.name, frame);
  if (builtIn) return temporary(frame, builtIn);

  const scope = frame.scopeAt(node.at);
  const [entity] = frame.meaningOf(name, () => ifCertain(() => semantics.lookup(name, "ordinary", scope)) ?? []);
  const declared = entity?.declared;
  const isVariable = declared?.kind === "variable" && declared.declarator.type.kind !== "function";
  const mayBeConstant = isVariable ? declared.declarator.initialiser : declared || /^(true|false)$/.test(name.name);
  const constant = mayBeConstant ? frame.meaningOf(node, () => constantValue(node, frame)) : undefined;
  if (constant?.sum) return temporary(frame, constant);
  if (!entity || !isVariable) {
    const value: Value = { sum: derived("opaque", [], name.name), function: { name, scope } };
    const make = (): Value => ({ place: amendedPlace(temporary(frame, value), { name: name.name }) });
    return (name.arguments ? make() : frame.run.firstValue(`?${name.name}`, make)).place as Place;
  }
  const { declarator, declaration } = declared;
  if (entity.scope instanceof MemberScope && frame.self && !declaration.isStatic) {
    const self = amendedPlace(frame.self, { type: frame.self.type ?? entity.scope.record });
    return memberPlace(self, name.name, site);
  }
  const token = declarator.name ?? declarator.start;
  const identity = spanKey(token.span);
  const make = (): Value => {
    const typed = frame.typed(declarator, entity.scope);
    const memory = memoryOf(entity.scope.entry?.item.tokens ?? [], "static");
    const traits = (): Traits => traitsOfVariable(declarator, typed.type, memory, entity.scope, frame);
    return { place: { ...variablePlace(frame, token, typed, traits), isGlobal: true } };
  };
  return frame.run.firstValue(`@${identity}`, make).place as Place;
}

/** Most literals are these, which are an `int` everywhere. */
export function smallNumber({ at, end }: Node, frame: Frame): Value | undefined {
  const text = frame.parsed.code.tokens[at]?.text ?? "";
  if (end !== at + 1 || !/^(0|[1-9]\d{0,8})$/.test(text)) return undefined;
  return { type: INT, sum: exactly(Number(text)) };
}

export function constantValue(node: Node, frame: Frame): Value | undefined {
  const operand = ifCertain(() => frame.view.semantics.evaluate(frame.tokensOf(node), frame.scopeAt(node.at)));
  if (!operand) return undefined;
  const { type, value } = operand;
  const sum = typeof value === "bigint" ? exactly(Number(BigInt.asIntN(64, value))) : undefined;
  return { type, sum };
}

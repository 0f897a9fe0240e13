import { ifCertain } from "../model/certainty";
import { withoutAliases } from "../model/types";
import { isAuto } from "../semantics/statements";
import { eachArm, executeSwitch } from "./branches";
import { construct } from "./calls";
import type { Local, Node, Statement } from "./code";
import { evaluate, evaluateAll, locate } from "./evaluate";
import type { Frame } from "./frame";
import { executeLoop, forgetWrites } from "./loops";
import { converted } from "./operators";
import { addressOf, elementPlace, memberPlace, variablePlace, write } from "./places";
import { joined } from "./run";
import { exactly, type Traits } from "./sums";
import { isDim3 } from "./threads";
import { bareTypeOf, type Place, pointeeOf, type Site, type Value } from "./values";
import { memoryOfLocal, traitsOfVariable } from "./variables";

/** The later elements of a table are unknown. */
const MOST_ELEMENTS = 256;

export function execute(statement: Statement, frame: Frame): void {
  const { run, jumps } = frame;
  if (statement.kind === "label") {
    run.cells = joined(run.cells, jumps.goto?.copy());
    forgetWrites({ at: 0, end: frame.parsed.code.tokens.length }, frame);
  }
  if (!run.cells) return;
  switch (statement.kind) {
    case "block": {
      const outerCount = frame.owned.length;
      frame.blocks.push(new Map());
      for (const item of statement.items) execute(item, frame);
      frame.blocks.pop();
      for (const key of frame.owned.splice(outerCount)) run.cells?.delete(key);
      return;
    }
    case "expression":
      discard(statement.node, frame);
      return;
    case "declaration":
      for (const local of statement.locals) declare(local, frame);
      return;
    case "bindings":
      for (const name of statement.names) frame.blocks.at(-1)?.set(name.text, variablePlace(frame, name, {}));
      return;
    case "initialiser": {
      const site = { frame, node: statement.member };
      const name = statement.member.kind === "name" ? statement.member.name.name : "";
      const args = evaluateAll(statement.args, frame);
      if (frame.self) initialise(memberPlace(frame.self, name, site), { items: args }, "", site);
      return;
    }
    case "if": {
      const { condition, ifTrue, ifFalse } = statement;
      eachArm(
        { frame, node: condition },
        () => execute(ifTrue, frame),
        () => execute(ifFalse, frame),
      );
      return;
    }
    case "switch":
      executeSwitch(statement, frame);
      return;
    case "loop":
      executeLoop(statement, frame);
      return;
    case "return":
    case "break":
    case "continue":
    case "goto":
      if (statement.kind === "return" && statement.value) frame.returned.push(resultOf(statement.value, frame));
      // Nothing follows the function in which the run began.
      if (statement.kind !== "return" || frame.caller) jumps[statement.kind] = joined(jumps[statement.kind], run.cells);
      run.cells = undefined;
      return;
    case "throw":
      run.cells = undefined;
  }
}

/** As a statement, `test && (x = 1)` is a branch. Elsewhere it is a chain of steps that all are meant to run. */
function discard(node: Node, frame: Frame): void {
  if (node.kind !== "binary" || (node.operator !== "&&" && node.operator !== "||")) {
    frame.discarded = node;
    evaluate(node, frame);
    return;
  }
  const arms = [() => void evaluate(node.right, frame), () => {}] as const;
  const [ifTrue, ifFalse] = node.operator === "&&" ? arms : [arms[1], arms[0]];
  eachArm({ frame, node: node.left }, ifTrue, ifFalse);
}

function resultOf(node: Node, frame: Frame): Value {
  const value = evaluate(node, frame);
  const { routine, scope } = frame;
  const typed = frame.isLambda ? {} : frame.meaningOf(routine, () => frame.typeNamed(routine.result, scope));
  const typeText = (): string => routine.result.map(({ text }) => text).join(" ");
  const result = typed.type ? converted(value, typed, typeText, { frame, node }) : value;
  const decided = frame.run.arms.flatMap(({ branch }) => branch.condition.remainders ?? []);
  if (!frame.caller && result.widening) frame.run.observer.used?.(result, { frame, node });
  return decided.length > 0 && !pointeeOf(result)
    ? { ...result, remainders: [...new Set([...(result.remainders ?? []), ...decided])] }
    : result;
}

function declare(local: Local, frame: Frame): void {
  const { declarator, declaration, at, end } = local;
  const { name, type: syntax } = declarator;
  if (!name || declaration.isTypedef) return;
  const block = frame.blocks.at(-1);
  if (syntax.kind === "reference" && local.value) {
    const referred = locate(local.value, frame);
    const declared = frame.typed(declarator, frame.scopeAt(at));
    const kind = bareTypeOf(declared)?.kind;
    // A constant reference to another type of number is one to a converted copy.
    const isCopy =
      (kind === "integer" || kind === "float") &&
      (kind !== bareTypeOf(referred)?.kind || frame.bytesOf(declared.type) !== frame.bytesOf(referred.type));
    block?.set(name.text, isCopy ? variablePlace(frame, name, declared) : referred);
    return;
  }
  const scope = frame.scopeAt(at);
  const value = local.args ? { items: evaluateAll(local.args, frame) } : local.value && evaluate(local.value, frame);
  let typed = isAuto(declaration.base)
    ? { type: value?.type, typeName: value?.typeName }
    : frame.meaningOf(local, () => frame.typed(declarator, scope));
  const bare = bareTypeOf(typed);
  if (
    bare?.kind === "array" &&
    bare.count === undefined &&
    value?.items &&
    !value.items.some(({ sum, type, items }) => !sum && !type && !items)
  )
    typed = { ...typed, type: { ...bare, count: value.items.length } };
  const traits = (): Traits =>
    traitsOfVariable(declarator, typed.type, memoryOfLocal(local, typed, frame), scope, frame);
  const place = variablePlace(frame, name, typed, traits);
  block?.set(name.text, place);
  frame.owned.push(place.key);
  const site: Site = { frame, node: local.value ?? { kind: "unread", at, end } };
  // A static variable keeps what an earlier call left in it.
  if (declaration.isStatic && !declaration.isConstant && bare?.kind === "integer") return;
  if (value) lendName(value, name.text);
  if (isDim3(typed) && !value?.items) construct(place, value ? [value] : [], site);
  else if (value) initialise(place, value, declarator.typeText, site);
  else frame.run.cells?.set(place.key, {});
}

/** A message calls an unknown by the first variable that holds it, where its expression is too long to quote. */
function lendName({ sum }: Value, name: string): void {
  const [only, other] = sum?.terms ?? [];
  if (only && !other && only[1] === 1 && only[0].name === "") only[0].name = name;
}

function initialise(place: Place, value: Value, typeText: string, site: Site): void {
  const { frame } = site;
  const bare = bareTypeOf(place);
  const { items } = value;
  if (items && bare?.kind === "array") {
    write(place, {}, frame);
    const pointer = addressOf(place, site);
    for (const [index, item] of items.slice(0, MOST_ELEMENTS).entries())
      initialise(elementPlace(pointer, exactly(index), site), item, typeText, site);
  } else if (items && (!bare || bare.kind === "record")) {
    construct(place, items, site);
    if (bare && !frame.run.partsOf(place).length) fillMembers(place, items, site);
  } else {
    const given = items ? (items[0] ?? {}) : value;
    const isConverted = bare && bare.kind !== "array";
    write(place, isConverted ? converted(given, place, () => typeText.replace(/\[.*/, ""), site) : given, frame);
  }
}

/** A plain record's members, in order. A designator cannot be read, and leaves one unknown item. */
function fillMembers(place: Place, items: readonly Value[], site: Site): void {
  const record = bareTypeOf(place);
  const body =
    record?.kind === "record" && !record.isUnion
      ? ifCertain(() => site.frame.view.engine.membersOf(record))
      : undefined;
  const isFlat = body?.every(({ field }) => /^(integer|float|pointer)$/.test(withoutAliases(field.type).kind));
  if (site.node.kind !== "list" || !isFlat || body?.length !== items.length) return;
  for (const [index, { name }] of body.entries()) write(memberPlace(place, name, site), items[index] ?? {}, site.frame);
}

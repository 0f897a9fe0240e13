import type { Assignment, Expression, Global } from "../../index/summary";
import { elementIn, isNumber, isText, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { addressOf, elementAt, memberOf } from "./access";
import { eachArm } from "./branches";
import { callValue } from "./calls";
import { type Cell, elementCell, rootCell } from "./cells";
import { construct, converted } from "./conversions";
import { substituted } from "./generics";
import { lambdaValue } from "./lambdas";
import { binaryValue, commonType, hasType, truthValue, unaryValue } from "./operations";
import type { Frame } from "./run";
import { copyOf, joined } from "./state";
import { loseSightOf, overloadedOperator } from "./unfollowed";
import { eitherValue, hasOrigin, type Origins, truthOf, UNKNOWN, type Value } from "./values";

type Of<Kind> = Expression & { readonly kind: Kind };

const CHARACTERS: TypeFact = { kind: "pointer", element: { kind: "integer", bytes: 1 } };

export function evaluate(node: Expression, frame: Frame): Value {
  const { run, fn, generics } = frame;
  run.step();
  switch (node.kind) {
    case "unknown":
      for (const touched of node.touches ?? []) loseSightOf(evaluate(touched, frame), frame, true);
      return node.type ? { type: substituted(node.type, generics) } : UNKNOWN;
    case "number":
      return { type: node.type, number: node.value, origins: node.value === 0 ? [] : undefined };
    case "text":
      return { type: CHARACTERS, origins: [{ kind: "text", text: node.text, unit: fn.unit }] };
    case "null":
      return { type: { kind: "pointer", element: { kind: "void" } }, number: 0, origins: [] };
    case "stop":
      run.state = undefined;
      return UNKNOWN;
    case "name":
      return namedValue(node, frame);
    case "this":
    case "local":
    case "global":
    case "member":
    case "element":
      return run.read(locate(node, frame));
    case "address":
      return addressValue(node.of, frame);
    case "size": {
      const measured = evaluate(node.of, frame).type;
      const number = run.context.classes.bytesOf(measured);
      return { type: UNKNOWN_TYPE, number, measured, isOpen: measured.kind === "generic" };
    }
    case "operation":
      return operation(node, frame);
    case "assignment":
      return assignment(node, frame);
    case "choice":
      return choice(node, frame);
    case "cast":
      return converted(evaluate(node.operand, frame), substituted(node.type, generics), { frame, place: fn.place });
    case "test":
      return truthValue(hasType(evaluate(node.operand, frame).type, substituted(node.type, generics)));
    case "call":
      return callValue(node, frame);
    case "construction": {
      const type = node.type && substituted(node.type, generics);
      const args = evaluateAll(node.args, frame);
      const target = node.target ? locate(node.target, frame) : run.newCell(type ?? UNKNOWN_TYPE);
      construct(target, type ?? target.type, args, node.isList, { frame, place: node.place });
      return run.read(target);
    }
    case "list":
      return { type: UNKNOWN_TYPE, items: evaluateAll(node.items, frame) };
    case "expansion":
      return { type: UNKNOWN_TYPE, items: evaluateAll([node], frame) };
    case "lambda":
      return lambdaValue(node, frame);
  }
}

/** With each expansion repeated for the elements of its packs. */
export function evaluateAll(nodes: readonly Expression[], frame: Frame): Value[] {
  const values: Value[] = [];
  for (const node of nodes) {
    if (node.kind === "expansion") values.push(...expand(node, frame));
    else values.push(evaluate(node, frame));
  }
  return values;
}

function expand({ pattern, variables }: Of<"expansion">, frame: Frame): Value[] {
  const { run } = frame;
  const packs = variables.flatMap((id) => {
    const cell = frame.variables.get(id);
    const items = cell && run.read(cell).items;
    return items ? { id, cell, items } : [];
  });
  if (!packs[0]) {
    run.hasUnknownPack = true;
    return [evaluate(pattern, frame)];
  }
  const values = packs[0].items.map((_, index) => {
    for (const { id, cell, items } of packs) {
      const item = items[index] ?? UNKNOWN;
      frame.variables.set(id, run.cellOf(item));
      if (cell.type.kind === "generic") frame.generics.set(cell.type.name, item.type);
    }
    return evaluate(pattern, frame);
  });
  for (const { id, cell } of packs) frame.variables.set(id, cell);
  return values;
}

/** The cell that an expression names. */
export function locate(node: Expression, frame: Frame): Cell {
  const { run } = frame;
  switch (node.kind) {
    case "this":
      return frame.self ?? run.newCell(UNKNOWN_TYPE);
    case "local":
      return frame.variables.get(node.id) ?? run.newCell(UNKNOWN_TYPE);
    case "global":
      return globalCell(node, frame);
    case "member":
      return memberOf(locate(node.object, frame), node.name, frame);
    case "element":
      return elementAt(evaluate(node.array, frame), evaluate(node.index, frame), run);
    default:
      return run.cellOf(evaluate(node, frame));
  }
}

function globalCell({ key, name, path, type, initial }: Global, frame: Frame): Cell {
  const { run, generics } = frame;
  const cell = rootCell({ kind: "global", id: `@${key}` }, substituted(type, generics), name, "variable", {
    word: name,
    path,
  });
  // What it starts with is one store among others.
  const store = (part: Cell, node: Expression): void => {
    if (node.kind === "list") {
      const fields = part.type.kind === "class" ? run.context.classes.fieldsOf(part.type) : undefined;
      for (const [index, item] of node.items.entries())
        store(
          fields ? memberOf(part, fields[index]?.name ?? "", frame) : elementCell(part, index, elementIn(part.type)),
          item,
        );
      return;
    }
    const origins: Origins = evaluate(node, frame).origins;
    run.effects.stores.push({ cell: part, origins, unit: run.root.unit });
  };
  if (initial) store(cell, initial);
  return cell;
}

function namedValue({ name, typeArguments }: Of<"name">, frame: Frame): Value {
  const { fn, generics, run } = frame;
  const argument = generics.get(name);
  if (argument?.kind === "constant") return { type: UNKNOWN_TYPE, number: argument.value };
  // `sizeof(T)` cannot always be told from the size of a variable.
  if (argument) return { type: argument };
  if (fn.generics.includes(name)) return { type: { kind: "generic", name }, isOpen: true };
  const types = typeArguments.map((type) => substituted(type, generics));
  // It may be a variable whose declaration is out of sight.
  const cell = globalCell(
    { kind: "global", key: `${fn.unit} ${name}`, name, path: fn.unit, type: UNKNOWN_TYPE },
    frame,
  );
  if (run.state?.has(cell.key)) return run.read(cell);
  return { type: UNKNOWN_TYPE, cell, origins: [{ kind: "function", name, typeArguments: types, unit: fn.unit }] };
}

function addressValue(node: Expression, frame: Frame): Value {
  const named = node.kind === "name" ? namedValue(node, frame) : undefined;
  return named && hasOrigin(named, "function") ? named : addressOf(locate(node, frame));
}

function operation({ operator, operands: [first, second] }: Of<"operation">, frame: Frame): Value {
  const left = first ? evaluate(first, frame) : UNKNOWN;
  if (!second) return unaryValue(operator, left);
  if (operator === ",") return evaluate(second, frame);
  if (operator === "&&" || operator === "||") return logicalValue(left, second, operator === "||", frame);
  const right = evaluate(second, frame);
  if (operator === "<<" || operator === ">>") overloadedOperator(left, right, frame);
  return binaryValue(operator, left, right, frame.run);
}

/** `decisive` is the truth of the left side at which the right one is left out. */
function logicalValue(left: Value, second: Expression, decisive: boolean, frame: Frame): Value {
  const { run } = frame;
  if (truthOf(left) === decisive && !run.written) return truthValue(decisive);
  const skipped = truthOf(left) === undefined ? copyOf(run.state) : undefined;
  const bindingCount = run.effects.bindings.length;
  const right = truthOf(evaluate(second, frame));
  // In a chain of calls that set arguments, all are meant to run.
  if (run.effects.bindings.length === bindingCount) run.state = joined(run.state, skipped);
  return truthValue(right === decisive || truthOf(left) === !decisive ? right : undefined);
}

function assignment(node: Assignment, frame: Frame): Value {
  const { run, fn } = frame;
  const given = evaluate(node.value, frame);
  const cell = locate(node.target, frame);
  if (cell.type.kind === "class" && given.type.kind === "unknown" && node.value.kind === "call")
    run.effects.handedOver.push({ type: cell.type, callee: node.value.name });
  const old = run.read(cell);
  const result = node.operator ? binaryValue(node.operator, old, given, run) : given;
  const value = converted(result, cell.type, { frame, place: fn.place });
  if (node.target.kind === "element") forgetText(node.target.array, frame);
  run.write(cell, cell.overlaps ? { ...value, holdsBits: true } : value);
  return node.givesOldValue ? { ...old, cell: undefined } : value;
}

/** One of a string's letters has changed. */
function forgetText(node: Expression, frame: Frame): void {
  const cell = ["local", "global", "member"].includes(node.kind) ? locate(node, frame) : undefined;
  if (cell && isText(cell.type) && hasOrigin(frame.run.read(cell), "text")) frame.run.forget(cell);
}

function choice({ condition, ifTrue, ifFalse }: Of<"choice">, frame: Frame): Value {
  const holds = truthOf(evaluate(condition, frame));
  const values: Value[] = [];
  const arms = [ifTrue, ifFalse].map((node) => (): void => {
    const value = evaluate(node, frame);
    if (frame.run.state) values.push(value);
  });
  eachArm(arms, frame.run, holds);
  const [first = UNKNOWN, second] = values;
  // The way that is not taken has a say in a number's type.
  if (!second) return isNumber(first.type) ? { ...first, type: UNKNOWN_TYPE, cell: undefined } : first;
  const value = eitherValue(first, second);
  const arePromoted = isNumber(value.type) && hasType(first.type, second.type) === false;
  return arePromoted ? { ...value, type: commonType(first.type, second.type) } : value;
}

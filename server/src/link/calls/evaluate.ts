import type { Expression, Global } from "../../index/summary";
import { elementIn, isNumber, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { addressOf, elementAt, memberOf } from "./access";
import { hasType, truthValue } from "./arithmetic";
import { callValue } from "./calls";
import { type Cell, elementCell, rootCell } from "./cells";
import { construct, elementCount } from "./construction";
import { converted } from "./conversions";
import { genericsOfHolder, substituted } from "./generics";
import { lambdaValue } from "./lambdas";
import { assignmentValue, choiceValue, operationValue } from "./operators";
import { presumedOfTexts } from "./presumption";
import type { Frame } from "./run";
import { isPlainLocal } from "./state";
import { loseSightOf } from "./unfollowed";
import { hasOrigin, type Origins, UNKNOWN, type Value } from "./values";

export type Of<Kind> = Expression & { readonly kind: Kind };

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
    case "alignment": {
      const type = substituted(node.type, generics);
      const alignsToItsSize = isNumber(type) || type.kind === "pointer";
      return { ...UNKNOWN, number: alignsToItsSize ? type.bytes : undefined, isOpen: type.kind === "generic" };
    }
    case "length":
      return { ...UNKNOWN, number: elementCount(evaluate(node.of, frame), frame) };
    case "operation":
      return operationValue(node, frame);
    case "assignment":
      return assignmentValue(node, frame);
    case "choice":
      return choiceValue(node, frame);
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

function globalCell({ key, name, path, type, initial, listedWith = [] }: Global, frame: Frame): Cell {
  const { run, generics } = frame;
  const cell = rootCell({ kind: "global", id: `@${key}` }, substituted(type, generics), name, "variable", {
    word: name,
    path,
  });
  // What it starts with is one store among others.
  const store = (part: Cell, node: Expression): void => {
    if (node.kind === "list") {
      const fields = part.type.kind === "class" ? run.context.classes.fieldsOf(part.type) : undefined;
      let index = 0;
      for (const [at, item] of node.items.entries()) {
        const designator = node.designators?.[at] ?? index;
        index =
          typeof designator === "number" ? designator : (fields ?? []).findIndex(({ name }) => name === designator);
        const field = fields?.[index]?.name ?? "";
        store(fields ? memberOf(part, field, frame) : elementCell(part, index, elementIn(part.type)), item);
        index++;
      }
      return;
    }
    if (isNumber(part.type)) return;
    const origins: Origins = evaluate(node, frame).origins;
    run.effects.initialValues.set(part.key, {
      cell: part,
      origins,
      presumed: part === cell ? presumedOfTexts(listedWith, key, run.root.unit) : undefined,
      unit: run.root.unit,
    });
  };
  if (initial && !run.globalsMet.has(key)) store(cell, initial);
  if (initial) run.globalsMet.add(key);
  return cell;
}

function namedValue({ name, typeArguments }: Of<"name">, frame: Frame): Value {
  const { fn, generics, run } = frame;
  const argument = generics.get(name);
  if (argument?.kind === "constant") return { type: UNKNOWN_TYPE, number: argument.value };
  // `sizeof(T)` cannot always be told from the size of a variable.
  if (argument) return { type: argument };
  if (fn.generics.includes(name) || genericsOfHolder(fn).includes(name))
    return { type: { kind: "generic", name }, isOpen: true };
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
  if (named && hasOrigin(named, "function")) return named;
  const cell = locate(node, frame);
  if (node.kind !== "construction" || !isPlainLocal(cell)) return addressOf(cell);
  // What is allocated outlives the run, so other functions must see what it holds.
  const kept = elementCell(frame.run.newCell({ kind: "array", element: cell.type }), 0, cell.type);
  frame.run.initialise(kept, frame.run.read(cell));
  return addressOf(kept);
}

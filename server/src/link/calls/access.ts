import { elementIn, hasAlias, isNumber, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import {
  ANY_INDEX,
  type Cell,
  elementCell,
  indexOf,
  isAggregate,
  memberName,
  OWN_NAME,
  partOf,
  rootCell,
} from "./cells";
import type { Frame, Run } from "./run";
import { eitherValue, hasOrigin, type Origins, targetOf, type Value } from "./values";

/** From an object or a pointer to the cells that it leads to, and back. */

export function addressOf(cell: Cell): Value {
  return { type: { kind: "pointer", element: cell.type }, origins: [{ kind: "address", cell }] };
}

export function memberOf(object: Cell, name: string, { run, fn }: Frame): Cell {
  const { type } = object;
  const field = type.kind === "class" ? run.context.classes.fieldNamed(type, name) : undefined;
  if (hasAlias(type, "pair") && type.kind === "container")
    return elementCell(object, name === "first" ? 0 : 1, UNKNOWN_TYPE);
  // An entry of a map stands for its value.
  if (!field && name === "second" && object.parent?.type.kind === "container") return object;
  return partOf(object, {
    // Of a class that is out of sight, only one unit's uses are taken to mean the same member.
    label: `${field?.holder.key ?? fn.unit}.${name}`,
    type: field?.type ?? UNKNOWN_TYPE,
    name: memberName(object, name),
    declared: { word: name, path: field?.path ?? fn.unit },
    field,
    overlaps: field?.overlaps,
  });
}

/** The element of an array, a container or a pointer that a value picks. */
export function elementAt(array: Value, index: Value, run: Run): Cell {
  const [key, other] = constantText(index, run) ?? [];
  const cell = elementOf(array, key?.kind === "text" && !other ? key.text : index.number, run);
  if (cell.parent && hasOrigin(index, "own name")) return partOf(cell.parent, { ...cell, label: OWN_NAME });
  const isFromStart = holdsElements(array) || !targetOf(array) || indexOf(targetOf(array) ?? cell) === 0;
  return cell.label === ANY_INDEX && index.cell?.isExact && isFromStart ? { ...cell, indexedBy: index.cell.key } : cell;
}

/** A global that starts as a text, and that no function assigns to, is that text. */
function constantText({ origins, cell }: Value, { effects, context }: Run): Origins {
  const initial = cell && origins?.[0]?.kind === "stored" ? effects.initialValues.get(cell.key) : undefined;
  const declared = initial?.cell.declared;
  const isConstant = declared && context.facts.functionsAssigning(declared.word, [declared.path]).length === 0;
  return isConstant ? initial.origins : origins;
}

export function elementOf(array: Value, index: number | string | undefined, run: Run): Cell {
  const items = array.type.kind === "unknown" ? (array.items ?? []) : [];
  const [item, ...others] = typeof index === "number" ? items.slice(index, index + 1) : items;
  if (item) return run.cellOf(others.reduce(eitherValue, item));
  const type = elementIn(array.type);
  if (array.cell && isAggregate(array.type)) return elementCell(array.cell, index, type);
  const target = targetOf(array);
  if (target) return elementFrom(target, index, type);
  const [only, other] = array.origins ?? [];
  const { origins, presumed } = array;
  if (only?.kind === "stored" && !other && (!presumed || array.cell?.key === only.cell.key))
    return elementCell({ ...only.cell, name: array.cell?.name ?? "" }, index, type);
  // A pointer that may be one of several is given a cell of its own, which stands for them all.
  for (const origin of array.origins ?? []) if (origin.kind === "address") run.distrust(origin.cell);
  const pointees = origins?.flatMap((origin) => {
    if (origin.kind === "address") return elementFrom(origin.cell, index, type);
    return origin.kind === "stored" ? elementCell(origin.cell, index, type) : [];
  });
  const root = { ...run.newRoot(only || presumed ? "local" : "outside"), pointees };
  const pointer = rootCell(root, array.type, array.cell?.name ?? "", "temporary");
  if (only || presumed) run.effects.stores.push({ cell: pointer, origins, presumed, unit: run.root.unit });
  return elementCell(pointer, index, type);
}

/** The cell that lies some elements after the one that a pointer points to, seen as the pointer's type. */
function elementFrom(target: Cell, index: number | string | undefined, type: TypeFact): Cell {
  if (holdsElements(target) && type.kind !== target.type.kind)
    return viewed(elementCell(target, index, elementIn(target.type)), type);
  if (index === 0) return viewed(target, type);
  const start = indexOf(target);
  const isKnown = typeof start === "number" && typeof index === "number";
  const array = target.role === "element" && target.parent ? target.parent : target;
  return elementCell(array, isKnown ? start + index : undefined, type);
}

export function holdsElements({ type }: Pick<Cell, "type">): boolean {
  return type.kind === "array" || type.kind === "container";
}

function viewed(cell: Cell, type: TypeFact): Cell {
  // An object keeps its own class when a pointer to a base leads to it.
  const keepsType =
    type.kind === "unknown" || type.kind === "void" || (type.kind === "class" && cell.type.kind === "class");
  if (keepsType && !(type.kind === "class" && cell.root.kind !== "local")) return cell;
  const isOtherNumber =
    isNumber(type) && isNumber(cell.type) && (type.kind !== cell.type.kind || type.bytes < cell.type.bytes);
  return { ...cell, type, overlaps: cell.overlaps || (isOtherNumber && cell.role !== "element") };
}

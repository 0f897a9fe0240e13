import { elementIn, type FieldFact, hasAlias, isNumber, type TypeFact } from "../../index/types";
import { holdsElements, memberOf } from "./access";
import { callConstructor } from "./calls";
import { type Cell, elementCell } from "./cells";
import { converted, type Site } from "./conversions";
import { presumeOfObject } from "./presumption";
import type { Frame } from "./run";
import { loseSightOf, unfollowedConstructor } from "./unfollowed";
import { hasOrigin, UNKNOWN, type Value } from "./values";

const MOST_ELEMENTS = 256;
/** The label under which a container keeps its length. */
export const LENGTH = "length";

/** Makes an object of a type in a cell. A base's constructor gets the cell of the whole object. */
export function construct(cell: Cell, type: TypeFact, args: readonly Value[], isList: boolean, site: Site): void {
  const storeCount = site.frame.run.effects.stores.length;
  fillObject(cell, type, args, isList, site);
  if (type.kind === "class" || type.kind === "library") presumeOfObject(cell, { ...site, args }, storeCount);
}

function fillObject(cell: Cell, type: TypeFact, args: readonly Value[], isList: boolean, site: Site): void {
  const { frame } = site;
  const { run } = frame;
  const { classes, model } = run.context;
  const [first, second] = args;
  const isCopy =
    first?.type.kind === type.kind && !second && (type.kind !== "class" || classes.asBase(first.type, type.key));
  if (type.kind === "library") {
    const invocation = {
      ...site,
      name: type.name,
      space: type.space,
      typeArguments: type.args,
      args,
      constructs: cell,
    };
    const made = model.called(invocation);
    if (made) return void run.write(cell, made);
    if (!isCopy || !model.isKernelType(type)) unfollowedConstructor(invocation, undefined);
  }
  if (first && isCopy) {
    run.write(cell, converted(first, type, site));
  } else if (type.kind === "class") {
    if (classes.methodsNamed(type, type.name).length > 0) callConstructor(cell, type, args, site);
    else fillFields(cell, isList ? classes.fieldsOf(type) : [], args, site);
  } else if (type.kind === "array" && first && !second && hasOrigin(first, "text") && isNumber(type.element)) {
    run.write(cell, first);
  } else if (type.kind === "array" || type.kind === "container") {
    const items = first
      ? elementsAmong(args, isList || (second !== undefined && hasAlias(type, "pair")), type.element)
      : [];
    for (const [index, item] of (items ?? []).slice(0, MOST_ELEMENTS).entries())
      fill(elementCell(cell, index, type.element), item, site);
    if (type.kind === "container" || (isList && type.count === undefined))
      run.write(lengthOf(cell, site), { ...UNKNOWN, number: type.count ?? items?.length });
  } else {
    // A smart pointer may be given a deleter too.
    const isUnknown = second !== undefined && type.kind !== "pointer";
    const given = isUnknown ? UNKNOWN : (first ?? { ...UNKNOWN, number: 0, origins: [] });
    run.write(cell, converted(given, type, site));
  }
}

function fillFields(object: Cell, fields: readonly FieldFact[], args: readonly Value[], site: Site): void {
  // A designator cannot be read, and braces may be left out, so only a full list shows which item is which field.
  if (fields.length !== args.length) {
    for (const value of args) loseSightOf(value, site.frame, false);
    return;
  }
  for (const [index, { name, isReference }] of fields.entries()) {
    const value = args[index] ?? UNKNOWN;
    if (isReference && value.cell) site.frame.run.distrust(value.cell);
    fill(memberOf(object, name, site.frame), value, site);
  }
}

/** Undefined where the arguments do not list the elements. */
function elementsAmong(args: readonly Value[], isList: boolean, element: TypeFact): readonly Value[] | undefined {
  const [first = UNKNOWN] = args;
  const hasDoubleBraces = args.length === 1 && first.items && (element.kind === "pointer" || isNumber(element));
  if (!isList || hasDoubleBraces) return first.items;
  const mayBeIterator = ({ type }: Value): boolean =>
    type.kind === "unknown" || elementIn(elementIn(type)).kind === "void";
  const mayBeRange = args.length === 2 && elementIn(element).kind === "void" && args.every(mayBeIterator);
  return mayBeRange ? undefined : args;
}

function fill(cell: Cell, value: Value, site: Site): void {
  site.frame.run.initialise(cell, converted(value, cell.type, site));
}

export function elementCount({ type, items, cell }: Value, frame: Frame): number | undefined {
  const declared = "count" in type ? type.count : items?.length;
  return declared ?? (cell && holdsElements(cell) ? frame.run.read(lengthOf(cell, { frame })).number : undefined);
}

export function lengthOf(container: Cell, { frame }: Pick<Site, "frame">): Cell {
  return { ...memberOf(container, LENGTH, frame), type: { kind: "integer", bytes: 8 } };
}

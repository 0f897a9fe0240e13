import { type ClassType, elementIn, type FieldFact, isNumber, type TypeFact } from "../../index/types";
import { addressOf, memberOf } from "./access";
import { callConstructor, callConversion } from "./calls";
import { type Cell, elementCell } from "./cells";
import { handOverLambdas } from "./lambdas";
import type { Invocation } from "./model";
import { loseSightOf, unfollowedConstructor } from "./unfollowed";
import { hasOrigin, UNKNOWN, type Value } from "./values";

export type Site = Pick<Invocation, "frame" | "place">;

const MOST_ELEMENTS = 256;
/** The label under which a container keeps its length. */
export const LENGTH = "length";

/** A value as another type. It keeps its cell only if it is still the same object. */
export function converted(value: Value, type: TypeFact, site: Site): Value {
  const { run } = site.frame;
  const from = value.type;
  if (value.items && (type.kind === "class" || type.kind === "container" || type.kind === "array")) {
    const cell = run.newCell(type);
    construct(cell, type, value.items, true, site);
    return run.read(cell);
  }
  // A library's holder of functions converts their arguments, and may be called from anywhere.
  if (type.kind === "library" && hasOrigin(value, "lambda")) {
    handOverLambdas(value, site);
    return { type };
  }
  if (type.kind === "class") return asClass(value, type, site);
  if (from.kind === "class" && type.kind !== "unknown" && type.kind !== "generic")
    return { ...(callConversion(value, type, site) ?? UNKNOWN), type, cell: undefined };
  if (type.kind === "container" || type.kind === "array") return { ...value, type };
  if (type.kind === "pointer") {
    const decays = from.kind === "array" && value.cell && !hasOrigin(value, "text") && !hasOrigin(value, "own name");
    const pointer = decays ? addressOf(value.cell) : value;
    const pointee = elementIn(from);
    const erased = type.element.kind === "void" && pointee.kind !== "void" ? pointee : value.erased;
    // Whatever was kept behind a pointer to nothing in particular may be any object of the class that it is now given.
    const isRecovered = pointee.kind === "void" && type.element.kind === "class" && hasOrigin(value, "stored");
    const isHandle = from.kind === "pointer" && pointee.kind === "unknown" && from.aliases !== undefined;
    const holdsBits = value.holdsBits || (isHandle && !type.aliases);
    return {
      type,
      origins: isRecovered ? undefined : pointer.origins,
      number: value.number,
      erased,
      measured: value.measured,
      isOpen: value.isOpen,
      holdsBits,
      mayBeNull: value.mayBeNull,
    };
  }
  return {
    ...value,
    type,
    cell: undefined,
    number: fitting(value.number, type),
    holdsBits: value.holdsBits || from.kind === "pointer",
  };
}

/** Only integers are followed, and none that would wrap. */
function fitting(number: number | undefined, type: TypeFact): number | undefined {
  if (number === undefined || !isNumber(type)) return number;
  if (type.isBoolean) return Number(number !== 0);
  const limit = 2 ** (type.bytes * 8 - (type.isSigned ? 1 : 0));
  return type.kind === "integer" && number < limit && number >= (type.isSigned ? -limit : 0) ? number : undefined;
}

function asClass(value: Value, type: ClassType, site: Site): Value {
  const { run } = site.frame;
  if (run.context.classes.asBase(value.type, type.key)) return value;
  if (value.type.kind === "unknown" || value.type.kind === "generic")
    return { ...value, type, cell: value.cell && { ...value.cell, type } };
  const cell = run.newCell(type);
  callConstructor(cell, type, [value], site);
  return run.read(cell);
}

/** Makes an object of a type in a cell. A base's constructor gets the cell of the whole object. */
export function construct(cell: Cell, type: TypeFact, args: readonly Value[], isList: boolean, site: Site): void {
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
    const items = first ? elementsAmong(args, isList, type.element) : [];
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

export function lengthOf(container: Cell, { frame }: Site): Cell {
  return { ...memberOf(container, LENGTH, frame), type: { kind: "integer", bytes: 8 } };
}

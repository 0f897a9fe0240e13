import { type ClassType, elementIn, isNumber, type TypeFact } from "../../index/types";
import { addressOf } from "./access";
import { callConstructor, callConversion } from "./calls";
import { construct } from "./construction";
import { handOverLambdas } from "./lambdas";
import type { Invocation } from "./model";
import { hasOrigin, holdsText, UNKNOWN, type Value } from "./values";

export type Site = Pick<Invocation, "frame" | "place">;

/** A value as another type. It keeps its cell only if it is still the same object. */
export function converted(value: Value, type: TypeFact, site: Site): Value {
  const { run } = site.frame;
  if (value.resultOf && !value.origins && run.context.model.isKernelType(type))
    return { type, origins: [{ kind: "result", name: value.resultOf }], presumed: value.presumed };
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
    const decays = from.kind === "array" && value.cell && !holdsText(value);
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
      presumed: value.presumed,
      cell: hasOrigin(value, "function") ? value.cell : undefined,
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
  const own = callConversion(value, type, site);
  if (own) return own;
  const cell = run.newCell(type);
  // A constructor's own parameter may need a conversion too, and that may lead back to this one.
  if (!run.conversionsUnderWay.has(type.key)) {
    run.conversionsUnderWay.add(type.key);
    callConstructor(cell, type, [value], site);
    run.conversionsUnderWay.delete(type.key);
  }
  return run.read(cell);
}

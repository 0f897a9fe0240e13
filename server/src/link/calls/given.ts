import { elementIn, isNumber, type TypeFact } from "../../index/types";
import { elementOf } from "./access";
import type { Given } from "./effects";
import { isGeneric } from "./generics";
import type { Run } from "./run";
import { hasOrigin, isOpen, targetOf, type Value } from "./values";

/** What a value, or the pointer to one, hands to a kernel. */

export function givenValue({ type, origins, cell, number, isOpen, holdsBits }: Value): Given {
  const [only, other] = origins ?? [];
  return {
    form: hasOrigin({ origins }, "local memory") ? "local memory" : "bytes",
    size: only?.kind === "local memory" && !other ? { bytes: only.bytes, measured: only.measured } : undefined,
    name: cell?.name ?? "",
    type,
    role: "variable",
    origins,
    holdsBits,
    isZero: number === 0,
    mayBeOdd: number === undefined ? isOpen === true : number % 2 !== 0,
  };
}

export function givenAt(pointer: Value, run: Run, stated?: Value): Given {
  const size = stated && { bytes: stated.number, measured: stated.measured };
  if (pointer.number === 0) return { form: "null", name: "", type: pointer.type, size };
  const pointee = pointer.erased ?? elementIn(pointer.type);
  const target = targetOf(pointer);
  if (!target || target.type.kind === "container" || (target.type.kind === "array" && target.role === "temporary")) {
    const name = pointer.cell?.name ?? "";
    const isKnown = pointer.origins?.length === 1 && pointer.origins[0]?.kind === "stored";
    const origins = isKnown ? run.read(elementOf(pointer, 0, run)).origins : undefined;
    return {
      form: "bytes",
      name: name && `*${name}`,
      type: pointee,
      role: "element",
      origins,
      size,
      mayBeNull: pointer.mayBeNull,
    };
  }
  const { classes } = run.context;
  // `(cl_uint *)&weight` passes a number's bits on purpose.
  const isViewed = isNumber(pointee) && isNumber(target.type) && pointee.bytes === classes.bytesOf(target.type);
  const type: TypeFact = isViewed ? pointee : target.type;
  return {
    ...givenValue(run.read(target)),
    form: "bytes",
    type,
    mayBeNull: pointer.mayBeNull,
    role: target.role === "temporary" ? "variable" : target.role,
    size,
  };
}

/** Whether the caller of the run's first function chooses what an argument is. */
export function dependsOnCaller(given: Given, ...values: readonly Value[]): boolean {
  return isGeneric(given.type) || values.some(isOpen);
}

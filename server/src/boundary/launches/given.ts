import { argumentsOf } from "../../expressions/names";
import { peek } from "../../flow/places";
import type { Call } from "../../flow/run";
import { baseOf, constantIn, gcd, strideOf } from "../../flow/sums";
import { bareTypeOf, pointeeOf, truthOf, type Value } from "../../flow/values";
import type { Type } from "../../model/types";
import type { Given } from "./passing";

/** What a value, or the pointer to one, hands to a kernel. */

/** It is even, or comes from somewhere out of sight. */
function isRounded({ sum }: Value): boolean {
  return (
    !sum || gcd(strideOf(sum), sum.constant) % 2 === 0 || [...sum.terms.keys()].some(({ kind }) => kind === "opaque")
  );
}

function isNumber(type: Type | undefined): boolean {
  const kind = bareTypeOf({ type })?.kind;
  return kind === "integer" || kind === "float";
}

export function givenValue({ type, typeName, origins, place, sum }: Value): Given {
  const [origin] = origins ?? [];
  const held = place && bareTypeOf(place)?.kind === "array" ? place.type : type;
  return {
    form: origin?.kind === "local memory" ? "local memory" : "bytes",
    type: held,
    typeName,
    origins,
    name: place?.name ?? "",
    role: "variable",
    isRounded: isRounded({ sum }),
  };
}

/** `setArg<float>(0, 1)` converts its value. */
export function givenAs(value: Value, { name, frame, node }: Call): Given {
  const written = argumentsOf(name);
  if (!written?.length) return givenValue(value);
  const { type, typeName } = frame.typeNamed(written, frame.scopeAt(node.at));
  return { ...givenValue(value), type, typeName };
}

export function givenAt(pointer: Value, { frame }: Call, size?: Value): Given {
  const stated = { statedBytes: constantIn(size?.sum), measured: size?.measured };
  const { target, origins, place } = pointer;
  if (truthOf(pointer) === false) return { form: "null", name: "", ...stated };
  if (target && target.role !== "temporary") {
    const held = peek(target, frame);
    // `(cl_uint *)&weight` passes a number's bits on purpose.
    const viewed = pointer.erased ?? pointeeOf(pointer);
    const isReinterpreted = [viewed, held.type].every(isNumber) && frame.bytesOf(viewed) === frame.bytesOf(held.type);
    return {
      form: "bytes",
      type: isReinterpreted ? viewed : held.type,
      typeName: held.typeName,
      origins: held.origins,
      name: target.name,
      role: target.role,
      isRounded: isRounded(held),
      ...stated,
    };
  }
  const isHandle = size
    ? pointer.type?.kind === "alias" && pointer.type.name === "cl_mem"
    : origins?.[0]?.kind === "buffer";
  const name = place?.name ?? baseOf(pointer.sum)?.name ?? "";
  if (isHandle) return { form: "handle", name: size ? name : (baseOf(pointer.sum)?.name ?? ""), ...stated };
  return {
    form: "bytes",
    type: pointer.erased ?? pointeeOf(pointer),
    name: name && `*${name}`,
    role: "element",
    ...stated,
  };
}

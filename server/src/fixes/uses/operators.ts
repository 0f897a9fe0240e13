import type { Token } from "../../model/token";
import { callDefinitions } from "./calls";
import { roundsUp } from "./mapped-memory";
import type { Frame } from "./search";
import { bindBareParameters } from "./templates";
import { isZero, OTHER, PLAIN, recordsOf, typeBehind, type Value } from "./values";

const COMPARES = /^([<>]=?|[=!]=|<=>)$/;

export function binary(operator: string, left: Value, right: Value, at: Token, frame: Frame): Value {
  const { search } = frame;
  if (operator === ",") return right;
  if (operator === "&&" || operator === "||") return PLAIN;
  if (left.kind === "buffer" && right.kind === "size" && operator === "+") return left;
  if (left.kind === "size" || right.kind === "size") return withSize(operator, left, right, at, frame);
  if (left.kind === "number" && right.kind === "number") return arithmetic(operator, left, right);
  if (COMPARES.test(operator)) return PLAIN;
  // A buffer of CUDA's driver is a number.
  if (left.kind === "buffer" && left.type && /^[-+]$/.test(operator) && !isZero(right))
    search.depends(left.type, "has its buffer walked by an offset that does not come from sizeof", at);
  // Arithmetic keeps the type of a widened member, which a stream prints by its value.
  const retyped = [left, right].find(({ kind }) => kind === "retyped");
  if (retyped) return operator === "<<" && retyped === right ? left : retyped;
  const [pointer, other] = typeBehind(left) ? [left, right] : [right, left];
  const type = typeBehind(pointer);
  if (!type) return left.kind === "other" ? left : PLAIN;

  const overloads = search.program.definitionsOf([
    ...search.program.globalsNamed(`operator${operator}`),
    ...search.program.membersOf(recordsOf(left), `operator${operator}`),
  ]);
  if (pointer.kind === "typed" && /^[-+]$/.test(operator)) {
    for (const overload of overloads.filter(({ owner }) => !owner)) bindBareParameters(overload, type, search);
    return pointer;
  }
  if (pointer.kind === "inner" && operator === "+") return offsetBy(pointer, other, at, frame);
  // A stream takes an array of characters as a string.
  if (pointer.kind === "inner" && pointer === right && /^(<<|>>)$/.test(operator)) return left;
  if (pointer.kind === "typed" && overloads.length > 0) {
    const args = [left, right].map((value) => ({ value, at }));
    const [methods, free] = [overloads.filter(({ owner }) => owner), overloads.filter(({ owner }) => !owner)];
    const results = [callDefinitions(methods, args.slice(1), [], frame), callDefinitions(free, args, [], frame)];
    const result = results.find(Boolean);
    if (result) return result;
  }
  search.depends(
    type,
    pointer.kind === "typed" ? `is given to a '${operator}' that cannot be followed` : "is also walked by address",
    at,
  );
  return OTHER;
}

/** A size may be multiplied and added up. Only another size of the same type may divide it or be compared with it. */
function withSize(operator: string, left: Value, right: Value, at: Token, frame: Frame): Value {
  const { search } = frame;
  const [size, other] = left.kind === "size" ? [left, right] : [right, left];
  const type = typeBehind(size) as string;
  const isAlike =
    other.kind === "size" && other.type === type && size.kind === "size" && other.isAlignment === size.isAlignment;
  if (operator === "*" && !typeBehind(other)) return size;
  if (/^[-+]$/.test(operator) && other.kind === "size") return size;
  if (roundsUp(operator, other, frame)) return size;
  if (/^[/%]$/.test(operator) && isAlike) return PLAIN;
  if (COMPARES.test(operator) && (isAlike || isZero(other))) return PLAIN;
  if (COMPARES.test(operator)) search.depends(type, "has its size compared with another number", at);
  else search.depends(type, operator === "<<" ? "has its size printed" : "has its size put into other sums", at);
  return PLAIN;
}

function arithmetic(operator: string, left: Value & { kind: "number" }, right: Value & { kind: "number" }): Value {
  const range = (least: number, most: number): Value => (Number.isNaN(most) ? PLAIN : { kind: "number", least, most });
  if (operator === "+") return range(left.least + right.least, left.most + right.most);
  if (operator === "-") return range(left.least - right.most, left.most - right.least);
  if (operator === "*" && left.least >= 0) return range(left.least * right.least, left.most * right.most);
  if (operator === "/" && right.least > 0)
    return range(Math.floor(left.least / right.most), Math.floor(left.most / right.least));
  return PLAIN;
}

/** `pointer + count`. */
export function offsetBy(pointer: Value, count: Value, at: Token, frame: Frame): Value {
  if (pointer.kind !== "inner") return element(pointer, count, at, frame);
  const [ahead = 0, ...deeper] = pointer.counts;
  const isKnown = count.kind === "number" && count.least >= 0 && count.most <= ahead;
  if (!isKnown) element(pointer, count, at, frame);
  const whole = isZero(count) ? pointer.whole : undefined;
  return { ...pointer, counts: [isKnown ? ahead - count.most : 1, ...deeper], isArray: false, whole };
}

/** `array[index]`. */
export function element(array: Value, index: Value, at: Token, frame: Frame): Value {
  const { search } = frame;
  if (index.kind === "size") search.depends(index.type, "has its size used as a count or an index", at);
  if (array.kind === "typed") return { ...array, isContainer: array.isContainer && !array.records[0]?.members.length };
  if (array.kind === "number" || array.kind === "list") return OTHER;
  if (array.kind !== "inner" || array.counts.length === 0) return array;
  const [ahead = 0, ...deeper] = array.counts;
  // An unknown index into a declared array is taken to be within it, as the language demands.
  const mayPassEnd = index.kind === "number" ? index.least < 0 || index.most >= ahead : !array.isArray;
  if (mayPassEnd) search.depends(array.type, `may be read past its member '${array.member.name.text}'`, at);
  const whole = array.isArray || !isZero(index) ? undefined : array.whole;
  return { ...array, counts: deeper, isArray: deeper.length > 0, whole };
}

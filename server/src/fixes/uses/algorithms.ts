import type { Token } from "../../model/token";
import { callDefinitions } from "./calls";
import { evaluate } from "./expressions";
import { GIVES_OBJECT } from "./library";
import { cannotFollow, type LibraryCall } from "./library-calls";
import type { Frame } from "./search";
import type { FunctionText } from "./syntax";
import { bindCallOperators } from "./templates";
import { type Inner, OTHER, PLAIN, recordsOf, type Typed, typeBehind, type Value } from "./values";

/** Standard algorithms, and the methods of containers. The compiler keeps these right, whatever the layout. */

const PASSES_ON = /^(move|forward|min|max)$/;

export function callByType(call: LibraryCall, frame: Frame): Value {
  const { name, object, args, at } = call;
  const values = [...(object ? [object] : []), ...args.map(({ value }) => value)];
  const typed = values.find((value) => value.kind === "typed") ?? templateArgumentOf(call, frame);
  const { program } = frame.search;
  // `matrix.at<T>()` makes one from whatever the object holds.
  if (typed && object && object.kind !== "typed") cannotFollow(typed, name, at, frame);
  const [element] = object?.kind === "typed" && name.includes("emplace") ? object.records : [];
  if (element && args.some(({ value }) => typeBehind(value)))
    callDefinitions(program.definitionsOf(program.membersOf([element], element.name)), args, [], frame);
  for (const { value, at: place } of args) {
    if (value.kind === "function" && typed) for (const each of value.definitions) callBack(each, typed, place, frame);
    if (typed) bindCallOperators(recordsOf(value) ?? [], typed.type, frame.search);
    if (!isHarmless(value, typed, call, frame))
      cannotFollow(value.kind === "function" && !object && typed ? typed : value, name, place, frame);
  }

  const [first = OTHER] = values;
  if (first.kind === "inner" && /^(c?begin|c?end|data)$/.test(name)) {
    const [ahead = 0, ...deeper] = first.counts;
    return { ...first, counts: [name.endsWith("end") ? 0 : ahead, ...deeper], isArray: false };
  }
  if (first.kind === "inner" && name === "addressof") return { ...first, counts: [1, ...first.counts], isArray: false };
  if (!GIVES_OBJECT.test(name)) return PLAIN;
  if (typed) return { ...typed, isContainer: /^(move|forward|make_\w+|subspan|find)$/.test(name) };
  return PASSES_ON.test(name) || first.kind === "other" ? first : OTHER;
}

function templateArgumentOf({ holders }: LibraryCall, { search }: Frame): Typed | undefined {
  const type = holders.find(Boolean);
  return type ? { kind: "typed", type, records: search.program.recordsNamed(type) } : undefined;
}

/** A callback whose parameters name their types needs no arguments to be judged. */
function callBack(definition: FunctionText, element: Typed, at: Token, frame: Frame): void {
  const { types } = frame.search;
  const isGeneric =
    definition.generics.length > 0 ||
    definition.parameters.some((each) => types.meaningOf(each).foreign.includes("auto"));
  const args = isGeneric ? definition.parameters.map(() => ({ value: { ...element, isContainer: false }, at })) : [];
  callDefinitions([definition], args, [], frame);
}

function isHarmless(value: Value, typed: Typed | undefined, call: LibraryCall, frame: Frame): boolean {
  const { name, object, args } = call;
  const isPassedOn =
    !object && PASSES_ON.test(name) && args.length <= 2 && args.every((each) => each.value.kind === value.kind);
  if (name === "assert" || (isPassedOn && value.kind !== "retyped")) return true;
  // A container of `void *` or of `std::any` would forget the type.
  if (value.kind === "typed") return !object || object.kind === "typed";
  if (value.kind === "function") return !object && !(value.mayBeForeign && typed);
  if (value.kind === "bytes") return value.type === typed?.type;
  if (value.kind === "inner") return isWithinRange(value, call, frame);
  if (value.kind !== "list" || !typed) return false;
  return value.items.every(
    (item) => item.value.kind === "typed" || item.value.kind === "retyped" || !typeBehind(item.value),
  );
}

/** Whether an algorithm is told where to stop within a member. */
function isWithinRange(inner: Inner, { name, args, nodes }: LibraryCall, frame: Frame): boolean {
  if (/^(c?begin|c?end|data|size|swap)$/.test(name) && inner.isArray) return true;
  const [first, second] = args.map(({ value }) => value);
  const [ahead = 0] = inner.counts;
  if (name.endsWith("_n")) return second?.kind === "number" && second.most <= ahead;
  if (first?.kind === "inner" && second?.kind === "inner")
    return (
      first.member === second.member && (inner === second || ahead >= (first.counts[0] ?? 0) - (second.counts[0] ?? 0))
    );
  const [, end] = nodes;
  const length = end?.kind === "binary" && end.operator === "+" ? evaluate(end.right, frame) : undefined;
  return length?.kind === "number" && length.most <= ahead;
}

import { isNamed } from "../../semantics/csharp/types";
import { elementCountOf, type Resize, type Slot } from "./members";
import { riskAt } from "./risk";
import { CallSite } from "./uses/call-sites";
import { type Place, type Stretch, textOf } from "./uses/code";
import type { Codebase } from "./uses/codebase";
import { constantOf, lengthOf, numberOf } from "./uses/constants";
import { bodyEnd, valueGivenAt } from "./uses/declarations";
import { chainStart } from "./uses/extents";
import { spanOf } from "./uses/trace";

/** Methods that take a whole array, or the text in a buffer, of whatever length. */
const TAKES_ANY_LENGTH = /^(Join|GetString|string|String|PtrToString\w+|Span|ReadOnlySpan)$/;

/** A use of an array or of a string in place that rests on its old length. */
export function lengthRisk({ field }: Slot, resize: Resize | undefined, codebase: Codebase): string | undefined {
  // A fixed buffer only ever grows, and has no length that code could ask for.
  if (!resize?.length || field.syntax.bound) return undefined;
  const { from, to } = resize.length;
  const isText = isNamed(field.type, "System.String");
  if (isText && to > from) return undefined;
  const declaration = codebase.placeOf(field.syntax.name);
  const suits = (use: Place): boolean => {
    const value = valueGivenAt(use);
    if (!value) return isText || use === declaration || readsAnyLength(use, from, to, codebase);
    if (/^(null|default)$/.test(textOf(value))) return true;
    // The marshaller cuts a long string or array short, and throws on a short array.
    const text = constantOf(value, codebase);
    return isText ? typeof text === "string" && Buffer.byteLength(text) < to : lengthOf(value, codebase) === to;
  };
  // The constructor of a record sets the member without naming it.
  const use =
    field.origin === "parameter"
      ? declaration
      : [declaration, ...codebase.usesOf(declaration)].find((each) => !suits(each));
  const span = use ? spanOf(use) : codebase.inactiveUseOf(declaration)?.span;
  return span && riskAt(`'${field.name}' is also used in a way that may need its ${from} elements`, span);
}

function readsAnyLength(use: Place, before: number, after: number, codebase: Codebase): boolean {
  const { code, at } = use;
  const array = { code, from: chainStart(code, at + 1), to: at + 1 };
  if (code.text(at + 1) === "[") {
    const index = { code, from: at + 2, to: code.partner(at + 1) };
    if (after > before) return !/\^|\.\./.test(textOf(index));
    return (numberOf(index, codebase) ?? after) < after || isCounterOver(index, array);
  }
  if (code.text(at + 1) === ".") return code.text(at + 2) === "Length" && isLoopBound(array);
  if (/^[=!]=$/.test(code.text(at + 1))) return code.text(at + 2) === "null";
  const open = code.opener(at);
  if (code.text(open - 1) === "foreach") return true;
  const call = code.text(open) === "(" ? new CallSite(code, open) : undefined;
  return call !== undefined && TAKES_ANY_LENGTH.test(call.name) && call.args.at(-1)?.from === array.from;
}

/** `i < a.Length` in the head of a `for`. */
function isLoopBound({ code, from, to }: Stretch): boolean {
  return code.text(code.opener(from) - 1) === "for" && code.text(from - 1) === "<" && code.text(to + 2) === ";";
}

/** Whether an index is the counter of a loop around it that stops at the array's length. */
function isCounterOver(index: Stretch, array: Stretch): boolean {
  const { code } = index;
  const condition = `;${textOf(index)}<${textOf(array)}.Length;`;
  return code.occurrences("for").some((at) => {
    const head = { code, from: at + 1, to: code.after(at + 1) };
    return head.to <= index.from && index.to <= bodyEnd(code, head.to) && textOf(head).includes(condition);
  });
}

/** A fixed buffer is a pointer with no bounds, so code may reach through it to a field that then moves away. */
export function fixedBufferRisk(slot: Slot, slots: readonly Slot[], codebase: Codebase): string | undefined {
  const { field, own, twin } = slot;
  const keepsDistance = (other: Slot): boolean =>
    other.own.offsetBits - own.offsetBits === (other.twin ?? other.own).offsetBits - (twin ?? own).offsetBits;
  if (!field.syntax.bound || slots.slice(slots.indexOf(slot)).every(keepsDistance)) return undefined;
  const length = elementCountOf(own) ?? 0;
  const staysInside = ({ code, at }: Place): boolean => {
    if (code.text(at + 1) === "[")
      return (numberOf({ code, from: at + 2, to: code.partner(at + 1) }, codebase) ?? 0) < length;
    let open = code.opener(at);
    while (code.text(open) === "(" && code.text(open - 1) === "(") open--;
    const call = code.text(open) === "(" ? new CallSite(code, open) : undefined;
    if (!call || !TAKES_ANY_LENGTH.test(call.name)) return false;
    return call.args.every((each) => (numberOf(each, codebase) ?? 0) <= length);
  };
  const use = codebase.usesOf(codebase.placeOf(field.syntax.name)).find((each) => !staysInside(each));
  return use && riskAt(`'${field.name}' is also used as a pointer, which may reach the fields after it`, spanOf(use));
}

import type { Import } from "../../apis/pinvoke/imports";
import type { NativeValue } from "../../apis/pinvoke/native-function";
import type { Typed } from "../../languages/csharp/syntax";
import { withoutAliases } from "../../model/types";
import { typeOf } from "../../semantics/csharp/names";
import type { Scope } from "../../semantics/csharp/scope";
import { describe } from "../../semantics/csharp/types";
import { riskAt } from "./risk";
import type { Surroundings } from "./surroundings";
import { callsOf } from "./uses/call-sites";
import { type Stretch, textOf } from "./uses/code";
import { type Codebase, codebaseOf, inactiveIn } from "./uses/codebase";
import { constantOf, numberOf, settled } from "./uses/constants";
import { INTEGER_TYPE } from "./uses/library";
import { nativeFunctionOf } from "./uses/native-side";
import { spanOf } from "./uses/trace";

const PLAIN_FORM = /^(LP(W|T|UTF8)?Str|LPArray)$/;

/** What stands in the way of marshalling a parameter or the result of an import `as` something else. */
export function importRisk(entry: Import, declared: Typed, as: string, surroundings: Surroundings): string | undefined {
  const { method, scope } = entry;
  const codebase = codebaseOf(surroundings.workspace);
  const { code, at } = codebase.placeOf(method.name);
  const callee = `'${method.name.text}'`;
  let from = at;
  while (from > code.opener(at) + 1 && !/^[;}]$/.test(code.text(from - 1))) from = code.start(from - 1);
  const hidden = inactiveIn({ code, from, to: code.find(at, /^;$/) });
  const variant = hidden.find(({ text }) => text === method.name.text || /^MarshalAs/.test(text));
  if (variant) return riskAt(`${callee} is declared otherwise in code that #if leaves out`, variant.span);
  // A lone bool keeps its value, and has no length.
  if (describe(typeOf(declared.type, scope)) === "bool") return undefined;

  const name = `'${declared.name.text}'`;
  const form = declared.attributes.find((each) => each.name === "MarshalAs")?.positional[0]?.at(-1)?.text;
  if (form && !PLAIN_FORM.test(form)) return riskAt(`${name} would no longer be a ${form}`, declared.name.span);
  const parameters = method.parameters();
  const index = parameters.findIndex((each) => each?.name.offset === declared.name.offset);
  const host = surroundings.sides.runtimes[0]?.native;
  const native = host && nativeFunctionOf(entry, host, surroundings);
  const numbers = [...parameters.keys()].filter((each) => mayCount(parameters[each], native?.parameters[each], scope));
  if (numbers.length === 0) return undefined;

  // Any of the numbers may be a count of the old bytes.
  const clause = `${callee} may be given the length of ${name} in its old bytes`;
  const { calls, others } = callsOf({ code, at }, codebase);
  const unread = others[0] ? spanOf(others[0]) : codebase.inactiveUseOf({ code, at })?.span;
  if (unread) return riskAt(clause, unread);
  if (calls.length === 0 && numbers.includes(index + 1)) return riskAt(clause, declared.name.span);
  for (const call of calls) {
    const bound = call.bindTo({ code, at });
    const buffer = bound.find((each) => each.index === index)?.argument;
    const suspect = bound.find(
      ({ argument, index: position }) =>
        buffer && numbers.includes(position) && !suitsNewBytes(argument, buffer, as, position === index + 1, codebase),
    );
    if (suspect) return riskAt(clause, spanOf(suspect.argument));
  }
  return undefined;
}

/** Whether a parameter tells native code a number that is no flag, choice or handle. */
function mayCount(ours: Typed | undefined, theirs: NativeValue | undefined, scope: Scope): boolean {
  if (!ours) return true;
  const type = typeOf(ours.type, scope);
  const theirKind = theirs?.type && withoutAliases(theirs.type).kind;
  if (ours.modifiers.has("out") || (type.kind === "named" && type.keyword === "enum")) return false;
  if (type.kind !== "primitive") return theirKind === "integer";
  return INTEGER_TYPE.test(type.name) && (theirKind !== "pointer" || ours.modifiers.size > 0);
}

/** Whether a number that goes with a string or an array is known to be no count of its old bytes. */
function suitsNewBytes(number: Stretch, buffer: Stretch, as: string, isBeside: boolean, codebase: Codebase): boolean {
  const written = textOf(settled(number, codebase));
  const name = textOf(buffer);
  // A count of elements is right once each element has the size that native code expects, which UTF-8 does not promise.
  const keepsCount = as === "LPWStr" || as.startsWith("LPArray");
  if (written === `${name}.Capacity` || (written === `${name}.Length` && keepsCount)) return true;
  const value = numberOf(number, codebase);
  if (value === undefined) return false;
  if (value < 2) return true;
  const text = constantOf(buffer, codebase);
  if (typeof text === "string") {
    const oldBytes = as === "LPWStr" ? Buffer.byteLength(text) : 2 * text.length;
    return value <= text.length + 1 || value > oldBytes + 2;
  }
  const { code, from, to } = settled(buffer, codebase);
  const isMade = code.text(from) === "new" && /^[)\]]$/.test(code.text(to - 1));
  const room = isMade ? numberOf({ code, from: code.partner(to - 1) + 1, to: to - 1 }, codebase) : undefined;
  return room === undefined ? !isBeside : value <= room;
}

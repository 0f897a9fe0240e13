import { LIMITS } from "../../../model/limits";
import { type Machine, staticMember } from "./functions";
import { stringMember, type Value } from "./strings";

/** Stands in a text for a part that cannot be worked out. XML cannot hold this character. */
export const UNKNOWN = "\0";

export interface Context extends Machine {
  property(name: string): string;
}

const LONGEST = 100_000;
const QUOTES = "'`\"";
const MEMBER = /\s*(?:\.|::)\s*(\w+)\s*|\[(\d+)\]/y;

/** A text with each `$(...)` replaced by its value. */
export function expand(text: string, context: Context, depth = 0): string {
  let result = "";
  let at = 0;
  for (let open = text.indexOf("$("); open >= 0; open = text.indexOf("$(", at)) {
    const close = closerIn(text, open + 1);
    if (close < 0) break;
    const value = depth < LIMITS.nesting ? evaluate(text.slice(open + 2, close).trim(), context, depth + 1) : undefined;
    result += text.slice(at, open) + textOf(value);
    if (result.length > LONGEST) return UNKNOWN;
    at = close + 1;
  }
  return result + text.slice(at);
}

/** `%3B` and the like stand for characters that would otherwise have a meaning. */
export function unescaped(text: string): string {
  return text.replace(/%([\da-f]{2})/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}

export function listIn(text = ""): string[] {
  return text
    .split(";")
    .map((each) => each.trim())
    .filter(Boolean);
}

/** The index of the bracket that closes the one at `open`, or -1. */
export function closerIn(text: string, open: number): number {
  let depth = 0;
  for (let at = open; at < text.length; at++) {
    const character = text[at] as string;
    if (QUOTES.includes(character)) at = text.indexOf(character, at + 1);
    else if (character === "(") depth++;
    else if (character === ")" && --depth === 0) return at;
    if (at < 0) break;
  }
  return -1;
}

function textOf(value: Value | undefined): string {
  if (value === undefined) return UNKNOWN;
  if (typeof value === "boolean") return value ? "True" : "False";
  return typeof value === "object" ? value.join(";") : String(value);
}

/** `Name`, `Name.Method(...)` or `[Type]::Member(...)`, with any further members after it. */
function evaluate(body: string, context: Context, depth: number): Value | undefined {
  const [head, type, name] = /^(?:\[([\w.]+)\]|([\w-]+))/.exec(body) ?? [];
  if (!head) return undefined;
  let value: Value | undefined = name && context.property(name);
  for (let at = head.length; at < body.length; ) {
    MEMBER.lastIndex = at;
    const [, member, index] = MEMBER.exec(body) ?? [];
    if (!member && !index) return undefined;
    const isStatic = type !== undefined && at === head.length;
    at = MEMBER.lastIndex;
    const close = body[at] === "(" ? closerIn(body, at) : at - 1;
    if (close < 0) return undefined;
    const args = argumentsIn(body.slice(at + 1, close)).map((each) => expand(each, context, depth));
    at = close + 1;
    if ([textOf(value ?? ""), ...args].some((text) => text.includes(UNKNOWN))) return undefined;
    const plain = args.map(unescaped);
    if (!member) value = typeof value === "object" || typeof value === "string" ? value[Number(index)] : undefined;
    else if (isStatic) value = staticMember(type, member, plain, context);
    else if (typeof value === "object") value = /^length$/i.test(member) ? value.length : undefined;
    else value = stringMember(unescaped(textOf(value)), member, plain);
    if (value === undefined) return undefined;
  }
  return value;
}

function argumentsIn(list: string): string[] {
  if (!list.trim()) return [];
  const parts: string[] = [];
  let start = 0;
  for (let at = 0; at >= 0 && at < list.length; at++) {
    const character = list[at] as string;
    if (character === "(") at = Math.max(at, closerIn(list, at));
    else if (QUOTES.includes(character)) at = Math.max(at, list.indexOf(character, at + 1));
    else if (character === ",") {
      parts.push(list.slice(start, at));
      start = at + 1;
    }
  }
  return [...parts, list.slice(start)].map((each) => each.trim().replace(/^(['`"])(.*)\1$/s, "$2"));
}

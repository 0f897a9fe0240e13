import type { MemberUses, SlotUse } from "../../link/compare/byte-views";
import type { Leaf } from "../../link/compare/leaves";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import { spanKey } from "../../model/source";
import { closerOf, findOutsideBrackets, openerBefore, type Token } from "../../model/token";
import { elementOf, type Field, type RecordType, type Type, withoutAliases } from "../../model/types";
import { unqualified, type View } from "../../workspace/view";
import { isAccess, type Mention, mentionsOf, passagesWith, typeOf, withBrackets, withLanes } from "./mentions";

const GIVES_FLOAT = /^(as_(float|double|half)\d*|__\w+_as_(float|double)|__hiloint2double)$/;
const GIVES_INTEGER = /^(as_u?(char|short|int|long)\d*|__(float|double)_as_\w+|__double2(hi|lo)int)$/;
const BIT_CAST = /^(bit_cast|__builtin_bit_cast|reinterpret_cast)$/;
const COPIES_BYTES = /^(__builtin_)?mem(cpy|move)$/;
const LOADS = /^__ld(g|c[agsv]|lu)$/;
const ARITHMETIC = /^([-+/%|^]|<<|>>)=?$/;
const COMPARISON = /^([<>]=?|[!=]=)$/;
const MOST_LOCAL_COPIES = 4;

/** How one side's code uses the members of its records. */
export class SlotUses implements MemberUses {
  private readonly known = new Map<string, SlotUse>();

  /** `viewsWith` gives the views in which a word may be used. */
  constructor(private readonly viewsWith: (word: string) => readonly View[]) {}

  of({ field, lane, kind }: Leaf): SlotUse {
    return cached(this.known, `${spanKey(field.span)} ${field.name} ${lane}`, () =>
      overall(this.mentions(field), { name: field.name ?? "", lane, isFloat: kind === "float", copies: 0 }),
    );
  }

  isNamed(field: Field): boolean {
    for (const _ of this.mentions(field)) return true;
    return false;
  }

  hasInitialiser(record: RecordType): boolean {
    const name = unqualified(record.name);
    const initialises = (tokens: readonly Token[], at: number): boolean =>
      tokens[at]?.text === name &&
      !/^(struct|union|class)$/.test(tokens[at + 1]?.text === "{" ? (tokens[at - 1]?.text ?? "") : "") &&
      tokens.slice(at + 1, at + 4).some(({ text }) => text === "{");
    return this.viewsWith(name).some((view) =>
      [...passagesWith(name, view)].some(
        (passage) => passage?.tokens.some((_, at) => initialises(passage.tokens, at)) ?? true,
      ),
    );
  }

  isUnpacked(field: Field): boolean {
    const mentions = [...this.mentions(field)];
    const unpacks = (mention: Mention | undefined): boolean =>
      mention !== undefined && /^(>>|&)$/.test(mention.passage.tokens[withBrackets(mention).end]?.text ?? "");
    return mentions.length > 0 && mentions.every(unpacks);
  }

  isComparedWithSize(field: Field): boolean {
    return [...this.mentions(field)].some((mention) => {
      if (!mention) return false;
      const { passage, start, end } = withBrackets(mention);
      const textAt = (index: number): string => passage.tokens[index]?.text ?? "";
      const measures = (index: number): boolean => /^(sizeof|(__builtin_)?offsetof)$/.test(textAt(index));
      if (COMPARISON.test(textAt(end))) return measures(end + 1);
      return COMPARISON.test(textAt(start - 1)) && measures(openerBefore(passage.tokens, start - 2) - 1);
    });
  }

  private *mentions(field: Field): Iterable<Mention | undefined> {
    for (const view of this.viewsWith(field.name ?? "")) yield* mentionsOf(field, view);
  }
}

interface Slot {
  readonly name: string;
  readonly lane: number | undefined;
  readonly isFloat: boolean;
  /** Through how many local variables it has been followed. */
  readonly copies: number;
}

function overall(mentions: Iterable<Mention | undefined>, slot: Slot): SlotUse {
  let overallUse: SlotUse = "unused";
  for (const mention of mentions) {
    const use = mention ? useAt(mention, slot) : "number";
    if (use === "number") return use;
    if (use === "bits") overallUse = use;
  }
  return overallUse;
}

function useAt(mention: Mention, slot: Slot): SlotUse {
  const { whole, lanes } = withLanes(mention);
  if (lanes && slot.lane !== undefined && !lanes.includes(slot.lane)) return "unused";
  const operand = withLoad(withBrackets(whole));
  const { passage, start, end } = operand;
  const { tokens } = passage;
  const [before, after] = [tokens[start - 1]?.text, tokens[end]?.text];
  if (after === "=") return useOfStored({ passage, start: end + 1, end: endOfValue(tokens, end + 1) }, slot);
  if (before === "(" && after === ")" && keepsBits(passage, start - 1, !slot.isFloat)) return "bits";
  if (isAliased(operand, slot)) return "bits";
  const target = tokens[start - 2];
  if (before !== "=" || (after !== ";" && after !== ",") || target?.kind !== "word") return "number";
  if (isAccess(tokens[start - 3])) return target.text === slot.name ? "unused" : "number";
  return useOfLocal({ passage, start: start - 2, end: start - 1 }, end, lanes ? { ...slot, lane: undefined } : slot);
}

/** `__ldg(&value)` is that value, read through a cache. */
function withLoad(operand: Mention): Mention {
  const { passage, start, end } = operand;
  const [callee = "", open, address] = [3, 2, 1].map((back) => passage.tokens[start - back]?.text);
  const isLoad = LOADS.test(callee) && open === "(" && address === "&" && passage.tokens[end]?.text === ")";
  return isLoad ? { passage, start: start - 3, end: end + 1 } : operand;
}

function endOfValue(tokens: readonly Token[], start: number): number {
  return findOutsideBrackets(tokens, start, ({ text }) => /^[;,)}]$/.test(text));
}

function useOfStored({ passage, start, end }: Mention, slot: Slot): SlotUse {
  const { tokens } = passage;
  const last = tokens[end - 1]?.text ?? "";
  const isZero = end === start + 1 && /^0(\.0*)?[fFuU]?$/.test(last);
  const open = findOutsideBrackets(tokens, start, ({ text }) => text === "(");
  const isCall = open < end && closerOf(tokens, open) === end - 1;
  if (isCall) return keepsBits(passage, open, slot.isFloat) ? "bits" : "number";
  if (tokens[start]?.text === "*" && tokens.slice(start, end).some(({ text }) => text === "&")) return "bits";
  const isOneOperand =
    findOutsideBrackets(tokens, start, (each) => each.kind !== "word" && !isAccess(each) && each.text !== "[") >= end;
  return isZero || (isOneOperand && last === slot.name && isAccess(tokens[end - 2])) ? "unused" : "number";
}

/** A variable that takes the slot's value without converting it is used as the slot is. */
function useOfLocal(variable: Mention, from: number, slot: Slot): SlotUse {
  const { passage, start } = variable;
  const { tokens } = passage;
  const name = tokens[start]?.text;
  const isDeclared = tokens[start - 1]?.kind === "word";
  const places = tokens.flatMap(({ text }, at) => (at > from && text === name && !isAccess(tokens[at - 1]) ? at : []));
  const later = places.map((at) => ({ passage, start: at, end: at + 1 }));
  const converts = later[0] && holdsFloats(typeOf(later[0])) === !slot.isFloat;
  if (!isDeclared || converts || slot.copies >= MOST_LOCAL_COPIES) return "number";
  return overall(later, { ...slot, copies: slot.copies + 1 });
}

/** Whether the call whose bracket opens at `open` gives its argument's bits as a float, or as an integer. */
function keepsBits({ tokens, view }: Mention["passage"], open: number, asFloat: boolean): boolean {
  const callee = tokens[open - 1]?.text ?? "";
  if (callee === ">") {
    const angle = tokens.findLastIndex(({ text }, at) => at < open && text === "<");
    const isFloat = tokens.slice(angle, open).some(({ text }) => /^(cl_)?(float|double)\d*$/.test(text));
    return BIT_CAST.test(tokens[angle - 1]?.text ?? "") && isFloat === asFloat;
  }
  if (GIVES_FLOAT.test(callee) || GIVES_INTEGER.test(callee)) return GIVES_FLOAT.test(callee) === asFloat;
  const definition = view.unit.functionNamed(callee);
  const body = definition?.parameters.length === 1 ? view.bodyOf(definition)?.tokens : undefined;
  if (!body) return false;
  const puns = ({ text }: Token, at: number): boolean =>
    [GIVES_FLOAT, GIVES_INTEGER, BIT_CAST, COPIES_BYTES, /^union$/].some((pattern) => pattern.test(text)) ||
    (text === "&" && body[at - 1]?.text === ")" && body[at - 2]?.text === "*");
  return body.some(puns) && !body.some(({ text }) => ARITHMETIC.test(text));
}

/** Whether its address goes to a cast or a copy of bytes that has the other kind of number on its other side. */
function isAliased({ passage, start, end }: Mention, { isFloat }: Slot): boolean {
  const { tokens, view } = passage;
  const isAddress = tokens[start - 1]?.text === "&";
  const operand = withBrackets({ passage, start: start - Number(isAddress), end });
  const isOtherKind = (type: Type | undefined): boolean => holdsFloats(type) === !isFloat;
  const close = operand.start - 1;
  if (tokens[close]?.text === ")" && tokens[close - 1]?.text === (isAddress ? "*" : "&")) {
    const name = tokens.slice(openerBefore(tokens, close) + 1, close - 1);
    return isOtherKind(ifCertain(() => view.semantics.typeNamed(name, passage.scopeAt(close))));
  }
  const open = openerBefore(tokens, operand.start);
  if (isAddress && open === close && tokens[open - 1]?.text === ">") return keepsBits(passage, open, !isFloat);
  if (!COPIES_BYTES.test(tokens[open - 1]?.text ?? "")) return false;
  const otherStart = open === close ? operand.end + 1 : open + 1;
  const otherEnd = endOfValue(tokens, otherStart);
  return isOtherKind(typeOf({ passage, start: otherStart + Number(tokens[otherStart]?.text === "&"), end: otherEnd }));
}

/** Undefined for a type that is not made of one kind of number. Bytes may stand for anything. */
function holdsFloats(type: Type | undefined): boolean | undefined {
  const element = type && withoutAliases(elementOf(type));
  if (element?.kind === "vector") return holdsFloats(element.element);
  if (element?.kind === "float") return true;
  return element?.kind === "integer" && element.name !== "char" ? false : undefined;
}

import { closerOf, findOutsideBrackets, insideBrackets, spell, splitAtCommas, type Token } from "../../model/token";
import { readBounds } from "../shader/bounds";

export interface TypeSyntax {
  /** With its namespaces. */
  readonly name: string;
  /** What stands in angle brackets. */
  readonly args: readonly (readonly Token[])[] | undefined;
  readonly text: string;
}

/** What stands before a declaration's type. */
export interface Prefix {
  readonly modifiers: ReadonlySet<string>;
  /** The arguments of each `[[vk::name(...)]]`. */
  readonly attributes: ReadonlyMap<string, readonly Token[]>;
}

/** One name of a declaration, with its type. */
export interface Variable extends Prefix {
  readonly type: TypeSyntax;
  readonly name: Token;
  readonly bounds: readonly (readonly Token[])[];
  /** The insides of `packoffset(...)` and `register(...)`, with no spaces. */
  readonly packOffset: string | undefined;
  readonly register: string | undefined;
  readonly hasSemantic: boolean;
  readonly isBitField: boolean;
  readonly initialiser: readonly Token[] | undefined;
}

const MODIFIERS = new Set(
  `static const uniform extern volatile precise shared groupshared globallycoherent reordercoherent row_major column_major
  snorm unorm linear centroid nointerpolation noperspective sample in out inout inline export typedef`.split(/\s+/),
);

export function readPrefix(tokens: readonly Token[], start: number): Prefix & { end: number } {
  const modifiers = new Set<string>();
  const attributes = new Map<string, readonly Token[]>();
  let end = start;
  for (let token = tokens[end]; token; token = tokens[++end]) {
    if (token.text === "[") {
      for (const each of tokens[end + 1]?.text === "[" ? splitAtCommas(insideBrackets(tokens, end + 1)) : [])
        attributes.set(each[0]?.text ?? "", insideBrackets(each, 1));
      end = closerOf(tokens, end);
    } else if (MODIFIERS.has(token.text)) modifiers.add(token.text);
    else break;
  }
  return { modifiers, attributes, end: Math.min(end, tokens.length) };
}

/** Undefined if no type starts there. */
export function readType(tokens: readonly Token[], start: number): { type: TypeSyntax; end: number } | undefined {
  const isSigned = /^(un)?signed$/.test(tokens[start]?.text ?? "");
  const hasInt = isSigned && /^int(\d(x\d)?)?$/.test(tokens[start + 1]?.text ?? "");
  const at = hasInt || tokens[start]?.text === "struct" ? start + 1 : start;
  const word = tokens[at];
  if (word?.kind !== "word") return undefined;
  const sign = tokens[start]?.text === "unsigned" ? "u" : "";
  const name = isSigned ? sign + (hasInt ? word.text : "int") : word.text;
  const angles = tokens[at + 1]?.text === "<" ? readAngles(tokens, at + 1) : undefined;
  const end = angles?.end ?? at + 1;
  return { type: { name, args: angles?.args, text: spell(tokens.slice(start, end)) }, end };
}

/** The arguments in the angle brackets that open at an index, and the index after them. */
export function readAngles(tokens: readonly Token[], open: number): { args: Token[][]; end: number } {
  const args: Token[][] = [[]];
  let depth = 1;
  for (let at = open + 1; at < tokens.length; at++) {
    const token = tokens[at] as Token;
    if (token.text === "<") depth++;
    if (/^>>?$/.test(token.text)) depth -= token.text.length;
    if (depth === 0 && token.text === ">>") args.at(-1)?.push(token.copy("punctuation", ">"));
    if (depth <= 0) return { args, end: at + 1 };
    if (token.text === "," && depth === 1) args.push([]);
    else args.at(-1)?.push(token);
  }
  return { args, end: tokens.length };
}

/** `a[3] : packoffset(c1) = ..., b`. Undefined for any other shape. */
export function readDeclarators(tokens: readonly Token[], prefix: Prefix, type: TypeSyntax): Variable[] | undefined {
  const variables = splitAtCommas(tokens).map((declarator) => readDeclarator(declarator, prefix, type));
  return variables.every((each) => each !== undefined) ? variables : undefined;
}

function readDeclarator(tokens: readonly Token[], prefix: Prefix, type: TypeSyntax): Variable | undefined {
  const [name] = tokens;
  const { bounds, end: afterBounds } = readBounds(tokens, 1);
  const { end, ...suffixes } = readSuffixes(tokens, afterBounds);
  // An effect's annotations, `< string label = "..."; >`, and its states in braces.
  const next = tokens[end]?.text === "<" ? readAngles(tokens, end).end : end;
  const rest = tokens[next];
  if (name?.kind !== "word" || (rest && rest.text !== "=" && rest.kind !== "block")) return undefined;
  const initialiser = rest?.text === "=" ? tokens.slice(next + 1) : undefined;
  return { modifiers: prefix.modifiers, attributes: prefix.attributes, type, name, bounds, ...suffixes, initialiser };
}

type Suffixes = Pick<Variable, "packOffset" | "register" | "hasSemantic" | "isBitField">;

/** All that follows a colon. */
export function readSuffixes(tokens: readonly Token[], start: number): Suffixes & { end: number } {
  const calls = new Map<string, string>();
  let [end, hasSemantic, isBitField] = [start, false, false];
  while (tokens[end]?.text === ":") {
    const stop = findOutsideBrackets(tokens, end + 1, ({ text, kind }) => /^[:=<{]$/.test(text) || kind === "block");
    const [first, second] = tokens.slice(end + 1, stop);
    if (first?.kind !== "word") isBitField = true;
    else if (second?.text === "(") calls.set(first.text, spell(insideBrackets(tokens, end + 2)).replaceAll(" ", ""));
    else if (second) break;
    else hasSemantic = true;
    end = stop;
  }
  return { packOffset: calls.get("packoffset"), register: calls.get("register"), hasSemantic, isBitField, end };
}

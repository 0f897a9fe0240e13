import { ifCertain } from "../../../model/certainty";
import type { Source } from "../../../model/source";
import { closerOf, insideBrackets, openerBefore, splitAtCommas, stepOver, type Token } from "../../../model/token";
import { withoutAliases } from "../../../model/types";
import { scanText, wordPattern } from "../../../workspace/text-scan";
import { unqualified, type View } from "../../../workspace/view";
import { isAccess } from "../mentions";
import { type Passage, passagesIn } from "./passages";

/**
 * Whether a record's bytes can leave the code that knows its type. They cannot if the host only allocates it, names its
 * members, and hands it to functions that declare it. Any other use, and any that cannot be read, is an escape.
 */

export interface HostText {
  readonly source: Source;
  readonly view: View;
}

const ALLOCATES = /^(malloc|calloc|realloc|aligned_alloc|alloca)$/;
const KEEPS_BYTES = /^(free|memset|assert|if|while|for)$/;
const CONTAINER_METHOD = /^(size|empty|clear|resize|reserve|push_back|emplace_back|pop_back)$/;
const BEFORE_NAME = /^(\*|&|&&|>|const|restrict|__restrict)$/;

/** A function with its head, or a declaration. */
interface Code extends Passage {
  readonly view: View;
  /** The function's result and parameters; empty for a declaration. */
  readonly head: readonly Token[];
}

export function mayEscape(typeNames: readonly string[], texts: readonly HostText[]): boolean {
  const codes = texts.map(codeIn);
  const uses = new Uses(typeNames, texts, codes.flat());
  return texts.some(({ source }, index) => {
    const own = codes[index] ?? [];
    return own.some((code) => uses.escapesIn(code)) || uses.hasUnreadUse(source, own);
  });
}

function codeIn({ source, view }: HostText): Code[] {
  return passagesIn(view, source, () => true).map((passage) => ({ ...passage, view, head: passage.head ?? [] }));
}

/** The places where a type is named, or an object that is of that type, holds it or points to it. */
class Uses {
  /** The record's names, and those of its aliases and holders. */
  private readonly types: Set<string>;
  /** The globals, members and functions that are declared with one of those. */
  private readonly globals = new Set<string>();
  /** The functions that have a parameter of such a type, with its positions. */
  private readonly takers = new Map<string, number[]>();

  constructor(typeNames: readonly string[], texts: readonly HostText[], codes: readonly Code[]) {
    this.types = new Set(typeNames);
    const entries = texts.flatMap(({ source, view }) => view.unit.entriesIn(source).map((entry) => ({ entry, view })));
    for (const type of this.types) {
      for (const { entry, view } of entries.filter(({ entry }) =>
        entry.item.tokens.some(({ text }) => text === type),
      )) {
        const { tokens } = entry.item;
        const isAlias = textAt(tokens, 0) === "typedef" && !tokens.some(({ text }) => text === "{");
        const aliases = isAlias ? this.declaredIn(tokens).map((at) => textAt(tokens, at)) : [];
        const holders = view.recordsOf(entry).map(({ name }) => unqualified(name));
        for (const name of [...aliases, ...holders]) if (name) this.types.add(name);
      }
    }
    for (const { head, tokens } of codes) this.readDeclarations(head.length > 0 ? head : tokens);
  }

  private readDeclarations(tokens: readonly Token[]): void {
    for (const at of this.declaredIn(tokens)) {
      if (tokens[openerBefore(tokens, at)]?.text !== "(") this.globals.add(textAt(tokens, at));
    }
    for (const [at, { text }] of tokens.entries()) {
      const parameters = textAt(tokens, at + 1) === "(" ? splitAtCommas(insideBrackets(tokens, at + 1)) : [];
      const positions = parameters.flatMap((each, index) => (this.declaredIn(each).length > 0 ? index : []));
      if (positions.length > 0 && text !== "for") this.takers.set(text, positions);
    }
  }

  /** The positions of the names that are declared with one of the types. */
  private declaredIn(tokens: readonly Token[]): number[] {
    return tokens.flatMap(({ text }, at) => (this.types.has(text) ? namesAfter(tokens, at) : []));
  }

  /** A branch that this view skips, or a macro's body, may do anything with the type. */
  hasUnreadUse(source: Source, codes: readonly Code[]): boolean {
    const read = codes.flatMap(({ head, tokens }) => [...head, ...tokens]);
    const offsets = new Set(read.map(({ span }) => span.offset));
    const locals = this.declaredIn(read).map((at) => textAt(read, at));
    const pattern = new RegExp(wordPattern(...this.types, ...this.globals, ...locals), "g");
    // Prototypes are not kept, and what they declare is checked where it is called.
    const code = scanText(source).code.replace(PROTOTYPE, (text) => " ".repeat(text.length));
    return [...code.matchAll(pattern)].some(({ index }) => !offsets.has(source.spanAt(index, 1).offset));
  }

  escapesIn(code: Code): boolean {
    const { head, tokens } = code;
    const declared = new Set(this.declaredIn(tokens));
    const objects = new Set([
      ...this.globals,
      ...this.declaredIn(head).map((at) => textAt(head, at)),
      ...[...declared].map((at) => textAt(tokens, at)),
    ]);
    const namesType = (each: readonly Token[]): boolean => each.some(({ text }) => this.types.has(text));
    return tokens.some(({ text }, at) => {
      if (text === "this") return namesType(head.length > 0 ? head : tokens) && textAt(tokens, at + 1) !== "->";
      if (this.types.has(text)) return !this.isPlainUseOfType(tokens, at, objects);
      if (this.takers.has(text) && this.isGivenOtherMemory(tokens, at, objects)) return true;
      if (!objects.has(text)) return false;
      return declared.has(at) ? this.isSetToOtherMemory(tokens, at, objects) : this.objectEscapes(code, at, objects);
    });
  }

  private isPlainUseOfType(tokens: readonly Token[], at: number, objects: ReadonlySet<string>): boolean {
    const [before, after] = [textAt(tokens, at - 1), textAt(tokens, at + 1)];
    // Any other template may be a wrapper of the device's memory.
    if (before === "<" && textAt(tokens, at - 2) !== "vector") return false;
    if (this.isInUnknownHolder(tokens, at)) return false;
    const isDefinition = after === "{" || after === ";" || before === "}";
    const isLiteral = after === ")" && textAt(tokens, at + 2) === "{";
    const isDeclaration = namesAfter(tokens, at).length > 0;
    return isDefinition || isLiteral || isDeclaration || before === "new" || isInAllocation(tokens, at, objects);
  }

  /** Whether a position is inside a record whose objects are not followed, as in `struct { T one; } local;`. */
  private isInUnknownHolder(tokens: readonly Token[], at: number): boolean {
    const open = openerBefore(tokens, at);
    const head = tokens.slice(Math.max(0, open - 2), Math.max(0, open));
    if (textAt(tokens, open) !== "{" || !head.some(({ text }) => /^(struct|class|union)$/.test(text))) return false;
    const next = textAt(tokens, closerOf(tokens, open) + 1);
    const name = next === "" || next === ";" ? textAt(tokens, open - 1) : next;
    return head.some(({ text }) => text === "union") || !this.types.has(name);
  }

  /** As in `fill(mapped)`, where C converts a `void *` without a cast. */
  private isGivenOtherMemory(tokens: readonly Token[], at: number, objects: ReadonlySet<string>): boolean {
    if (textAt(tokens, at + 1) !== "(") return false;
    const args = splitAtCommas(insideBrackets(tokens, at + 1));
    const positions = this.takers.get(textAt(tokens, at)) ?? [];
    return positions.some((index) => args[index]?.every(({ text }) => !objects.has(text) && !this.types.has(text)));
  }

  /** Whether the name at a position is assigned, or constructed from, something that may not be of the type. */
  private isSetToOtherMemory(tokens: readonly Token[], at: number, objects: ReadonlySet<string>): boolean {
    const next = afterSubscripts(tokens, at + 1);
    if (textAt(tokens, next) !== "=") return false;
    const value = tokens.slice(next + 1, statementAround(tokens, at).end);
    const first = value.find(({ kind, text }) => kind !== "punctuation" && !/^(std|struct|const)$/.test(text));
    if (!first || /^(0|nullptr|__null|\(\(void\*\)0\))$/.test(textOf(value))) return false;
    // A placement `new` is given its memory.
    if (first.text === "new") return textAt(value, 1) === "(";
    if (this.types.has(first.text) || isInAllocation(tokens, at, objects)) return false;
    let last = value.indexOf(first);
    while (isAccess(value[afterSubscripts(value, last + 1)])) last = afterSubscripts(value, last + 1) + 1;
    return !objects.has(textAt(value, last));
  }

  private objectEscapes(code: Code, at: number, objects: Set<string>): boolean {
    const { tokens, head } = code;
    const end = afterSubscripts(tokens, at + 1);
    if (isAccess(tokens[end])) return memberEscapes(code, at, objects);
    if (textAt(tokens, end) === "=") return this.isSetToOtherMemory(tokens, at, objects);
    if (isInAllocation(tokens, at, objects) || /^(==|!=|\+\+)$/.test(textAt(tokens, end))) return false;

    let start = startOfChain(tokens, at);
    while (/^[&*]$/.test(textAt(tokens, start - 1))) start--;
    const before = textAt(tokens, start - 1);
    if (/^(!|\+\+|delete)$/.test(before) || (before === "]" && textAt(tokens, start - 3) === "delete")) return false;
    if (before === "return") return !head.some(({ text }) => this.types.has(text));
    if (before === "=" || before === ":") {
      const target = nameBefore(tokens, start - 1);
      const isAuto = tokens.slice(Math.max(0, target - 2), target).some(({ text }) => text === "auto");
      if (isAuto) objects.add(textAt(tokens, target));
      return !objects.has(textAt(tokens, target));
    }
    const open = openerBefore(tokens, start);
    if ((before !== "(" && before !== ",") || textAt(tokens, open) !== "(") return true;
    const callee = textAt(tokens, open - 1);
    if (KEEPS_BYTES.test(callee)) return false;
    if (CONTAINER_METHOD.test(callee)) return !objects.has(textAt(tokens, open - 3));
    const position = tokens
      .slice(open, start)
      .filter(({ text }, index) => text === "," && openerBefore(tokens, open + index) === open).length;
    return !this.takers.get(callee)?.includes(position);
  }
}

const PROTOTYPE = /^(?!return\b)[A-Za-z_][\w \t*&:<>]{0,200}[ \t*&]\w+\([^(){};=]{0,1000}\);/gm;

/** A member's value tells nothing of the layout. Its address does, unless no more than that member is copied. */
function memberEscapes({ tokens, view, scopeAt }: Code, at: number, objects: ReadonlySet<string>): boolean {
  let end = afterSubscripts(tokens, at + 1);
  while (isAccess(tokens[end])) {
    // That member is looked at in its turn.
    if (objects.has(textAt(tokens, end + 1))) return false;
    end = afterSubscripts(tokens, end + 2);
  }
  if (textAt(tokens, end) === "(") return !CONTAINER_METHOD.test(textAt(tokens, end - 1));
  const start = startOfChain(tokens, at);
  const isMeasured = textAt(tokens, start - 1) === "sizeof" || textAt(tokens, start - 2) === "sizeof";
  if (isMeasured || /^[-+*/|&]?=$/.test(textAt(tokens, end))) return false;

  const evaluate = (expression: readonly Token[]) => view.semantics.evaluate(expression, scopeAt(at));
  const type = ifCertain(() => evaluate(tokens.slice(start, end)).type);
  const open = openerBefore(tokens, start);
  const isWholeOperand = /^[(,=)]$/.test(textAt(tokens, start - 1)) && /^[),;+]$/.test(textAt(tokens, end));
  const decays = type ? withoutAliases(type).kind === "array" : isWholeOperand && textAt(tokens, end - 1) !== "]";
  if (textAt(tokens, start - 1) !== "&" && !decays) return false;
  if (textAt(tokens, open - 1) !== "memcpy") return true;

  const size = splitAtCommas(insideBrackets(tokens, open))[2] ?? [];
  const member = textOf(tokens.slice(start, end));
  if ([`sizeof${member}`, `sizeof(${member})`].includes(textOf(size))) return false;
  const fits = ifCertain(() => {
    const { value } = evaluate(size);
    return type && typeof value === "bigint" && Number(value) * 8 <= view.engine.extentOf(type).sizeBits;
  });
  return !fits;
}

/** Whether a token lies in a statement such as `all = (T *)malloc(n * sizeof(T))` or `memset(all, 0, sizeof(T))`. */
function isInAllocation(tokens: readonly Token[], at: number, objects: ReadonlySet<string>): boolean {
  const { start, end } = statementAround(tokens, at);
  const statement = tokens.slice(start, end);
  const callees = statement.filter(
    ({ kind, text }, index) => kind === "word" && text !== "sizeof" && textAt(statement, index + 1) === "(",
  );
  if (callees.length !== 1) return false;
  const callee = textAt(callees, 0);
  const assignment = statement.findIndex(({ text }) => text === "=");
  if (callee === "memset")
    return assignment < 0 && objects.has(statement.slice(2).find(({ kind }) => kind === "word")?.text ?? "");
  return ALLOCATES.test(callee) && objects.has(textAt(statement, assignment - 1));
}

/** The positions of the declarators' names after a type's name, as `a` and `b` in `T *a, b[2];`. */
function namesAfter(tokens: readonly Token[], type: number): number[] {
  const nameFrom = (start: number): number[] => {
    let at = start;
    while (BEFORE_NAME.test(textAt(tokens, at))) at++;
    return tokens[at]?.kind === "word" ? [at] : [];
  };
  const names = nameFrom(type + 1);
  if (names.length === 0 || tokens[openerBefore(tokens, type)]?.text === "(") return names;
  for (let at = type; at < tokens.length && !/^[;}]$/.test(textAt(tokens, at)); at = stepOver(tokens, at)) {
    if (textAt(tokens, at) === ",") names.push(...nameFrom(at + 1));
  }
  return names;
}

function statementAround(tokens: readonly Token[], at: number): { start: number; end: number } {
  const isBoundary = (index: number): boolean => /^[;{}]?$/.test(textAt(tokens, index));
  let [start, end] = [at, at];
  while (!isBoundary(start - 1)) start--;
  while (!isBoundary(end)) end++;
  return { start, end };
}

function afterSubscripts(tokens: readonly Token[], start: number): number {
  let at = start;
  while (textAt(tokens, at) === "[") at = closerOf(tokens, at) + 1;
  return at;
}

/** The position of `a` in `a[i][j]`, given the position after it. */
function nameBefore(tokens: readonly Token[], end: number): number {
  let at = end - 1;
  while (textAt(tokens, at) === "]") at = openerBefore(tokens, at) - 1;
  return at;
}

/** The position of `a` in `a[i].b->c`, given that of `c`. */
function startOfChain(tokens: readonly Token[], at: number): number {
  return isAccess(tokens[at - 1]) ? startOfChain(tokens, nameBefore(tokens, at - 1)) : at;
}

const textAt = (tokens: readonly Token[], at: number): string => tokens[at]?.text ?? "";
const textOf = (tokens: readonly Token[]): string => tokens.map(({ text }) => text).join("");

import { stepOverInitialiser } from "../../expressions/angles";
import { ANY_TEMPLATE, readQualifiedName, spellName } from "../../expressions/names";
import { LIMITS } from "../../model/limits";
import type { Attribute, Declarator, Language, QualifiedName, TypeSyntax } from "../../model/syntax";
import { depthChange } from "../../model/text";
import { closerOf, findOutsideBrackets, insideBrackets, spell, stepOver, type Token } from "../../model/token";
import { readAttributes } from "./attributes";
import type { DeclaratorShape, Form, Grammar } from "./grammar";
import { keywordOf, qualifierOf } from "./keywords";
import { cannotRead, looksLikeMacro, Unreadable, unknownMacro } from "./problems";
import type { Specifiers } from "./specifiers";

/** One word of the skeleton that the grammar reads, with what was lifted out of it. */
interface Piece {
  readonly word: string;
  readonly token: Token;
  /** An array's bound or a bit-field's width. */
  readonly lifted?: readonly Token[];
  /** The class of a pointer to a member, or a name that is qualified or has template arguments. */
  readonly name?: QualifiedName;
  pointerBits?: number;
  qualifiers?: number;
}

/** What was lifted from between two commas. */
interface Extras {
  readonly attributes: Attribute[];
  initialiser?: readonly Token[];
}

/** Reads the declarators that follow a declaration's specifiers. */
export function readDeclarators(
  tokens: readonly Token[],
  specifiers: Specifiers,
  form: Form,
  language: Language,
  grammar: Grammar,
): Declarator[] {
  const { pieces, extras } = new Normaliser(tokens, specifiers.end, language).run();
  if (pieces.length > LIMITS.declarationTokens) {
    throw new Unreadable({ reason: `a declaration has more than ${LIMITS.declarationTokens} tokens` });
  }
  const words = pieces.map((piece) => piece.word);
  const bare: DeclaratorShape[] = form === "single" ? [{ first: 0, last: -1, name: undefined, derivations: [] }] : [];
  const shapes = words.length === 0 ? bare : grammar.read(words, form);
  // `NAME(x);` has the shape of a declarator in brackets, but is nearly always a macro call.
  const isCall =
    specifiers.base.kind === "name" && /^[A-Z_]/.test(specifiers.text) && words[0] === "(" && words.at(-1) === ")";
  if (!shapes || isCall) {
    const suspects = [
      ...(isCall ? [] : pieces.map(({ token }) => token)),
      ...tokens.slice(0, specifiers.end).reverse(),
    ];
    const suspect = suspects.find((token) => looksLikeMacro(token) && !keywordOf(token.text, language));
    throw suspect ? unknownMacro(suspect) : cannotRead(tokens);
  }
  return shapes.map((shape, index) => {
    const own = pieces.slice(shape.first, shape.last + 1);
    const namePiece = shape.name === undefined ? undefined : pieces[shape.name];
    return {
      name: namePiece?.token.kind === "word" && !namePiece.name ? namePiece.token : undefined,
      head: namePiece?.name,
      start: own[0]?.token ?? (tokens[0] as Token),
      type: shape.derivations.reduce((of, { kind, word }) => derive(of, kind, pieces[word] as Piece), specifiers.base),
      typeText: typeText(specifiers.text, own),
      attributes: [...specifiers.attributes, ...(extras[index]?.attributes ?? [])],
      bitWidth: own.find((piece) => piece.word === ":1")?.lifted,
      initialiser: extras[index]?.initialiser,
    };
  });
}

function derive(of: TypeSyntax, kind: "pointer" | "array" | "function", piece: Piece): TypeSyntax {
  if (kind === "array") return { kind, of, bound: piece.lifted ?? [] };
  if (kind === "function") return { kind, of, parameters: piece.lifted ?? [] };
  const { token, name: holder, pointerBits: bits, qualifiers } = piece;
  if (holder) return { kind: "member-pointer", of, holder, qualifiers };
  return token.text === "*" ? { kind, of, bits, qualifiers } : { kind: "reference", of, isRvalue: token.text === "&&" };
}

function typeText(base: string, pieces: readonly Piece[]): string {
  const parts = pieces.map(({ word, token, name, lifted = [] }) => {
    if (word === "*" && name) return `${spellName(name)}::*`;
    if (word === "[]") return `[${spell(lifted)}]`;
    if (word === "()") return `(${spell(lifted)})`;
    return word === "x" || word === ":1" ? "" : token.text;
  });
  const suffix = parts.join("");
  return suffix === "" || suffix.startsWith("[") ? base + suffix : `${base} ${suffix}`;
}

/** Turns declarators into a skeleton that the stock grammar reads rightly. */
class Normaliser {
  private readonly pieces: Piece[] = [];
  private extra: Extras = { attributes: [] };
  private readonly extras: Extras[] = [this.extra];
  private depth = 0;

  constructor(
    private readonly tokens: readonly Token[],
    private index: number,
    private readonly language: Language,
  ) {}

  run(): { pieces: Piece[]; extras: Extras[] } {
    for (let token = this.tokens[this.index]; token; token = this.tokens[this.index]) {
      const attribute = readAttributes(this.tokens, this.index, this.language);
      const isOnType = token.text === "[" && /^(\*|\[\])$/.test(this.pieces.at(-1)?.word ?? "");
      const isInDeclarator = !isOnType && /^[*(]$/.test(this.pieces.at(-1)?.word ?? "");
      for (const each of attribute?.attributes ?? []) this.extra.attributes.push({ ...each, isOnType, isInDeclarator });
      this.index = attribute?.end ?? (this.startsName(token) ? this.word(token) : this.punctuation(token));
    }
    return { pieces: this.pieces, extras: this.extras };
  }

  private startsName({ kind, text }: Token): boolean {
    return kind === "word" || (text === "::" && this.tokens[this.index + 1]?.kind === "word");
  }

  /** Each of these gives the index after what it took. */
  private word(token: Token): number {
    const { tokens, index } = this;
    const cpp = this.language === "cpp";
    const keyword = keywordOf(token.text, this.language);
    const previous = this.pieces.at(-1);
    if (cpp && previous?.word === "*") previous.qualifiers = (previous.qualifiers ?? 0) | qualifierOf(token.text);
    if (cpp && previous?.word === "()" && /^(noexcept|throw)$/.test(token.text)) {
      return tokens[index + 1]?.text === "(" ? stepOver(tokens, index + 1) : index + 1;
    }
    if (keyword?.role === "pointer-width" && previous) previous.pointerBits = keyword.bits;
    else if (keyword && ["ignored", "constant", "atomic", "address-space"].includes(keyword.role)) return index + 1;
    else if (!this.isCallingConvention()) {
      const { name, end = index + 1 } = readQualifiedName(tokens, index, cpp ? ANY_TEMPLATE : undefined) ?? {};
      if (cpp && tokens[end]?.text === "::" && tokens[end + 1]?.text === "*") {
        this.pieces.push({ word: "*", token, name });
        return end + 2;
      }
      const isName = !keyword || keyword.role === "attribute";
      this.pieces.push({ word: isName ? "x" : "@", token, name: end > index + 1 ? name : undefined });
      return end;
    }
    return index + 1;
  }

  /** The word in `(WINAPI *handler)(...)` cannot change the size of the pointer. */
  private isCallingConvention(): boolean {
    const { tokens, index } = this;
    if (tokens[index - 1]?.text !== "(" || tokens[index + 1]?.text !== "*") return false;
    return tokens[closerOf(tokens, index - 1) + 1]?.text === "(";
  }

  private punctuation(token: Token): number {
    const { tokens, index, pieces } = this;
    const previous = pieces.at(-1)?.word;
    const opensParameters =
      token.text === "(" && (previous === "x" || previous === ")" || tokens[index + 1]?.text === ")");
    if (token.text === "[" || opensParameters) {
      const lifted = insideBrackets(tokens, index);
      pieces.push({ word: opensParameters ? "()" : "[]", token, lifted });
      return index + lifted.length + 2;
    }
    if (token.text === ":") {
      if (previous === undefined || previous === ",") pieces.push({ word: "x", token });
      const end = findOutsideBrackets(tokens, index + 1, (next) => this.endsWidth(next));
      pieces.push({ word: ":1", token, lifted: tokens.slice(index + 1, end) });
      return end;
    }
    if (token.text === "=" || token.kind === "block") {
      const start = token.text === "=" ? index + 1 : index;
      const end = this.initialiserEnd(start);
      this.extra.initialiser = tokens.slice(start, end);
      return end;
    }
    this.depth += depthChange(token.text, "(", ")");
    if (this.depth > LIMITS.nesting) throw new Unreadable({ reason: `brackets nest more than ${LIMITS.nesting} deep` });
    if (token.text === "," && this.depth === 0) {
      this.extra = { attributes: [] };
      this.extras.push(this.extra);
    }
    const isReference = this.language === "cpp" && (token.text === "&" || token.text === "&&");
    const text = isReference ? "*" : token.text;
    const isKnown = text.length === 1 && "*(),".includes(text);
    pieces.push({ word: isKnown ? text : "@", token });
    return index + 1;
  }

  private endsWidth({ text, kind }: Token): boolean {
    return text === "," || text === "=" || kind === "block" || text.startsWith("__attribute");
  }

  private initialiserEnd(start: number): number {
    const { tokens } = this;
    // A comma inside `make<A, B>()` does not start another declarator.
    const step = this.language === "cpp" ? stepOverInitialiser : stepOver;
    let index = start;
    while (index < tokens.length && tokens[index]?.text !== ",") index = step(tokens, index);
    return Math.min(index, tokens.length);
  }
}

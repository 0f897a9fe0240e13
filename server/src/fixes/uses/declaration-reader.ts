import { readAngles, stepOverAngles, stepOverInitialiser } from "../../expressions/angles";
import { ANY_TEMPLATE, readQualifiedName } from "../../expressions/names";
import type { Node } from "../../flow/code";
import { NodeReader, type Words } from "../../flow/node-reader";
import { addTo } from "../../model/collections";
import { closerOf, findOutsideBrackets, insideBrackets, stepOver, type Token } from "../../model/token";
import {
  type Declared,
  type FileText,
  type FunctionText,
  has,
  type RecordText,
  type Scope,
  type SiteUse,
  type WrittenType,
} from "./syntax";

const ATTRIBUTE = /^(__attribute__|__declspec|alignas|_Alignas|__align__|__launch_bounds__|_Pragma|__pragma)$/;
const TYPE_OPERATOR = /^(decltype|typeof|__typeof(__)?|_Atomic)$/;
const POINTER_QUALIFIER = /^(const|volatile|restrict|__restrict(__)?)$/;
const FUNCTION_QUALIFIER = /^(const|volatile|noexcept|throw|override|final|mutable|try|&&?)$/;

/** Reads declarations by their shape alone. What it cannot read becomes an `unread` site, and is never dropped. */
export abstract class DeclarationReader extends NodeReader {
  protected scope: Scope;
  /** The parameters of the `template <...>` that was read last. */
  protected generics: Declared[] = [];

  constructor(
    protected readonly file: FileText,
    words: Words,
  ) {
    super(file.tokens, words);
    this.scope = file.scope;
  }

  protected abstract statementsUpTo(end: number): void;

  protected site(node: Node, use: SiteUse): void {
    (this.scope.within ?? this.file).sites.push({ node, scope: this.scope, file: this.file, ...use });
  }

  protected leaveUnread(end: number): void {
    if (this.index < end) this.site({ kind: "unread", at: this.index, end }, { use: "discarded" });
    this.index = end;
  }

  protected inScope<Result>(details: Partial<Scope>, read: () => Result): Result {
    const parent = this.scope;
    this.scope = { parent, names: new Map(), within: parent.within, ...details };
    const result = read();
    this.scope = parent;
    return result;
  }

  protected written(words: readonly Token[]): WrittenType {
    return { words, pointers: 0, isReference: false, scope: this.scope, file: this.file };
  }

  /** A template's parameters have a scope of their own, and the template itself goes in the one around that. */
  protected declare(declared: Declared): Declared {
    const isTemplate = declared.kind !== "generic" && this.generics[0]?.scope === this.scope;
    const { names, record } = (isTemplate && this.scope.parent) || this.scope;
    addTo(names, declared.name.text, declared);
    record?.members.push(declared);
    this.file.declared.push(declared);
    return declared;
  }

  /** Reads one declaration, short of its `;`. Gives undefined, and stays put, if none starts here. */
  protected declaration(end: number, isParameter = false): Declared[] | undefined {
    const start = this.index;
    const type = this.specifiers(end, isParameter);
    if (!type) this.index = start;
    if (!type) return undefined;
    const all: Declared[] = [];
    do {
      const declared = this.declarator(type, end, isParameter);
      if (declared) all.push(declared);
      if (declared?.definition) return all;
    } while (this.index < end && this.accept(","));
    if (all.length === 0 && type.record && !type.record.name)
      this.declare({ ...type, kind: "anonymous", name: type.record.keyword, bounds: [] });
    this.leaveUnread(
      Math.min(
        end,
        findOutsideBrackets(this.tokens, this.index, ({ text }) => text === ";" || text === ":" || text === "}"),
      ),
    );
    return all;
  }

  private specifiers(end: number, isParameter: boolean): WrittenType | undefined {
    const { tokens } = this;
    const words: Token[] = [];
    let record: RecordText | undefined;
    /** Where the last name starts, and how many words came before it. */
    let last: { at: number; count: number } | undefined;
    while (this.index < end && this.text !== "operator") {
      const at = this.index;
      if (/^(struct|union|class|enum)$/.test(this.text) && this.bodyStart() >= 0) {
        record = this.record();
        words.push(tokens[at] as Token);
        last = undefined;
        continue;
      }
      const isBracketed = this.skipsAttribute() || this.skipsCall(TYPE_OPERATOR);
      const name = isBracketed ? undefined : readQualifiedName(tokens, at, this.words.isCpp ? ANY_TEMPLATE : undefined);
      if (!isBracketed && !name) break;
      if (name) [last, this.index] = [{ at, count: words.length }, name.end];
      words.push(...tokens.slice(at, this.index));
    }
    const isInBody = this.scope.within !== undefined && !isParameter && !this.scope.record;
    const pointsToFunction = this.text === "(" && /^[*&]$/.test(tokens[this.index + 1]?.text ?? "");
    const isNested = pointsToFunction && /^[([]$/.test(tokens[stepOver(tokens, this.index)]?.text ?? "");
    const declaratorFollows = isNested || /^(\*|&&?|~|operator|\.\.\.)$/.test(this.text);
    const isSpecial = this.text === "~" || this.text === "operator";
    if (declaratorFollows || !last)
      return words.length > 0 || isSpecial ? { ...this.written(words), record } : undefined;
    // The last name is what is declared. With no type in front of it, that is a constructor or a macro's function.
    if (isParameter && last.count === 0) return this.written(words);
    if (last.count === 0 && (isInBody || !/^(\(|::)$/.test(this.text))) return undefined;
    const isTag = /^(struct|union|class|enum)$/.test(words[last.count - 1]?.text ?? "") && !record;
    if (isTag && tokens[last.at - 1]?.text !== "}") return this.written(words);
    this.index = last.at;
    return { ...this.written(words.slice(0, last.count)), record };
  }

  private skipsAttribute(): boolean {
    if (this.text !== "[" || this.tokens[this.index + 1]?.text !== "[") return this.skipsCall(ATTRIBUTE);
    this.index = stepOver(this.tokens, this.index);
    return true;
  }

  private skipsCall(name: RegExp): boolean {
    if (!name.test(this.text) || this.tokens[this.index + 1]?.text !== "(") return false;
    this.index = stepOver(this.tokens, this.index + 1);
    return true;
  }

  /** The brace of the record or enum whose keyword is at the index, or -1 if it is only named. */
  private bodyStart(): number {
    const { tokens } = this;
    let at = this.index + 1;
    while (tokens[at] && !/^[{};,=*&()[:]$/.test(tokens[at]?.text ?? ""))
      at = ATTRIBUTE.test(tokens[at]?.text ?? "") ? stepOver(tokens, at + 1) : stepOverAngles(tokens, at);
    if (tokens[at]?.text === ":") at = findOutsideBrackets(tokens, at, ({ text }) => /^[{;)]$/.test(text));
    return tokens[at]?.text === "{" ? at : -1;
  }

  private record(): RecordText | undefined {
    const { tokens, generics } = this;
    const [keyword, open] = [tokens[this.index] as Token, this.bodyStart()];
    const close = closerOf(tokens, open);
    const head = tokens.slice(this.index + 1, open);
    if (keyword.text === "enum") return void this.enumerators(open, close);
    const colon = findOutsideBrackets(head, 0, ({ text }) => text === ":");
    let name: Token | undefined;
    for (let at = 0; at < colon; at = stepOverAngles(head, at))
      if (head[at]?.kind === "word" && head[at + 1]?.text !== "(" && head[at]?.text !== "final") name = head[at];
    const trailer = tokens.slice(
      close,
      findOutsideBrackets(tokens, close + 1, ({ text }) => /^[;=]$/.test(text)),
    );
    const record: RecordText = {
      name: name?.text ?? "",
      keyword,
      end: tokens[close] ?? keyword,
      head,
      isPacked: [...head, ...trailer].some(({ text }) => /^(__)?packed(__)?$/.test(text)),
      bases: colon < head.length ? [this.written(head.slice(colon + 1))] : [],
      generics,
      members: [],
    };
    this.file.records.push(record);
    if (name) this.declare({ ...this.written([]), kind: "record", name, bounds: [], record });
    this.generics = [];
    this.index = open + 1;
    this.inScope({ record }, () => this.statementsUpTo(close));
    this.index = close + 1;
    return record;
  }

  private enumerators(open: number, close: number): void {
    for (this.index = open + 1; this.index < close; this.index++) {
      const name = this.tokens[this.index++] as Token;
      const end = Math.min(close, this.initialiserEnd());
      const declared = this.declare({
        ...this.written([name.copy("word", "static")]),
        kind: "variable",
        name,
        bounds: [],
      });
      if (this.accept("=")) {
        declared.constant = this.upTo(end);
        this.site(declared.constant, { use: "assigned", target: declared });
      }
      this.leaveUnread(end);
    }
    this.index = close + 1;
  }

  private declarator(base: WrittenType, end: number, isParameter: boolean): Declared | undefined {
    const { tokens } = this;
    const start = this.index;
    const isNested = this.text === "(" && /^[*&]$/.test(tokens[start + 1]?.text ?? "");
    if (isNested) this.index++;
    let [pointers, isReference] = [0, false];
    for (; /^(\*|&&?)$/.test(this.text) || POINTER_QUALIFIER.test(this.text); this.index++) {
      if (this.text === "*") pointers++;
      isReference ||= this.text.startsWith("&");
    }
    const isPack = this.accept("...");
    const named = this.declaratorName(end);
    if (isNested) this.index = stepOver(tokens, start);
    // A parameter keeps its place without a name.
    const name = named?.name ?? (isParameter ? (tokens[start - 1] as Token).copy("word", "") : undefined);
    if (!name) return undefined;

    const bounds: (Node | undefined)[] = [];
    while (this.text === "[" && !this.skipsAttribute()) {
      const bound = this.bracketed();
      bounds.push(bound.at < bound.end ? bound : undefined);
      this.site(bound, { use: "counted" });
    }
    const isTypedef = has(base, /^typedef$/);
    if (isTypedef && base.record) base.record.name ||= name.text;
    const kind = isTypedef ? "typedef" : "variable";
    const declared: Declared = { ...base, pointers, isReference, kind, name, bounds, isPack };
    if (this.text === "(" && (isNested || isTypedef || isParameter)) {
      this.index = stepOver(tokens, this.index);
      return this.initialised({ ...declared, words: [], pointers: 1 }, end);
    }
    if (this.text === "(" && this.opensParameters())
      return this.function(
        { ...declared, kind: "function", signature: insideBrackets(tokens, this.index) },
        named?.owner,
      );
    return this.initialised(declared, end);
  }

  private declaratorName(end: number): { name: Token; owner: string | undefined } | undefined {
    const { tokens } = this;
    const read = this.index < end ? readQualifiedName(tokens, this.index, ANY_TEMPLATE) : undefined;
    const qualifiers = [...(read?.name.qualifiers ?? [])];
    let name = read && tokens.slice(this.index, read.end).findLast(({ text }) => text === read.name.name);
    this.index = read?.end ?? this.index;
    if (name && this.accept("::")) qualifiers.push(name.text);
    if (this.text === "~" || name?.text === "operator") {
      const from = name?.text === "operator" ? this.index - 1 : this.index;
      this.index = findOutsideBrackets(tokens, stepOver(tokens, this.index), ({ text }) => /^[(;]$/.test(text));
      const spelling = tokens.slice(from, this.index).map(({ text }) => text);
      name = tokens[from]?.copy("word", spelling.join(""));
    }
    return name && { name, owner: qualifiers.at(-1) };
  }

  /** Whether the brackets after a name hold parameters, and not the values of `T name(a, b)`. */
  private opensParameters(): boolean {
    const { tokens, index, scope } = this;
    if (scope.record) return true;
    if (tokens[index + 1]?.text === ")") return true;
    if (scope.within) return !this.words.isCpp;
    if (tokens[stepOver(tokens, index)]?.text !== ";" || !this.words.isCpp) return true;
    const [first, second] = [tokens[index + 1], tokens[index + 2]];
    return first?.kind === "word" && (this.words.startsType(index + 1) || /^(\w+|::|&)$/.test(second?.text ?? ""));
  }

  private initialised(declared: Declared, end: number): Declared {
    const attributesStart = this.index;
    while (this.skipsAttribute());
    const words = [...declared.words, ...this.tokens.slice(attributesStart, this.index)];
    const target = this.declare({ ...declared, words });
    if (this.text === "(" || this.text === "{") {
      const at = this.index;
      const items = this.items();
      this.site({ kind: "list", items, at, end: this.index }, { use: "constructed", target });
    } else if (this.accept("=") || (this.scope.record && this.accept(":"))) {
      const value = this.upTo(Math.min(end, this.initialiserEnd()), () => this.assignment());
      if (has(target, /^const(expr)?$/) && this.scope.within?.parameters.includes(target) !== true)
        target.constant = value;
      this.site(value, { use: "assigned", target });
    }
    return target;
  }

  private initialiserEnd(): number {
    let end = this.index;
    const step = this.words.isCpp ? stepOverInitialiser : stepOver;
    while (this.tokens[end] && !/^[,;)}]$/.test(this.tokens[end]?.text ?? "")) end = step(this.tokens, end);
    return end;
  }

  private function(declared: Declared, qualifier: string | undefined): Declared {
    const { tokens, generics } = this;
    const open = this.index;
    this.index = stepOver(tokens, open);
    while (
      this.skipsAttribute() ||
      this.skipsCall(FUNCTION_QUALIFIER) ||
      (FUNCTION_QUALIFIER.test(this.text) && this.accept(this.text))
    );
    const next = findOutsideBrackets(tokens, this.index, ({ text }) => /^[{};=:]$/.test(text));
    const result = this.declare(this.accept("->") ? { ...declared, ...this.typeUpTo(next) } : declared);
    if (this.text !== ",") this.leaveUnread(next);
    if (this.text !== "{" && this.text !== ":") return result;

    let owner = qualifier;
    for (let scope: Scope | undefined = this.scope; scope && !owner; scope = scope.parent) owner = scope.record?.name;
    const definition: FunctionText = { result, parameters: [], generics, owner, isLambda: false, sites: [] };
    result.definition = definition;
    this.file.functions.push(definition);
    this.body(definition, open);
    return result;
  }

  /** Reads the parameters in the brackets at `open`, if there are any, and then goes on with the body. */
  protected body(definition: FunctionText, open: number | undefined): void {
    const { tokens, index: start } = this;
    this.generics = [];
    this.inScope({ within: definition }, () => {
      if (open !== undefined) definition.parameters.push(...this.parameters(open));
      this.index = start;
      while (this.accept(":") || this.accept(",")) {
        const end = stepOver(
          tokens,
          findOutsideBrackets(tokens, this.index, ({ text }) => /^[({]$/.test(text)),
        );
        this.site(
          this.upTo(end, () => this.assignment()),
          { use: "member" },
        );
      }
      const close = closerOf(tokens, this.index++);
      this.statementsUpTo(close);
      this.index = close + 1;
    });
  }

  protected parameters(open: number): Declared[] {
    const close = closerOf(this.tokens, open);
    const all: Declared[] = [];
    for (this.index = open + 1; this.index < close; this.index++) {
      let end = this.index;
      while (end < close && this.tokens[end]?.text !== ",") end = stepOverAngles(this.tokens, end);
      for (const parameter of this.declaration(end, true) ?? [])
        all.push(Object.assign(parameter, { constant: undefined }));
      this.leaveUnread(end);
    }
    return all;
  }

  protected typeUpTo(end: number): WrittenType {
    const words = this.tokens.slice(this.index, end);
    this.index = end;
    return typeWrittenAs(words, this.scope, this.file);
  }

  /** Reads `template <...>` into the current scope. */
  protected templateHead(): void {
    const angles = readAngles(this.tokens, ++this.index);
    const inside = angles?.inside ?? [];
    this.generics = inside.flatMap((name, at) => {
      const isLast = name.kind === "word" && /^[,=]?$/.test(inside[at + 1]?.text ?? "");
      const isNamed = isLast && at > 0 && !/^(=|::|<|,)$/.test(inside[at - 1]?.text ?? "");
      // What follows the name may be its default.
      const fallback = inside[at + 1]?.text === "=" ? inside.slice(at + 2, at + 3) : [];
      return isNamed ? this.declare({ ...this.written(fallback), kind: "generic", name, bounds: [] }) : [];
    });
    // A condition or a default may measure a type.
    if (angles && inside.some(({ text }) => /^(sizeof|alignof)$/.test(text))) this.leaveUnread(angles.end);
    this.index = angles?.end ?? this.index;
  }
}

/** A type with no name in it, as in a cast. */
export function typeWrittenAs(words: readonly Token[], scope: Scope, file: FileText): WrittenType {
  let [pointers, isReference] = [0, false];
  for (let at = 0; at < words.length; at = words[at]?.text === "(" ? at + 1 : stepOverAngles(words, at)) {
    if (words[at]?.text === "*") pointers++;
    isReference ||= /^&&?$/.test(words[at]?.text ?? "");
  }
  return { words, pointers, isReference, scope, file };
}

import { readAngles } from "../expressions/angles";
import { plainName, readQualifiedName } from "../expressions/names";
import { ifCertain, Unresolved } from "../model/certainty";
import type { Span } from "../model/source";
import { closerOf, insideBrackets, openerBefore, spell, splitAtCommas, type Token } from "../model/token";
import { elementOf, type Type, withoutAliases } from "../model/types";
import { MemberScope } from "../semantics/member-scope";
import { BindingScope } from "../semantics/scopes";
import type { Subject } from "./inspector";
import type { View } from "./view";
import { type Word, wordAt } from "./view-words";

const QUERY = /^(sizeof|_Alignof|alignof|__alignof(__)?)$/;
const TAG_KEYWORD = /^(struct|union|class|enum)$/;

/** What the word at a place stands for, where that has a layout worth showing. */
export function subjectIn(view: View, at: Span): Subject | undefined {
  return ifCertain(() => {
    const word = wordAt(view, at);
    return word && new SubjectReader(word, view).read();
  });
}

class SubjectReader {
  private readonly tokens: readonly Token[];
  private readonly token: Token;
  private readonly span: Span;

  constructor(
    private readonly word: Word,
    private readonly view: View,
  ) {
    this.tokens = word.tokens;
    this.token = word.tokens[word.index] as Token;
    this.span = this.token.span;
  }

  read(): Subject | undefined {
    const { tokens, token, span } = this;
    const { index, defines, template } = this.word;
    if (defines && template) return this.template(template, defines.isMember);
    if (defines) {
      const { record, isMember } = defines;
      if (isMember) return { kind: "member", span, record, name: token.text };
      return { kind: "type", span, type: record, typeText: record.name };
    }
    const previous = tokens[index - 1]?.text ?? "";
    if (previous === "." || previous === "->") return this.memberOf(this.objectBefore(index - 1));
    const measured = this.offsetofType(index);
    if (measured) return this.memberOf(measured);
    if (QUERY.test(token.text)) {
      const subject = this.typeSubject(this.operandAfter(index));
      return subject?.kind === "type" ? { ...subject, isMeasured: true } : subject;
    }
    if (TAG_KEYWORD.test(token.text)) return this.typeSubject(tokens.slice(index, this.nameEnd(index + 1)));
    return this.view.unit.isTypeKeyword(token.text) ? undefined : this.named(index);
  }

  private named(index: number): Subject | undefined {
    const { tokens, view } = this;
    const { scope, isKernelParameter } = this.word;
    let start = index;
    while (tokens[start - 1]?.text === "::") start -= tokens[start - 2]?.kind === "word" ? 2 : 1;
    if (TAG_KEYWORD.test(tokens[start - 1]?.text ?? "") && tokens[start - 2]?.text !== "enum") start--;
    const name = tokens.slice(start, tokens[index + 1]?.text === "::" ? index + 1 : this.nameEnd(index));

    const variable = tokens.slice(start, index + 1);
    const qualified = readQualifiedName(variable, 0)?.name;
    const [entity] = qualified ? view.semantics.lookup(qualified, "ordinary", scope) : [];
    const declared = entity?.declared;
    // A template's parameter, or its own name inside it, stands for no one type.
    const isOpen =
      (declared?.kind === "unknown" && entity?.scope instanceof BindingScope) ||
      (declared?.kind === "binding" && this.word.template !== undefined);
    if (isOpen && name.length === 1) return undefined;
    if (declared?.kind === "template" && declared.entity.kind === "record" && name.length === variable.length)
      return this.template(declared.name, false);
    if (view.semantics.startsType(name, 0, scope)) return this.typeSubject(name);
    const known = declared?.kind === "variable" ? declared.declarator : undefined;
    // The parameter of a prototype or a lambda is in no scope, and another of its name may be.
    const ownType = known?.name?.offset === this.token.offset ? undefined : this.parameterTypeBefore(index);
    const isField =
      declared?.kind === "variable" && !declared.declaration.isStatic && entity?.scope instanceof MemberScope;
    if (isField && !ownType) return this.memberOf((entity.scope as MemberScope).record);
    const subject = ownType ? this.typeSubject(ownType) : known && this.typeSubject(variable, known.typeText);
    // Every `int i` has a size too, and other tools show it.
    return subject?.kind === "type" && (isKernelParameter || isComposite(subject.type)) ? subject : undefined;
  }

  private template(name: string, isMember: boolean): Subject {
    return { kind: "template", span: this.span, name, isMember, instances: () => this.view.instancesOf(name) };
  }

  private parameterTypeBefore(name: number): readonly Token[] | undefined {
    const { tokens } = this;
    const open = /^[,)=]$/.test(tokens[name + 1]?.text ?? "") ? openerBefore(tokens, name) : -1;
    const type = tokens[open]?.text === "(" ? (splitAtCommas(tokens.slice(open + 1, name)).at(-1) ?? []) : [];
    const isType = /^([*&>]+|\w+)$/.test(tokens[name - 1]?.text ?? "") && type.every(({ text }) => text !== "(");
    return isType && this.view.semantics.startsType(type, 0, this.word.scope) ? type : undefined;
  }

  private typeSubject(operand: readonly Token[], typeText = spell(operand)): Subject | undefined {
    const { value, assumed } = this.view.semantics.track(() => this.typeOf(operand));
    if (value instanceof Unresolved || operand.length === 0) return undefined;
    return { kind: "type", span: this.span, type: value, typeText, assumed };
  }

  private memberOf(type: Type | undefined): Subject | undefined {
    const record = type && withoutAliases(type);
    if (record?.kind !== "record") return undefined;
    // A method may hide a base's member.
    const isCalled =
      this.tokens[this.word.index + 1]?.text === "(" && /^(\.|->)$/.test(this.tokens[this.word.index - 1]?.text ?? "");
    if (isCalled && this.view.unit.language === "cpp") return undefined;
    return { kind: "member", span: this.span, record, name: this.token.text };
  }

  /** The type of what a `.` or `->` is applied to. */
  private objectBefore(operator: number): Type | undefined {
    const { tokens } = this;
    const start = postfixStart(tokens, operator);
    const object = tokens.slice(start, operator);
    const own = object[0]?.text === "this" ? this.classWith(tokens[start + 2]?.text ?? "") : undefined;
    if (own) return object.length === 1 ? own : this.reached(this.designated(own, object.slice(2)), operator);
    const holder = tokens[start]?.text === "." ? this.initialised(start) : this.offsetofType(start);
    if (holder) return this.reached(this.designated(holder, object), operator);
    return object.length > 0 ? this.reached(this.typeOf(object), operator) : undefined;
  }

  /** The class, around a method, that declares a member. */
  private classWith(name: string): Type | undefined {
    const [entity] = this.view.semantics.lookup(plainName(name), "ordinary", this.word.scope.parent ?? this.word.scope);
    return entity?.scope instanceof MemberScope ? entity.scope.record : undefined;
  }

  private reached(type: Type | undefined, operator: number): Type | undefined {
    const bare = type && withoutAliases(type);
    if (this.tokens[operator]?.text === ".") return type;
    if (bare?.kind === "pointer") return bare.pointee();
    return bare?.kind === "array" ? bare.element : undefined;
  }

  /** Follows `a.b[2]` from a record. */
  private designated(record: Type, path: readonly Token[]): Type | undefined {
    let type: Type | undefined = record;
    for (let index = 0; type && index < path.length; index++) {
      const [bare, { kind, text }]: [Type, Token] = [withoutAliases(type), path[index] as Token];
      if (text === "[") [type, index] = [bare.kind === "array" ? bare.element : undefined, closerOf(path, index)];
      else if (kind === "word") {
        const members = bare.kind === "record" ? this.view.engine.membersOf(bare) : [];
        type = members.find(({ name }) => name === text)?.field.type;
      }
    }
    return type;
  }

  /** What the braces around a designator initialise: `T x = { .a`, `(T){ .a` or `T{ .a`. */
  private initialised(designator: number): Type | undefined {
    const { tokens } = this;
    const open = openerBefore(tokens, designator);
    const before = tokens[open - 1];
    if (tokens[open]?.text !== "{" || !before) return undefined;
    if (before.text === "{" || before.text === ",") {
      const array = this.initialised(open);
      const bare = array && withoutAliases(array);
      return bare?.kind === "array" ? bare.element : undefined;
    }
    if (before.text === ")") return this.typeOf(insideBrackets(tokens, openerBefore(tokens, open - 1)));
    const end = before.text === "=" ? open - 1 : open;
    const start = postfixStart(tokens, end);
    const target = tokens.slice(start, end);
    if (target[0]?.text !== ".") return target.length > 0 ? this.typeOf(target) : undefined;
    const outer = this.initialised(start);
    return outer && this.designated(outer, target);
  }

  /** The `T` of `offsetof(T, name)`, where an index is that of the name. */
  private offsetofType(index: number): Type | undefined {
    const { tokens } = this;
    const open = tokens[index - 1]?.text === "," ? openerBefore(tokens, index) : -1;
    if (!/^(__builtin_)?offsetof$/.test(tokens[open - 1]?.text ?? "")) return undefined;
    return this.typeOf(splitAtCommas(insideBrackets(tokens, open))[0] ?? []);
  }

  private operandAfter(keyword: number): readonly Token[] {
    const { tokens } = this;
    if (tokens[keyword + 1]?.text === "(") return insideBrackets(tokens, keyword + 1);
    let end = keyword + 1;
    while (tokens[end]?.text === "*") end++;
    for (end++; /^(\.|->|\[)$/.test(tokens[end]?.text ?? ""); ) {
      end = tokens[end]?.text === "[" ? closerOf(tokens, end) + 1 : end + 2;
    }
    return tokens.slice(keyword + 1, end);
  }

  private nameEnd(start: number): number {
    const { tokens } = this;
    const end = readQualifiedName(tokens, start)?.end ?? start;
    return tokens[end]?.text === "<" && this.view.unit.language === "cpp"
      ? (readAngles(tokens, end)?.end ?? tokens.length)
      : end;
  }

  private typeOf(operand: readonly Token[]): Type {
    const { semantics } = this.view;
    const { scope } = this.word;
    if (semantics.startsType(operand, 0, scope)) return semantics.typeNamed(operand, scope);
    return semantics.evaluate(withoutIndexes(operand), scope).type;
  }
}

/** Where the `a`, `a.b`, `(*a)->b[i]` or `.a.b` that ends just before an index starts. */
function postfixStart(tokens: readonly Token[], end: number): number {
  const isName = (token: Token | undefined): boolean =>
    token?.kind === "word" && !/^(return|sizeof|else|case|do)$/.test(token.text);
  for (let start = end; ; start--) {
    while (tokens[start - 1]?.text === "]") start = Math.max(openerBefore(tokens, start - 1), 0);
    if (tokens[start - 1]?.text === ")") {
      start = Math.max(openerBefore(tokens, start - 1), 0);
      // What stands before any other bracket is a cast or a condition, and no part of the object.
      if (/^>+$/.test(tokens[start - 1]?.text ?? "")) return castStart(tokens, start);
    }
    if (!isName(tokens[start - 1])) return start;
    if (!/^(\.|->|::)$/.test(tokens[--start - 1]?.text ?? "")) return start;
  }
}

/** Where the `static_cast<T>` before a bracket starts; the bracket itself if there is none. */
function castStart(tokens: readonly Token[], open: number): number {
  const start = tokens.findLastIndex(
    ({ text }, index) => index < open && (text.endsWith("_cast") || /^[;{}()]$/.test(text)),
  );
  return tokens[start]?.text.endsWith("_cast") ? start : open;
}

/** An index has no say in an element's type, and is often a call, which a constant cannot hold. */
function withoutIndexes(tokens: readonly Token[]): Token[] {
  const kept: Token[] = [];
  for (let index = 0; index < tokens.length; index++) {
    const token = tokens[index] as Token;
    kept.push(token);
    if (token.text !== "[" || tokens[index + 1]?.text === "]" || isInsideCast(tokens, index)) continue;
    kept.push(token.copy("number", "0"));
    index = closerOf(tokens, index) - 1;
  }
  return kept;
}

/** The brackets of `(T (*)[4])` give a length. */
function isInsideCast(tokens: readonly Token[], open: number): boolean {
  return tokens[open - 1]?.text === ")" && tokens[open - 2]?.text === "*";
}

function isComposite(type: Type): boolean {
  const element = elementOf(type);
  const { kind } = element.kind === "pointer" ? elementOf(element.pointee()) : element;
  return kind === "record" || kind === "vector";
}

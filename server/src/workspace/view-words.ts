import type { Span } from "../model/source";
import type { Declaration, RecordSyntax } from "../model/syntax";
import { closerOf, findOutsideBrackets, openerBefore, type Token } from "../model/token";
import type { RecordType } from "../model/types";
import type { Entry, FunctionBody } from "../model/unit";
import { LocalScope, type Scope } from "../semantics/scopes";
import { unbound } from "../semantics/templates/binding";
import { blockCovers, covers, entriesAt } from "./entry-places";
import type { View } from "./view";

/** A word among the expanded tokens around it, with the scope in which they are read. */
export interface Word {
  readonly tokens: readonly Token[];
  readonly index: number;
  readonly scope: Scope;
  readonly isKernelParameter?: boolean;
  /** Set where the word opens a record's definition, or declares one of its members. */
  readonly defines?: { readonly record: RecordType; readonly isMember: boolean } | undefined;
  /** The class template whose definition holds the word. */
  readonly template?: string | undefined;
}

/** Where a token stands in a declaration. */
interface Standing extends Pick<Word, "scope" | "defines" | "template"> {
  /** The innermost record whose braces it is in. */
  readonly inside?: RecordSyntax | undefined;
}

export function wordAt(view: View, at: Span): Word | undefined {
  for (const entry of entriesAt(view, at)) {
    const definition = view.unit.functionOf(entry);
    const body = definition && view.bodyOf(definition);
    const word = body
      ? inFunction(body, (index) => view.scopeIn(body, index), view, at)
      : inDeclaration(entry, view, at);
    if (word) return word;
  }
  return undefined;
}

function indexAt(tokens: readonly Token[], at: Span): number {
  return tokens.findIndex((token) => token.kind === "word" && !token.site && covers(token.span, at));
}

function inFunction(body: FunctionBody, scopeAt: (index: number) => Scope, view: View, at: Span): Word | undefined {
  const { entry, isKernel } = body.definition;
  const { tokens: head } = entry.item;
  const inHead = indexAt(head, at);
  if (inHead >= 0) {
    const isParameter = openerBefore(head, inHead) >= 0;
    const scope = isParameter ? scopeAt(-1) : (scopeAt(-1).parent ?? scopeAt(-1));
    return { tokens: head, index: inHead, scope, isKernelParameter: isParameter && isKernel };
  }
  const index = indexAt(body.tokens, at);
  const token = body.tokens[index];
  if (!token) return undefined;
  const local = body.locals.findLast(({ from }) => from <= index);
  const scope = scopeAt(index);
  return {
    tokens: body.tokens,
    index,
    ...(local ? standingOf(token, local.chunk.declaration, { scope }, view) : { scope }),
  };
}

function inDeclaration(entry: Entry, view: View, at: Span): Word | undefined {
  const { tokens, declaration } = entry.item;
  const scope = view.scopeOf(entry);
  const index = indexAt(tokens, at);
  const token = tokens[index];
  if (!token) return inInitialiser(tokens, scope, view, at);

  const standing = standingOf(token, declaration, { scope }, view);
  const block =
    standing.inside && (blockAround(tokens, index, standing.inside) ?? bodyAfter(tokens, index, standing.inside));
  if (block === undefined) return { tokens, index, ...standing };
  const definition = view.unit.functionOf({ ...entry, item: entry.item.withTokens(methodAt(tokens, block)) });
  const body = definition && view.bodyOf(definition);
  // Braces that we cannot read as a method may declare names of their own.
  if (!definition || !body) return undefined;
  const around = unbound(definition.templateParameters, standing.scope);
  return inFunction(body, (position) => new LocalScope(around, body, position), view, at);
}

function inInitialiser(tokens: readonly Token[], scope: Scope, view: View, at: Span): Word | undefined {
  const blockAt = tokens.findIndex((token) => token.kind === "block" && blockCovers(token, at));
  const block = tokens[blockAt];
  if (!block) return undefined;
  const [open, close] = [block.copy("punctuation", "{"), block.copy("punctuation", "}")];
  const opened = [...tokens.slice(0, blockAt), open, ...view.unit.expand(block), close];
  const index = indexAt(opened, at);
  return index < 0 ? undefined : { tokens: opened, index, scope };
}

/** The `{` of the member, such as a method, in whose braces a token of a record stands. */
function blockAround(tokens: readonly Token[], index: number, record: RecordSyntax): number | undefined {
  const end = tokens.indexOf(record.end);
  let outermost: number | undefined;
  for (
    let open = openerBefore(tokens, index);
    open >= 0 && closerOf(tokens, open) < end;
    open = openerBefore(tokens, open)
  ) {
    if (tokens[open]?.text === "{") outermost = open;
  }
  return outermost;
}

/** The `{` of the method among whose parameters or initialisers a token of a record stands. */
function bodyAfter(tokens: readonly Token[], index: number, record: RecordSyntax): number | undefined {
  let start = index;
  for (let open = openerBefore(tokens, index); tokens[open]?.text === "("; open = openerBefore(tokens, open))
    start = open;
  const next = findOutsideBrackets(tokens, start, ({ text }) => /^[;{}]$/.test(text));
  return start < index && tokens[next]?.text === "{" && closerOf(tokens, next) < tokens.indexOf(record.end)
    ? next
    : undefined;
}

/** A method as a function at file scope would come: its head, and its body as one block. */
function methodAt(tokens: readonly Token[], open: number): Token[] {
  const start = tokens.findLastIndex(({ text }, index) => index < open && /^[;{}]$/.test(text)) + 1;
  const block = (tokens[open] as Token).copy("block", "{...}");
  block.detail = { contents: tokens.slice(open + 1, closerOf(tokens, open)) };
  return [...tokens.slice(start, open), block];
}

function standingOf(
  token: Token,
  declaration: Declaration,
  outer: Standing,
  view: View,
  holder?: RecordType,
): Standing {
  if (declaration.kind === "template") {
    const inner = declaration.declaration;
    const syntax = recordsOf(inner).find((each) => encloses(each, token));
    if (!syntax && outer.inside) return outer;
    const template = outer.template ?? syntax?.head?.name ?? syntax?.tag?.text;
    return standingOf(token, inner, { ...outer, template, scope: unbound(declaration.parameters, outer.scope) }, view);
  }
  const syntax = recordsOf(declaration).find((each) => encloses(each, token));
  if (!syntax) return outer;
  const { scope, template } = outer;
  const own = view.semantics.recordOf(syntax, scope);
  if (token === syntax.start || (template ? token.span.offset === syntax.tag?.span.offset : token === syntax.tag))
    return { scope, template, defines: { record: own, isMember: false } };

  const isAnonymous = !syntax.tag && declaration.kind === "declarators" && declaration.declarators.length === 0;
  const record = isAnonymous && holder ? holder : own;
  const members = view.unit.language === "cpp" ? view.semantics.memberScope(syntax, scope) : undefined;
  for (const [index, member] of syntax.members.entries()) {
    const here = { template, inside: syntax, scope: members?.seenFrom(index) ?? scope };
    if (declaresField(member, token)) return { ...here, defines: { record, isMember: true } };
    const nested = standingOf(token, member, here, view, record);
    if (nested !== here) return nested;
  }
  return { template, inside: syntax, scope: members ?? scope };
}

function recordsOf(declaration: Declaration): RecordSyntax[] {
  if (declaration.kind === "unreadable") return declaration.definitions.filter((each) => each.kind === "record");
  return declaration.kind === "declarators" && declaration.base.kind === "record" ? [declaration.base] : [];
}

function encloses({ start, end }: RecordSyntax, { span }: Token): boolean {
  return start.span.file === span.file && start.span.offset <= span.offset && span.offset <= end.span.offset;
}

function declaresField(member: Declaration, token: Token): boolean {
  if (member.kind === "unreadable") return member.names.at(-1) === token;
  if (member.kind !== "declarators" || member.isTypedef || member.isStatic) return false;
  return member.declarators.some(({ name, type }) => name === token && type.kind !== "function");
}

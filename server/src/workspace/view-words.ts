import type { Span } from "../model/source";
import type { Declaration, RecordSyntax } from "../model/syntax";
import { openerBefore, type Token } from "../model/token";
import type { RecordType } from "../model/types";
import type { Chunk, Entry } from "../model/unit";
import { LocalScope, type Scope } from "../semantics/scopes";
import { blockCovers, covers, entriesAt } from "./entry-places";
import type { View } from "./view";

/** A word among the expanded tokens around it, with the scope in which they are read. */
export interface Word {
  readonly tokens: readonly Token[];
  readonly index: number;
  readonly scope: Scope;
  readonly isKernelParameter?: boolean;
  /** Set where the word opens a record's definition, or declares one of its members. */
  readonly defines?: { readonly record: RecordType; readonly isMember: boolean };
}

export function wordAt(view: View, at: Span): Word | undefined {
  for (const entry of entriesAt(view, at)) {
    const word = inEntry(entry, view.scopeOf(entry), view, at);
    if (word) return word;
  }
  return undefined;
}

function indexAt(tokens: readonly Token[], at: Span): number {
  return tokens.findIndex((token) => token.kind === "word" && !token.site && covers(token.span, at));
}

function inEntry(entry: Entry, scope: Scope, view: View, at: Span): Word | undefined {
  const definition = view.unit.functionOf(entry);
  const body = definition && view.bodyOf(definition);
  if (!body) return definition ? undefined : inChunk(entry.item, scope, view, at);

  const { tokens: head } = entry.item;
  const inHead = indexAt(head, at);
  if (inHead >= 0) {
    const isParameter = openerBefore(head, inHead) >= 0;
    const isKernelParameter = isParameter && body.definition.isKernel;
    return {
      tokens: head,
      index: inHead,
      scope: isParameter ? new LocalScope(scope, body, -1) : scope,
      isKernelParameter,
    };
  }
  const index = indexAt(body.tokens, at);
  const local = body.locals.findLast(({ from }) => from <= index);
  const inner = new LocalScope(scope, body, index);
  const inLocal = local && definitionAt(local.chunk.declaration, body.tokens[index], inner, view);
  return index < 0 ? undefined : { tokens: body.tokens, index, scope: inner, ...inLocal };
}

function inChunk({ tokens, declaration }: Chunk, scope: Scope, view: View, at: Span): Word | undefined {
  const index = indexAt(tokens, at);
  if (index >= 0) return { tokens, index, scope, ...definitionAt(declaration, tokens[index], scope, view) };

  const blockAt = tokens.findIndex((token) => token.kind === "block" && blockCovers(token, at));
  const block = tokens[blockAt];
  if (!block) return undefined;
  const opened = [
    ...tokens.slice(0, blockAt),
    block.copy("punctuation", "{"),
    ...view.unit.expand(block),
    block.copy("punctuation", "}"),
  ];
  const inside = indexAt(opened, at);
  return inside < 0 ? undefined : { tokens: opened, index: inside, scope };
}

/** The innermost scope of a declaration that holds a token, and what the token defines there. */
function definitionAt(
  declaration: Declaration,
  token: Token | undefined,
  scope: Scope,
  view: View,
  holder?: RecordType,
): Pick<Word, "scope" | "defines"> | undefined {
  const syntax = recordsOf(declaration).find((each) => token && encloses(each, token));
  if (!syntax || !token) return undefined;
  const own = view.semantics.recordOf(syntax, scope);
  if (token === syntax.start || token === syntax.tag) return { scope, defines: { record: own, isMember: false } };
  const isAnonymous = !syntax.tag && declaration.kind === "declarators" && declaration.declarators.length === 0;
  const record = isAnonymous && holder ? holder : own;
  const members = view.unit.language === "cpp" ? view.semantics.memberScope(syntax, scope) : undefined;
  for (const [index, member] of syntax.members.entries()) {
    const inner = members?.seenFrom(index) ?? scope;
    if (declaresField(member, token)) return { scope: inner, defines: { record, isMember: true } };
    const nested = definitionAt(member, token, inner, view, record);
    if (nested) return nested;
  }
  return { scope: members ?? scope };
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

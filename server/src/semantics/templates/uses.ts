import { ANY_TEMPLATE, readQualifiedName } from "../../expressions/names";
import { ifCertain, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Declaration } from "../../model/syntax";
import type { Token } from "../../model/token";
import { elementOf, type RecordType, type Type } from "../../model/types";
import { type Chunk, INDEX_KEYS, type Unit } from "../../model/unit";
import type { Context } from "../context";
import type { Scope } from "../scopes";
import { instancesByRecord } from "./argument";

/** Enough for any list that a person reads, and an end for templates that point to ever new instances. */
const MOST_RECORDS = 2000;

/** The names of some templates, and those of the templates that may instantiate them. */
export function namesLeadingTo(first: string | readonly string[], unit: Unit): Set<string> {
  const words = new Set([first].flat());
  const templates = unit.entriesNamed(INDEX_KEYS.template).filter(({ item }) => !item.tokens[0]?.span.file.builtIn);
  for (const each of words) {
    for (const { item } of templates) if (textsOf(item).has(each)) for (const name of item.names) words.add(name);
  }
  return words;
}

const texts = new WeakMap<Chunk, ReadonlySet<string>>();

function textsOf(chunk: Chunk): ReadonlySet<string> {
  return cached(texts, chunk, () => new Set(chunk.tokens.map(({ text }) => text)));
}

/** Gathers the classes that code names, and those that they are made of. */
export class UsedClasses {
  private readonly found = new Set<RecordType>();

  constructor(private readonly context: Context) {}

  instancesOf(word: string): RecordType[] {
    return [...this.found].filter((record) => {
      const instance = instancesByRecord.get(record);
      return instance?.template.word === word && !instance.doubt;
    });
  }

  addDeclaration(declaration: Declaration, scope: Scope): void {
    const { context } = this;
    if (declaration.kind === "function") {
      for (const tokens of [declaration.result, ...declaration.parameters]) this.addMentions(tokens, () => scope);
    } else if (declaration.kind === "assertion") this.addMentions(declaration.condition, () => scope);
    if (declaration.kind !== "declarators") return;
    const { base } = declaration;
    this.add(context.typeOf(base, scope));
    if (base.kind !== "record" || base.head) return;
    const inner = context.memberScope(base, scope);
    for (const [index, member] of base.members.entries()) this.addDeclaration(member, inner.seenFrom(index));
  }

  addMentions(tokens: readonly Token[], scopeAt: (index: number) => Scope): void {
    tokens.forEach(({ kind }, index) => {
      const startsName = kind === "word" && !/^(::|\.|->)$/.test(tokens[index - 1]?.text ?? "");
      const name = startsName ? readQualifiedName(tokens, index, ANY_TEMPLATE)?.name : undefined;
      if (name?.arguments) this.add(this.context.typeOf({ kind: "name", name }, scopeAt(index)));
    });
  }

  private add(type: Type): void {
    const element = elementOf(type);
    if (element.kind === "pointer") this.add(element.pointee());
    if (element.kind !== "record" || this.found.has(element) || this.found.size >= MOST_RECORDS) return;
    this.found.add(element);
    for (const argument of instancesByRecord.get(element)?.args ?? [])
      if (argument.kind === "type") this.add(argument.type);
    const body = element.body();
    if (body instanceof Unresolved) return;
    for (const part of [
      ...(body.cpp?.bases ?? []).map(({ record }) => record),
      ...body.fields.map((field) => field.type),
    ]) {
      ifCertain(() => this.add(part));
    }
  }
}

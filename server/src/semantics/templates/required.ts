import { ifCertain, Unresolved } from "../../model/certainty";
import type { Declaration } from "../../model/syntax";
import type { Token } from "../../model/token";
import { type RecordType, recordIn } from "../../model/types";
import type { Context } from "../context";
import type { Scope } from "../scopes";
import { instancesByRecord } from "./argument";

/** An instance that is only named, as by a pointer or an alias, is not instantiated, and asserts nothing. */

export interface Required {
  readonly record: RecordType;
  /** Where plain code needs it whole. */
  readonly use: Token;
}

/** The instances of templates that a declaration holds by value, at any depth. */
export function instancesRequiredBy(declaration: Declaration, scope: Scope, context: Context): Required[] {
  if (declaration.kind !== "declarators") return [];
  const { base, declarators, isTypedef, start } = declaration;
  const objects = isTypedef || start.text === "extern" ? [] : declarators.map(({ type }) => type);
  const types = [...(base.kind === "record" && !base.head ? [base] : []), ...objects];
  const found = new Set(types.flatMap((type) => ifCertain(() => recordIn(context.typeOf(type, scope))) ?? []));
  for (const record of found) {
    const body = record.body();
    if (body instanceof Unresolved) continue;
    for (const base of body.cpp?.bases ?? []) found.add(base.record);
    for (const member of body.fields.flatMap(({ type }) => recordIn(type) ?? [])) found.add(member);
  }
  return [...found].flatMap((record) => (instancesByRecord.has(record) ? { record, use: start } : []));
}

import { attempt, Unresolved } from "../model/certainty";
import type { Declaration } from "../model/syntax";
import type { Field, RecordBody, RecordType } from "../model/types";
import { fieldsOf } from "./records";
import type { Semantics } from "./semantics";

/** The body of a record that lacks nothing but the sizes of some plain members. Those have the type `unknown` in it. */
export function bodyWithUnknownsOf(record: RecordType, semantics: Semantics): RecordBody | undefined {
  const definition = semantics.definitionOf(record);
  if (!definition || record.isUnion) return undefined;
  const { syntax, scope } = definition;
  const inner = scope.unit.language === "cpp" ? semantics.memberScope(syntax, scope) : undefined;
  const measured = syntax.members.map((member, index) =>
    attempt(() => {
      const fields = fieldsOf(member, inner?.seenFrom(index) ?? scope, semantics);
      for (const { type } of fields) semantics.measurer.extentOf(type);
      return fields;
    }),
  );
  const byMember = syntax.members.map((member, index) => {
    const fields = measured[index];
    return fields instanceof Unresolved ? unknownFieldsOf(member, fields) : fields;
  });
  if (byMember.includes(undefined)) return undefined;

  const isKnown = (_: unknown, index: number): boolean => !(measured[index] instanceof Unresolved);
  const known = { ...syntax, members: syntax.members.filter(isKnown), access: syntax.access.filter(isKnown) };
  const body = semantics.recordOf(known, scope, record.name).body();
  return body instanceof Unresolved ? undefined : { ...body, fields: byMember.flatMap((fields) => fields ?? []) };
}

/** Undefined unless it is clear which members the declaration has. */
function unknownFieldsOf(member: Declaration, why: Unresolved): Field[] | undefined {
  if (member.kind !== "declarators" || member.declarators.length === 0 || why.missingName === undefined)
    return undefined;
  const fields = member.declarators.flatMap(({ name, type, typeText, bitWidth, attributes }): Field | [] => {
    if (!name || type.kind === "function" || bitWidth || attributes.length > 0) return [];
    return { name: name.text, type: { kind: "unknown", why }, typeText, span: name.span, packed: false };
  });
  return fields.length === member.declarators.length ? fields : undefined;
}

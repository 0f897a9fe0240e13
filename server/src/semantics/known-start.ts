import { attempt, Unresolved } from "../model/certainty";
import type { Declaration } from "../model/syntax";
import type { RecordType } from "../model/types";
import { fieldsOf } from "./records";
import type { Semantics } from "./semantics";

/**
 * For a record with a member of unknown size: the same record without that member and the data after it.
 * Undefined where what follows could move what comes before.
 */
export function knownStartOf(record: RecordType, semantics: Semantics): RecordType | undefined {
  const definition = semantics.definitionOf(record);
  if (!definition || record.isUnion) return undefined;
  const { syntax, scope } = definition;
  const inner = scope.unit.language === "cpp" ? semantics.memberScope(syntax, scope) : undefined;
  const isUnknown = (member: Declaration, index: number): boolean => {
    const measure = (): unknown =>
      fieldsOf(member, inner?.seenFrom(index) ?? scope, semantics).map(({ type }) => semantics.measurer.extentOf(type));
    return attempt(measure) instanceof Unresolved;
  };
  const first = syntax.members.findIndex(isUnknown);
  if (first < 0 || (inner && syntax.members.slice(first).some(mayHideVirtual))) return undefined;
  const isKept = (_: unknown, index: number): boolean => index < first || !isData(syntax.members[index] as Declaration);
  const start = semantics.recordOf(
    { ...syntax, members: syntax.members.filter(isKept), access: syntax.access.filter(isKept) },
    scope,
    record.name,
  );
  const body = start.body();
  if (body instanceof Unresolved) return undefined;
  // Virtual bases lie after the members, and Microsoft pads a table pointer to the alignment of the whole class.
  const padsTable = body.cpp?.isPolymorphic && semantics.target.family === "microsoft";
  return padsTable || body.cpp?.hasVirtualBases ? undefined : start;
}

function isData(member: Declaration): boolean {
  return member.kind === "unreadable" || (member.kind === "declarators" && !member.isTypedef && !member.isStatic);
}

/** A macro that nothing defines may stand for a virtual function, whose table pointer would come first. */
function mayHideVirtual(member: Declaration): boolean {
  if (member.kind !== "declarators") return member.kind === "unreadable";
  return member.base.kind === "unknown" || (member.base.kind === "name" && member.declarators.length === 0);
}

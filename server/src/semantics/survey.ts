import { ifCertain } from "../model/certainty";
import { flatMapped } from "../model/collections";
import type { Assertion, Declaration, RecordSyntax } from "../model/syntax";
import { type NamedRecord, type RecordType, withoutAliases } from "../model/types";
import { declaredBy } from "./declared";
import type { Scope } from "./scopes";
import type { Semantics } from "./semantics";

/** Goes through a declaration for the records that it names and the assertions that it holds. */

export function recordsIn(declaration: Declaration, scope: Scope, semantics: Semantics): NamedRecord[] {
  const cpp = scope.unit.language === "cpp";
  const { assumed } = scope;
  const withNested = ({ members }: RecordSyntax, record: RecordType, isNamed: boolean): NamedRecord[] => {
    const inner = cpp ? ifCertain(() => semantics.membersOf(record)) : undefined;
    const nested = inner
      ? flatMapped(members, (member, index) => recordsIn(member, inner.seenFrom(index), semantics))
      : [];
    return isNamed ? [{ name: record.name, span: record.span, type: record, record, assumed }, ...nested] : nested;
  };
  return flatMapped(declaredBy(declaration, cpp), (declared): NamedRecord[] => {
    if (declared.kind === "record")
      return withNested(declared.syntax, semantics.recordOf(declared.syntax, scope), declared.name !== "");
    if (declared.kind === "variant" && declared.parameters.length === 0) {
      const record = withoutAliases(semantics.typeOf({ kind: "name", name: declared.head }, scope));
      const syntax = declared.entity.kind === "record" ? declared.entity.syntax : undefined;
      const isThis = record.kind === "record" && record.span.offset === syntax?.tag?.span.offset;
      return isThis && syntax ? withNested(syntax, record, true) : [];
    }
    if (declared.kind === "typedef" && declared.declarator.name) {
      const { declarator } = declared;
      const type = semantics.typedefOf(declared, scope);
      // Found apart from the typedef, whose own alignment may be what is unknown.
      const record = withoutAliases(semantics.typeOf(declarator.type, scope));
      if (record.kind !== "record") return [];
      const span = declarator.type.kind === "record" ? record.span : declared.declarator.name.span;
      return [{ name: scope.prefix + declared.name, span, type, record, assumed }];
    }
    if (declaration.kind !== "unreadable" || declared.kind !== "unknown" || !declared.isType) return [];
    const [definition] = declaration.definitions;
    const name = declaration.names.find(({ text }) => text === declared.name && text !== declared.problem.unknownMacro);
    if (definition?.kind !== "record" || !name) return [];
    const record = semantics.recordOf(definition, scope);
    return [{ name: scope.prefix + name.text, span: record.span, type: record, record, assumed }];
  });
}

export function assertionsIn(
  declaration: Declaration,
  scope: Scope,
  semantics: Semantics,
): { assertion: Assertion; scope: Scope }[] {
  if (declaration.kind === "assertion") return [{ assertion: declaration, scope }];
  if (declaration.kind !== "declarators" || declaration.base.kind !== "record" || declaration.base.head) return [];
  const inner = scope.unit.language === "cpp" ? semantics.memberScope(declaration.base, scope) : undefined;
  return declaration.base.members.flatMap((member, index) =>
    assertionsIn(member, inner?.seenFrom(index) ?? scope, semantics),
  );
}

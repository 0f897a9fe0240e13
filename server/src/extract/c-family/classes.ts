import {
  type ClassFact,
  type ExtentFact,
  type FieldFact,
  isNumber,
  type MethodFact,
  type NumberFact,
  UNKNOWN_TYPE,
} from "../../index/types";
import { blockText } from "../../languages/c-family/translation-unit";
import { certain, ifCertain } from "../../model/certainty";
import { unique } from "../../model/collections";
import type { Declaration, RecordSyntax } from "../../model/syntax";
import { elementOf, recordIn, type Type } from "../../model/types";
import type { Scope } from "../../semantics/scopes";
import { unbound } from "../../semantics/templates/binding";
import { ownsMemory } from "../../targets/libraries/ownership";
import type { View } from "../../workspace/view";
import { type ClassDefinition, type TypeReader, wordOf } from "./types";

/** The names of OpenCL's and CUDA's vector types, which a host's headers define as records. */
const VECTOR_NAME = /^(cl_)?(u?(short|int|long|longlong)|float|double)\d+$/;

const BLANK = /^([\s{}()*;0]|void|NULL|nullptr|"")*$/;

/** Where the names that a class's members use are looked up. */
export function scopeInside({ syntax, scope }: ClassDefinition, view: View): Scope {
  return view.unit.language === "cpp" ? view.semantics.memberScope(syntax, scope) : scope;
}

export function namesInUnnamedMembers({ members }: RecordSyntax): string[] {
  return members.flatMap((member) => {
    if (member.kind !== "declarators" || member.declarators.length > 0) return [];
    if (member.base.kind !== "record" || member.base.tag) return [];
    const fields = member.base.members.flatMap((each) => (each.kind === "declarators" ? each.declarators : []));
    return [...fields.flatMap(({ name }) => name?.text ?? []), ...namesInUnnamedMembers(member.base)];
  });
}

export function classFactOf(definition: ClassDefinition, view: View, types: TypeReader): ClassFact {
  const { syntax, generics } = definition;
  const inside = scopeInside(definition, view);
  const methodOf = (member: Declaration, scope: Scope): MethodFact[] => {
    if (member.kind === "template") return methodOf(member.declaration, unbound(member.parameters, scope));
    if (member.kind !== "function" || member.role === "destructor") return [];
    const name = member.role === "constructor" ? wordOf(syntax) : member.name;
    return [{ name, isVirtual: member.isVirtual || member.overrides, result: types.ofTokens(member.result, scope) }];
  };
  const fieldsOf = ({ members, keyword }: RecordSyntax, isInUnion: boolean): FieldFact[] =>
    members.flatMap((member) => {
      if (member.kind !== "declarators" || member.isTypedef || member.isStatic) return [];
      const overlaps = isInUnion || keyword === "union";
      const { base, declarators } = member;
      if (declarators.length === 0) return base.kind === "record" && !base.tag ? fieldsOf(base, overlaps) : [];
      return declarators.flatMap(({ name, type, bitWidth, initialiser = [] }) => {
        if (!name || type.kind === "function") return [];
        const isReference = type.kind === "reference";
        const written = initialiser.map((token) => (token.kind === "block" ? blockText(token) : token.text));
        const hasDefault = written.some((text) => !BLANK.test(text));
        const defaultTexts = Array.from(written.join(" ").matchAll(/"(\w+)"/g), ([, text = ""]) => text);
        // A bit-field may be promoted to a narrower type than its own.
        const own = bitWidth ? UNKNOWN_TYPE : types.ofSyntax(type, inside);
        return { name: name.text, type: own, overlaps, isReference, hasDefault, defaultTexts };
      });
    });
  return {
    path: syntax.start.span.file.path,
    generics,
    bases: syntax.bases.map(({ type }) => types.ofTokens(type, definition.scope)),
    fields: fieldsOf(syntax, false),
    methods: syntax.members.flatMap((member) => methodOf(member, inside)),
  };
}

function numberKindsIn(type: Type): NumberFact["kind"][] {
  const element = elementOf(type);
  if (element.kind === "vector") return numberKindsIn(element.element);
  if (element.kind !== "record") return [element.kind === "float" ? "float" : "integer"];
  return unique(certain(element.body()).fields.flatMap((field) => numberKindsIn(field.type)));
}

export function extentFactOf({ type }: ClassDefinition, { engine }: View, types: TypeReader): ExtentFact | undefined {
  const record = type && recordIn(type);
  if (!record) return undefined;
  return ifCertain(() => {
    const { sizeBits, assumed } = engine.layoutOf(record);
    if (assumed.some(({ library }) => library) && !ownsMemory(record)) return undefined;
    const bytes = sizeBits / 8;
    const members = engine.membersOf(record);
    const first = members[0] && VECTOR_NAME.test(record.name) ? elementOf(members[0].field.type) : undefined;
    const element = first && types.ofType(first);
    return {
      bytes,
      lanes: isNumber(element) ? { element, count: bytes / element.bytes } : undefined,
      numberKinds: numberKindsIn(record),
      offsets: members.map(({ offsetBits }) => offsetBits / 8),
    };
  });
}

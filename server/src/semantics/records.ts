import { plainName, spellName } from "../expressions/names";
import { mergeAssumptions, NO_ASSUMPTIONS, Unresolved } from "../model/certainty";
import { cached, flatMapped, unique } from "../model/collections";
import type { Attribute, Declaration, Declarator, Declarators, RecordSyntax } from "../model/syntax";
import { spell } from "../model/token";
import {
  type BaseClass,
  elementOf,
  type Field,
  type RecordBody,
  type RecordType,
  recordIn,
  type Type,
  withoutAliases,
} from "../model/types";
import { compilersOf, disagreement, mayBeGcc } from "../targets/compilers";
import { basesOf, classTraits, traitsOf } from "./classes";
import type { Context } from "./context";
import {
  ATTRIBUTE_IN_DECLARATOR,
  hasAttribute,
  hasGnuAttribute,
  isDisputedInDeclarator,
  lastAlignBits,
  overlapSpelling,
  requestedAlignBits,
} from "./layout-attributes";
import type { Scope } from "./scopes";
import { instanceIn } from "./templates/argument";
import { withAllBases } from "./traits";

/** The fields of the members that mean the same in every view, but for the sign of `char`. */
const withSignedChar = new WeakMap<RecordSyntax, readonly (Field[] | undefined)[]>();
const withUnsignedChar = new WeakMap<RecordSyntax, readonly (Field[] | undefined)[]>();

function isSelfContained(member: Declaration): boolean {
  if (member.kind !== "declarators" || member.base.kind !== "scalar" || member.isTypedef || member.isStatic)
    return false;
  const isPlain = ({ type, attributes, bitWidth, head }: Declarator): boolean => {
    let element = type;
    while (element.kind === "array" && /^[1-9]\d{0,8}$/.test(spell(element.bound))) element = element.of;
    return element.kind === "scalar" && attributes.length === 0 && !bitWidth && !head;
  };
  return member.declarators.length > 0 && member.declarators.every(isPlain);
}

/** A record's members and attributes, resolved. Throws `Unresolved` at anything that is not certain. */
export function recordBody(syntax: RecordSyntax, outer: Scope, context: Context): RecordBody {
  refuseDoubts(syntax, outer, context);
  const cpp = outer.unit.language === "cpp";
  const inner = cpp ? context.memberScope(syntax, outer) : undefined;
  const { attributes, packing, members } = syntax;
  const bases = basesOf(syntax, outer, context);
  const shared = cached(context.target.charIsSigned ? withSignedChar : withUnsignedChar, syntax, () =>
    members.map((member) => (isSelfContained(member) ? fieldsOf(member, outer, context) : undefined)),
  );
  const byMember = members.map(
    (member, index) => shared[index] ?? fieldsOf(member, inner?.seenFrom(index) ?? outer, context),
  );
  const fields = flatMapped(byMember, (own) => own);
  const packed = hasAttribute(attributes, "packed");
  if (syntax.keyword !== "union" && fields.some(({ type }, at) => at < fields.length - 1 && isFlexibleArray(type))) {
    throw new Unresolved("an array with no length is not its last member");
  }
  for (const field of bases.length > 0 ? fields : []) refuseSharedPolicy(field, bases);
  const memberAttributes = flatMapped(members, attributesOfMember);
  // gcc packs a type's alignment away, and clang keeps a member's.
  if (packed && memberAttributes.some(isDisputedInDeclarator) && mayBeGcc(context.target))
    throw ATTRIBUTE_IN_DECLARATOR;
  const traits = inner && classTraits(syntax, byMember, bases, inner, context);
  const pragma = context.target.family === "microsoft" ? packing?.microsoftPragma : undefined;
  if (pragma && (traits?.hasVirtualBases || fields.some(({ type }) => elementOf(type).kind === "member-pointer"))) {
    throw new Unresolved(`structlens does not follow '#pragma ${pragma}'`);
  }
  return {
    fields,
    packed,
    alignBits: requestedAlignBits(attributes, outer, context),
    gccAlignBits: lastAlignBits(attributes, outer, context),
    hasGnuAttribute: hasGnuAttribute(attributes) || hasGnuAttribute(memberAttributes),
    maxFieldAlignBits: packing?.maxAlignBits,
    gccPacking: packing?.underGcc,
    bitFieldStyle: bitFieldStyleOf(syntax),
    cpp: traits,
    assumed: mergeAssumptions(outer.assumed, packing?.assumed ?? NO_ASSUMPTIONS),
  };
}

/**
 * A library's class may keep an empty comparison or deleter at its start, where a base of the same type cannot lie too.
 * The built-in classes leave those out.
 */
function refuseSharedPolicy({ type, typeText }: Field, bases: readonly BaseClass[]): void {
  const record = recordIn(type);
  const args = record?.span.file.builtIn ? (instanceIn(record)?.args ?? []) : [];
  // The first is the element or the key.
  for (const argument of args.slice(1)) {
    const policy = argument.kind === "type" ? recordIn(argument.type) : undefined;
    if (policy && bases.some((base) => withAllBases(base.record).has(policy)) && policy.memberNames().length === 0)
      throw new Unresolved(`'${typeText}' may hold an empty '${policy.name}', which is also a base of its class`);
  }
}

function attributesOfMember(member: Declaration): readonly Attribute[] {
  if (member.kind !== "declarators" || member.isStatic || member.isTypedef) return [];
  return flatMapped(member.declarators, ({ attributes }) => attributes);
}

function bitFieldStyleOf({ attributes, packing }: RecordSyntax): RecordBody["bitFieldStyle"] {
  if (hasAttribute(attributes, "gcc_struct")) return "gcc_struct";
  if (hasAttribute(attributes, "ms_struct")) return "ms_struct";
  return packing?.msStruct ? "pragma" : undefined;
}

export function inheritedNames(record: RecordType): string[] {
  const body = record.body();
  const bases = body instanceof Unresolved ? [] : (body.cpp?.bases ?? []);
  return unique(bases.flatMap((base) => base.record.memberNames()));
}

export function memberNamesOf({ members }: RecordSyntax): string[] {
  return flatMapped(members, (member): string[] => {
    if (member.kind === "unreadable") return member.names.map((name) => name.text);
    if (member.kind !== "declarators" || member.isStatic || member.isTypedef) return [];
    const { base, declarators } = member;
    if (declarators.length === 0 && base.kind === "record" && !base.tag) return memberNamesOf(base);
    return flatMapped(declarators, ({ name, type }) => (name && type.kind !== "function" ? [name.text] : []));
  });
}

function refuseDoubts(
  { problem, packing, doubtfulVariable, tag, head }: RecordSyntax,
  scope: Scope,
  context: Context,
): void {
  if (problem) throw context.explain(problem, scope);
  if (packing?.doubt) throw new Unresolved(packing.doubt);
  const macro = scope.unit.missingHeaders.length > 0 ? doubtfulVariable : undefined;
  if (macro)
    throw context.explain(
      { reason: `'${macro}' may set its packing, and nothing defines it`, unknownMacro: macro },
      scope,
    );
  const isOnlyMention = tag && !scope.parent && scope.unit.entriesNamed(tag.text).length === 1;
  const mentions = tag && !head && !isOnlyMention ? context.lookup(plainName(tag.text), "tag", scope) : [];
  if (mentions.some(({ declared }) => declared.kind === "forward" && declared.hasLayoutAttribute)) {
    throw new Unresolved("it has an attribute away from its definition, which gcc ignores and clang may obey");
  }
}

export function fieldsOf(member: Declaration, scope: Scope, context: Context): Field[] {
  if (member.kind === "unreadable") throw context.explain(member.problem, scope);
  if (member.kind !== "declarators") return [];
  const cpp = scope.unit.language === "cpp";
  if (member.isTypedef || member.isStatic) {
    if (cpp) return [];
    throw new Unresolved("it holds a typedef or a static member, which C does not allow");
  }
  if (member.declarators.length === 0) return anonymousField(member, scope, context);
  const declarators = member.declarators.map(({ start }) => start);
  return flatMapped(member.declarators, (declarator, index) => {
    const type = context.declaredType(declarator, scope);
    if (withoutAliases(type).kind !== "function")
      return [fieldOf(declarator, type, { start: member.start, declarators, index }, scope, context)];
    if (cpp) return [];
    const name = declarator.name?.text ?? "";
    throw context.explain({ reason: `'${name}(...)' is not a member that C allows`, unknownMacro: name }, scope);
  });
}

function fieldOf(declarator: Declarator, type: Type, written: Field["written"], scope: Scope, context: Context): Field {
  const { name, attributes, bitWidth, typeText } = declarator;
  const element = elementOf(type);
  if (element.kind === "unknown") throw element.why;
  if (declarator.head) throw new Unresolved(`cannot read the member '${spellName(declarator.head)}'`);
  const widthBits = bitWidth && context.count(bitWidth, scope);
  const isInteger = element === withoutAliases(type) && (element.kind === "integer" || element.kind === "bit-int");
  if (bitWidth && (!isInteger || (widthBits ?? 0) > context.measurer.extentOf(type).sizeBits)) {
    throw new Unresolved(
      `a bit-field of type '${typeText}' cannot be ${spell(bitWidth)} bits wide on ${context.target.name}`,
    );
  }
  const overlaps = scope.unit.language === "cpp" ? overlapSpelling(attributes, context) : undefined;
  if (overlaps && element.kind === "record" && element.span.file.builtIn && traitsOf(element)?.isFinal)
    throw new Unresolved(`structlens knows the size of '${typeText}', but not its layout under [[no_unique_address]]`);
  return {
    name: name?.text,
    type,
    typeText: withLengths(typeText, type),
    span: (name ?? declarator.start).span,
    // No fix may edit a built-in header.
    written: declarator.start.span.file.builtIn ? undefined : written,
    widthBits,
    alignBits: requestedAlignBits(attributes, scope, context),
    packed: hasAttribute(attributes, "packed"),
    overlaps,
  };
}

/** `float[2 * RADIUS + 1]` reads better as `float[7]`. */
function withLengths(typeText: string, type: Type): string {
  const open = typeText.indexOf("[");
  if (open < 0 || typeText.slice(0, open).includes("(")) return typeText;
  let text = typeText.slice(0, open);
  for (let array = type; array.kind === "array"; array = array.element) text += `[${array.count ?? ""}]`;
  return text;
}

function anonymousField({ base, attributes, start }: Declarators, scope: Scope, context: Context): Field[] {
  // Neither of these declares anything, so a word or a brace in it has been misread.
  if (base.kind === "scalar") throw new Unresolved(`a member that starts with '${start.text}' has no name`);
  if ((base.kind === "record" || base.kind === "enum") && base.problem?.unknownMacro)
    throw context.explain(base.problem, scope);
  // Microsoft's C also embeds a record that is given by its tag or its typedef, and so does MinGW's gcc.
  const compilers = compilersOf(context.target);
  const embedsNamed =
    context.target.system === "windows" && scope.unit.language === "c" && compilers.some((each) => each !== "clang");
  const isAnonymous = base.kind === "record" && !base.tag;
  if (!isAnonymous && !embedsNamed && base.kind !== "name") return [];
  const type = context.typeOf(base, scope);
  const bare = withoutAliases(type);
  // A lone word that is no type is a macro, which may stand for any members.
  if (bare.kind === "unknown") throw bare.why;
  if (bare.kind !== "record" || (!isAnonymous && !embedsNamed)) return [];
  if (!isAnonymous && compilers.includes("clang"))
    throw new Unresolved(
      disagreement(`makes a member of '${bare.name}', which is given no name`, "ignores it", context.target),
    );
  if (attributes.some(({ name, spelling }) => spelling !== "alignas" && (name === "aligned" || name === "packed"))) {
    throw new Unresolved("compilers disagree on an attribute in front of an anonymous member");
  }
  const typeText = `${bare.isUnion ? "union" : "struct"} {...}`;
  const alignBits = requestedAlignBits(attributes, scope, context);
  return [{ name: undefined, type: bare, typeText, span: start.span, alignBits, packed: false }];
}

function isFlexibleArray(type: Type): boolean {
  const bare = withoutAliases(type);
  return bare.kind === "array" && bare.count === undefined;
}

import { plainName } from "../expressions/names";
import { certain, ifCertain, Unresolved } from "../model/certainty";
import type { BaseSyntax, Declaration, FunctionSyntax, QualifiedName, RecordSyntax } from "../model/syntax";
import { findOutsideBrackets, spell, type Token } from "../model/token";
import {
  type BaseClass,
  type ClassTraits,
  elementOf,
  type Field,
  type Inheritance,
  isReference,
  type Method,
  type RecordType,
  recordIn,
  type Type,
  withoutAliases,
} from "../model/types";
import { INDEX_KEYS } from "../model/unit";
import type { Context } from "./context";
import { hasAttribute } from "./layout-attributes";
import type { MemberScope } from "./member-scope";
import { canonical } from "./qualifiers";
import type { Scope } from "./scopes";
import { doubtAboutType, keyOfType } from "./templates/argument";
import { expanded } from "./templates/binding";

/** What makes a C++ class more than a struct: its bases, its virtual functions and its special members. */

export function basesOf({ bases }: RecordSyntax, scope: Scope, context: Context, withDependent = true): BaseClass[] {
  const wanted = withDependent ? bases : bases.filter((base) => !isDependent(base, scope, context));
  return wanted.flatMap((base) =>
    context.once(base, spell(base.type), scope, () =>
      expanded(base.type, scope, context).map(({ tokens, scope: inner }) => {
        const record = withoutAliases(context.typeNamed(tokens, inner));
        if (record.kind === "unknown") throw record.why;
        if (record.kind !== "record" || record.isUnion)
          throw new Unresolved(`'${spell(tokens)}' cannot be a base class`);
        // Microsoft's rules for a virtual base depend on all its methods, which a built-in class leaves out.
        const needsMethods = base.isVirtual && context.target.family === "microsoft";
        const builtIn = record.span.file.builtIn ? traitsOf(record) : undefined;
        if (builtIn?.isFinal || (builtIn?.isPolymorphic && needsMethods))
          throw new Unresolved(`structlens knows the size of '${spell(tokens)}', but not its layout as a base class`);
        return { record, isVirtual: base.isVirtual };
      }),
    ),
  );
}

function isDependent({ type }: BaseSyntax, scope: Scope, context: Context): boolean {
  const { unit } = scope;
  return (
    scope.owner !== unit &&
    type.some(({ kind, text }, at) => {
      const [entity] =
        kind === "word" && type[at - 1]?.text !== "::" ? context.lookup(plainName(text), "ordinary", scope) : [];
      return entity !== undefined && entity.scope.owner !== entity.scope.unit;
    })
  );
}

export function traitsOf(record: RecordType): ClassTraits | undefined {
  return certain(record.body()).cpp;
}

/** `fields` has the fields of each of the syntax's members. */
export function classTraits(
  syntax: RecordSyntax,
  fields: readonly (readonly Field[])[],
  bases: readonly BaseClass[],
  scope: MemberScope,
  context: Context,
): ClassTraits {
  const functions = syntax.members.flatMap(functionsIn);
  const inherited = bases.flatMap(({ record }) => traitsOf(record) ?? []);
  const data = fields.flat().filter((field) => field.name !== undefined || field.widthBits === undefined);
  const held = data.flatMap(({ type }) => recordIn(type) ?? []).flatMap((record) => traitsOf(record) ?? []);
  const access = new Set(syntax.access.filter((_, index) => fields[index]?.some((field) => data.includes(field))));
  const hasVirtualBases = bases.some(({ isVirtual }) => isVirtual) || inherited.some((base) => base.hasVirtualBases);
  const isPolymorphic = functions.some((each) => each.isVirtual) || inherited.some((base) => base.isPolymorphic);
  const isDynamic = isPolymorphic || hasVirtualBases;
  const holdsReference = data.some(({ type }) => isReference(type));
  const initialises = syntax.members.some(initialisesMember);
  const special = functions.flatMap((each) => {
    const kind = context.apartFromLibraries(() => specialKindOf(each, syntax, scope, context));
    const isDeleted = each.definedAs === "delete";
    return kind
      ? [
          {
            kind,
            isDeleted,
            isExplicit: each.isExplicit === true,
            isProvided: !isDeleted && each.definedAs !== "default",
          },
        ]
      : [];
  });
  const constructors = special.filter(({ kind }) => kind.endsWith("constructor"));
  const losesPlainness = ({ kind, isProvided }: (typeof special)[number]): boolean =>
    context.target.system === "macos" || (isProvided && kind !== "move assignment");
  // gcc counts an explicit constructor, and from C++20 any. With no command to go by, the standard may be that one.
  const { compiler, cppStandard = compiler ? 2017 : 2020 } = context.target.options ?? {};
  const losesGccPlainness = ({ kind, isProvided, isExplicit }: (typeof special)[number]): boolean =>
    (isProvided && kind !== "move assignment") || (kind.endsWith("constructor") && (isExplicit || cppStandard >= 2020));
  const mayBePlain =
    !(bases.length > 0 || isDynamic || holdsReference || initialises) && [...access].every((each) => each === "public");
  // gcc also counts `[[no_unique_address]]`, and an unnamed bit-field that is not public.
  const hasOddField = fields.some((own, index) =>
    own.some(({ overlaps }) => overlaps || syntax.access[index] !== "public"),
  );
  const basesWithData = inherited.filter((base) => base.hasData).length;
  const first = data[0] && elementOf(data[0].type);
  return {
    bases,
    methods: functions.filter(({ role }) => role !== "constructor").map((each) => methodOf(each, scope, context)),
    isPolymorphic,
    hasVirtualBases,
    plainData: mayBePlain && !special.some(losesPlainness) && held.every((member) => member.plainData),
    gccPlainData:
      mayBePlain && !hasOddField && !special.some(losesGccPlainness) && held.every((member) => member.gccPlainData),
    isDisputedPlain:
      special.some(({ kind, isProvided, isDeleted }) => isDeleted || (isProvided && kind === "move assignment")) ||
      held.some((member) => member.isDisputedPlain),
    isTrivial:
      !(
        isDynamic ||
        initialises ||
        special.some(({ kind, isProvided }) => isProvided && kind !== "other constructor")
      ) &&
      (constructors.length === 0 || constructors.some(({ kind }) => kind === "default constructor")) &&
      [...inherited, ...held].every((part) => part.isTrivial),
    isStandardLayout:
      !(isDynamic || holdsReference || access.size > 1 || basesWithData > (data.length > 0 ? 0 : 1)) &&
      !bases.some(({ record }) => record === first) &&
      [...inherited, ...held].every((part) => part.isStandardLayout),
    isFinal: syntax.isFinal,
    hasData: data.length > 0 || basesWithData > 0,
    declaresConstructorOrDestructor: functions.some(({ role }) => role !== "other"),
    foldsEmptyBases: hasAttribute(syntax.attributes, "empty_bases"),
  };
}

/** A member template is never a copy or a move, so only one that constructs counts, and with no parameters of note. */
function functionsIn(member: Declaration): FunctionSyntax[] {
  if (member.kind === "function") return [member];
  const inner = member.kind === "template" ? member.declaration : undefined;
  return inner?.kind === "function" && inner.role === "constructor" ? [inner] : [];
}

function initialisesMember(member: Declaration): boolean {
  return member.kind === "declarators" && !member.isStatic && member.declarators.some(({ initialiser }) => initialiser);
}

const defaultAt = (tokens: readonly Token[]): number => findOutsideBrackets(tokens, 0, ({ text }) => text === "=");

function parameterType(tokens: readonly Token[], scope: Scope, context: Context): Type {
  const declaration = scope.unit.readParameter(tokens.slice(0, defaultAt(tokens)));
  const declarator = declaration.kind === "declarators" ? declaration.declarators[0] : undefined;
  if (!declarator) throw new Unresolved(`cannot read the parameter '${spell(tokens)}'`);
  const type = canonical(context.declaredType(declarator, scope));
  return type.kind === "array" ? { kind: "pointer", pointee: () => type.element } : canonical(type, ~0);
}

function specialKindOf(
  { role, name, parameters }: FunctionSyntax,
  { tag, head }: RecordSyntax,
  scope: MemberScope,
  context: Context,
) {
  if (role === "destructor") return role;
  if (role === "other" && name !== "operator=") return undefined;
  const required = parameters.filter((tokens) => defaultAt(tokens) === tokens.length && tokens.at(-1)?.text !== "...");
  if (role === "constructor" && required.length === 0) return "default constructor";
  const [tokens = []] = parameters;
  const type = required.length === 1 ? ifCertain(() => parameterType(tokens, scope, context)) : undefined;
  const referred = type?.kind === "pointer" && type.isReference ? withoutAliases(type.pointee()) : type;
  const namesClass = tokens.some(({ text }) => text === (head?.name ?? tag?.text));
  const isOwn = referred === scope.record || (type === undefined && required.length === 1 && namesClass);
  if (role === "constructor") return isOwn ? "copy constructor" : "other constructor";
  if (!isOwn) return undefined;
  return type?.kind === "pointer" && type.isRvalue ? "move assignment" : "copy assignment";
}

function methodOf(syntax: FunctionSyntax, scope: Scope, context: Context): Method {
  const signature = (): string => {
    const keys = syntax.parameters.map((tokens) => {
      const type = parameterType(tokens, scope, context);
      const doubt = doubtAboutType(type);
      if (doubt) throw new Unresolved(`its layout depends on what '${syntax.name}' overrides: ${doubt.reason}`);
      return keyOfType(type);
    });
    return `(${keys.join()})${syntax.qualifiers}`;
  };
  const { role, name, isVirtual, overrides, definedAs } = syntax;
  return {
    name: role === "destructor" ? "~" : name,
    isVirtual: isVirtual || overrides,
    isPure: definedAs === "pure",
    signature,
  };
}

/** Microsoft's compiler settles this where a pointer to a member is first used, even if the class is not yet defined. */
export function inheritanceOf(name: QualifiedName, scope: Scope, context: Context): Inheritance {
  const type = withoutAliases(context.typeOf({ kind: "name", name }, scope));
  const { unit } = scope;
  if (type.kind === "unknown" && type.declaredName && unit.missingHeaders.length === 0) return "unknown";
  if (type.kind !== "record")
    throw type.kind === "unknown" ? type.why : new Unresolved(`'${name.name}' is not a class`);
  const { entry } = context.membersOf(type);
  const pointsEarly = [INDEX_KEYS.definesType, INDEX_KEYS.template].some((key) =>
    unit
      .entriesNamed(key)
      .some(
        (other) =>
          entry !== undefined &&
          unit.positionOf(other) < unit.positionOf(entry) &&
          other.item.tokens.some(
            ({ text }, at, all) => text === "*" && all[at - 1]?.text === "::" && all[at - 2]?.text === name.name,
          ),
      ),
  );
  if (pointsEarly) throw new Unresolved(`a pointer to a member of '${type.name}' is used before the class is defined`);
  for (let traits = traitsOf(type); traits; ) {
    if (traits.hasVirtualBases) return "virtual";
    const [base, second] = traits.bases.map(({ record }) => traitsOf(record));
    if (second || (base && traits.isPolymorphic && !base.isPolymorphic)) return "multiple";
    traits = base;
  }
  return "single";
}

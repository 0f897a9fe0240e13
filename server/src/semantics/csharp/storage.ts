import { usesOuterName } from "../../languages/csharp/captures";
import { membersOf, parametersIn, simpleNameOf } from "../../languages/csharp/members";
import { conditionalsOfDeclaration } from "../../languages/csharp/places";
import { covers, type MemberSyntax, nameOf, type TypeDeclaration, type Typed } from "../../languages/csharp/syntax";
import { type Assumption, attempt, certain, Unresolved } from "../../model/certainty";
import { cached, uniqueBy } from "../../model/collections";
import { LIMITS } from "../../model/limits";
import { spell, type Token } from "../../model/token";
import {
  attributeCalled,
  defaultCharSetOf,
  type MarshalAs,
  marshalAsOf,
  type StructLayout,
  structLayoutOf,
} from "./attributes";
import { countOf } from "./constants";
import { typeOf } from "./names";
import { type Scope, scopeIn } from "./scope";
import type { CsType, Definition, Instance } from "./types";

/** A declaration that takes room in each instance of its type. */
export interface Slot {
  readonly origin: "field" | "property" | "parameter";
  readonly syntax: Typed & { readonly bound?: readonly Token[]; readonly isShared?: boolean };
  readonly part: TypeDeclaration;
  /** Why it may take no room after all. */
  readonly doubt?: Unresolved | undefined;
}

export interface StoredField extends Slot {
  readonly name: string;
  readonly type: CsType;
  readonly typeText: string;
  /** The length of a fixed buffer, or of the inline array whose element it is. */
  readonly count: number | undefined;
  readonly offset: number | undefined;
  /** It matters to the marshaller alone, so what is wrong with it is kept until then. */
  readonly marshalAs: MarshalAs | Unresolved | undefined;
}

export interface Storage extends StructLayout {
  readonly charSet: string;
  readonly fields: readonly StoredField[];
  readonly isInlineArray: boolean;
  readonly assumed: readonly Assumption[];
}

/** Attributes that are known to set no source generator going. */
const INERT_ATTRIBUTE =
  /^(StructLayout|Serializable|Obsolete|Native(TypeName|Name)|Debugger\w+|(Generated|Compiler)\w+|SuppressMessage|\w*OSPlatform|EditorBrowsable|ExcludeFromCodeCoverage|Guid)$/;

const storages = new WeakMap<Instance, Storage | Unresolved>();

/** The fields of a struct or class, in the order that the compiler gives them. Throws `Unresolved`. */
export function storageOf(type: Instance): Storage {
  return certain(cached(storages, type, () => attempt(() => readStorage(type))));
}

export function slotsOf(definition: Definition): Slot[] {
  const declared = new Set(definition.parts.flatMap(membersOf).map(simpleNameOf));
  const usesOf = (name: string): (boolean | Unresolved)[] =>
    definition.parts.flatMap((part) => membersOf(part).map((member) => usesOuterName(member, name, part.file)));
  const parameters = definition.parts.flatMap((part) =>
    parametersIn(part.parameters).flatMap((syntax): Slot[] => {
      if (!syntax || declared.has(nameOf(syntax.name))) return [];
      return slotIf(part.isRecord ? [true] : usesOf(nameOf(syntax.name)), { origin: "parameter", syntax, part });
    }),
  );
  // From C# 14, `field` in an accessor is the property's own storage.
  const isFieldKeyword = !declared.has("field") || definition.compilation.runtime >= 10;
  const own = definition.parts.flatMap((part) =>
    membersOf(part).flatMap((syntax): Slot[] => {
      if (syntax.kind !== "field" && syntax.kind !== "property") return [];
      if (["static", "const", "abstract", "extern"].some((word) => syntax.modifiers.has(word))) return [];
      const isPartial = syntax.modifiers.has("partial");
      // A partial event has accessors, and a partial property is stored where they are written.
      if (isPartial && (syntax.kind === "field" || !syntax.accessors.some(({ text }) => /^(\{|=>)$/.test(text))))
        return [];
      const isStored =
        syntax.kind === "field" || syntax.isAutomatic || (isFieldKeyword && usesOuterName(syntax, "field", part.file));
      const halves = isPartial ? definition.membersNamed(nameOf(syntax.name)) : [];
      const attributes = halves.flatMap(({ member }) => ("attributes" in member ? member.attributes : []));
      return slotIf([isStored], { origin: syntax.kind, syntax: isPartial ? { ...syntax, attributes } : syntax, part });
    }),
  );
  return [...parameters, ...own];
}

function slotIf(uses: readonly (boolean | Unresolved)[], slot: Slot): Slot[] {
  if (uses.includes(true)) return [slot];
  const doubt = uses.find((use) => use instanceof Unresolved);
  return doubt ? [{ ...slot, doubt }] : [];
}

export function hasLayoutAttribute({ definition: { parts } }: Instance): boolean {
  return parts.some(({ attributes }) => attributes.some(({ name }) => name === "StructLayout"));
}

function readStorage(type: Instance): Storage {
  const { definition } = type;
  const assumed = definition.parts.flatMap(assumedByDeclaration);
  definition.parts.forEach(requireWhole);
  const given = <Value>(name: string, read: (...args: Parameters<typeof structLayoutOf>) => Value): Value | undefined =>
    definition.parts.flatMap((part) => {
      const scope = scopeIn(type, part, assumed);
      const attribute = attributeCalled(name, part.attributes, scope);
      return attribute ? [read(attribute, scope)] : [];
    })[0];
  const byDefault = {
    kind: type.keyword === "struct" ? "Sequential" : "Auto",
    pack: 0,
    size: 0,
    charSet: undefined,
  } as const;
  const layout = given("StructLayout", structLayoutOf) ?? byDefault;
  const length = given("InlineArray", ({ positional }, scope) => countOf(positional[0] ?? [], scope));
  const slots = slotsOf(definition);
  for (const { doubt } of slots) if (doubt) throw doubt;

  if (length !== undefined && (definition.compilation.runtime < 8 || slots.length !== 1 || length === 0))
    throw new Unresolved(`[InlineArray] needs .NET 8 or later, one field and a length above 0`);
  if (layout.kind !== "Explicit" && uniqueBy(slots, ({ part }) => part.file).length > 1)
    throw new Unresolved(`'${type.name}' has fields in several files, and C# leaves their order open`);
  if (slots.length === 0 && mayBeGenerated(definition))
    throw new Unresolved(`the fields of the partial '${type.name}' may be generated at build time`);
  const twofold = slots.find((slot) => isCaptured(slot) && slot.syntax.name.text === slot.syntax.typeText);
  if (twofold)
    throw new Unresolved(
      `'${twofold.syntax.typeText}' may mean the type or the parameter, which is stored only if used`,
    );
  const fields = slots.map((slot) => fieldOf(slot, scopeIn(type, slot.part, assumed), length));
  const unplaced = layout.kind === "Explicit" ? fields.find(({ offset }) => offset === undefined) : undefined;
  if (unplaced) throw new Unresolved(`'${unplaced.name}' has no [FieldOffset]`);
  const charSet = layout.charSet ?? defaultCharSetOf(scopeIn(type, definition.parts[0]));
  return {
    ...layout,
    charSet,
    fields,
    isInlineArray: length !== undefined,
    assumed: uniqueBy(assumed, ({ macro }) => macro),
  };
}

/** The field behind a plain constructor's parameter takes no attributes, unlike a record's. */
function isCaptured({ origin, part }: Slot): boolean {
  return origin === "parameter" && !part.isRecord;
}

function fieldOf(slot: Slot, scope: Scope, inlineLength: number | undefined): StoredField {
  const { name, type, typeText, attributes, modifiers, bound } = slot.syntax;
  const ofBackingField = isCaptured(slot) ? [] : ["field"];
  const targets = slot.origin === "field" ? [undefined, "field"] : ofBackingField;
  const offset = attributeCalled("FieldOffset", attributes, scope, targets);
  const marshalAs = attributeCalled("MarshalAs", attributes, scope, targets);
  const count = bound ? countOf(bound, scope) : inlineLength;
  if (count === 0 || (modifiers.has("fixed") && !bound))
    throw new Unresolved(`'${nameOf(name)}' needs a length above 0`);
  return {
    ...slot,
    name: nameOf(name),
    type: modifiers.has("ref") && slot.origin === "field" ? { kind: "byref" } : typeOf(type, scope),
    typeText: count === undefined ? typeText : `${typeText}[${bound ? spell(bound) : count}]`,
    count,
    offset: offset && countOf(offset.positional[0] ?? [], scope),
    marshalAs: marshalAs && attempt(() => marshalAsOf(marshalAs, scope)),
  };
}

/** The stretches of a declaration that can give it no storage: its methods and the types inside it. */
function inertStretchesOf(part: TypeDeclaration): (readonly Token[])[] {
  const isCode = ({ kind }: MemberSyntax): boolean => kind === "method" || kind === "constructor" || kind === "other";
  return [...part.nested, ...membersOf(part).filter(isCode)].map(({ tokens }) => tokens);
}

function assumedByDeclaration(part: TypeDeclaration): Assumption[] {
  if (part.file.conditionals.length === 0 && !part.file.doubt) return [];
  const inert = inertStretchesOf(part);
  return conditionalsOfDeclaration(part.file, part.tokens)
    .filter(({ from, to }) => !inert.some((tokens) => covers(tokens, from) && covers(tokens, to)))
    .flatMap(({ assumed }) => assumed);
}

function requireWhole(part: TypeDeclaration): void {
  const { file, damage, tooDeep } = part.file;
  const unreadable = membersOf(part).find(({ kind }) => kind === "unreadable")?.tokens[0]?.offset;
  const broken = damage.find(
    (offset) => covers(part.tokens, offset) && !inertStretchesOf(part).some((tokens) => covers(tokens, offset)),
  );
  if (broken !== undefined && tooDeep.includes(broken))
    throw new Unresolved(`brackets are nested more than ${LIMITS.nesting} deep`);
  const isCutShort =
    parametersIn(part.parameters).includes(undefined) || !/^[;}]$/.test(part.tokens.at(-1)?.text ?? "");
  const offset = broken ?? unreadable ?? (isCutShort ? part.name.offset : undefined);
  if (offset !== undefined) throw new Unresolved(`cannot read the declaration at line ${file.positionAt(offset).line}`);
}

function mayBeGenerated({ parts, compilation }: Definition): boolean {
  const hasTrigger = parts.some(({ attributes }) => attributes.some(({ name }) => !INERT_ATTRIBUTE.test(name)));
  return parts[0].modifiers.has("partial") && (hasTrigger || compilation.input.hasTemplates?.() === true);
}

import { readAngles, splitList } from "../../expressions/angles";
import type { QualifiedName } from "../../model/syntax";
import type { Token } from "../../model/token";
import { evaluate } from "./expressions";
import { STANDARD_NAMESPACE } from "./library";
import { ownerOf } from "./program";
import type { Frame } from "./search";
import { type Declared, has, isData, isType, type RecordText, type WrittenType } from "./syntax";
import { bindCallOperators, bindExplicit } from "./templates";
import { bytesOf, isContainer, type Meaning, spellingOf } from "./types";
import { exactly, type Inner, joined, OTHER, recordsOf, typeBehind, type Value } from "./values";

/** What names stand for: variables, members and types. */

const NULL = /^(NULL|nullptr|false)$/;

/** Any value of a type. */
export function valueOfType({ holder, records, foreign, generics }: Meaning): Value {
  if (holder) return { kind: "typed", type: holder, records, isContainer: foreign.some(isContainer) };
  const isOpen = generics.length > 0 || foreign.some((word) => /^(auto|decltype|typeof)$/.test(word));
  return isOpen ? OTHER : { kind: "other", records };
}

/** The variables and functions that a name may mean. */
export function declaredAs({ name, qualifiers }: QualifiedName, { search, scope, file }: Frame): readonly Declared[] {
  const { program } = search;
  if (qualifiers[0] === "std") return [];
  const owners = program.recordsNamed(qualifiers.at(-1) ?? "");
  if (owners.length > 0) return program.membersOf(owners, name).filter((each) => !isType(each));
  return qualifiers.length > 0
    ? program.globalsNamed(name).filter((each) => !isType(each))
    : program.lookup(name, scope, file, false);
}

export function valueOfName(name: QualifiedName, type: WrittenType, at: Token, frame: Frame): Value {
  if (NULL.test(name.name)) return exactly(0);
  if (name.name === "this") return valueOfThis(frame);
  const declared = declaredAs(name, frame);
  bindExplicit(name, declared, at, frame);
  if (declared.length === 0)
    return name.arguments || frame.search.types.meaningOf(type).holder ? checkedType(type, at, frame) : OTHER;
  const self = frame.search.selfOf(frame.locals);
  if (self && declared.every((each) => ownerOf(each) && isData(each))) return memberOf(self, name.name, at, frame);
  return eitherOf(
    declared.map((each) => (ownerOf(each) ? valueOfMember(each, ownerOf(each), frame) : valueOfVariable(each, frame))),
    at,
    frame,
  );
}

function valueOfThis({ search, scope, locals }: Frame): Value {
  const self = search.selfOf(locals);
  if (self) return { ...self, counts: [1], isArray: false, row: undefined };
  const records = search.program.recordsNamed(scope.within?.owner ?? "");
  const holder = records.find((record) => search.types.holds(record));
  return holder ? { kind: "typed", type: search.types.nameOf(holder), records } : { kind: "other", records };
}

export function eitherOf(values: readonly Value[], at: Token, { search }: Frame): Value {
  let result = values[0] ?? OTHER;
  for (const value of values.slice(1)) {
    const both = joined(result, value);
    if (!both) search.depends(typeBehind(value) ?? search.change.name, "is mixed with other data", at);
    result = both ?? result;
  }
  return result;
}

export function valueOfVariable(variable: Declared, frame: Frame): Value {
  const { search, locals } = frame;
  if (variable.kind === "function") {
    const definitions = search.program.definitionsOf([variable]);
    return { kind: "function", definitions, mayBeForeign: definitions.length === 0 };
  }
  const declared = valueOfType(search.types.meaningOf(variable));
  if (declared.kind === "typed") return declared;
  const stored = search.stored(variable, locals);
  if (stored && stored.kind !== "other") return stored;
  return rangeOf(variable, frame) ?? (recordsOf(declared) ? declared : (stored ?? declared));
}

const underWay = new Set<Declared>();

/** The value of a constant, or those that a loop's counter takes. */
function rangeOf(variable: Declared, frame: Frame): Value | undefined {
  const { constant, limit, scope, file, name } = variable;
  const counts =
    limit?.kind === "binary" && /^(<=?|!=)$/.test(limit.operator) && file.tokens[limit.at]?.text === name.text;
  const node = counts && limit.left.kind === "name" ? limit.right : constant;
  if (!node || underWay.has(variable) || node.kind === "list") return undefined;
  underWay.add(variable);
  const value = evaluate(node, { ...frame, scope, file });
  underWay.delete(variable);
  if (value.kind !== "number") return undefined;
  return counts ? { kind: "number", least: 0, most: limit.operator === "<=" ? value.most : value.most - 1 } : value;
}

/** `object.name` or `object->name`. */
export function memberOf(object: Value, name: string, at: Token, frame: Frame): Value {
  const { program, types } = frame.search;
  const records = object.kind === "inner" ? types.meaningOf(object.member).records : recordsOf(object);
  const members = program.membersOf(records, name).filter((each) => !isType(each));
  if (object.kind === "inner" && !members.some((each) => types.meaningOf(each).pointers > 0)) {
    // A vector's lanes, and whatever else a type that we do not have holds, lie within the member.
    const [member] = members;
    return member
      ? { ...innerOf(member, object.type, frame), row: rowFrom(member, frame) }
      : { ...object, counts: [], isArray: false, row: undefined };
  }
  if (object.kind === "typed" && members.length === 0) {
    if (!object.isContainer && name !== "first" && name !== "second")
      frame.search.depends(object.type, `is asked for '${name}', which cannot be followed`, at);
    return { ...object, isContainer: false };
  }
  return eitherOf(
    members.map((member) => valueOfMember(member, ownerOf(member), frame)),
    at,
    frame,
  );
}

function valueOfMember(member: Declared, owner: RecordText | undefined, frame: Frame): Value {
  const { types, change } = frame.search;
  const value = valueOfVariable(member, frame);
  if (!owner || !isData(member) || !types.holds(owner) || "type" in value) return value;
  const isAt = ({ file, offset }: { file: { path: string }; offset: number }): boolean =>
    file.path === member.name.file.path && offset === member.name.span.offset;
  const type = types.nameOf(owner);
  if (change.retyped?.some(isAt)) return { kind: "retyped", type, member };
  const { pointers, isReference, foreign } = types.meaningOf(member);
  const livesElsewhere =
    pointers > 0 || isReference || foreign.some((word) => word === "string" || (word !== "array" && isContainer(word)));
  return livesElsewhere || (change.cast && isAt(change.cast)) ? value : innerOf(member, type, frame);
}

/** `(&x)[2]` is `z` in a struct of `x`, `y` and `z`. */
function rowFrom(member: Declared, { search: { types } }: Frame): number | undefined {
  const owner = ownerOf(member);
  if (!owner || owner.keyword.text === "union" || member.bounds.length > 0) return undefined;
  const members = owner.members.filter(isData);
  const rest = members.slice(members.indexOf(member));
  const spelling = spellingOf(types.meaningOf(member));
  const end = rest.findIndex((each) => each.bounds.length > 0 || spellingOf(types.meaningOf(each)) !== spelling);
  return end < 0 ? rest.length : end;
}

export function innerOf(member: Declared, type: string, frame: Frame): Inner {
  const counts = member.bounds.map((bound) => {
    const count = bound && evaluate(bound, { ...frame, scope: member.scope, file: member.file });
    return count?.kind === "number" ? count.least : Number.NaN;
  });
  const meaning = frame.search.types.meaningOf(member);
  const whole = {
    measures: spellingOf(meaning) + counts.map((count) => `[${count}]`).join(""),
    bytes: counts.reduce((product, count) => product * count, bytesOf(meaning)),
  };
  return { kind: "inner", type, member, counts, isArray: counts.length > 0, whole };
}

/**
 * Any value of a type as it is written at some place. A template of the project is followed with the holder as its
 * argument; of the others only the containers are known.
 */
export function checkedType(type: WrittenType, at: Token, frame: Frame): Value {
  const { search } = frame;
  const { types, program } = search;
  const meaning = types.meaningOf(type);
  const { holder } = meaning;
  if (!holder) return valueOfType(meaning);
  if (has(type, /^(sizeof|alignof|_Alignof|offsetof)$/)) search.depends(holder, "has its size built into a type", at);
  for (const { name, qualifier, args } of templatesIn(type.words)) {
    const meanings = args.map((words) => types.meaningOf({ ...type, words, record: undefined }));
    const holders = meanings.map((each) => each.holder);
    const given = holders.find(Boolean);
    if (!given) continue;
    const own = program.lookup(name, type.scope, type.file, true);
    for (const record of own.flatMap((each) => each.record ?? []))
      search.bindTemplate(record, given, (index) => holders[index] !== undefined);
    bindCallOperators(
      meanings.flatMap(({ records }) => records),
      given,
      search,
    );
    const isKnown = isContainer(name) ? STANDARD_NAMESPACE.test(qualifier) : KNOWS_NO_LAYOUT.test(name);
    if (!own.some((each) => each.record) && !isKnown)
      search.depends(given, `is given to the template '${name}', which cannot be followed`, at);
  }
  return valueOfType(meaning);
}

const KNOWS_NO_LAYOUT =
  /^(is_(trivial\w*|standard_layout|pod|same)(_v)?|KernelFunctor|make_kernel|make_(unique|shared))$/;

export function templatesIn(words: readonly Token[]): { name: string; qualifier: string; args: Token[][] }[] {
  return words.flatMap(({ kind, text }, at) => {
    const angles = kind === "word" && words[at + 1]?.text === "<" ? readAngles(words, at + 1) : undefined;
    const qualifier = words[at - 1]?.text === "::" ? (words[at - 2]?.text ?? "") : "";
    return angles ? { name: text, qualifier, args: splitList(angles.inside) } : [];
  });
}

/** The first of some tokens that has to do with the record, and the type that it leads to. */
export function firstMention(
  tokens: readonly Token[],
  frame: Frame,
  onlyTypes = false,
): { type: string; at: Token } | undefined {
  const { search, scope, file } = frame;
  for (const [index, at] of tokens.entries()) {
    if (at.kind !== "word") continue;
    const { holder } = search.types.meaningOf({ words: [at], pointers: 0, isReference: false, scope, file });
    const isMember = /^(\.|->)$/.test(tokens[index - 1]?.text ?? "");
    const type = holder ?? (onlyTypes ? undefined : typeBehindName(at.text, isMember, frame));
    if (type) return { type, at };
  }
  return undefined;
}

function typeBehindName(name: string, isMember: boolean, frame: Frame): string | undefined {
  const { program, types } = frame.search;
  const declared = isMember ? program.membersOf(undefined, name) : program.lookup(name, frame.scope, frame.file, false);
  // The object in front of a member is a mention of its own.
  const values = declared.map((each) => valueOfMember(each, isMember ? undefined : ownerOf(each), frame));
  if (name === "this") values.push(valueOfThis(frame));
  const held = values.map((value) => (value.kind === "inner" ? value.type : typeBehind(value)));
  return [...held, ...declared.map((each) => types.meaningOf(each).holder)].find(Boolean);
}

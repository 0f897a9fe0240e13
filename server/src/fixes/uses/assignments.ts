import type { Node } from "../../flow/code";
import type { Token } from "../../model/token";
import { construct } from "./calls";
import { evaluate, tokenOf } from "./expressions";
import { checkCarried } from "./library-calls";
import { describesBuffer } from "./mapped-memory";
import { declaredAs, valueOfType } from "./names";
import { binary } from "./operators";
import { ownerOf } from "./program";
import type { Frame } from "./search";
import { type Declared, has, isData, isType, type RecordText, type WrittenType } from "./syntax";
import { isTypeParameter } from "./templates";
import { isContainer, type Meaning, spellingOf } from "./types";
import { type Argument, exactly, isZero, PLAIN, recordsOf, typeBehind, type Value } from "./values";

/** Where values go: into variables, members, parameters and results. */

const ARITHMETIC = /^((un)?signed|char|short|int|long|float|double|bool|_Bool|\w+_t|cl_\w+|[A-Z]+\w*)$/;

const NARROW = /^(char|short|(cl_)?u?(char|short)|u?int(8|16)_t|[ui](8|16)|BYTE|WORD)$/;

/** A larger size may not fit a small integer. */
export function requireRoom(value: Value, { foreign }: Meaning, at: Token, { search }: Frame): void {
  if (value.kind === "size" && foreign.some((word) => NARROW.test(word)))
    search.depends(value.type, "has its size put into a small integer", at);
}

export function assign({ operator, target, value: source }: Node & { kind: "assignment" }, frame: Frame): Value {
  const at = tokenOf(target, frame);
  const before = evaluate(target, frame);
  const given = source ? evaluate(source, frame) : exactly(1);
  // `total += sizeof x` starts from a count that is no size yet.
  const isSum = operator === "+" && given.kind === "size" && !typeBehind(before);
  const value = operator === "" || isSum ? given : binary(operator, before, given, at, frame);
  if (before.kind === "inner" && operator !== "" && before.counts.length > 0)
    frame.search.depends(before.type, `may be read past its member '${before.member.name.text}'`, at);
  const variables = variablesIn(target, frame);
  for (const variable of variables) put(variable, { value, at }, frame, frame);
  if (variables.length === 0 && !describesBuffer(target, value, frame)) putInUnnamed(before, { value, at }, frame);
  return before;
}

/** The variables or members that an expression names a part of. */
export function variablesIn(node: Node, frame: Frame): readonly Declared[] {
  if (node.kind === "name") return declaredAs(node.name, frame).filter(({ kind }) => kind === "variable");
  if (node.kind === "index") return variablesIn(node.array, frame).filter(({ bounds }) => bounds.length > 0);
  if (node.kind !== "member") return [];
  const members = frame.search.program.membersOf(recordsOf(evaluate(node.object, frame)), node.name.name);
  return members.filter((each) => each.kind === "variable");
}

/** `*pointer = value`, where the target is no variable that could be followed. */
function putInUnnamed(target: Value, { value, at }: Argument, frame: Frame): void {
  const type = typeBehind(value);
  if (target.kind === "typed") putInTyped(target.type, { value, at }, frame);
  else if (type && value.kind !== "retyped" && !(target.kind === "bytes" && value.kind === "bytes"))
    frame.search.depends(type, `${describe(value)} where it cannot be followed`, at);
}

function describe({ kind }: Value): string {
  return kind === "size" ? "has its size stored" : "has its address stored";
}

function putInTyped(type: string, { value, at }: Argument, { search, file }: Frame): void {
  if (value.kind === "list") {
    for (const item of value.items) if (item.value.kind === "size") search.depends(type, "holds its own size", item.at);
    return;
  }
  const isOwn = (value.kind === "typed" || value.kind === "bytes") && value.type === type;
  // C++ makes no pointer of another type into one of ours without a cast. C does.
  const isChecked = value.kind !== "bytes" && value.kind !== "size" && !search.program.project.mayBeC(file.source);
  if (!isOwn && !isChecked && !isZero(value))
    search.depends(type, "is also made from memory whose size or contents are not known", at);
}

/** Gives a value to a variable, a parameter or a function's result. `home` is where that lives, and `frame` the giver. */
export function put(target: Declared, given: Argument, home: Frame, frame: Frame): void {
  const { search } = frame;
  const { value, at } = given;
  const meaning = search.types.meaningOf(target);
  const type = typeBehind(value);
  const store = (stored: Value): void => search.store(target, stored, home.locals, at);
  if (value.kind === "list") {
    const inArray = target.bounds.length > 0 && meaning.records.length === 0;
    if (!inArray) return void fill(target, value.items, frame);
    for (const item of value.items) put(target, item, home, frame);
    return;
  }
  if (meaning.holder) {
    // One instance of a template makes its parameter the holder, and the others give it what they like.
    if (meaning.generics.length === 0) putInTyped(meaning.holder, given, frame);
    return;
  }
  const isOpen = recordsOf(valueOfType(meaning)) === undefined;
  const isIndirect = meaning.pointers > 0 || meaning.isReference || target.bounds.length > 0;
  if (value.kind === "retyped") {
    if (isOpen || isIndirect) search.depends(value.type, `has the type of '${value.member.name.text}' relied on`, at);
    return;
  }
  if (value.kind === "function" && type && meaning.foreign.includes("function")) return void store(value);
  if ((value.kind === "typed" || value.kind === "function") && type && meaning.generics.length > 0) {
    // Of `map<K, V>` it may be either.
    for (const generic of meaning.generics.filter(isTypeParameter)) search.bind(generic, type);
    return;
  }
  if (!type) {
    if (spellingOf(meaning) === "void*") checkCarried(value, target.name.text, at, frame);
    const before = search.stored(target, home.locals);
    // A member that holds a size may serve objects of many types, as in a class around any buffer.
    const isForOne = target.bounds.length === 0 && (before?.kind === "bytes" || !ownerOf(target));
    if (before && isForOne) requireSameKind(before, given, frame);
    const isKept = /^(buffer|kernel|function)$/.test(value.kind) || (value.kind === "other" && isOpen);
    const mayBeFunction = value.kind === "other" && before?.kind === "function";
    if (isKept || mayBeFunction || (value.kind === "inner" && meaning.isReference)) store(value);
    else if (before?.kind === "number") store(PLAIN);
    return;
  }
  // A derived class is also its base.
  const [base] = meaning.records;
  if (value.kind === "typed" && base && value.records.some((each) => search.program.withParts(each).includes(base)))
    return;
  const spelling = spellingOf(meaning);
  const [outermost = ""] = meaning.foreign;
  requireRoom(value, meaning, at, frame);
  if (value.kind === "size" && target.name.text === "main")
    search.depends(type, "has its size given as an exit code", at);
  if (value.kind === "typed" && has(target, /^auto$/)) search.bind(target, type);
  if (isOpen) store(value);
  else if (/^(bool|_Bool)$/.test(spelling)) return;
  else if (/^void\*+$/.test(spelling))
    store(value.kind === "inner" ? { ...value, counts: [0], isArray: false } : erased(value, type));
  else if (value.kind === "inner" && isIndirect) store({ ...value, isArray: false });
  else if (value.kind === "size" && meaning.records.length === 0 && ARITHMETIC.test(outermost)) store(value);
  else if (!isIndirect || meaning.isReference) convert(target, given, frame);
  else search.depends(type, `is also viewed as '${spelling.replace("*", " *")}'`, at);
}

/** A constructor's own parameter may need a conversion too. C++ allows no more than that. */
function convert(target: Declared, given: Argument, frame: Frame): void {
  const { search } = frame;
  if (search.conversionDepth === 2) return;
  search.conversionDepth++;
  construct(target, [given], given.at, frame);
  search.conversionDepth--;
}

/** What is taken for the record's memory or size must not at other times be something unknown. */
export function requireSameKind(taken: Value, { value, at }: Argument, { search }: Frame): void {
  if ((taken.kind !== "bytes" && taken.kind !== "size") || typeBehind(value) || isZero(value)) return;
  search.depends(
    taken.type,
    taken.kind === "size" ? "has another number in place of its size" : "may be made from other memory",
    at,
  );
}

function erased(value: Value, type: string): Value {
  return value.kind === "typed" ? { kind: "bytes", type } : value;
}

/** Fills an object from a list in braces. */
export function fill(type: WrittenType, items: readonly Argument[], frame: Frame): Value {
  const { search } = frame;
  const meaning = search.types.meaningOf(type);
  const [record] = meaning.records;
  const [first] = items;
  const hasConstructor = record?.members.some(({ kind, name }) => kind === "function" && name.text === record.name);
  const holdsSeveral = ("bounds" in type && (type as Declared).bounds.length > 0) || meaning.foreign.some(isContainer);
  if (!first || !items.some(({ value }) => typeBehind(value) || value.kind === "buffer")) return valueOfType(meaning);
  if (record && holdsSeveral) {
    const one: WrittenType = { words: [], pointers: 0, isReference: false, record, scope: type.scope, file: type.file };
    for (const item of items) fill(one, item.value.kind === "list" ? item.value.items : [item], frame);
  } else if (!record || hasConstructor) construct(type, items, first.at, frame);
  else if (!(first.value.kind === "typed" && first.value.type === record.name))
    fillMembers(record, items, first.at, frame);
  return valueOfType(meaning);
}

function fillMembers(record: RecordText, items: readonly Argument[], at: Token, frame: Frame): void {
  const { search } = frame;
  const members = record.members.filter((member) => !isType(member) && isData(member));
  let index = 0;
  for (const item of items) {
    if (item.designator) index = members.findIndex(({ name }) => name.text === item.designator);
    const member = record.bases.length === 0 ? members[index++] : undefined;
    const type = typeBehind(item.value);
    if (member) put(member, item, frame, frame);
    else if (type) search.depends(type, "is put in a list that cannot be followed", at);
  }
}

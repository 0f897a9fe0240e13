import { ifCertain } from "../model/certainty";
import type { Token } from "../model/token";
import { type RecordType, type Type, withoutAliases } from "../model/types";
import type { Frame } from "./frame";
import {
  add,
  baseOf,
  constantIn,
  derived,
  exactly,
  keyOf,
  rootsOf,
  type Sum,
  sumOf,
  type Traits,
  Unknown,
} from "./sums";
import {
  amended,
  amendedPlace,
  bareTypeOf,
  type Place,
  pointeeOf,
  pointerType,
  type Site,
  type Typed,
  type Value,
} from "./values";
import { naturalAlignBytes } from "./variables";

/** Variables, members and elements: where they lie, and what they hold. */

function once(compute: () => Sum): () => Sum {
  let sum: Sum | undefined;
  return () => {
    sum ??= compute();
    return sum;
  };
}

export function variablePlace(frame: Frame, name: Token, typed: Typed, traits: () => Traits = () => ({})): Place {
  const base = (): Unknown =>
    new Unknown("base", name.text, {
      storage: "object",
      alignBytes: naturalAlignBytes(typed.type, frame),
      ...traits(),
    });
  const address = once(() => sumOf(base()));
  const { type, typeName } = typed;
  return {
    type,
    typeName,
    key: frame.run.newKey(),
    name: name.text,
    role: "variable",
    address,
  };
}

/** A place for a value that has none. */
export function temporary(frame: Frame, value: Value): Place {
  const { type, typeName } = value;
  const address = once(() => derived("opaque", []));
  const place: Place = { type, typeName, key: frame.run.newKey(), name: "", role: "temporary", address };
  frame.run.firstValue(place.key, () => value);
  return place;
}

export function unknownValue(frame: Frame, typed: Typed, name: string, traits: Traits = {}): Value {
  const { type, typeName } = typed;
  const bare = bareTypeOf(typed);
  if (bare?.kind === "pointer") {
    const pointee = pointeeOf(typed) as Type;
    const { kind } = withoutAliases(pointee);
    const storage = kind === "record" ? "object" : "unknown";
    const alignBytes = kind === "unknown" ? undefined : frame.alignBytesOf(pointee);
    return {
      type,
      typeName,
      sum: sumOf(new Unknown("base", name, { storage, alignBytes, ...traits })),
    };
  }
  const kind = traits.isParameter && bare?.kind === "integer" ? "count" : "opaque";
  const { isParameter, addressedBy, mayPickTurns } = traits;
  return { type, typeName, sum: sumOf(new Unknown(kind, name, { isParameter, addressedBy, mayPickTurns })) };
}

export function addressOf(place: Place, { frame, node }: Site): Value {
  const pointee = bareTypeOf(place)?.kind === "array" && node.kind !== "unary" ? pointeeOf(place) : place.type;
  const needBytes = place.isPacked ? frame.alignBytesOf(pointee) : 1;
  const typeText = place.holder?.member.field.typeText.replace(/\[.*/, "") ?? "";
  const packed =
    pointee && needBytes > 1 ? { frame, node, type: pointee, typeText, needBytes, isPackedMember: true } : undefined;
  const { through, holder, typeName } = place;
  const widening = packed ?? (place.role === "element" ? through?.widening : undefined);
  return {
    type: pointerType(pointee),
    typeName,
    sum: place.address(),
    target: place,
    holder,
    widening,
    advance: through?.advance,
  };
}

/** Tells the observer that memory is reached through a pointer. */
export function use(pointer: Value | undefined, site: Site): void {
  if (!pointer) return;
  const { run } = site.frame;
  run.widestBytes = Math.max(run.widestBytes, pointer.widening?.needBytes ?? 0);
  run.observer.used?.(pointer, site);
}

export function peek(place: Place, frame: Frame): Value {
  const { run } = frame;
  const first = (): Value => {
    const traits: Traits = place.through
      ? { addressedBy: rootsOf(place.address()).filter(({ kind }) => kind !== "base") }
      : { mayPickTurns: place.role === "variable" && !place.isGlobal };
    return unknownValue(frame, place, place.name, traits);
  };
  let value = run.cells?.get(place.key) ?? run.firstValue(place.key, first);
  if (!value.sum && place.role !== "temporary") {
    // It was forgotten, and is a new unknown from here on.
    value = amended(value, { sum: first().sum });
    run.cells?.set(place.key, value);
  }
  return amended(value, { type: typeHeld(place, value), typeName: place.typeName ?? value.typeName, place });
}

/** Only `auto` takes the type of a number. Any other type that is out of sight converts it, as in `Real x = 0`. */
function typeHeld(place: Place, value: Value): Type | undefined {
  if (place.type) return place.type;
  const kind = bareTypeOf(value)?.kind;
  const isDeclared = place.typeName !== undefined || place.role === "member" || place.role === "element";
  return isDeclared && (kind === "integer" || kind === "float") ? undefined : value.type;
}

export function read(place: Place, site: Site): Value {
  if (bareTypeOf(place)?.kind === "array") return amended(addressOf(place, site), { place });
  use(place.through, site);
  return peek(place, site.frame);
}

export function write(place: Place, value: Value, frame: Frame): void {
  const { run } = frame;
  const { cells } = run;
  if (!cells) return;
  if (place.whole && place.key.endsWith("?]"))
    for (const part of run.partsOf(place.whole)) cells.set(place.whole.key + part, {});
  forgetOverlapped(place, frame);
  const kind = bareTypeOf(place)?.kind;
  if (kind !== "integer" && kind !== "float" && kind !== "pointer") {
    const source = value.place;
    const copies = source ? run.partsOf(source).map((part) => [part, cells.get(source.key + part) ?? {}] as const) : [];
    for (const part of run.partsOf(place)) cells.delete(place.key + part);
    for (const [part, copy] of copies) cells.set(place.key + part, copy);
  }
  cells.set(place.key, value);
}

/** A write to one member of a union changes the others. */
function forgetOverlapped(place: Place, { run }: Frame): void {
  for (let inner = place; inner.whole; inner = inner.whole) {
    const { whole, key } = inner;
    const record = bareTypeOf(whole);
    for (const part of record?.kind === "record" && record.isUnion ? run.partsOf(whole) : [])
      if (!(whole.key + part).startsWith(key)) run.cells?.set(whole.key + part, {});
  }
}

/** What a place and its parts held is no longer known. */
export function forget(place: Place, frame: Frame): void {
  write(place, {}, frame);
}

export function elementPlace(pointer: Value, index: Sum, site: Site): Place {
  const { frame, node } = site;
  const { target } = pointer;
  const isArray = target !== undefined && (bareTypeOf(target)?.kind === "array" || target.role === "temporary");
  const constant = constantIn(index);
  if (target && !isArray && constant === 0 && frame.bytesOf(target.type) === frame.bytesOf(pointeeOf(pointer)))
    return amendedPlace(target, { through: pointer });

  const type = pointeeOf(pointer);
  const elementBytes = frame.bytesOf(type);
  const start = pointer.sum ?? derived("opaque", []);
  const address = once(() =>
    elementBytes === undefined ? add(start, derived("opaque", [index])) : add(start, index, elementBytes),
  );
  // A class with an `operator[]` keeps its elements under its own key.
  const container = type ? undefined : pointer.place;
  const whole = isArray ? target : container;
  const label = constant === undefined ? `[${keyOf(index)}?]` : `[${constant}]`;
  const isDirect = isArray && pointer.widening?.isPackedMember === true && pointer.place === target;
  const advance = node.kind === "index" && elementBytes ? { frame, node: node.index, elementBytes } : pointer.advance;
  return {
    type: type && withoutAliases(type).kind !== "unknown" ? type : undefined,
    typeName: pointer.typeName,
    key: (whole?.key ?? `*${keyOf(start)};`) + label,
    name: frame.quote(node),
    role: "element",
    address,
    through: isDirect ? target.through : amended(pointer, { sum: address(), advance }),
    holder: pointer.holder,
    isPacked: isDirect,
    whole,
  };
}

export function memberPlace(object: Place, name: string, { frame, node }: Site): Place {
  const record = bareTypeOf(object);
  const found = record?.kind === "record" ? memberOf(record, name, frame) : undefined;
  const { member, typed = {} } = found ?? {};
  const key = `${object.key}.${name};`;
  const address = once(() =>
    member && member.field.widthBits === undefined
      ? add(object.address(), exactly(member.offsetBits / 8))
      : derived("opaque", [object.address()]),
  );
  const place: Place = {
    type: typed.type,
    typeName: typed.typeName,
    key,
    name: frame.quote(node),
    role: "member",
    address,
    through: object.through,
    holder: member && record?.kind === "record" ? { record, member } : undefined,
    isPacked:
      member &&
      (object.isPacked || (/pack/.test(member.rule) && member.alignBits < frame.alignBytesOf(typed.type) * 8)),
    whole: object,
  };
  // The members of a record that a caller passes are as much the caller's choice as a parameter is.
  const isPassed = (baseOf(object.through?.sum) ?? baseOf(object.role === "variable" ? object.address() : undefined))
    ?.traits.isParameter;
  if (isPassed && bareTypeOf(typed)?.kind === "integer" && object.address().terms.size === 1)
    frame.run.firstValue(key, () => unknownValue(frame, typed, place.name, { isParameter: true }));
  return place;
}

/** A member's type can be known where the record's layout is not. */
function memberOf(record: RecordType, name: string, frame: Frame) {
  const { engine, semantics } = frame.view;
  const member = ifCertain(() => engine.membersOf(record))?.find((each) => each.name === name);
  if (member) return { member, typed: { type: member.field.type } as Typed };
  const entity = ifCertain(() => semantics.membersOf(record).member(name))?.[0];
  if (entity?.declared.kind !== "variable") return undefined;
  const { declarator } = entity.declared;
  return {
    member,
    typed: frame.typed(declarator, entity.scope),
  };
}

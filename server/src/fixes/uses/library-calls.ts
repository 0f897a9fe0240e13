import type { Node } from "../../flow/code";
import type { Token } from "../../model/token";
import { put, variablesIn } from "./assignments";
import { callDefinitions } from "./calls";
import { evaluate } from "./expressions";
import {
  GIVES_OBJECT,
  GIVES_OTHER,
  type KnownFunction,
  knownFunction,
  PRINTS,
  type Role,
  STAYS_IN_MEMBER,
} from "./library";
import { ownerOf } from "./program";
import type { Frame } from "./search";
import type { Declared } from "./syntax";
import { type Argument, type Inner, isZero, OTHER, PLAIN, typeBehind, type Value } from "./values";

/** A call to a function that the project does not define. */
export interface LibraryCall {
  readonly name: string;
  readonly object: Value | undefined;
  readonly args: readonly Argument[];
  /** The arguments as written, where they are at hand. */
  readonly nodes: readonly Node[];
  /** For each explicit argument of a template, the holder that it is. */
  readonly holders: readonly (string | undefined)[];
  readonly at: Token;
}

export function callLibrary(call: LibraryCall, frame: Frame): Value {
  const { name, object, args, holders, at } = call;
  const { search } = frame;
  const hasSize = name === "setArg" ? args.length > 2 : args[2]?.value.kind !== "typed";
  const known = knownFunction(name, object !== undefined, hasSize);
  if (known && object?.kind !== "typed") return callKnown(known, call, frame);
  if (GIVES_OBJECT.test(name) || GIVES_OTHER.test(name)) return callByType(call, frame);

  const isForErrors = name === "fprintf" && args[0]?.at.text === "stderr";
  for (const { value, at: place } of args) {
    const isHarmless =
      (value.kind === "inner" && (PRINTS.test(name) || STAYS_IN_MEMBER.test(name) || isBesideRecord(value, frame))) ||
      (value.kind === "size" && isForErrors) ||
      (value.kind === "typed" && PRINTS.test(name));
    if (!isHarmless) cannotFollow(value, name, place, frame);
  }
  const given = holders.find(Boolean);
  if (given) search.depends(given, `is given to the template '${name}', which cannot be followed`, at);
  if (object?.kind === "typed") cannotFollow(object, name, at, frame);
  return OTHER;
}

/** A holder's own number or handle, whose address a library takes to put a result there. */
function isBesideRecord({ member, counts }: Inner, { search }: Frame): boolean {
  const owner = ownerOf(member);
  return (
    owner !== undefined &&
    !search.types.isEdited(owner) &&
    search.types.holds(owner) &&
    counts.length === 1 &&
    /^(cl|cu|hip)/i.test(member.words.at(-1)?.text ?? "")
  );
}

function cannotFollow(value: Value, name: string, at: Token, { search }: Frame): void {
  const type = typeBehind(value);
  if (!type) return;
  let use = `is also passed to '${name}', which cannot be followed`;
  if (value.kind === "size") use = `has its size passed to '${name}', which cannot be followed`;
  if (value.kind === "inner")
    use = `has the address of '${value.member.name.text}' passed to '${name}', which cannot be followed`;
  if (value.kind === "retyped") use = `has the type of '${value.member.name.text}' relied on by '${name}'`;
  search.depends(type, use, at);
}

/** An algorithm, or a method of a container. The compiler keeps these right, whatever the layout. */
function callByType(call: LibraryCall, frame: Frame): Value {
  const { name, object, args, holders, at } = call;
  const { search } = frame;
  const values = [...(object ? [object] : []), ...args.map(({ value }) => value)];
  const given = holders.find(Boolean);
  const made: Value | undefined = given
    ? { kind: "typed", type: given, records: search.program.recordsNamed(given), isContainer: true }
    : undefined;
  const typed = values.find(({ kind }) => kind === "typed") ?? made;
  if (made && given && /^make_(unique|shared)$/.test(name)) requireHeapAlignment(given, "new", at, frame);

  const passesOn = /^(move|forward|min|max)$/.test(name) && args.length <= 2 && !object;
  // A container of `void *` or of `std::any` forgets the type.
  const forgetsType = object !== undefined && object.kind !== "typed";
  for (const { value, at: place } of args) {
    if (value.kind === "function" && typed)
      for (const definition of value.definitions)
        callDefinitions(
          [definition],
          definition.parameters.filter((each) => search.types.meaningOf(each).foreign.includes("auto")).length > 0
            ? definition.parameters.map(() => ({ value: typed, at: place }))
            : [],
          [],
          frame,
        );
    const isOwnMemory = value.kind === "bytes" && typed?.kind === "typed" && value.type === typed.type;
    const isHarmless =
      name === "assert" ||
      isOwnMemory ||
      (value.kind === "typed" && !forgetsType) ||
      (value.kind === "list" &&
        typed !== undefined &&
        value.items.every((item) => /^(typed|retyped)$/.test(item.value.kind) || !typeBehind(item.value))) ||
      (value.kind === "inner" && isWithinRange(value, call, frame)) ||
      (passesOn &&
        value.kind !== "retyped" &&
        (args.length === 1 || args.every((each) => each.value.kind === value.kind)));
    if (!isHarmless) cannotFollow(value, name, place, frame);
  }
  const [first] = values;
  if (first?.kind === "inner" && /^(c?begin|c?end|data)$/.test(name)) {
    const ahead = name.endsWith("end") ? 0 : (first.counts[0] ?? 0);
    return { ...first, counts: [ahead, ...first.counts.slice(1)], isArray: false };
  }
  if (!GIVES_OBJECT.test(name)) return PLAIN;
  if (typed?.kind === "typed") return { ...typed, isContainer: /^(move|forward|make_\w+|subspan|find)$/.test(name) };
  return passesOn || first?.kind === "other" ? (first ?? OTHER) : OTHER;
}

/** Whether an algorithm is told where to stop within a member. */
function isWithinRange(inner: Inner, { name, args, nodes }: LibraryCall, frame: Frame): boolean {
  if (/^(c?begin|c?end|data|size|swap)$/.test(name) && inner.isArray) return true;
  const [first, second] = args.map(({ value }) => value);
  const [ahead = 0] = inner.counts;
  if (name.endsWith("_n")) return second?.kind === "number" && second.most <= ahead;
  if (first?.kind === "inner" && second?.kind === "inner")
    return (
      first.member === second.member && (inner === second || ahead >= (first.counts[0] ?? 0) - (second.counts[0] ?? 0))
    );
  const [, end] = nodes;
  const length = end?.kind === "binary" && end.operator === "+" ? evaluate(end.right, frame) : undefined;
  return length?.kind === "number" && length.most <= ahead;
}

/** The memory, the sizes and the buffers of one call must all be of the record, or none of them. */
function callKnown({ roles, returns, harm }: KnownFunction, call: LibraryCall, frame: Frame): Value {
  const { name, args, at } = call;
  const { search } = frame;
  const having = (...wanted: Role[]): Value[] =>
    args.filter((_, index) => wanted.includes(roles[index] ?? "-")).map(({ value }) => value);
  for (const [index, { value, at: place }] of args.entries()) {
    const role = roles[index] ?? "-";
    const isBeside = value.kind === "inner" && isBesideRecord(value, frame);
    if ((role === "-" && !isBeside && value.kind !== "retyped") || (role === "any" && value.kind === "size"))
      cannotFollow(value, name, place, frame);
    if (role === "any" && value.kind === "retyped") cannotFollow(value, name, place, frame);
  }
  const [data, sizes, buffers] = [having("data"), having("size"), having("buffer")];
  for (const inner of data)
    if (inner.kind === "inner" && !fitsIn(inner, sizes))
      search.depends(inner.type, `may be read past its member '${inner.member.name.text}' by '${name}'`, at);

  const whole = [...data, ...having("out"), ...sizes, ...having("offset"), ...buffers];
  const type = whole
    .map((value) => (/^(typed|bytes|size|buffer)$/.test(value.kind) && "type" in value ? value.type : undefined))
    .find(Boolean);
  if (!type) {
    for (const variable of outVariables("outBuffer", roles, call, frame))
      search.store(variable, { kind: "buffer", type: "" }, frame.locals, at);
    return returns === "buffer" ? { kind: "buffer", type: "" } : OTHER;
  }
  const isOurs = (value: Value): boolean => "type" in value && value.type === type && value.kind !== "inner";
  if (harm) search.depends(type, harm, at);
  else if (!data.every((value) => isOurs(value) || isZero(value)))
    search.depends(type, `is also copied to or from other memory by '${name}'`, at);
  else if (!sizes.some((value) => value.kind === "size" && isOurs(value)))
    search.depends(type, `is given to '${name}' with a size that does not come from sizeof`, at);
  else if (!having("offset").every((value) => isOurs(value) || isZero(value)))
    search.depends(type, `is given to '${name}' with an offset that does not come from sizeof`, at);
  else if (buffers.some((value) => value.kind === "buffer" && value.type !== undefined && !isOurs(value)))
    search.depends(type, `is put in a buffer whose size does not come from sizeof`, at);

  const memory: Value = { kind: "bytes", type };
  for (const { value, at: place } of args.filter((_, index) => roles[index] === "callback"))
    if (value.kind === "function")
      callDefinitions(
        value.definitions,
        [memory, memory].map((each) => ({ value: each, at: place })),
        [],
        frame,
      );
  for (const variable of outVariables("out", roles, call, frame)) put(variable, { value: memory, at }, frame, frame);
  for (const variable of outVariables("outBuffer", roles, call, frame))
    search.store(variable, { kind: "buffer", type }, frame.locals, at);
  if (returns === "heap") requireHeapAlignment(type, name, at, frame);
  const isEnough = (align: Value): boolean =>
    (align.kind === "size" && align.isAlignment === true) ||
    (align.kind === "number" && align.least >= (search.change.alignBytes ?? 0));
  if (!having("align").every(isEnough)) search.depends(type, `may not get its new alignment from '${name}'`, at);
  if (returns === "buffer") return { kind: "buffer", type };
  return returns ? memory : PLAIN;
}

function fitsIn({ whole }: Inner, sizes: readonly Value[]): boolean {
  const numbers = sizes.filter((size) => size.kind === "number");
  if (!whole || numbers.length < sizes.length) return false;
  const others = numbers.filter(({ measures }) => measures !== whole.measures);
  const product = (factors: typeof numbers): number => factors.reduce((result, { most }) => result * most, 1);
  return others.length < numbers.length ? product(others) === 1 : product(numbers) <= whole.bytes;
}

/** The variables whose addresses are passed in some role, under any casts. */
function outVariables(role: Role, roles: readonly Role[], { nodes }: LibraryCall, frame: Frame): readonly Declared[] {
  let node = nodes[roles.indexOf(role)];
  while (node?.kind === "cast") node = node.operand;
  return node?.kind === "unary" && node.operator === "&" ? variablesIn(node.operand, frame) : [];
}

/** `malloc` gives no more than its own alignment, nor does `new` before C++17. */
export function requireHeapAlignment(type: string, allocator: string, at: Token, { search, file }: Frame): void {
  const { alignBytes = 0, heapAlignBytes } = search.change;
  if (alignBytes <= heapAlignBytes) return;
  const { project } = search.program;
  const hasAlignedNew = project
    .unitsReading(file.source)
    .every((unit) => (project.workspace.standardsOf(unit, "cpp")[0] ?? 0) >= 2017);
  if (allocator === "new" && hasAlignedNew) return;
  search.depends(
    type,
    `also comes from ${allocator === "new" ? "the heap, which before C++17" : `'${allocator}', which`} may not align it to ${alignBytes}`,
    at,
  );
}

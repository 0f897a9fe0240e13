import type { Node } from "../../flow/code";
import type { Token } from "../../model/token";
import { callByType } from "./algorithms";
import { tokenOf } from "./expressions";
import {
  GIVES_OBJECT,
  GIVES_OTHER,
  knownFunction,
  PRINTS,
  STAYS_IN_MEMBER,
  TAKES_HANDLE,
  TAKES_LENGTH,
} from "./library";
import { makesBuffer } from "./mapped-memory";
import { callKnown } from "./memory-calls";
import { ownerOf } from "./program";
import type { Frame } from "./search";
import { isData } from "./syntax";
import { holderInSignature } from "./templates";
import { type Argument, type Inner, OTHER, typeBehind, type Value } from "./values";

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
  /** It is of some other library than the standard one, whatever its name. */
  readonly isStranger?: boolean;
}

export function callLibrary(call: LibraryCall, frame: Frame): Value {
  const { name, object, args, holders, at } = call;
  const { search } = frame;
  const kernel = kernelNamedIn(call, frame);
  if (kernel && /^(clCreateKernel|Kernel)$/.test(name)) return kernel;
  if (/^(cu|hipModule)LaunchKernel$/.test(name)) checkKernelArgument(args[0]?.value, undefined, args[9], frame);
  if (name === "clSetKernelArg") checkKernelArgument(args[0]?.value, args[1], args[3], frame);
  if (name === "setArg") checkKernelArgument(object, args[0], args.at(-1), frame);
  const hasSize = name === "setArg" ? args.length > 2 : args[2]?.value.kind !== "typed";
  const known = knownFunction(name, object !== undefined, hasSize);
  if (known && object?.kind !== "typed") return callKnown(known, call, frame);
  if (!call.isStranger && (GIVES_OBJECT.test(name) || GIVES_OTHER.test(name))) return callByType(call, frame);

  const isForErrors = name === "fprintf" && args[0]?.at.text === "stderr";
  for (const { value, at: place } of args) {
    const isHarmless =
      (value.kind === "inner" && (staysInText(value, call) || isBesideRecord(value, frame))) ||
      (value.kind === "size" && isForErrors) ||
      makesBuffer(name, value, frame);
    if (!isHarmless) cannotFollow(value, name, place, frame);
    if (value.kind === "buffer" && value.type && !TAKES_HANDLE.test(name))
      search.depends(value.type, `has its buffer passed to '${name}', which cannot be followed`, place);
    checkCarried(value, name, place, frame);
    // A library that calls back with the type was built with the old layout.
    const type = holderInSignature(value, search);
    if (type) search.depends(type, `is also used by a callback of '${name}', which cannot be followed`, place);
  }
  const given = holders.find(Boolean);
  if (given) search.depends(given, `is given to the template '${name}', which cannot be followed`, at);
  if (object?.kind === "typed") cannotFollow(object, name, at, frame);
  return OTHER;
}

/** Whether a function on strings keeps within a member. */
function staysInText({ counts: [ahead = 0] }: Inner, { name, args }: LibraryCall): boolean {
  if (!PRINTS.test(name) && !STAYS_IN_MEMBER.test(name)) return false;
  const length = name === "snprintf" || name === "fgets" ? args[1] : args.slice(1).at(-1);
  return !TAKES_LENGTH.test(name) || length?.value.kind !== "number" || length.value.most <= ahead;
}

/** A struct of the project's may carry the record's size or its bare address out of sight. */
export function checkCarried(value: Value, name: string, at: Token, { search, locals }: Frame): void {
  const records = new Set(value.kind === "other" ? value.records?.slice(0, 1) : []);
  for (const record of records)
    for (const member of record.members.filter(isData)) {
      const stored = search.stored(member, locals);
      if (stored?.kind === "size" || stored?.kind === "bytes")
        search.depends(stored.type, `is also known to '${name}' through the member '${member.name.text}'`, at);
      const { pointers, records: inner } = search.types.meaningOf(member);
      if (pointers === 0) for (const each of inner) records.add(each);
    }
}

/** A name that the project has no kernel for is that of one that was built already. */
export function kernelNamedIn({ args, nodes }: LibraryCall, frame: Frame): Value | undefined {
  const known = args.find(({ value }) => value.kind === "kernel");
  const text = nodes.find(({ kind }) => kind === "string");
  return known?.value ?? (text && { kind: "kernel", names: [tokenOf(text, frame).text.slice(1, -1)] });
}

/** A kernel that takes the record's buffer as plain numbers has the old layout in its indices. */
function checkKernelArgument(
  kernel: Value | undefined,
  index: Argument | undefined,
  given: Argument | undefined,
  { search }: Frame,
): void {
  const type = given && /^(buffer|typed|bytes)$/.test(given.value.kind) && "type" in given.value && given.value.type;
  if (kernel?.kind !== "kernel" || !type) return;
  const place = index?.value.kind === "number" ? index.value : { least: 0, most: Number.POSITIVE_INFINITY };
  const takesRecord = (name: string): boolean =>
    (search.change.recordParameters.get(name) ?? []).some((each) => place.least <= each && each <= place.most);
  if (!kernel.names.some(takesRecord))
    search.depends(type, `is also given to the kernel '${kernel.names[0]}' as plain numbers`, given.at);
}

/** A holder's own number or handle, whose address a library takes to put a result there. */
export function isBesideRecord({ member, counts }: Inner, { search }: Frame): boolean {
  const owner = ownerOf(member);
  return (
    owner !== undefined &&
    !search.types.isEdited(owner) &&
    search.types.holds(owner) &&
    counts.length === 1 &&
    /^(cl|cu|hip)/i.test(member.words.at(-1)?.text ?? "")
  );
}

export function cannotFollow(value: Value, name: string, at: Token, { search }: Frame): void {
  const type = typeBehind(value);
  if (!type) return;
  let use = `is also passed to '${name}', which cannot be followed`;
  if (value.kind === "function") use = `is also copied into a lambda for '${name}', which cannot be followed`;
  if (value.kind === "size") use = `has its size passed to '${name}', which cannot be followed`;
  if (value.kind === "inner")
    use = `has the address of '${value.member.name.text}' passed to '${name}', which cannot be followed`;
  if (value.kind === "retyped") use = `has the type of '${value.member.name.text}' relied on by '${name}'`;
  search.depends(type, use, at);
}

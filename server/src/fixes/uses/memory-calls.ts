import type { Source } from "../../model/source";
import type { Token } from "../../model/token";
import { put, variablesIn } from "./assignments";
import { callDefinitions } from "./calls";
import type { KnownFunction, Role } from "./library";
import { cannotFollow, checkCarried, isBesideRecord, kernelNamedIn, type LibraryCall } from "./library-calls";
import { isMappedMemory } from "./mapped-memory";
import type { Frame } from "./search";
import type { Declared } from "./syntax";
import { type Inner, isZero, OTHER, PLAIN, type Value } from "./values";

/** Calls that allocate or move bytes. The memory, sizes and buffers of one must all be of the record, or none of them. */

type Having = (...roles: Role[]) => Value[];

export function callKnown({ roles, returns, harm }: KnownFunction, call: LibraryCall, frame: Frame): Value {
  const { name, args, at } = call;
  const { search } = frame;
  const roleAt = (index: number): Role => roles[index] ?? "-";
  const having: Having = (...wanted) =>
    args.flatMap(({ value }, index) =>
      wanted.includes(roleAt(index)) && !isMappedMemory(call.nodes[index], value, frame) ? value : [],
    );
  for (const [index, { value, at: place }] of args.entries())
    if (!suits(roleAt(index), value, frame)) cannotFollow(value, name, place, frame);
  if (harm || having("data").length > 1)
    for (const { value, at: place } of args) checkCarried(value, name, place, frame);
  for (const variable of outVariables("outKernel", roles, call, frame))
    search.store(variable, kernelNamedIn(call, frame) ?? OTHER, frame.locals, at);
  for (const inner of having("data"))
    if (inner.kind === "inner" && !fitsIn(inner, having("size")))
      search.depends(inner.type, `may be read past its member '${inner.member.name.text}' by '${name}'`, at);

  // The address of a buffer's handle is no data of the record's.
  const memories = having("data", "out", "size", "offset").filter(({ kind }) => kind !== "buffer");
  const type = [...memories, ...having("buffer")].map(wholeTypeOf).find(Boolean);
  const buffer: Value = { kind: "buffer", type: type ?? "" };
  for (const variable of outVariables("outBuffer", roles, call, frame))
    search.store(variable, buffer, frame.locals, at);
  if (!type) return returns === "buffer" ? buffer : OTHER;

  const fault = harm ?? faultOf(name, type, having, search.change.alignBytes ?? 0);
  if (fault) search.depends(type, fault, at);
  if (returns === "heap") requireHeapAlignment(type, name, at, frame);
  const memory = { value: { kind: "bytes", type } as const, at };
  for (const callback of having("callback")) {
    if (callback.kind === "function" && !callback.mayBeForeign)
      callDefinitions(callback.definitions, [memory, memory], [], frame);
    else search.depends(type, `is also given by '${name}' to a function that cannot be followed`, at);
  }
  for (const variable of outVariables("out", roles, call, frame)) put(variable, memory, frame, frame);
  if (returns === "buffer") return buffer;
  return returns ? memory.value : PLAIN;
}

function suits(role: Role, value: Value, frame: Frame): boolean {
  if (role === "any") return value.kind !== "size" && value.kind !== "retyped";
  return role !== "-" || value.kind === "retyped" || (value.kind === "inner" && isBesideRecord(value, frame));
}

/** The type of which a value holds or measures whole objects. */
function wholeTypeOf(value: Value): string | undefined {
  return "type" in value && value.kind !== "inner" && value.kind !== "retyped" ? value.type : undefined;
}

function faultOf(name: string, type: string, having: Having, alignBytes: number): string | undefined {
  const isOurs = (value: Value): boolean => wholeTypeOf(value) === type;
  const isOursOrZero = (value: Value): boolean => isOurs(value) || isZero(value);
  const isEnough = (align: Value): boolean =>
    align.kind === "size" ? align.isAlignment === true : align.kind === "number" && align.least >= alignBytes;
  if (!having("data").every(isOursOrZero)) return `is also copied to or from other memory by '${name}'`;
  if (!having("size").some(isOurs)) return `is given to '${name}' with a size that does not come from sizeof`;
  if (!having("offset").every(isOursOrZero))
    return `is given to '${name}' with an offset that does not come from sizeof`;
  if (having("buffer").some((value) => value.kind === "buffer" && value.type !== undefined && !isOurs(value)))
    return "is put in a buffer whose size does not come from sizeof";
  return having("align").every(isEnough) ? undefined : `may not get its new alignment from '${name}'`;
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
  const { project } = search.program;
  const fail = (source: string): void =>
    search.depends(type, `also comes from ${source} may not align it to ${alignBytes}`, at);
  if (allocator !== "new") {
    if (alignBytes > heapAlignBytes) fail(`'${allocator}', which`);
    return;
  }
  if (alignBytes > 0 && project.replacesNew) fail("the heap, where the project's own 'operator new'");
  const isCpp17 = (unit: Source): boolean => (project.workspace.standardsOf(unit, "cpp")[0] ?? 0) >= 2017;
  if (alignBytes > heapAlignBytes && !project.unitsReading(file.source).every(isCpp17))
    fail("the heap, which before C++17");
}

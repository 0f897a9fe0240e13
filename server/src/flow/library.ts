import { instanceIn } from "../semantics/templates/argument";
import type { Frame } from "./frame";
import { forgetWrites } from "./loops";
import { binaryValue } from "./operators";
import { forget, peek, unknownValue, use, write } from "./places";
import type { Formal, Routine } from "./routines";
import type { Call } from "./run";
import { add, constantIn, derived, exactly, gcd, lowestBit, rootsOf, type Sum, strideOf, sumOf, Unknown } from "./sums";
import {
  amended,
  bareTypeOf,
  eitherValue,
  type Place,
  pointeeOf,
  pointerType,
  remaindersOf,
  type Site,
  type Typed,
  type Value,
} from "./values";
import { withTypedefs } from "./variables";

/** What the functions of C, C++, OpenCL and CUDA give, and what any other function may do. */

/** CUDA and HIP align every allocation to at least this. */
const DEVICE_ALLOCATION_BYTES = 256;
const ALLOCATES_ON_DEVICE =
  /^(cuda|hip)(Malloc(Managed|Async|Host|Pitch)?|HostAlloc|HostMalloc)$|^cuMemAlloc(Managed|Async|Host|_v2)?$/;
const NEVER_RETURNS = /^(exit|_Exit|abort|__trap|__builtin_trap|__builtin_unreachable)$/;
const TAKES_ANY_ADDRESS = new RegExp(
  [
    /^(__builtin_)?(mem(cpy|set|move|cmp)|prefetch|assume_aligned)$/,
    /^(v?(f|s|sn)?printf|free|assert|align|memcpy_async|__pipeline_memcpy_async)$/,
    /^(cu|cuda|hip)(Mem|Free|HostFree)|^clEnqueue(Read|Write)/,
    /^_mm\d*_(?!(load|store|stream)_)|^v(ld|st)\d/,
  ]
    .map(({ source }) => source)
    .join("|"),
);
const PROMISES = /^(__builtin_|__)?assume(_aligned)?$/;
const IS_STANDARD = /^(v?(f|s|sn)?printf|free|barrier|mem_fence|clamp|vstore\w*|__shfl\w*|(sub|work)_group_\w+)$/;
const IS_OF_PLATFORM = /^(cu(da)?[A-Z]|hip[A-Z]|cl[A-Z]|atom|vload|__ld|mem[cms])/;
const TAKES_REFERENCE = /^((iter_)?swap|exchange|tie|ref|getline|from_chars)$/;
const ONLY_READS = /^(clEnqueueWrite|cl(Release|Retain)|printf|fprintf|(cuda|hip)Free|free$)/;

export function libraryValue(call: Call, isDefined: boolean): Value | undefined {
  const { frame, node, args, receiver } = call;
  const { name } = call.name;
  const [first = {}, second = {}, third = {}] = args;
  if (receiver) return isDefined ? undefined : methodValue(call, receiver);
  if (/^get_(global|local|group|sub_group|sub_group_local)(_linear)?_id$/.test(name))
    return workItemNumber(name, constantIn(first.sum), frame);
  if (ALLOCATES_ON_DEVICE.test(name) && first.target) {
    write(first.target, allocation(first.target.name, DEVICE_ALLOCATION_BYTES), frame);
    return {};
  }
  if (isDefined) return undefined;

  if (NEVER_RETURNS.test(name)) frame.run.cells = undefined;
  if (/^(malloc|calloc|realloc)$/.test(name)) return allocation(`${name}()`, frame.view.target.pointerBits / 4);
  if (/^(aligned_alloc|memalign)$/.test(name)) return allocation(`${name}()`, constantIn(first.sum) ?? 1);
  // Thrust's vectors own an allocation each. Its headers are out of sight, so the pointer has no type to count in.
  if (name === "raw_pointer_cast") return { sum: derived("opaque", [], frame.quote(node), { storage: "allocation" }) };
  if (/^(atom|atomic)_?(inc|add|fetch_add|Add)$/.test(name)) {
    use(first, call);
    return { sum: counted(/inc/.test(name) ? exactly(1) : second.sum) };
  }
  if (/^(ato[il]|sto[il]|strtou?l)$/.test(name)) return { sum: derived("count", [], frame.quote(node)) };
  if (/^(min|max|forward)$/.test(name) && call.name.arguments && !frame.routine.isGeneric) return {};
  if (/^(min|max)$/.test(name) && args.length === 2) return eitherValue({ ...first, place: undefined }, second);
  if (/^(__u?)?mul24$/.test(name)) return binaryValue("*", first, second, call);
  if (name === "mad24") return binaryValue("+", binaryValue("*", first, second, call), third, call);
  if (/^(move|forward|__builtin_expect|(un)?likely)$/.test(name) && args.length > 0) return first;
  return undefined;
}

/** A counter's value. It may have started anywhere, though it is hardly meant to start between two steps. */
function counted(step: Sum | undefined): Sum {
  const constant = constantIn(step);
  const turns = sumOf(new Unknown("index", "i"));
  if (constant === 1) return turns;
  const start = sumOf(new Unknown("opaque", "counter", { presumedBytes: step && gcd(strideOf(step), step.constant) }));
  return constant ? add(start, turns, constant) : start;
}

/** A work-item's global, local and sub-group numbers go together, so a test of one bears on the others. */
function workItemNumber(name: string, dimension: number | undefined, frame: Frame): Value {
  const { head } = frame.routine;
  const sizes = head.findIndex(({ text }) => text === "reqd_work_group_size");
  if (name === "get_local_id" && sizes >= 0 && head[sizes + 2 + 2 * (dimension ?? 0)]?.text === "1")
    return { sum: exactly(0) };
  const label = `${name}(${dimension ?? ""})`;
  const indexNamed = (own: string): Value => frame.run.firstValue(own, () => ({ sum: derived("index", [], own) }));
  if (name === "get_group_id") return indexNamed(label);
  const item = indexNamed(`work-item ${dimension ?? 0}`);
  return frame.run.firstValue(label, () => ({ sum: derived("index", [item.sum], label) }));
}

function allocation(name: string, alignBytes: number): Value {
  return {
    type: pointerType({ kind: "void" }),
    sum: sumOf(new Unknown("base", name, { storage: "allocation", alignBytes })),
  };
}

/** What `data()` gives for a container. */
function methodValue({ name: { name }, args, frame }: Call, { type, place }: Value): Value | undefined {
  const [element] = (type && instanceIn(type)?.args) ?? [];
  if (name !== "data" || args.length > 0 || !place || element?.kind !== "type") return undefined;
  return unknownValue(frame, { type: pointerType(element.type) }, place.name);
}

/** A call that is not run may use any pointer, test any value, and change whatever it is given the address of. */
export function unfollowed(call: Call, callee: Routine | undefined, self: Place | undefined): Value {
  const { frame, args, node } = call;
  const { run } = frame;
  const { name } = call.name;
  const mayAssert = !callee && looksLikeAssertion(call);
  for (const [index, value] of args.entries()) {
    const formal = callee?.formals[index];
    const isPointer = pointeeOf(value) !== undefined;
    run.test(value);
    run.observer.escaped?.(value, call);
    if (value.lambda) loseSightOfCaptures(value.lambda, call);
    const roots = rootsOf(value.sum);
    if (PROMISES.test(name)) run.guard(roots);
    else if (mayAssert) run.guard(roots.filter(({ kind }) => kind !== "index"));
    // An address that is handed over as a number can only be meant for a test.
    else if (bareTypeOf(value)?.kind === "integer") run.guard(roots.filter(({ kind }) => kind === "base"));
    if (isPointer && !TAKES_ANY_ADDRESS.test(name) && !takesBytes(callee, formal, frame)) use(value, call);
    if (ONLY_READS.test(name) || takesConstant(callee, formal, frame)) continue;
    const changed = formal?.declarator?.type.kind === "reference" ? value.place : value.target;
    if (changed) forget(changed, frame);
    const mayReplace = !callee && frame.view.unit.language === "cpp" && TAKES_REFERENCE.test(name);
    if (mayReplace && value.place && value.place.role !== "temporary") forget(value.place, frame);
  }
  if (self && !/^(size|begin|end|empty)$/.test(name))
    for (const part of run.partsOf(self)) run.cells?.set(self.key + part, {});
  const typed: Typed =
    callee?.definition.templateParameters.length === 0
      ? frame.meaningOf(callee, () => frame.typeNamed(callee.result, callee.scope))
      : {};
  // What a library gives for a pointer is read from memory, and tells nothing of the address.
  const sources = args.filter((value) => !pointeeOf(value) || !IS_OF_PLATFORM.test(name)).map(({ sum }) => sum);
  const mayPickTurns = !IS_OF_PLATFORM.test(name);
  const result = pointeeOf(typed)
    ? unknownValue(frame, typed, frame.quote(node))
    : {
        type: typed.type,
        typeName: typed.typeName,
        sum: derived("opaque", sources, frame.quote(node), { mayPickTurns }),
      };
  // If the result decides something, the function may have been a test of the addresses.
  const roots = rootsOf(...sources).filter(({ kind }) => kind === "base");
  const test =
    roots.length > 0 && !pointeeOf(typed) ? [{ frame, node, roots, modulus: Number.POSITIVE_INFINITY }] : undefined;
  return amended(result, { remainders: remaindersOf(...args, { remainders: test }) });
}

/**
 * Whether an undefined function or macro is called as an assertion of alignment would be: as a statement, with one
 * value and at most some constants, or anywhere with one value and a power of two.
 */
function looksLikeAssertion({ frame, node, name, args, receiver }: Call): boolean {
  if (receiver || IS_OF_PLATFORM.test(name.name) || IS_STANDARD.test(name.name)) return false;
  const constants = args.map(({ sum }) => constantIn(sum)).filter((constant) => constant !== undefined);
  const values = args.filter(({ sum }) => sum && constantIn(sum) === undefined);
  if (values.length !== 1) return false;
  return frame.discarded === node || constants.some((constant) => constant > 1 && lowestBit(constant) === constant);
}

function takesConstant(callee: Routine | undefined, formal: Formal | undefined, frame: Frame): boolean {
  if (!callee || !formal?.declaration) return false;
  return withTypedefs(formal.declaration, callee.scope, frame).some(({ isConstant }) => isConstant);
}

/** Whether a parameter is declared to point to bytes or to `void`. */
function takesBytes(callee: Routine | undefined, formal: Formal | undefined, frame: Frame): boolean {
  const pointee = callee && formal?.declarator && pointeeOf(frame.typed(formal.declarator, callee.scope));
  return pointee !== undefined && (bareTypeOf({ type: pointee })?.kind === "void" || frame.bytesOf(pointee) === 1);
}

/** A lambda that is handed over may be run any number of times. */
function loseSightOfCaptures({ frame, node }: Site, call: Call): void {
  forgetWrites(node, frame);
  for (const { text } of frame.tokensOf(node)) {
    const variable = frame.variable(text);
    if (variable) frame.run.observer.escaped?.(peek(variable, frame), call);
  }
}

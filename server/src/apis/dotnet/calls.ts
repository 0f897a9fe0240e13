import { NATIVE } from "../../extract/csharp/calls";
import { countedBytesOf, hasAlias, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { addressOf } from "../../link/calls/access";
import type { Given } from "../../link/calls/effects";
import { dependsOnCaller, givenAt, givenValue } from "../../link/calls/given";
import type { CallModel, Invocation } from "../../link/calls/model";
import { fillsAddresses, isKernel } from "../../link/calls/unfollowed";
import { hasOrigin, isOpen, type Origin, targetOf, UNKNOWN, type Value } from "../../link/calls/values";

/** What the calls of .NET's libraries for OpenCL and CUDA mean. */

const CLOO_SETTERS = ["SetValueArgument", "SetMemoryArgument", "SetLocalArgument", "SetSamplerArgument", "SetArgument"];
/** OpenCL.Net, OpenTK and Silk.NET keep the C API's names without `cl`. */
const ENQUEUES = ["EnqueueNDRangeKernel", "EnqueueNdrangeKernel", "EnqueueTask"];
const OPENCL_KERNELS = ["ComputeKernel", "Kernel", "CLKernel"];
const OPENCL_BUFFER = /^(Compute(Sub)?Buffer(Base)?|ComputeMemory|ComputeImage\w*|I?Mem|CLBuffer|CLImage)$/;
const CUDA_BUFFER = /^Cuda(Pitched)?DeviceVariable$|^CudaPageLockedHostMemory$/;
const LOADS = ["LoadKernel", "LoadKernelPTX", "LoadKernelFatBin"];
/** For each way to run a CUDA kernel, how many arguments come before the kernel's own. */
const RUNS = new Map([
  ["Run", 0],
  ["RunAsync", 1],
  ["RunCooperative", 1],
]);

const MISCOUNTING = "The library copies the managed bytes, but counts them with Marshal.SizeOf.";
const OWN_NAME: Value = { type: { kind: "text" }, origins: [{ kind: "own name" }] };

/** Cloo, and the bindings that follow the C API. */
export const dotnetOpenclCalls: CallModel = {
  bindingWords: [...CLOO_SETTERS, "SetKernelArg", "clSetKernelArg"],
  otherWords: ["CreateKernel", "clCreateKernel", "CreateAllKernels", "Execute", "ExecuteTask"].concat(
    ENQUEUES.flatMap((name) => [name, `cl${name}`]),
  ),
  takes: "sizes",
  miscounting: MISCOUNTING,
  isKernelType: (type) => OPENCL_KERNELS.includes(libraryNameOf(type)),
  isRefusal: () => false,
  withHandles,
  called: (call) => (isOfLibrary(call) ? (ofCloo(call) ?? ofBindings(call) ?? ofRuntime(call)) : undefined),
};

export const managedCudaCalls: CallModel = {
  bindingWords: [...RUNS.keys()],
  otherWords: LOADS,
  takes: "addresses",
  miscounting: MISCOUNTING,
  isKernelType: (type) => libraryNameOf(type) === "CudaKernel",
  isRefusal: () => false,
  withHandles,
  called: (call) => (isOfLibrary(call) ? (ofManagedCuda(call) ?? ofRuntime(call)) : undefined),
};

/** The project's own methods are followed, whatever they are called. */
function isOfLibrary({ receiver, space }: Invocation): boolean {
  return receiver ? receiver.type.kind !== "class" && receiver.type.kind !== "container" : space !== "";
}

function libraryNameOf(type: TypeFact): string {
  return type.kind === "library" ? type.name : "";
}

function kernelNamed(name: Value, call: Invocation, className?: string): Value {
  const type: TypeFact = className ? { kind: "library", name: className, space: "", args: [] } : UNKNOWN_TYPE;
  return { type, origins: [call.frame.run.kernelNamed(name, call)] };
}

/** A buffer whose type says what it holds. Its library counts the elements' bytes with `Marshal.SizeOf`. */
function typedBuffer(element: TypeFact | undefined): Origin[] | undefined {
  return element && [{ kind: "buffer", measured: element, copied: element, isTyped: true }];
}

/** Its type tells what a buffer holds. Failing that, the place where it was made may. */
function bufferIn({ type, origins }: Value): Value["origins"] {
  return (type.kind === "library" && typedBuffer(type.args[0])) || origins;
}

function ofCloo(call: Invocation): Value | undefined {
  const { name, space, args, receiver, frame, typeArguments } = call;
  const [first = UNKNOWN, second = UNKNOWN, third = UNKNOWN] = args;
  // An inherited member that is out of sight cannot be told from a class, so these need no receiver.
  if (name === "CreateKernel" && args.length === 1) return kernelNamed(first, call, "ComputeKernel");
  if (name === "CreateAllKernels") return { ...UNKNOWN, items: [kernelNamed(OWN_NAME, call, "ComputeKernel")] };
  if (!receiver) return name === space && OPENCL_BUFFER.test(name) ? made(typeArguments[0], call) : undefined;
  if ((name === "Execute" || name === "ExecuteTask") && isKernel(first, frame)) return enqueue(call, first);
  // Other libraries have a `SetArgument` too.
  const isKnown = libraryNameOf(receiver.type) === "ComputeKernel";
  if (name === "SetArgument" && isKnown) return set(call, receiver, first, givenAt(third, frame.run, second), third);
  if (name === "SetLocalArgument") return set(call, receiver, first, { ...givenValue(UNKNOWN), form: "local memory" });
  if (name === "SetSamplerArgument") return set(call, receiver, first, givenValue(UNKNOWN));
  if (name === "SetValueArgument" || name === "SetMemoryArgument") {
    // `SetValueArgument<float>(0, 1)` converts its value.
    const given = givenFor({ ...second, type: typeArguments[0] ?? second.type });
    return set(call, receiver, first, { ...given, isCountedByLibrary: true }, second);
  }
  if (isKnown && name === "FunctionName") return OWN_NAME;
  if (isKnown && name === "Handle") return { ...UNKNOWN, origins: receiver.origins };
  return isKnown && /^(Dispose$|Get)/.test(name) ? UNKNOWN : undefined;
}

function ofBindings(call: Invocation): Value | undefined {
  const { args, typeArguments, frame } = call;
  const name = call.name.replace(/^cl(?=[A-Z])/, "");
  const [first = UNKNOWN, second = UNKNOWN, third = UNKNOWN, fourth = UNKNOWN] = args;
  if (name === "SetKernelArg" && args.length === 3) {
    // OpenCL.Net has an overload that takes a type and a length of local memory.
    const [stated] = typeArguments;
    const mayBeLength = stated && third.type.kind !== "library" && third.type.kind !== "class";
    return set(call, first, second, givenFor(mayBeLength ? UNKNOWN : third), third);
  }
  if (name === "SetKernelArg" && args.length === 4)
    return set(call, first, second, givenWithSize(fourth, third, call), fourth, third);
  if (ENQUEUES.includes(name) && args.length > 2) return enqueue(call, second);
  if (name === "CreateKernel" && args.length === 3) {
    fillsAddresses({ ...call, args: [third] });
    return kernelNamed(second, call);
  }
  if (name === "CreateBuffer" && args.length >= 4) {
    fillsAddresses({ ...call, args: args.slice(-1) });
    if (typeArguments[0]) return made(typeArguments[0], call);
    return { ...UNKNOWN, origins: [frame.run.bufferOf(third, undefined)] };
  }
  return /^(Release|Retain)(Kernel|MemObject)$|^GetKernelWorkGroupInfo$/.test(name) ? UNKNOWN : undefined;
}

/** The last argument of `SetKernelArg` is an address, or else a value that the library takes the address of. */
function givenWithSize(value: Value, size: Value, { space, frame }: Invocation): Given {
  const isPointer = value.type.kind === "pointer" && !hasAlias(value.type, "nint");
  if (isPointer || targetOf(value)) return withHandles(givenAt(value, frame.run, size));
  const stated = { bytes: size.number, measured: size.measured };
  // A `nint` may be either, and an array stands for its elements.
  const isUnsure = space === NATIVE || value.type.kind === "pointer" || value.type.kind === "container";
  if (value.type.kind === "pointer" && value.number === 0) return { ...givenValue(value), form: "null", size: stated };
  return { ...givenFor(isUnsure && !hasOrigin(value, "buffer") ? UNKNOWN : value), size: stated };
}

function ofManagedCuda(call: Invocation): Value | undefined {
  const { name, space, args, receiver, frame } = call;
  const [first = UNKNOWN, second = UNKNOWN] = args;
  if (LOADS.includes(name) && args.length > 1) return kernelNamed(second, call, "CudaKernel");
  if (!receiver) return name === "CudaKernel" && name === space ? kernelNamed(first, call, name) : undefined;
  if (name === "DevicePointer" && CUDA_BUFFER.test(libraryNameOf(receiver.type))) {
    const type: TypeFact = { kind: "pointer", element: { kind: "void" }, aliases: ["nint"] };
    const [element] = receiver.type.kind === "library" ? receiver.type.args : [];
    const cell = receiver.cell && { ...frame.run.newCell(type), name: receiver.cell.name };
    return { type, origins: typedBuffer(element), cell, isOpen: element?.kind === "generic" };
  }
  const skipped = RUNS.get(name);
  if (skipped === undefined || !isKernel(receiver, frame)) return undefined;
  // `Run` may also be given the configuration of the launch first, whose type is a library's.
  if (name === "Run" && first.type.kind === "library" && /config/i.test(first.type.name))
    return run(call, args.slice(1));
  return run(call, args.slice(skipped));
}

function run(call: Invocation, listed: readonly Value[]): Value {
  const { receiver = UNKNOWN, frame } = call;
  const [only, other] = listed;
  const args = (!other && only?.items) || listed;
  // A lone argument of no known type may be an array of them all.
  const isCounted =
    args !== listed || args.length !== 1 || !/^(unknown|generic|container)$/.test(only?.type.kind ?? "");
  const count = isCounted ? args.length : undefined;
  for (const [index, value] of args.entries())
    set(call, receiver, { ...UNKNOWN, number: index }, givenFor(value), value);
  if (count !== undefined) frame.run.effects.launches.push({ ...frame.run.callOf(call, receiver), count });
  return UNKNOWN;
}

/** The calls of .NET itself that give a size or an address. */
function ofRuntime({ name, space, args, receiver, typeArguments, frame: { run } }: Invocation): Value | undefined {
  const [first = UNKNOWN] = args;
  if (name === "SizeOf" && (space === "Marshal" || space === "Unsafe")) {
    const given = first.type.kind === "library" && first.type.name === "Type" ? first.type.args[0] : first.type;
    const measured = typeArguments[0] ?? given ?? UNKNOWN_TYPE;
    const { classes, facts } = run.context;
    const marshalled = space === "Marshal" ? countedBytesOf(measured, (type) => facts.extentOf(type)) : undefined;
    const type: TypeFact = { kind: "integer", bytes: 4, isSigned: true };
    return { type, number: marshalled ?? classes.bytesOf(measured), measured, isOpen: measured.kind === "generic" };
  }
  if (name === "Alloc" && space === "GCHandle")
    return { ...addressOf(run.cellOf(first)), type: { kind: "library", name: space, space: "", args: [] } };
  if (!receiver || libraryNameOf(receiver.type) !== "GCHandle") return undefined;
  const pinned = name === "AddrOfPinnedObject" ? targetOf(receiver) : undefined;
  return pinned ? addressOf(pinned) : UNKNOWN;
}

function made(element: TypeFact | undefined, { frame }: Invocation): Value {
  return { ...UNKNOWN, origins: typedBuffer(element) ?? [frame.run.bufferOf(UNKNOWN, undefined)] };
}

function givenFor(value: Value): Given {
  // Zero has the same bits as an integer and as a float.
  const holdsBits = value.holdsBits || value.number === 0;
  return withHandles({ ...givenValue(value), origins: bufferIn(value), holdsBits });
}

/** The linker keeps a `nint` as a pointer, and a member behind a reference as C would name it. */
function withHandles(given: Given): Given {
  const { type, form } = given;
  const isBuffer = form === "bytes" && (hasOrigin(given, "buffer") || OPENCL_BUFFER.test(libraryNameOf(type)));
  const isNumber = type.kind === "pointer" && type.bytes && hasAlias(type, "nint") && !isBuffer;
  return {
    ...given,
    name: given.name.replaceAll("->", "."),
    type: isNumber ? { kind: "integer", bytes: type.bytes ?? 0, aliases: ["nint"] } : type,
    isBuffer,
  };
}

function set(call: Invocation, kernel: Value, index: Value, given: Given, ...decisive: readonly Value[]): Value {
  const { run } = call.frame;
  // Callers tell which object of a wrapper's class holds the kernel.
  run.needsCallers ||=
    kernel.origins?.some((origin) => origin.kind === "stored" && origin.cell.root.parameterOf) === true;
  // Callers tell the type of an `object`, and nothing more of a number.
  const isUntyped = (value: Value): boolean => value.type.kind === "unknown" || value.type.kind === "pointer";
  const open = decisive.filter((value) => isUntyped(value) && isOpen(value));
  return run.bind({ ...run.callOf(call, kernel, dependsOnCaller(given, index, ...open)), index: index.number, given });
}

function enqueue(call: Invocation, kernel: Value): Value {
  const { run } = call.frame;
  run.effects.launches.push(run.callOf(call, kernel));
  return UNKNOWN;
}

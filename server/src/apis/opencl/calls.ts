import { type DeviceObject, elementIn, hasAlias, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { elementOf } from "../../link/calls/access";
import { converted } from "../../link/calls/conversions";
import type { Given } from "../../link/calls/effects";
import { dependsOnCaller, givenAt, givenValue } from "../../link/calls/given";
import type { CallModel, Invocation } from "../../link/calls/model";
import { fillsAddresses } from "../../link/calls/unfollowed";
import { targetOf, UNKNOWN, type Value } from "../../link/calls/values";

const FUNCTORS = ["KernelFunctor", "make_kernel"];
const BOOST_SETTERS = ["set_arg", "set_args"];
const MEMORY_CLASS = /^(Buffer|BufferGL|Image\w*|Memory|Pipe)$/;
const ENQUEUES = ["clEnqueueNDRangeKernel", "clEnqueueTask"];
const REFUSAL = /^CL_INVALID_(ARG_\w+|KERNEL_ARGS|MEM_OBJECT)$/;
/** The same errors, where the project has its own copy of the header. */
const REFUSAL_CODES = [-38, -49, -50, -51, -52];
const QUERIES = { CL_KERNEL_FUNCTION_NAME: 0x1190, CL_KERNEL_NUM_ARGS: 0x1191, CL_KERNEL_ARG_NAME: 0x119a };
/** The rest of the API. A project's own functions may begin with `cl` too. */
const OTHER_FUNCTION = new RegExp(
  `^cl(${[
    "Get\\w+(Info|IDs|Formats)",
    "(Release|Retain)(Kernel|MemObject|Program|Event|Sampler|Context|CommandQueue)",
    "Enqueue(Read|Write|Copy|Fill|Map|Unmap|Marker|Barrier|Acquire|Release|SVM|Migrate|Wait|Native)\\w*",
    "Create(KernelsInProgram|(Context|CommandQueue|ProgramWith|Sub|From|UserEvent|Pipe|Image|Sampler|BufferWith)\\w*)",
    "Set\\w+Callback|SetKernelExecInfo|BuildProgram|Finish|Flush|WaitForEvents",
  ].join("|")})$`,
);
const KERNEL: TypeFact = { kind: "pointer", element: UNKNOWN_TYPE, aliases: ["cl_kernel"] };
const MEMORY: TypeFact = { kind: "pointer", element: UNKNOWN_TYPE, aliases: ["cl_mem"] };

/** OpenCL's C API, Khronos's C++ bindings, and Boost.Compute where its own headers are out of sight. */
export const openclCalls: CallModel = {
  bindingWords: ["clSetKernelArg", "clSetKernelArgSVMPointer", "setArg", ...FUNCTORS, ...BOOST_SETTERS],
  otherWords: ["clCreateKernel", "clCreateKernelsInProgram", "clCreateBuffer", "enqueueNDRangeKernel", ...ENQUEUES],
  takes: "sizes",
  isKernelType: (type) =>
    hasAlias(type, "cl_kernel") ||
    isOfBoost(type, "kernel") ||
    isOfBindings(type, (name) => name === "Kernel" || FUNCTORS.includes(name)),
  isRefusal: (value) => REFUSAL_CODES.includes(value.number ?? 0) || REFUSAL.test(nameIn(value)),
  withHandles,
  called: (call) => (/^cl[A-Z]/.test(call.name) ? ofApi(call) : (ofBoost(call) ?? ofBindings(call))),
};

/** The name of a constant that nothing declares. */
function nameIn({ origins }: Value): string {
  return origins?.[0]?.kind === "function" ? origins[0].name : "";
}

function asks(value: Value | undefined, query: keyof typeof QUERIES): boolean {
  return value !== undefined && (value.number === QUERIES[query] || nameIn(value) === query);
}

function isOfBindings(type: TypeFact, isNamed: (name: string) => boolean): boolean {
  return type.kind === "library" && (type.space === "cl" || type.space === "") && isNamed(type.name);
}

function isOfBoost(type: TypeFact, name: string): boolean {
  return type.kind === "library" && type.name === name && (type.space === "boost" || type.space === "compute");
}

function isBuffer(type: TypeFact): boolean {
  return hasAlias(type, "cl_mem") || isOfBoost(type, "buffer") || isOfBindings(type, (name) => MEMORY_CLASS.test(name));
}

/** The kind of object that a class of the bindings, or a function that makes one, is named for. */
function objectNamed(name: string): DeviceObject | undefined {
  if (/^(clCreate)?(Sub)?Buffer$/.test(name)) return "buffer";
  if (name.endsWith("Image2D")) return "2D image";
  if (name.endsWith("Image3D")) return "3D image";
  if (name === "Sampler") return "sampler";
  return /^(clCreate)?Image/.test(name) ? "image" : undefined;
}

function objectOf(type: TypeFact): DeviceObject | undefined {
  if (hasAlias(type, "cl_sampler")) return "sampler";
  const isOwn = isOfBindings(type, (name) => name === "Sampler" || MEMORY_CLASS.test(name));
  return isOwn && type.kind === "library" ? objectNamed(type.name) : undefined;
}

function withHandles(given: Given): Given {
  return given.form === "bytes" ? { ...given, isBuffer: isBuffer(given.type), object: objectOf(given.type) } : given;
}

function ofApi(call: Invocation): Value | undefined {
  const { name, args, frame } = call;
  const { run } = frame;
  const [first = UNKNOWN, second = UNKNOWN, third = UNKNOWN, fourth = UNKNOWN] = args;
  const kernelIn = (value: Value): Value => ({ ...converted(value, KERNEL, call), cell: value.cell });
  if (name === "clCreateKernel" && args.length === 3) return { type: KERNEL, origins: [run.kernelNamed(second, call)] };
  if (name === "clCreateBuffer" && args.length === 5) return buffer(call, third, fourth);
  if (name === "clSetKernelArg" && args.length === 4)
    return setFromAddress(call, kernelIn(first), second, third, fourth);
  if (name === "clSetKernelArgSVMPointer" && args.length === 3)
    return set(call, kernelIn(first), second, { ...givenValue(third), form: "address" });
  if (ENQUEUES.includes(name)) return enqueue(call, kernelIn(second));
  if (/^clEnqueue(Read|Write)Buffer$/.test(name)) noteTransfer(second, args[5]);
  fillsAddresses(call);
  const ownName: Value = { ...UNKNOWN, origins: [{ kind: "own name" }] };
  if (name === "clCreateKernelsInProgram" && targetOf(third))
    run.write(elementOf(third, undefined, run), { type: KERNEL, origins: [run.kernelNamed(ownName, call)] });
  const asksName = asks(second, "CL_KERNEL_FUNCTION_NAME") || asks(third, "CL_KERNEL_ARG_NAME");
  const text = asksName ? targetOf(args.at(-2) ?? UNKNOWN) : undefined;
  if (text) run.write(text.role === "element" && text.parent ? text.parent : text, ownName);
  if (name === "clGetKernelInfo" && asks(second, "CL_KERNEL_NUM_ARGS")) run.effects.counted.push(first.origins);
  if (name.startsWith("clCreateImage"))
    return { type: MEMORY, origins: [{ ...run.bufferOf(UNKNOWN, undefined), object: objectNamed(name) }] };
  return OTHER_FUNCTION.test(name) ? UNKNOWN : undefined;
}

function ofBindings(call: Invocation): Value | undefined {
  const { name, space, args, receiver, frame, typeArguments } = call;
  const [first = UNKNOWN, second = UNKNOWN, third = UNKNOWN, fourth = UNKNOWN] = args;
  if (!receiver) {
    // Where the bindings' header is missing, making an object of theirs looks like a call.
    const isUndeclared = (): boolean => frame.run.context.facts.functionsAnywhere(name).length === 0;
    const isMade = call.constructs || (["Kernel", "Buffer"].includes(name) && isUndeclared());
    if (space !== "cl" && space !== "compatibility" && (space !== "" || !isMade)) return undefined;
    const type: TypeFact = { kind: "library", name, space: "cl", args: typeArguments };
    if (name === "Local" || name === "__local")
      return { type, origins: [{ kind: "local memory", bytes: first.number, measured: first.measured }] };
    // The second argument is the flags, or else one end of a range of the host's elements.
    const isRange = second.erased !== undefined || second.type.kind === "pointer";
    if (name === "Buffer" && args.length > 2)
      return { ...(isRange ? buffer(call, UNKNOWN, second) : buffer(call, third, fourth)), type };
    if (name !== "Kernel" && !FUNCTORS.includes(name)) return undefined;
    const isNamed = args.length > 1 && second.type.kind !== "integer" && second.number === undefined;
    const copied = args.length > 0 ? first.origins : [];
    const origins = isNamed ? [frame.run.kernelNamed(second, call)] : copied;
    if (name !== "Kernel") declareFunctor(call, { type, origins }, isNamed);
    return { type, origins };
  }
  const byName = setByName(call, receiver);
  if (byName) return byName;
  // A class of the project's own may count and convert its arguments in any way.
  if (receiver.type.kind !== "unknown" && !isOfBindings(receiver.type, () => true)) return undefined;
  if (name === "setArg" && args.length === 3) return setFromAddress(call, receiver, first, second, third);
  if (name === "setArg" && args.length === 2) {
    // `setArg<float>(0, 1)` converts its value.
    const given = givenValue(second);
    const type = typeArguments[0] ?? given.type;
    return set(call, receiver, first, { ...given, type, form: isLocalSpace(type) ? "local memory" : given.form });
  }
  if (/^enqueue(Read|Write)Buffer$/.test(name)) noteTransfer(first, args[4]);
  if (name === "enqueueNDRangeKernel" || name === "enqueueTask") return enqueue(call, first);
  if (!openclCalls.isKernelType(receiver.type) && !isBuffer(receiver.type)) return undefined;
  if (name === "getKernel")
    return { type: { kind: "library", name: "Kernel", space: "cl", args: [] }, origins: receiver.origins };
  if (args.length === 0 && (name === "operator()" || name === "get")) {
    const aliases = [isBuffer(receiver.type) ? "cl_mem" : "cl_kernel"];
    const type: TypeFact = { kind: "pointer", element: UNKNOWN_TYPE, aliases };
    return { type, origins: receiver.origins, cell: receiver.cell && { ...receiver.cell, type } };
  }
  if (name === "getInfo") frame.run.effects.counted.push(receiver.origins);
  if (name === "operator()")
    for (const [index, value] of args.slice(1).entries()) {
      const given = { ...givenValue(value), isBuffer: isBuffer(value.type) };
      frame.run.bind({ ...frame.run.callOf(call, receiver), index, given, isConverted: true });
    }
  return name === "operator()" || name.startsWith("get") ? UNKNOWN : undefined;
}

function ofBoost(call: Invocation): Value | undefined {
  const { name, space, args, receiver, frame } = call;
  const [first = UNKNOWN, second = UNKNOWN, third = UNKNOWN] = args;
  const type: TypeFact = { kind: "library", name: "kernel", space: "boost", args: [] };
  if (!receiver) {
    const isKernel = args.length === 2 && isOfBoost({ kind: "library", name, space, args: [] }, "kernel");
    return isKernel ? { type, origins: [frame.run.kernelNamed(second, call)] } : undefined;
  }
  if (name === "create_kernel" && isOfBoost(receiver.type, "program"))
    return { type, origins: [frame.run.kernelNamed(first, call)] };
  if (/^enqueue_(task|\w+_range_kernel)$/.test(name) && isOfBoost(first.type, "kernel")) return enqueue(call, first);
  if (!BOOST_SETTERS.includes(name) || !isOfBoost(receiver.type, "kernel")) return undefined;
  // A project may tell it how to pass a class of its own.
  const pass = (index: Value, value: Value): Value =>
    set(call, receiver, index, givenValue(value.type.kind === "class" ? UNKNOWN : value));
  if (name === "set_arg")
    return args.length === 3 ? setFromAddress(call, receiver, first, second, third) : pass(first, second);
  for (const [number, value] of args.entries()) pass({ ...UNKNOWN, number }, value);
  return UNKNOWN;
}

/** A class that is out of sight can do little with a parameter's name and a value but pass the one for the other. */
function setByName(call: Invocation, kernel: Value): Value | undefined {
  const [name, value = UNKNOWN, other] = call.args;
  const [text, otherText] = name?.origins ?? [];
  const isHidden = kernel.type.kind === "library" || kernel.type.kind === "unknown";
  if (call.name !== "setArg" || !isHidden || other || text?.kind !== "text" || otherText) return undefined;
  const { run } = call.frame;
  // It may have overloads of its own for the project's classes.
  const type = value.type.kind === "class" ? UNKNOWN_TYPE : value.type;
  const given = { ...givenValue(value), type, isBuffer: isBuffer(type) };
  return run.bind({ ...run.callOf(call, kernel), index: undefined, parameterName: text.text, given, isPresumed: true });
}

function isLocalSpace(type: TypeFact): boolean {
  return type.kind === "library" && type.name === "LocalSpaceArg";
}

/** A functor's type arguments are the types that it passes. */
function declareFunctor(call: Invocation, kernel: Value, isWhole: boolean): void {
  const { typeArguments, frame } = call;
  const { run } = frame;
  if (typeArguments.length === 0 || typeArguments.some(({ kind }) => kind === "generic")) {
    run.effects.escapes.push(kernel.origins);
    return;
  }
  for (const [index, type] of typeArguments.entries()) {
    const form = isLocalSpace(type) ? "local memory" : "bytes";
    const name = type.aliases?.[0] ?? ("name" in type ? type.name : "");
    set(call, kernel, { ...UNKNOWN, number: index }, { form, name, type, role: "variable" });
  }
  // The rest can still be set on a kernel that is made apart from it.
  if (isWhole) enqueue(call, kernel);
}

function setFromAddress(call: Invocation, kernel: Value, index: Value, size: Value, pointer: Value): Value {
  const given = givenAt(pointer, call.frame.run, size);
  // `(cl_mem)&buffer` has a handle's type, and is an address all the same.
  const isAddress = pointer.origins?.some(({ kind }) => kind === "address") === true;
  const isHandle = hasAlias(pointer.type, "cl_mem") && pointer.number !== 0 && !isAddress;
  const pointsAnywhere = given.form === "bytes" && given.type.kind === "void";
  const decisive = pointsAnywhere ? [pointer, size] : [];
  return set(
    call,
    kernel,
    index,
    isHandle ? { ...given, form: "handle", name: pointer.cell?.name ?? "" } : given,
    decisive,
  );
}

function set(call: Invocation, kernel: Value, index: Value, given: Given, decisive: readonly Value[] = []): Value {
  const { run } = call.frame;
  // The parameter's name may pick its index from a table.
  const isOpen = dependsOnCaller(given, index, ...decisive);
  return run.bind({
    ...run.callOf(call, kernel, isOpen),
    index: index.number,
    indexCell: index.cell,
    given: withHandles(given),
  });
}

function enqueue(call: Invocation, kernel: Value): Value {
  const { run } = call.frame;
  return run.launch(run.callOf(call, kernel));
}

function buffer({ frame }: Invocation, size: Value, data: Value): Value {
  return { type: MEMORY, origins: [{ ...frame.run.bufferOf(size, dataAt(data)), object: "buffer", transferred: [] }] };
}

function noteTransfer({ origins = [] }: Value, pointer: Value = UNKNOWN): void {
  const [only, other] = origins;
  const type = dataAt(pointer);
  if (only?.kind === "buffer" && !other && type) only.transferred?.push(type);
}

/** The type of the host's data that a pointer leads to, if it is known. */
function dataAt(pointer: Value): TypeFact | undefined {
  const type = pointer.number === 0 ? undefined : (pointer.erased ?? elementIn(pointer.type));
  return type?.kind === "unknown" || type?.kind === "void" ? undefined : type;
}

import { hasAlias, UNKNOWN_TYPE } from "../../index/types";
import { elementOf } from "../../link/calls/access";
import { type Cell, indexOf } from "../../link/calls/cells";
import { lengthOf } from "../../link/calls/construction";
import type { Given } from "../../link/calls/effects";
import { givenAt } from "../../link/calls/given";
import type { CallModel, Invocation } from "../../link/calls/model";
import { fillsAddresses } from "../../link/calls/unfollowed";
import { isOpen, targetOf, UNKNOWN, type Value } from "../../link/calls/values";

/** For each call that launches a kernel, where the kernel and the array of its arguments are among its own. */
const LAUNCHES = new Map<string, readonly [kernel: number, array: number]>([
  ["cuLaunchKernel", [0, 9]],
  ["cuLaunchCooperativeKernel", [0, 9]],
  ["cuLaunchKernelEx", [1, 2]],
  ["hipModuleLaunchKernel", [0, 9]],
  ["cudaLaunchKernel", [0, 3]],
  ["cudaLaunchCooperativeKernel", [0, 3]],
  ["cudaLaunchKernelExC", [1, 2]],
  ["hipLaunchKernel", [0, 3]],
  ["hipLaunchCooperativeKernel", [0, 3]],
]);
const GETS_FUNCTION = ["cuModuleGetFunction", "hipModuleGetFunction", "cuLibraryGetKernel"];
const ALLOCATES = /^(cuda|hip)Malloc(Managed|Async|Pitch)?$|^cuMemAlloc(Managed|Async|_v2)?$/;
const MOST_ARGUMENTS = 256;

/** The launches of CUDA and HIP that pass addresses. The compiler itself checks one with `<<<...>>>`. */
export const cudaCalls: CallModel = {
  bindingWords: [...LAUNCHES.keys()],
  otherWords: GETS_FUNCTION,
  takes: "addresses",
  isKernelType: (type) => hasAlias(type, "CUfunction", "CUkernel", "hipFunction_t"),
  isRefusal: () => false,

  called(call) {
    const { name, args, frame } = call;
    const { run } = frame;
    if (!/^(cu|cuda|hip)[A-Z]/.test(name)) return undefined;
    const [first = UNKNOWN, second = UNKNOWN, third = UNKNOWN] = args;
    const places = LAUNCHES.get(name);
    if (places) return launch(call, args[places[0]] ?? UNKNOWN, places[1]);
    if (GETS_FUNCTION.includes(name)) {
      const kernel = run.kernelNamed(third, call);
      run.write(elementOf(first, 0, run), { ...UNKNOWN, origins: [kernel] });
    } else if (ALLOCATES.test(name) && targetOf(first)) {
      const isManaged = name.includes("Managed");
      const origins = [{ kind: "buffer", measured: second.measured, copied: undefined, isManaged } as const];
      run.write(elementOf(first, 0, run), { ...UNKNOWN, origins });
    } else if (/^(cu|cuda|hip)(Func|Mem|Occupancy|Module|Kernel)/.test(name)) fillsAddresses(call);
    else return undefined;
    return UNKNOWN;
  },
};

function launch(call: Invocation, kernel: Value, arrayAt: number): Value {
  const { args, frame } = call;
  const { run } = frame;
  const [array = UNKNOWN, extra = UNKNOWN] = args.slice(arrayAt);
  // The last argument may list a block of parameters that the host has packed itself.
  const [, block, , size] = entriesOf(extra, call).map(targetOf);
  const parts = block ? partsOfBlock(block, call) : [];
  const isPackedElsewhere = block?.type.kind === "array" && block.declared !== undefined && parts.length === 0;
  if (isPackedElsewhere) run.effects.blocks.push(block);
  const blockSize = size ? run.read(size) : UNKNOWN;
  const kernelCall = run.callOf(call, kernel, isOpen(array) || (isPackedElsewhere && isOpen(blockSize)));
  const entries = entriesOf(array, call);
  for (const [index, entry] of entries.entries()) {
    const list = arrayIn(array)?.key;
    // Managed memory may itself hold the argument.
    if (entry.origins?.some((origin) => origin.kind === "buffer" && !origin.isManaged)) {
      run.bind({
        ...kernelCall,
        index,
        list,
        given: { form: "handle", name: entry.cell?.name ?? "", type: entry.type },
      });
    } else if (targetOf(entry) || (entry.erased && entry.number !== 0)) {
      run.bind({ ...kernelCall, index, list, given: givenAt(entry, run) });
    }
  }
  if (entries.length > 0 && isCounted(array, call)) run.launch({ ...kernelCall, count: entries.length });

  if (blockSize.number !== undefined) run.launch({ ...kernelCall, blockBytes: blockSize.number });
  for (const [index, { offsetBytes, ...part }] of parts.length > 1 ? parts.entries() : []) {
    const given: Given = { ...part, form: "bytes", role: "variable", block: { offsetBytes, length: parts.length } };
    run.bind({ ...kernelCall, index, given });
  }
  return UNKNOWN;
}

/** Whether an array is known to have no more entries than were seen. */
function isCounted(pointer: Value, call: Invocation): boolean {
  const array = arrayIn(pointer);
  const declared = array && "count" in array.type ? array.type.count : undefined;
  return (declared ?? (array && call.frame.run.read(lengthOf(array, call)).number)) !== undefined;
}

/** `&args[0]` is as good as `args`. */
function arrayIn(pointer: Value): Cell | undefined {
  const target = targetOf(pointer);
  return target && indexOf(target) === 0 ? target.parent : target;
}

function entriesOf(pointer: Value, call: Invocation): Value[] {
  const { run } = call.frame;
  const array = arrayIn(pointer);
  const { kind } = array?.type ?? UNKNOWN_TYPE;
  if (!array || (kind !== "array" && kind !== "container")) return [];
  const declared = "count" in array.type ? array.type.count : undefined;
  // A struct may end in an array that is declared with one element and has more.
  if (declared === 1 && array.role === "member") return [];
  const count = declared ?? run.read(lengthOf(array, call)).number ?? filledCount(array, call);
  return Array.from({ length: Math.min(count ?? 0, MOST_ARGUMENTS) }, (_, index) =>
    run.read(elementOf(run.read(array), index, run)),
  );
}

/** How many entries of an array that the run has allocated it has filled, from the first on. */
function filledCount(array: Cell, { frame: { run } }: Invocation): number {
  const isOwn = array.root.kind === "local" && array.type.kind === "array";
  const filled = new Set(isOwn ? run.partsOf(array).map(({ cell }) => indexOf(cell)) : []);
  let count = 0;
  while (filled.has(count)) count++;
  return count;
}

/** The members of a struct, or what was written into an array of bytes. */
function partsOfBlock(
  block: Cell,
  { frame: { run } }: Invocation,
): (Pick<Given, "name" | "type"> & { offsetBytes: number })[] {
  const { classes, facts } = run.context;
  const { type } = block;
  if (type.kind === "class") {
    const [fields, offsets] = [classes.fieldsOf(type), facts.extentOf(type)?.offsets];
    const arePlain = fields.length === offsets?.length && fields.every((field) => field.type.kind !== "array");
    return arePlain ? fields.map(({ name, type }, index) => ({ name, type, offsetBytes: offsets[index] ?? 0 })) : [];
  }
  if (type.kind !== "array" || classes.bytesOf(type.element) !== 1) return [];
  const written = run.partsOf(block).flatMap(({ cell, value }) => {
    const offsetBytes = indexOf(cell);
    const isOwn = cell.parent?.key === block.key && typeof offsetBytes === "number" && classes.bytesOf(cell.type) !== 1;
    return isOwn ? { name: value.cell?.name ?? cell.name, type: cell.type, offsetBytes } : [];
  });
  return written.sort((a, b) => a.offsetBytes - b.offsetBytes);
}

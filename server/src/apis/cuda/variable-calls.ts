import { hasAlias } from "../../index/types";
import { elementOf } from "../../link/calls/access";
import { dependsOnCaller, givenAt } from "../../link/calls/given";
import type { CallModel, Invocation } from "../../link/calls/model";
import { UNKNOWN, type Value } from "../../link/calls/values";

const FINDS_BY_NAME = ["cuModuleGetGlobal", "cuModuleGetGlobal_v2", "cuLibraryGetGlobal", "hipModuleGetGlobal"];

function alsoAsync(...names: string[]): string[] {
  return names.flatMap((name) => [name, `${name}Async`]);
}

const TO_ADDRESS = alsoAsync("cuMemcpyHtoD", "hipMemcpyHtoD");
const FROM_ADDRESS = alsoAsync("cuMemcpyDtoH", "hipMemcpyDtoH");
const TO_SYMBOL = alsoAsync("cudaMemcpyToSymbol", "hipMemcpyToSymbol");
const FROM_SYMBOL = alsoAsync("cudaMemcpyFromSymbol", "hipMemcpyFromSymbol");

/**
 * The copies between a host and the variables of a CUDA or HIP program. The linker follows a variable's address as it
 * does a kernel's handle, and takes what is copied for that kernel's only argument.
 */
export const variableCalls: CallModel = {
  bindingWords: [...FINDS_BY_NAME, ...TO_SYMBOL, ...FROM_SYMBOL],
  otherWords: [...TO_ADDRESS, ...FROM_ADDRESS],
  takes: "addresses",
  isKernelType: (type) => hasAlias(type, "CUdeviceptr", "hipDeviceptr_t"),
  isRefusal: () => false,

  called(call) {
    const { name, args, frame } = call;
    const { run } = frame;
    const [first = UNKNOWN, second = UNKNOWN, size = UNKNOWN, fourth = UNKNOWN] = args;
    if (FINDS_BY_NAME.includes(name)) {
      run.write(elementOf(first, 0, run), { ...UNKNOWN, origins: [run.kernelNamed(fourth, call)] });
      return UNKNOWN;
    }
    if (TO_ADDRESS.includes(name)) return copy(call, first, second, size);
    if (FROM_ADDRESS.includes(name)) return copy(call, second, first, size);
    if (!TO_SYMBOL.includes(name) && !FROM_SYMBOL.includes(name)) return undefined;
    const [symbol, data] = TO_SYMBOL.includes(name) ? [first, second] : [second, first];
    const isAtStart = args.length < 4 || fourth.number === 0;
    return isAtStart ? copy(call, handleOf(symbol, call), data, size) : UNKNOWN;
  },
};

/** A variable that the runtime is given itself stands for its own name. */
function handleOf({ cell }: Value, { frame }: Invocation): Value {
  if (cell?.role !== "variable" || !cell.declared) return UNKNOWN;
  return { ...UNKNOWN, origins: [{ kind: "function", name: cell.name, typeArguments: [], unit: frame.fn.unit }] };
}

function copy(call: Invocation, variable: Value, data: Value, size: Value): Value {
  const { run } = call.frame;
  if (!variable.origins) return UNKNOWN;
  const given = givenAt(data, run, size);
  const isOpen = dependsOnCaller(given, ...(given.type.kind === "void" ? [data] : []));
  return run.bind({ ...run.callOf(call, variable, isOpen), index: 0, given });
}

import { pointeeOf } from "../../flow/values";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { recordIn, type Type } from "../../model/types";
import type { View } from "../../workspace/view";
import type { Api, Passing } from "../launches/passing";
import { isOwnSource, Stores, traceOf } from "../launches/trace";

/** What the host passes as a kernel's argument, by value or in a buffer. */
export interface Argument {
  readonly kernel: string;
  readonly index: number;
  readonly type: Type;
}

const MAKES_KERNELS: Readonly<Record<Api, RegExp>> = {
  opencl: /\bclCreateKernel\s*\(|cl::(Kernel|make_kernel|compatibility)/,
  cuda: /\b((cu|hip)ModuleGetFunction|cuLibraryGetKernel)\s*\(/,
};

/** The types that a host file passes to kernels that it names, itself or through its headers' wrappers. */
export function argumentsIn(view: View): Argument[] {
  const { sources } = view.unit;
  const apis = (["opencl", "cuda"] as const).filter((api) => sources.some((source) => makesKernels(source, api)));
  return apis.flatMap((api) => {
    const trace = traceOf(view, api);
    const stores = new Stores([trace]);
    return trace.passings.flatMap((passing) => {
      const [kernel, ...others] = stores.resolve(passing.kernels) ?? [];
      const { index } = passing;
      const type = typePassed(passing, stores);
      const isSure =
        kernel?.kind === "kernel" && others.every((other) => other.kind === "kernel" && other.name === kernel.name);
      // A device pointer is itself a number, so under CUDA only records tell anything.
      return isSure && index !== undefined && type && (api === "opencl" || recordIn(type))
        ? { kernel: kernel.name, index, type }
        : [];
    });
  });
}

const makers = new WeakMap<Source, readonly Api[]>();

function makesKernels(source: Source, api: Api): boolean {
  const find = (): Api[] =>
    (["opencl", "cuda"] as const).filter((each) => isOwnSource(source) && MAKES_KERNELS[each].test(source.text));
  return cached(makers, source, find).includes(api);
}

function typePassed({ given, api }: Passing, stores: Stores): Type | undefined {
  const origins = stores.resolve(given.origins) ?? [];
  const held = origins.map((origin) => (origin.kind === "buffer" ? (origin.measured ?? origin.copied) : undefined));
  if (origins.some(({ kind }) => kind === "buffer"))
    return held.every((type) => type && recordIn(type) === recordIn(held[0] ?? type))
      ? (held[0] ?? undefined)
      : api === "cuda"
        ? pointeeOf(given)
        : undefined;
  if (given.form === "address" || api === "cuda") return pointeeOf(given) ?? given.type;
  return "statedBytes" in given ? given.measured : given.type;
}

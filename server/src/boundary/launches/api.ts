import { splitList } from "../../expressions/angles";
import { argumentsOf } from "../../expressions/names";
import { spanAt, stackOf } from "../../flow/frame";
import { elementPlace, peek, write } from "../../flow/places";
import { blankArms, type Call } from "../../flow/run";
import { constantIn, exactly } from "../../flow/sums";
import { bareTypeOf, type Origin, pointeeOf, type Typed, truthOf, type Value } from "../../flow/values";
import { ifCertain } from "../../model/certainty";
import { spell } from "../../model/token";
import { givenAs, givenAt, givenValue } from "./given";
import type { Api, Given, KernelCall, Launch, Passing } from "./passing";

/** For each call that takes an array of arguments, where that array is among its own. */
const ARRAY_AT: Readonly<Record<string, number>> = {
  cuLaunchKernel: 9,
  cuLaunchCooperativeKernel: 9,
  cuLaunchKernelEx: 2,
  hipModuleLaunchKernel: 9,
  cudaLaunchKernel: 3,
  cudaLaunchCooperativeKernel: 3,
  cudaLaunchKernelExC: 2,
  hipLaunchKernel: 3,
  hipLaunchCooperativeKernel: 3,
};
const FUNCTORS = ["KernelFunctor", "make_kernel"];
const GETS_FUNCTION = ["cuModuleGetFunction", "hipModuleGetFunction", "cuLibraryGetKernel"];
const MOST_ARGUMENTS = 256;

/** A function that names none of these, and calls none that does, has nothing to do with a launch. */
export const API_WORDS: Readonly<Record<Api, readonly string[]>> = {
  opencl: ["clCreateKernel", "clSetKernelArg", "clSetKernelArgSVMPointer", "setArg", "Kernel", ...FUNCTORS],
  cuda: [...GETS_FUNCTION, ...Object.keys(ARRAY_AT)],
};

/** Gives the calls of OpenCL, its C++ bindings, CUDA and HIP their meaning, over one run. */
export class ApiModel {
  readonly passings: Passing[] = [];
  private counted: Launch[] = [];
  private readonly enqueued: KernelCall[] = [];
  /** The kernels that were made in this run and have stayed in sight. */
  private readonly inSight = new Set<Origin>();

  constructor(private readonly root: string) {}

  get launches(): Launch[] {
    const known = this.enqueued.flatMap((call): Launch[] => {
      const [kernel, other] = call.kernels ?? [];
      const own = this.passings.filter(
        ({ kernels }) => !kernels || kernels.some((each) => each === kernel || each.kind !== "kernel"),
      );
      const indices = own.flatMap(({ index }) => index ?? []);
      return kernel && !other && this.inSight.has(kernel) && indices.length === own.length
        ? [{ ...call, indices: new Set(indices) }]
        : [];
    });
    return [...this.counted, ...known];
  }

  loseSightOf({ origins = [] }: Value): void {
    for (const origin of origins) this.inSight.delete(origin);
  }

  called(call: Call): Value | undefined {
    if (call.constructs) return this.constructed(call, call.constructs);
    const { name } = call.name;
    const { args, receiver, frame } = call;
    const [first = {}, second = {}, third = {}, fourth = {}] = args;
    if (name === "clCreateKernel" && args.length === 3) return this.kernelNamed(second);
    if (name === "clCreateBuffer" && args.length === 5) return buffer(third, fourth);
    if (name === "clSetKernelArg" && args.length === 4)
      return this.pass(call, first, second, givenAt(fourth, call, third));
    if (name === "clSetKernelArgSVMPointer" && args.length === 3)
      return this.pass(call, first, second, { ...givenValue(third), form: "address" });
    if (/^(clEnqueueNDRangeKernel|clEnqueueTask|enqueueNDRangeKernel)$/.test(name)) {
      this.enqueued.push(this.callOf(call, "opencl", name.startsWith("cl") ? second : first));
      return {};
    }
    if (/^(clReleaseKernel|clGetKernel\w*Info)$/.test(name)) return {};
    if (!receiver && (name === "Kernel" || name === "Buffer" || FUNCTORS.includes(name))) {
      const typed = { typeName: { name: call.name, scope: frame.scopeAt(call.node.at) } };
      const made = this.constructed(call, typed);
      return made && { ...made, ...typed };
    }
    if (name === "Local" || name === "__local") return { origins: [{ kind: "local memory" }] };
    if (GETS_FUNCTION.includes(name) && first.target) {
      write(first.target, this.kernelNamed(third), frame);
      return {};
    }
    if (Object.hasOwn(ARRAY_AT, name)) return this.launch(call, ARRAY_AT[name] as number);
    return receiver && this.calledOn(call, receiver);
  }

  private calledOn(call: Call, receiver: Value): Value | undefined {
    const { args, name } = call;
    const [first = {}, second = {}, third = {}] = args;
    if (name.name === "setArg" && isOfBindings(receiver) && args.length >= 2)
      return this.pass(call, receiver, first, args.length === 2 ? givenAs(second, call) : givenAt(third, call, second));
    if (name.name === "operator()" && args.length > 0 && functorOf(receiver)) {
      const launch = this.callOf(call, "opencl", receiver);
      for (const [index, value] of args.slice(1).entries())
        this.passings.push({ ...launch, index, given: givenValue(value), isConverted: true });
      return {};
    }
    // A functor's other arguments can be set on its kernel.
    if (name.name === "getKernel") this.counted = this.counted.filter(({ kernels }) => kernels !== receiver.origins);
    if (!/^(operator\(\)|get\w*)$/.test(name.name)) this.loseSightOf(receiver);
    return undefined;
  }

  private constructed(call: Call, typed: Typed): Value | undefined {
    const { args, frame, name } = call;
    const [first = {}, second, third = {}, fourth = {}] = args;
    if (!isOfBindings(typed)) return undefined;
    if (name.name === "Buffer") return buffer(third, fourth);
    const functor = functorOf(typed);
    if (name.name !== "Kernel" && !functor) return undefined;
    const kernel =
      second && second.origins?.[0]?.kind === "text"
        ? this.kernelNamed(second)
        : { origins: second ? undefined : (first.origins ?? (args[0] ? undefined : [])) };
    const list = functor && argumentsOf(functor.name);
    if (!functor || !list || list.some(({ text }) => text === "...")) return kernel;

    const launch = this.callOf(call, "opencl", kernel);
    const types = splitList(list);
    for (const [index, tokens] of types.entries()) {
      const declared = frame.typeNamed(tokens, functor.scope);
      const form = declared.typeName?.name.name === "LocalSpaceArg" ? "local memory" : "bytes";
      this.passings.push({ ...launch, index, given: { ...declared, form, name: spell(tokens), role: "variable" } });
    }
    // The rest can still be set on the kernel itself.
    if (second) this.counted.push({ ...launch, indices: new Set(types.keys()) });
    this.loseSightOf(kernel);
    return kernel;
  }

  private kernelNamed({ origins }: Value): Value {
    const kernels = origins?.flatMap((origin): Origin[] =>
      origin.kind === "text" ? [{ kind: "kernel", name: origin.text }] : [],
    );
    if (!kernels?.length || kernels.length !== origins?.length) return {};
    for (const kernel of kernels) this.inSight.add(kernel);
    return { origins: kernels };
  }

  private pass(call: Call, kernel: Value, index: Value, given: Given): Value {
    this.passings.push({ ...this.callOf(call, "opencl", kernel), index: constantIn(index.sum), given });
    return {};
  }

  private launch(call: Call, arrayAt: number): Value {
    const { args, frame } = call;
    const launch = this.callOf(call, "cuda", args[Number(/Ex/.test(call.name.name))] ?? {});
    const entriesOf = (pointer: Value | undefined): Value[] => {
      const first = pointer?.target;
      // `&args[0]` is as good as `args`.
      const array = first?.whole && first.key.endsWith("[0]") ? { ...pointer, target: first.whole } : pointer;
      const bare = array?.target && bareTypeOf(array.target);
      const count = bare?.kind === "array" ? Math.min(bare.count ?? 0, MOST_ARGUMENTS) : 0;
      return Array.from({ length: count }, (_, index) =>
        peek(elementPlace(array as Value, exactly(index), call), frame),
      );
    };
    const entries = entriesOf(args[arrayAt]);
    for (const [index, entry] of entries.entries())
      if (entry.target || (entry.erased && truthOf(entry) !== false) || entry.origins?.[0]?.kind === "buffer")
        this.passings.push({ ...launch, index, given: givenAt(entry, call), list: args[arrayAt]?.target?.key });
    if (entries.length > 0) this.counted.push({ ...launch, indices: new Set(entries.keys()) });

    // The last argument may list a block of parameters that the host has packed in a struct.
    const block = entriesOf(args[arrayAt + 1])
      .map(({ target }) => target && bareTypeOf(target))
      .find((type) => type?.kind === "record");
    const members = block?.kind === "record" ? (ifCertain(() => frame.view.engine.membersOf(block)) ?? []) : [];
    const areParameters = members.every(
      ({ name, field }) => !/pad|unused|reserved/i.test(name) && bareTypeOf(field)?.kind !== "array",
    );
    for (const [index, { name, field, offsetBits }] of areParameters && members.length > 1 ? members.entries() : [])
      this.passings.push({
        ...launch,
        index,
        given: {
          form: "bytes",
          name,
          type: field.type,
          role: "variable",
          offsetBytes: offsetBits / 8,
          blockLength: members.length,
        },
      });
    return {};
  }

  private callOf(call: Call, api: Api, kernel: Value): KernelCall {
    const outer = stackOf(call).slice(1).map(spanAt);
    return {
      api,
      kernels: kernel.origins,
      spans: [spanAt(call), ...outer],
      root: this.root,
      arms: blankArms(call.frame.run.arms),
    };
  }
}

/** A project's own `Kernel` or `Buffer` may count and convert its arguments in any way. */
function isOfBindings(typed: Typed): boolean {
  const bare = bareTypeOf(typed);
  return bare?.kind === "record"
    ? /^cl::/.test(bare.name)
    : (typed.typeName?.name.qualifiers[0] ?? "cl") === "cl" || /_ptr$|^vector$/.test(typed.typeName?.name.name ?? "");
}

function functorOf({ typeName }: Typed): Typed["typeName"] {
  return typeName && FUNCTORS.includes(typeName.name.name) ? typeName : undefined;
}

function buffer(size: Value, data: Value): Value {
  return {
    origins: [
      { kind: "buffer", measured: size.measured, copied: truthOf(data) === false ? undefined : pointeeOf(data) },
    ],
  };
}

import { passesFor } from "../../apis/cuda/passes";
import { areExclusive } from "../../flow/run";
import type { Origin } from "../../flow/values";
import type { ArgumentFault } from "../../link/argument-fault";
import type { Boundary, Sides } from "../../link/boundary";
import { cached, groupBy, unique, uniqueBy } from "../../model/collections";
import { type Span, spanKey } from "../../model/source";
import { countOf, listOf } from "../../model/text";
import type { Target } from "../../targets/target";
import type { Hosts } from "../../workspace/buildable";
import { isDoubtful } from "../../workspace/doubt";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { tracedHosts } from "./hosts";
import { KernelFinder } from "./kernel-finder";
import type { Api, Given, KernelCall, Launch, Passing, Store, Trace } from "./passing";
import { storesElsewhere } from "./reassigned";
import { type Signature, signaturesOfFunction, signaturesOtherwise } from "./signatures";
import { rerun, Stores } from "./trace";
import { sizeVerdict, type Verdict, verdictOn } from "./verdict";

/** How far after a call a test may say that it expects the call to fail. */
const EXPECTATION_REACH = 400;
const INCLUDE_GUARD = /_H(PP)?_*$/;

/** Compares what C and C++ hosts pass to kernels with the kernels' parameters. */
export function checkLaunches(workspace: Workspace, sides: Sides, boundary: Boundary): ArgumentFault[] {
  const opencl = sides.devices.filter(({ system }) => system === "opencl");
  const check = (hosts: Hosts, api: Api, devicesBeside: (host: Target) => readonly Target[]): ArgumentFault[] => {
    const faulty = new Map<View, Set<string>>();
    return [...groupBy(tracedHosts(workspace, hosts, api), ({ view }) => view.target)].flatMap(([target, own]) => {
      // A function that is right on one host is not run again for another like it.
      const chosen = own.map(({ view, like, traceOf }) => {
        const trace = traceOf(like ?? view);
        if (!like) return { view, trace, traceOf };
        const roots = faulty.get(like);
        const { passings = [], launches = [] } = roots?.size ? (rerun(roots, like, view, api) ?? traceOf(view)) : {};
        return { view, trace: { ...trace, passings, launches }, traceOf };
      });
      const faultsWith = (elsewhere: readonly Store[]): ArgumentFault[] =>
        devicesBeside(target).flatMap((device) => {
          const launches = new LaunchCheck(workspace, boundary, chosen, elsewhere, device);
          return chosen.flatMap(({ view, trace, traceOf }) => {
            let faults = launches.faultsIn(
              view,
              trace,
              cached(faulty, view, () => new Set()),
            );
            // A fault stands only if every flag that the build may give leaves it there.
            for (const { view: other } of faults.length > 0 ? view.otherBuilds : []) {
              const there = new Set(launches.faultsIn(other, traceOf(other), new Set()).map(placeOf));
              faults = faults.filter((fault) => there.has(placeOf(fault)));
            }
            return faults;
          });
        });
      // More stores can only take faults away, so the rest of the project is searched only when there are some.
      const faults = faultsWith([]);
      const elsewhere = faults.length > 0 ? storesElsewhere(chosen, workspace, hosts, api) : [];
      return elsewhere.length > 0 ? faultsWith(elsewhere) : faults;
    });
  };
  const hasKernels = (dialect: string): boolean => boundary.builds.some(({ view }) => view.recipe.dialect === dialect);
  return [
    ...(opencl.length > 0 ? check(sides.hosts, "opencl", () => opencl) : []),
    ...passesFor(sides)
      .filter(({ dialect }) => hasKernels(dialect))
      .flatMap(({ hosts, devicesBeside }) => check(hosts, "cuda", devicesBeside)),
  ];
}

function placeOf({ host, subject }: ArgumentFault): string {
  return `${spanKey(host.span)} ${subject}`;
}

interface Judged {
  readonly passing: Passing;
  /** The same for two calls that set one argument of one kernel. */
  readonly slot: string;
  readonly isSurplus: boolean;
  readonly fault: ArgumentFault | undefined;
}

/** The launches of all host files, on one host target and one device. */
class LaunchCheck {
  private readonly stores: Stores;
  private readonly pairs: ReadonlySet<string>;
  private readonly kernels: KernelFinder;
  /** The files that make a kernel of each name, which are those that know its program. */
  private readonly makers = new Map<Origin, View>();

  constructor(
    private readonly workspace: Workspace,
    boundary: Boundary,
    hosts: readonly { readonly view: View; readonly trace: Trace }[],
    elsewhere: readonly Store[],
    private readonly device: Target,
  ) {
    this.kernels = new KernelFinder(boundary, device);
    this.stores = new Stores([...hosts.map(({ trace }) => trace), { stores: elsewhere }]);
    this.pairs = new Set(boundary.pairs.map(({ host, device }) => `${spanKey(host.span)} ${spanKey(device.span)}`));
    for (const { view, trace } of hosts)
      for (const { origins = [] } of trace.stores) for (const origin of origins) this.makers.set(origin, view);
  }

  /** `roots` gathers the functions in which the runs that met a fault began. */
  faultsIn(view: View, trace: Trace, roots: Set<string>): ArgumentFault[] {
    const judged = trace.passings.filter(({ isConverted }) => !isConverted).map((passing) => this.judge(passing, view));
    const slots = groupBy(judged, ({ slot }) => slot);
    // Where branches pass different things, each is meant for one build of the kernel.
    const entryOf = ({ passing: { root, list, index } }: Judged): string => `${root} ${list} ${index}`;
    // One array may serve several kernels, of which some take only its first entries.
    const taken = new Set(judged.filter(({ isSurplus }) => !isSurplus).map(entryOf));
    const faulty = judged
      .filter((each) => !(each.isSurplus && each.passing.list && taken.has(entryOf(each))))
      .filter(
        ({ fault, slot, passing }) =>
          fault && !slots.get(slot)?.some((other) => !other.fault && areExclusive(passing.arms, other.passing.arms)),
      );
    const stackKey = ({ passing }: Judged, length: number): string =>
      `${passing.index} ${passing.spans.slice(0, length).map(spanKey)}`;
    const own = new Set(faulty.map((each) => stackKey(each, each.passing.spans.length)));
    // A fault of a wrapper's own is not one of each caller.
    const innermost = faulty.filter(
      (each) => !each.passing.spans.some((_, length) => length > 0 && own.has(stackKey(each, length))),
    );
    for (const { passing } of faulty) roots.add(passing.root);
    const short = trace.launches.flatMap((launch) => {
      const fault = this.missing(launch, view);
      if (fault) roots.add(launch.root);
      return fault ?? [];
    });
    return [...innermost.flatMap(({ fault }) => fault ?? []), ...short];
  }

  private judge(passing: Passing, host: View): Judged {
    const { index, api, root } = passing;
    const given = { ...passing.given, origins: this.stores.resolve(passing.given.origins) };
    const signatures = this.signaturesOf(passing, host);
    const [first] = signatures;
    const slot = `${root} ${index} ${signatures.map(({ kernel }) => kernel.name.text)}`;
    const name = index === undefined ? undefined : first?.parameters[index]?.name;
    const subject = index === undefined ? "an argument" : `argument ${index}${name ? ` ('${name}')` : ""}`;
    const arePaired = ({ span }: { span: Span }, device: { span: Span }): boolean =>
      this.pairs.has(`${spanKey(span)} ${spanKey(device.span)}`);
    // A block may group the same bytes otherwise than the kernel's parameters do.
    const isRegrouped = ({ parameters }: Signature): boolean =>
      given.blockLength !== undefined && given.blockLength !== parameters.length;
    const verdictIn = (signature: Signature): Verdict | undefined =>
      index === undefined || isRegrouped(signature)
        ? undefined
        : index < signature.parameters.length
          ? verdictOn(given, index, { api, host, signature, arePaired })
          : surplus(passing, signature);

    const verdict = this.unanimous(signatures, verdictIn);
    const size = verdict?.severity === "error" ? undefined : sizeVerdict(given, host);
    const span = (index !== undefined && first?.parameters[index]?.span) || first?.kernel.name.span;
    const found = size ? { ...size, given: size.statement, wanted: "" } : verdict;
    const isSure = found && !this.restsOnGuess(given, host) && !passing.spans.some(expectsFailure);
    return {
      passing,
      slot,
      isSurplus: first !== undefined && (index ?? 0) >= first.parameters.length,
      fault: isSure
        ? { ...this.faultOf(passing, host, signatures, subject, found, span), statement: size?.statement }
        : undefined,
    };
  }

  private missing(launch: Launch, host: View): ArgumentFault | undefined {
    const signatures = this.signaturesOf(launch, host);
    const verdict = this.unanimous(signatures, ({ parameters, kernel }): Verdict | undefined => {
      const lacking = parameters.flatMap(({ name }, index) =>
        launch.indices.has(index) ? [] : `${index} ('${name}')`,
      );
      if (lacking.length === 0 || kernel.templateParameters.some(({ isPack }) => isPack)) return undefined;
      const consequence =
        launch.api === "cuda" ? "The runtime reads past the end of the array." : "The runtime refuses the launch.";
      return {
        severity: "error",
        given: `short of argument${lacking.length > 1 ? "s" : ""} ${listOf(lacking)}`,
        wanted: `the kernel has ${countOf(parameters.length, "parameter")}`,
        consequence,
      };
    });
    const isMeant = launch.spans.some(expectsFailure);
    return verdict && !isMeant
      ? this.faultOf(launch, host, signatures, "the argument list", verdict, signatures[0]?.kernel.name.span)
      : undefined;
  }

  /** A handle that may be one of several kernels is at fault only if it suits none, in any build. */
  private unanimous(
    signatures: readonly Signature[],
    verdictIn: (signature: Signature) => Verdict | undefined,
  ): Verdict | undefined {
    const verdicts = signatures.map(verdictIn);
    if (verdicts.includes(undefined)) return undefined;
    const mildest = verdicts.find((each) => each?.severity !== "error") ?? verdicts[0];
    return signatures.every((signature) => signaturesOtherwise(signature, this.workspace).every(verdictIn))
      ? mildest
      : undefined;
  }

  private faultOf(
    { spans }: KernelCall,
    host: View,
    signatures: readonly Signature[],
    subject: string,
    verdict: Verdict,
    place: Span | undefined,
  ): ArgumentFault {
    const { severity, consequence, given, wanted } = verdict;
    const span = spans.at(-1) as Span;
    const [first, ...others] = unique(signatures.map(({ kernel }) => kernel.name.text));
    return {
      severity,
      consequence,
      subject,
      callee:
        first === undefined
          ? "this launch"
          : `kernel '${first}'${others.length > 0 ? ` and ${countOf(others.length, "other")}` : ""}`,
      host: { target: host.target, span, is: given },
      device: { target: this.device, span: place ?? span, is: wanted },
      program: (signatures[0]?.view ?? host).recipe.main.file.path,
    };
  }

  /** None unless every kernel that the handle may be is found. */
  private signaturesOf({ kernels, api }: KernelCall, host: View): Signature[] {
    const lists = (this.stores.resolve(kernels) ?? []).map((origin) => {
      if (origin.kind === "kernel") return this.kernels.named(origin.name, this.makers.get(origin) ?? host);
      if (origin.kind !== "function" || api !== "cuda") return [];
      const own = signaturesOfFunction(origin, host, this.device);
      return own.length > 0 ? own : this.kernels.named(origin.name.name, host);
    });
    return lists.some(({ length }) => length === 0) ? [] : uniqueBy(lists.flat(), (signature) => signature);
  }

  /** Whether the host's type is a typedef that the build may set otherwise. */
  private restsOnGuess({ type, measured }: Given, host: View): boolean {
    const names: string[] = [];
    for (let alias of [type, measured])
      for (; alias?.kind === "alias"; alias = alias.aliased) names.push(alias.name.replace(/.*::/, ""));
    // A name such as `u64` means the same under any setting.
    const entries = names
      .filter((name) => !/^cl_|(8|16|32|64)(_t)?$/.test(name))
      .flatMap((name) => host.unit.entriesNamed(name));
    return entries.some(
      ({ item, assumed }) =>
        !item.tokens[0]?.span.file.builtIn &&
        assumed.some((each) => !INCLUDE_GUARD.test(each.macro) && isDoubtful(each, host, this.workspace)),
    );
  }
}

function surplus({ api, spans, arms }: Passing, { parameters, kernel }: Signature): Verdict | undefined {
  if (kernel.templateParameters.some(({ isPack }) => isPack)) return undefined;
  // The host may have asked how many there are.
  if (arms.length > 0 && spans[0].file.text.includes("CL_KERNEL_NUM_ARGS")) return undefined;
  const wanted = `the kernel has only ${countOf(parameters.length, "parameter")}`;
  return api === "cuda"
    ? { severity: "warning", given: "passed", wanted, consequence: "It is ignored." }
    : { severity: "error", given: "set", wanted, consequence: "The runtime refuses the index." };
}

/** A test of a runtime passes a wrong argument on purpose, and then names the error that it wants. */
function expectsFailure({ file, offset }: Span): boolean {
  const [own = ""] = file.text.slice(offset + 20, offset + EXPECTATION_REACH).split(/clSetKernelArg\s*\(|setArg\s*\(/);
  return /CL_INVALID_(ARG|KERNEL_ARGS|MEM_OBJECT)/.test(own + file.lineText(file.positionAt(offset).line));
}

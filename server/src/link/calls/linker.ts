import type { Facts } from "../../index/facts";
import type { FunctionFact } from "../../index/summary";
import { isNumber, type TypeFact } from "../../index/types";
import { addTo, cached, unique } from "../../model/collections";
import { type Cell, indexOf } from "./cells";
import { Classes } from "./classes";
import type { Binding, Effects, KernelCall, Launch } from "./effects";
import { enterFirst } from "./frames";
import { HandleResolver } from "./handles";
import type { CallModel } from "./model";
import { type Context, MOST_STEPS, OutOfSteps, Run } from "./run";
import { Stores } from "./stores";
import { type FunctionOrigin, isOpen, type Origins } from "./values";

/** A kernel that a handle may be. `unit` is where its name is written. */
export type Kernel = NamedKernel | FunctionOrigin;

export interface NamedKernel {
  readonly kind: "named";
  readonly name: string;
  readonly unit: string;
  readonly site: string;
  /** It is one of the texts that the call at `site` was given, and may be no kernel's name. */
  readonly isPresumed?: boolean | undefined;
}

/** A call, with every kernel that its handle may be. Undefined where one of them is not known. */
export type Linked<Call> = Call & {
  readonly kernels: readonly Kernel[] | undefined;
  /** It is open, and the runs of its function's callers stand for it. */
  readonly isCovered: boolean;
};

export type LinkedBinding = Linked<Binding>;

/** A buffer is followed up through this many callers. Each of those repeats all the calls below it. */
const MOST_BUFFER_LEVELS = 2;

/**
 * Finds what hosts pass to kernels through one API.
 *
 * It runs each function that calls the API. One whose effects depend on its parameters is a *wrapper*: its callers are
 * run too, with the wrapper as a part of them, and so on up the call graph until nothing is left open. Members and
 * globals are joined afterwards, by `Stores`.
 */
export class Linker implements Context {
  readonly classes: Classes;
  readonly wrappers = new Map<string, Set<string>>();
  readonly makers = new Map<string, FunctionFact[]>();
  readonly carriers = new Set<string>();
  readonly namers = new Set<string>();
  readonly entryPoints = new Map<string, string>();
  /** The functions that were run only in part, each with the reason. */
  readonly cutShort = new Map<FunctionFact, string>();
  bindings: readonly LinkedBinding[] = [];
  launches: readonly Linked<Launch>[] = [];
  /** The kernels that went out of sight, and those whose parameters the host has the runtime count. */
  escaped: readonly Kernel[] = [];
  counted: readonly Kernel[] = [];
  private readonly runs = new Map<string, readonly Run[]>();
  private readonly pending = new Map<string, FunctionFact>();
  /** The members and globals on the way to a kernel or a buffer, by their labels. */
  private readonly holders = new Map<string, NonNullable<Cell["declared"]>>();
  private readonly usersRun = new Set<string>();
  /** For each function that leaves only a buffer to its callers, how many such functions it is above a call. */
  private readonly bufferLevels = new Map<string, number>();
  private runCount = 0;

  constructor(
    readonly facts: Facts,
    readonly model: CallModel,
  ) {
    this.classes = new Classes(facts);
    const setters = model.bindingWords.flatMap((word) => facts.functionsMentioning(word));
    if (setters.length === 0) return;
    this.add([...setters, ...model.otherWords.flatMap((word) => facts.functionsMentioning(word))]);
    this.settle();
  }

  get functionsRun(): FunctionFact[] {
    return [...this.runs.values()].flatMap(([run]) => run?.root ?? []);
  }

  /** Before a call is said to be at fault, all the code that can reach its kernel must have been run. */
  runUsersOf(handles: readonly Origins[]): void {
    for (let cell of handles.flatMap(cellsBehind)) {
      while (!cell.declared && cell.parent) cell = cell.parent;
      if (!cell.declared || this.usersRun.has(cell.label)) continue;
      this.usersRun.add(cell.label);
      this.add(this.facts.functionsMentioning(cell.declared.word, [cell.declared.path]));
    }
    this.settle();
  }

  /** Whether an object that holds a kernel goes to a function that the workspace does not define. */
  isHolderHandedOver(handle: Origins): boolean {
    const holders = cellsBehind(handle).flatMap(({ role, parent }) => (role === "member" && parent ? parent.type : []));
    const holds = (type: TypeFact): boolean =>
      holders.some((holder) => holder.kind === "class" && this.classes.areRelated(holder, type));
    const calls = this.effects.flatMap(({ handedOver }) => handedOver);
    return calls.some(({ type, callee }) => holds(type) && this.facts.functionsAnywhere(callee).length === 0);
  }

  /** Whether code that is out of sight gets a kernel between a binding and its launch. */
  isInterrupted(binding: Binding): boolean {
    return this.runs.get(binding.root)?.some(({ effects }) => effects.isInterrupted(binding)) ?? true;
  }

  /** The names of the wrappers that set arguments. */
  get setterNames(): string[] {
    const setters = [...this.runs.values()]
      .flat()
      .filter(({ effects }) => effects.bindings.some(({ isOpen }) => isOpen));
    return unique(setters.map(({ root }) => root.name));
  }

  /** The units in which a call that may be one of a wrapper that sets arguments could not be followed. */
  get unitsWithLostCalls(): string[] {
    const runs = [...this.runs.values()].flat();
    const names = this.setterNames;
    return runs.filter(({ lostCalls }) => names.some((name) => lostCalls.has(name))).map(({ root }) => root.unit);
  }

  private get effects(): Effects[] {
    return [...this.runs.values()].flat().map(({ effects }) => effects);
  }

  /** `name` is that of a new wrapper, for which a function that passed it over is run again. */
  private add(functions: readonly FunctionFact[], name?: string): void {
    for (const fn of functions) {
      const runs = this.runs.get(fn.key);
      if (!runs || (name && runs.some(({ passedOver }) => passedOver.has(name)))) this.pending.set(fn.key, fn);
    }
  }

  private settle(): void {
    while (this.pending.size > 0) {
      for (const [key, fn] of this.pending) {
        this.pending.delete(key);
        this.runFunction(fn);
      }
      this.resolve();
    }
  }

  private runFunction(fn: FunctionFact): void {
    // A run copies an object whole. Run by itself, a copy constructor would give each object every other's kernel.
    const body = isCopier(fn) ? undefined : this.facts.bodyOf(fn);
    const runOn = (holder: FunctionFact["holder"]): Run => {
      const run = new Run(this, fn, this.runCount++);
      try {
        if (body) enterFirst(run, body, holder);
      } catch (error) {
        if (!(error instanceof OutOfSteps)) throw error;
        this.cutShort.set(fn, `it passes the limit of ${MOST_STEPS} expressions`);
      }
      run.state = undefined;
      return run;
    };
    const first = runOn(fn.holder);
    const runs = [first, ...(first.madeCount > 0 ? Array.from(first.overriders.values(), runOn) : [])];
    this.runs.set(fn.key, runs);
    if (runs.some(({ needsCallers }) => needsCallers)) this.addWrapper(fn);
    else if (first.hasOpenBuffer) this.followBufferUp(first);
    for (const { declared } of first.effects.blocks)
      for (const { name } of declared ? this.facts.functionsMentioning(declared.word, [declared.path]) : [])
        this.alwaysEnter(name);
    for (const { cell, origins } of first.effects.stores) {
      const [origin] = origins ?? [];
      if (origin?.kind === "function") this.addEntryPoint(cell, origin.name);
    }
  }

  private alwaysEnter(name: string): void {
    if (!this.namers.has(name)) this.add(this.functionsRun, name);
    this.namers.add(name);
  }

  private followBufferUp({ root, entered }: Run): void {
    const level = 1 + Math.max(0, ...Array.from(entered, (key) => this.bufferLevels.get(key) ?? 0));
    this.bufferLevels.set(root.key, level);
    if (level <= MOST_BUFFER_LEVELS) this.addWrapper(root);
  }

  private addWrapper(fn: FunctionFact): void {
    const { name, holder, place, key } = fn;
    const keys = cached(this.wrappers, name, () => new Set());
    if (keys.has(key)) return;
    keys.add(key);
    const [run] = this.runs.get(key) ?? [];
    if (holder && run && run.madeCount > 0 && run.effects.bindings.length === 0) addTo(this.makers, name, fn);
    if (holder?.kind === "class" && run?.effects.bindings.some((each) => isOpen({ origins: each.handle }))) {
      this.carriers.add(holder.key);
      this.add(this.functionsRun, holder.name);
    }
    const paths = holder?.kind === "class" ? this.classes.pathsOf(holder) : undefined;
    // An operator is called on a variable, whose class is all that the code names.
    const word = holder?.kind === "class" && name.startsWith("operator") ? holder.name : name;
    // A virtual method is called through its bases, whose names say little.
    const receiver = holder?.kind === "class" && !this.classes.isVirtual(holder, name) ? holder.name : undefined;
    this.add(this.facts.functionsMentioning(word, fn.isPrivateToUnit ? [place.path] : paths, receiver), name);
    // Other wrappers may call it on behalf of functions that do not name it.
    this.add(this.functionsRun, name);
  }

  private addEntryPoint({ label, declared }: Cell, name: string): void {
    const { bindingWords, otherWords } = this.model;
    if (!declared || this.entryPoints.has(label) || ![...bindingWords, ...otherWords].includes(name)) return;
    this.entryPoints.set(label, name).set(declared.word, name);
    for (const fn of this.facts.functionsMentioning(declared.word, [declared.path])) this.pending.set(fn.key, fn);
    this.add(this.functionsRun, "operator()");
  }

  /** Joins the runs. That may show more functions to be worth running. */
  private resolve(): void {
    const { effects } = this;
    const entered = new Set([...this.runs.values()].flat().flatMap((run) => [...run.entered]));
    const bindings = effects.flatMap((each) => each.bindings);
    const setters = new Set(bindings.map(({ units }) => units.at(-1)));
    const stores = new Stores(
      effects.flatMap((each) => [...each.initialValues.values(), ...each.stores]),
      this.classes,
      {
        assignersOf: ({ label, declared }) => {
          if (!declared || this.holders.has(label)) return;
          this.holders.set(label, declared);
          this.add(this.facts.functionsAssigning(declared.word, [declared.path]));
        },
        hasCallers: (fn) => {
          if ((this.bufferLevels.get(fn.key) ?? 0) > MOST_BUFFER_LEVELS) return false;
          this.addWrapper(fn);
          return entered.has(fn.key);
        },
        resultOf: (name) => this.alwaysEnter(name),
        isProgram: (unit) => this.facts.functionsIn(unit, "main").length > 0,
        setsArguments: (unit) => setters.has(unit),
      },
    );
    const unitOf = ({ units }: KernelCall): string => units.at(-1) ?? "";
    const handles = new HandleResolver(stores, this.classes);
    const linked = <Call extends KernelCall>(call: Call): Linked<Call> => ({
      ...call,
      kernels: isOpen({ origins: call.handle })
        ? undefined
        : handles.kernelsOf(call.handle, call.presumed, unitOf(call)),
      isCovered: call.isOpen && entered.has(call.root),
    });
    this.bindings = bindings.map((binding) => {
      const { given, indexCell } = binding;
      // A host may keep a buffer's handle in a pointer to its elements.
      const mayBeBuffer =
        given.isBuffer ||
        (this.model.takes === "sizes" && given.type.kind === "pointer" && isNumber(given.type.element));
      const origins = mayBeBuffer ? stores.resolve(given.origins, unitOf(binding)) : given.origins;
      const key = indexCell && indexOf(indexCell);
      const parameterName =
        indexCell && typeof key === "string" && stores.isKeyedByOwnName(indexCell) ? key : binding.parameterName;
      return { ...linked(binding), given: { ...given, origins }, parameterName };
    });
    this.launches = effects.flatMap((each) => each.launches.map(linked));
    const kernelsIn = (lists: readonly Origins[]): Kernel[] =>
      lists.flatMap((origins) => origins?.flatMap((origin) => handles.kernelsOf([origin], undefined, "") ?? []) ?? []);
    // The callers of a function that nobody is seen to call may do anything with its result.
    const uncalled = [...this.runs].flatMap(([key, runs]) => (entered.has(key) ? [] : runs));
    const results = uncalled.flatMap((run) => run.effects.results);
    this.escaped = kernelsIn([...effects.flatMap((each) => each.escapes), ...results]);
    this.counted = kernelsIn(effects.flatMap((each) => each.counted));
  }
}

/** Whether a function is its class's copy or move constructor. */
function isCopier({ holder, name, parameters: [only, other] }: FunctionFact): boolean {
  const takesOwnClass = holder?.kind === "class" && only?.type?.kind === "class" && only.type.key === holder.key;
  return takesOwnClass && !other && name === holder.name;
}

/** The members and globals that hold a kernel or its name. */
function cellsBehind(origins: Origins = []): Cell[] {
  return origins.flatMap((origin) => {
    if (origin.kind === "kernel") return cellsBehind(origin.names);
    return origin.kind === "stored" ? origin.cell : [];
  });
}

import type { Facts } from "../../index/facts";
import type { FunctionFact, Lambda } from "../../index/summary";
import { isNumber, type Place, type TypeFact } from "../../index/types";
import { cached } from "../../model/collections";
import { type Cell, isAggregate, OWN_NAME, partOf, type Root, rootCell } from "./cells";
import type { Classes } from "./classes";
import { type Arm, type Binding, Effects, type KernelCall, type Launch } from "./effects";
import type { Generics } from "./generics";
import type { CallModel, Invocation } from "./model";
import { type Entry, initialValue, isPlainLocal, type State, setIn } from "./state";
import { eitherValue, holdsText, isOpen, type Origin, parameterOwnerOf, type Value } from "./values";

export const MOST_STEPS = 200_000;

/** Thrown to end a run that has used up its steps. */
export class OutOfSteps extends Error {}

/** What all the runs of one link share. */
export interface Context {
  readonly facts: Facts;
  readonly classes: Classes;
  readonly model: CallModel;
  /** By name, the keys of the functions whose effects depend on their callers. */
  readonly wrappers: ReadonlyMap<string, ReadonlySet<string>>;
  /** By name, those of them that are methods, and make kernels but set no argument. */
  readonly makers: ReadonlyMap<string, readonly FunctionFact[]>;
  /** The keys of the classes that have a method which sets an argument for its caller. */
  readonly carriers: ReadonlySet<string>;
  /** The names of the functions that give kernels or their names, or pack their arguments. */
  readonly namers: ReadonlySet<string>;
  /** By the labels of the cells that hold them, the functions of the API that the host loads at run time. */
  readonly entryPoints: ReadonlyMap<string, string>;
}

/** One call of a function, under way. */
export interface Frame {
  readonly run: Run;
  readonly fn: FunctionFact;
  readonly variables: Map<number, Cell>;
  /** The variables that end with their blocks. */
  readonly owned: Cell[];
  readonly self: Cell | undefined;
  readonly generics: Generics;
  readonly caller: Invocation | undefined;
  readonly depth: number;
  readonly returned: Value[];
  /** The states at the jumps of each kind that have not yet arrived. */
  readonly jumps: Partial<Record<"return" | "break" | "continue" | "goto", State>>;
}

/** Whether a member that is written may be one that is known by another way to it. */
function mayBeAlias(written: Cell, other: Cell): boolean {
  if (written.label !== other.label) return false;
  if (written.root.id === other.root.id) return !written.isExact;
  return isNumber(written.type) && written.root.kind === "outside" && other.root.kind !== "local";
}

/** One pass through a function and the wrappers that it calls, taking every branch that a constant does not rule out. */
export class Run {
  readonly effects = new Effects();
  state: State = new Map();
  arm: Arm | undefined;
  /** While a loop is tried out, the cells that it writes. Every branch is then taken. */
  written: Map<string, Cell> | undefined;
  /** The keys of the functions that were run as a part of it, and the names of those that were not. */
  readonly entered = new Set<string>();
  readonly passedOver = new Set<string>();
  /** The names of the calls for which no function was found. */
  readonly lostCalls = new Set<string>();
  /** The classes that override a method which the first function calls on its own object. */
  readonly overriders = new Map<string, TypeFact>();
  /** It does something with a kernel or a buffer that only its callers can complete. */
  needsCallers = false;
  /** It passes a kernel a buffer that its callers choose. */
  hasOpenBuffer = false;
  /** It has expanded a pack whose length only callers know, so no count or index since then can be trusted. */
  hasUnknownPack = false;
  /** It has branched on a template's argument, so only callers know which of its calls are made. */
  hasOpenBranch = false;
  /** How many kernels and buffers it has made. */
  madeCount = 0;
  /** The keys of the globals and the containers whose initial values it has noted. */
  readonly globalsMet = new Set<string>();
  /** While the top level of a loop that counts its turns from 0 is run, the key of its counter. */
  turnCounter: string | undefined;
  readonly lambdasUnderWay = new Set<Lambda>();
  /** The keys of the classes into which a value is being converted. */
  readonly conversionsUnderWay = new Set<string>();
  /** The keys of the numbers that may change at any time. */
  private readonly distrusted = new Set<string>();
  /** For each cell, the keys of the parts that have ever been written. */
  private readonly partKeys = new Map<string, Set<string>>();
  private steps = 0;
  private serial = 0;

  constructor(
    readonly context: Context,
    readonly root: FunctionFact,
    /** No other run of the link has it. */
    private readonly id: number,
  ) {}

  step(): void {
    if (++this.steps > MOST_STEPS) throw new OutOfSteps();
  }

  newRoot(kind: Root["kind"], parameterOf?: FunctionFact): Root {
    return { kind, id: `#${this.id}.${this.serial++}`, parameterOf };
  }

  newCell(type: TypeFact, name = ""): Cell {
    return rootCell(this.newRoot("local"), type, name, name ? "variable" : "temporary");
  }

  /** The cell that a value was read from, or else a new one that holds it. */
  cellOf(value: Value): Cell {
    if (value.cell) return value.cell;
    const cell = this.newCell(value.type);
    this.initialise(cell, value);
    return cell;
  }

  read(cell: Cell): Value {
    const value = this.state?.get(cell.key)?.value ?? initialValue(cell);
    const number = this.distrusted.has(cell.key) ? undefined : value.number;
    return { ...value, type: cell.type, number, cell, holdsBits: value.holdsBits || cell.overlaps };
  }

  /** Code that is not followed has a way to a number, so it is never known again. */
  distrust(cell: Cell): void {
    if (isNumber(cell.type)) this.distrusted.add(cell.key);
  }

  write(cell: Cell, value: Value): void {
    const { parent } = cell;
    // The cell may be one that is known by another label.
    if (parent && (cell.overlaps || !cell.isExact)) this.forgetParts(parent);
    if (cell.role === "member") this.forgetWhere((other) => mayBeAlias(cell, other));
    if (parent?.type.kind === "array") this.state?.delete(parent.key);
    if (!isNumber(cell.type) && !isPlainLocal(cell) && value.cell?.key !== cell.key) this.forgetParts(cell);
    if (this.madeCount > 0 && cell.parent && parameterOwnerOf(cell) && !isNumber(cell.type)) this.needsCallers = true;
    this.initialise(cell, value);
  }

  /** Writes to a cell of which nothing is known yet. */
  initialise(cell: Cell, value: Value): void {
    const { state } = this;
    this.written?.set(cell.key, cell);
    if (cell.label === OWN_NAME || (!isNumber(cell.type) && !isPlainLocal(cell)))
      this.effects.stores.push({ cell, origins: value.origins, presumed: value.presumed, unit: this.root.unit });
    if (!isNumber(cell.type)) this.storeInAliases(cell, value);
    if (!state || !cell.isExact) return;
    // An array of characters holds its text as a whole.
    if (!isAggregate(cell.type) || holdsText(value)) this.hold(cell, value);
    else if (value.cell) this.copyParts(value.cell, cell);
  }

  /** What is written through a pointer that may be one of several may be behind any of them. */
  private storeInAliases(cell: Cell, { origins, presumed }: Value): void {
    for (const pointee of cell.parent ? (cell.root.pointees ?? []) : []) {
      const within = (part: Cell): Cell => (part.parent?.parent ? partOf(within(part.parent), part) : pointee);
      const alias = within(cell);
      if (!isPlainLocal(alias)) this.effects.stores.push({ cell: alias, origins, presumed, unit: this.root.unit });
      const value = eitherValue(this.read(alias), { type: alias.type, origins });
      if (this.state?.has(alias.key)) this.hold(alias, value);
    }
  }

  /** A cell is presumed to hold a kernel, whatever the stores since the first `storeCount` have put there. */
  presume(cell: Cell, presumed: Origin, storeCount: number): void {
    const { stores } = this.effects;
    if (isPlainLocal(cell)) {
      this.hold(cell, { ...this.read(cell), presumed });
      return;
    }
    const since = stores.splice(storeCount);
    for (const store of since) stores.push(store.cell.key === cell.key ? { ...store, presumed } : store);
    stores.push({ cell, origins: [], presumed, unit: this.root.unit });
  }

  /** What a cell and its parts held is no longer known. */
  forget(cell: Cell): void {
    this.write(cell, { type: cell.type });
  }

  /** What other functions store in the cell's parts counts again. */
  forgetParts(cell: Cell): void {
    for (const part of this.partsOf(cell)) {
      this.written?.set(part.cell.key, part.cell);
      this.state?.delete(part.cell.key);
    }
    if (isAggregate(cell.type)) this.state?.delete(cell.key);
  }

  /** What other functions store in some cells counts again. */
  forgetWhere(isChanged: (cell: Cell) => boolean): void {
    for (const { cell } of this.state?.values() ?? []) {
      if (!isChanged(cell)) continue;
      this.written?.set(cell.key, cell);
      this.state?.delete(cell.key);
    }
  }

  /** What is known of a cell's parts, at any depth. */
  partsOf({ key }: Cell): Entry[] {
    return [...(this.partKeys.get(key) ?? [])].flatMap((part) => this.state?.get(part) ?? []);
  }

  private hold(cell: Cell, value: Value): void {
    if (this.state) setIn(this.state, cell, value);
    for (let whole = cell.parent; whole; whole = whole.parent)
      cached(this.partKeys, whole.key, () => new Set()).add(cell.key);
  }

  private copyParts(source: Cell, copy: Cell): void {
    const moved = (cell: Cell): Cell =>
      cell.parent && cell.key !== source.key ? partOf(moved(cell.parent), cell) : copy;
    for (const { cell, value } of this.partsOf(source)) {
      const part = moved(cell);
      this.hold(part, value);
    }
  }

  /** A new handle for the kernel that a text names. */
  kernelNamed(name: Value, { place }: Invocation): Origin {
    this.madeCount++;
    this.needsCallers ||= isOpen(name);
    return { kind: "kernel", names: name.origins, site: `${place.path}:${place.offset}` };
  }

  bufferOf(size: Value, copied: TypeFact | undefined): Origin & { kind: "buffer" } {
    this.madeCount++;
    this.needsCallers ||= isOpen(size) && !size.measured;
    return { kind: "buffer", measured: size.measured, copied, bytes: size.number };
  }

  /** `dependsOnCaller` is for the parts of the call other than the kernel. */
  callOf(invocation: Invocation, kernel: Value, dependsOnCaller = false): KernelCall {
    const places: [Place, ...Place[]] = [invocation.place];
    const units: [string, ...string[]] = [invocation.frame.fn.unit];
    for (let { caller } = invocation.frame; caller; caller = caller.frame.caller) {
      places.push(caller.place);
      units.push(caller.frame.fn.unit);
    }
    const isArgumentOpen = dependsOnCaller || this.hasUnknownPack || this.hasOpenBranch;
    const open = isArgumentOpen || isOpen(kernel);
    this.needsCallers ||= open;
    return {
      handle: kernel.origins,
      presumed: kernel.presumed,
      handleName: kernel.cell?.name ?? "",
      places,
      units,
      root: this.root.key,
      arm: this.arm,
      before: { bindings: this.effects.bindings.length, escapes: this.effects.escapes.length },
      isOpen: open,
      isArgumentOpen,
    };
  }

  /** Gives the call's result. */
  bind(call: Binding): Value {
    const binding = this.hasUnknownPack ? { ...call, index: undefined } : call;
    this.effects.bindings.push(binding);
    // Callers tell what a buffer holds.
    this.hasOpenBuffer ||= binding.given.isBuffer === true && isOpen(binding.given);
    return { type: { kind: "unknown" }, statusOf: binding };
  }

  /** Gives the call's result. */
  launch(call: Launch): Value {
    this.effects.launches.push(call);
    return { type: { kind: "unknown" }, statusOf: call };
  }

  /** Notes the calls whose results are looked at, and those that meet the error code for a wrong argument. */
  compare(values: readonly Value[]): void {
    for (const { statusOf } of values) {
      if (statusOf) statusOf.isTested = true;
      if (statusOf && values.some((value) => this.context.model.isRefusal(value))) statusOf.isMeantToFail = true;
    }
  }
}

import { elementIn, isText, type TypeFact } from "../../index/types";
import { groupBy, unique } from "../../model/collections";
import { type DeclaredFunction, partsOfName } from "../../workspace/configuration/functions";
import type { Given } from "./effects";
import { dependsOnCaller, givenAt, givenValue } from "./given";
import type { CallModel, Invocation } from "./model";
import { hasOrigin, isOpen, targetOf, UNKNOWN, type Value } from "./values";

/** An API's calls, and before them the functions whose meaning the configuration states. Those are not run. */
export function withDeclaredFunctions(model: CallModel, functions: readonly DeclaredFunction[]): CallModel {
  if (functions.length === 0) return model;
  const byWord = groupBy(functions, (each) => partsOfName(each).word);
  const setters = functions.filter(({ setsArgument, setsArguments }) => setsArgument ?? setsArguments);
  const declared = (call: Invocation): Value | undefined => {
    const meant = byWord.get(call.name)?.find((each) => isCallOf(each, call));
    return meant && new DeclaredCall(call, model).run(meant);
  };
  return {
    ...model,
    bindingWords: unique([...model.bindingWords, ...setters.map((each) => partsOfName(each).word)]),
    otherWords: unique([...model.otherWords, ...byWord.keys()]),
    called: (call) => declared(call) ?? model.called(call),
    constructed: declared,
  };
}

function isCallOf(declared: DeclaredFunction, { args, receiver, space, frame }: Invocation): boolean {
  if ((declared.argumentCount ?? args.length) !== args.length) return false;
  const { owner } = partsOfName(declared);
  const type = receiver?.type;
  if (owner === undefined) return true;
  if (type?.kind === "class") return frame.run.context.classes.lineOf(type).some(({ name }) => name === owner);
  if (type?.kind === "library") return type.name === owner;
  return type ? type.kind === "unknown" : space === "" || space === owner;
}

type Slot = number | "this" | "result";
type Effect<Key extends keyof DeclaredFunction> = NonNullable<DeclaredFunction[Key]>;

/** One call of a declared function. */
class DeclaredCall {
  private result: Value = UNKNOWN;

  constructor(
    private readonly call: Invocation,
    private readonly model: CallModel,
  ) {}

  run({ makesKernel, uploadsBuffer, setsArgument, setsArguments }: DeclaredFunction): Value {
    if (makesKernel) this.makeKernel(makesKernel);
    if (uploadsBuffer) this.upload(uploadsBuffer);
    if (setsArgument) this.setArgument(setsArgument);
    if (setsArguments) this.setArguments(setsArguments);
    return this.result;
  }

  private makeKernel({ name, kernel = "result" }: Effect<"makesKernel">): void {
    const { unit } = this.call.frame.fn;
    const text: Value =
      typeof name === "string"
        ? { type: { kind: "text" }, origins: [{ kind: "text", text: name, unit }] }
        : this.at(name);
    this.put(kernel, this.kernelNamed(text));
  }

  private upload({ data, size, buffer = "result" }: Effect<"uploadsBuffer">): void {
    const origin = this.call.frame.run.bufferOf(size === undefined ? UNKNOWN : this.at(size), heldIn(this.at(data)));
    this.put(buffer, { ...UNKNOWN, origins: [origin] });
  }

  private setArgument(effect: Effect<"setsArgument">): void {
    const [kernel, index] = [this.kernelAt(effect.kernel), this.at(effect.index)];
    if ("value" in effect) {
      this.bind(kernel, index, givenValue(this.at(effect.value)), [this.at(effect.value)]);
    } else {
      const address = this.at(effect.address);
      const size = effect.size === undefined ? undefined : this.at(effect.size);
      this.bind(kernel, index, givenAt(address, this.call.frame.run, size), [address]);
    }
    // Such methods are often chained.
    if (effect.kernel === "this") this.result = this.at("this");
  }

  private setArguments({ kernel: slot, from }: Effect<"setsArguments">): void {
    const { run } = this.call.frame;
    const kernel = this.kernelAt(slot);
    const listed = this.call.args.slice(from);
    const [only, other] = listed;
    const values = (!other && only?.items) || listed;
    // A lone list whose items are out of sight may hold any arguments.
    if (values === listed && !other && (only?.type.kind === "container" || only?.type.kind === "generic")) {
      run.effects.escapes.push(kernel.origins);
      run.needsCallers ||= isOpen(only);
      return;
    }
    for (const [number, value] of values.entries())
      this.bind(kernel, { ...UNKNOWN, number }, givenValue(value), [value]);
    run.launch({ ...run.callOf(this.call, kernel), count: values.length });
  }

  /** `sources` are the values that the argument is read from. Callers tell more of one that has no type of its own. */
  private bind(kernel: Value, index: Value, plain: Given, sources: readonly Value[]): void {
    const { run } = this.call.frame;
    const marked = this.model.withHandles?.(plain) ?? plain;
    const given = { ...marked, isBuffer: marked.isBuffer || (marked.form === "bytes" && hasOrigin(marked, "buffer")) };
    const isUntyped = given.type.kind === "void" || given.type.kind === "unknown";
    const isArgumentOpen = dependsOnCaller(given, index, ...(isUntyped ? sources : []));
    run.bind({ ...run.callOf(this.call, kernel, isArgumentOpen), index: index.number, given });
  }

  private kernelAt(slot: Slot): Value {
    const value = this.at(slot);
    return isText(value.type) || hasOrigin(value, "text") ? this.kernelNamed(value) : value;
  }

  private kernelNamed(name: Value): Value {
    return { ...UNKNOWN, origins: [this.call.frame.run.kernelNamed(name, this.call)] };
  }

  private at(slot: Slot): Value {
    const { args, receiver, frame } = this.call;
    if (typeof slot === "number") return args[slot] ?? UNKNOWN;
    return receiver ?? (frame.self ? frame.run.read(frame.self) : UNKNOWN);
  }

  /** An argument gets it behind its address, or else by reference. */
  private put(slot: Slot, value: Value): void {
    if (slot === "result" || (slot === "this" && this.call.constructs)) {
      this.result = value;
      return;
    }
    const holder = this.at(slot);
    const cell = targetOf(holder) ?? holder.cell;
    if (cell) this.call.frame.run.write(cell, value);
  }
}

/** The type of the data that a pointer, an array, a container or an object itself hands over. */
function heldIn({ type, erased }: Value): TypeFact | undefined {
  const held = erased ?? (type.kind === "class" ? type : elementIn(type));
  return held.kind === "unknown" || held.kind === "void" ? undefined : held;
}

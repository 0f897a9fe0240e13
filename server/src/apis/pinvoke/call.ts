import { nameOf, type Typed } from "../../languages/csharp/syntax";
import type { DotnetEngine } from "../../layout/dotnet/engine";
import type { ArgumentFault } from "../../link/argument-fault";
import { libraryBehind, unlessAssumed } from "../../link/assumed-library";
import { normalName } from "../../link/compare/compare";
import type { Harm } from "../../link/harm";
import { diverges } from "../../link/judge";
import { cached } from "../../model/collections";
import { SEVERITY_RANK } from "../../model/finding";
import { countOf, listOf } from "../../model/text";
import { type NamedRecord, type RecordType, type Type, withoutAliases } from "../../model/types";
import type { CsType } from "../../semantics/csharp/types";
import type { Workspace } from "../../workspace/workspace";
import { ViewSide } from "../c-family/side";
import { CSharpSide } from "../dotnet/side";
import type { CSharpMeeting } from "../dotnet/survey";
import { functionsPassedTo, functionsStoredIn } from "../dotnet/usage/calls";
import { callbackIn, isBareAddress } from "./callbacks";
import { harmInCall, NOUNS, type RecordUse } from "./harm";
import { callbacksHeldBy, type HeldCallback } from "./held-callbacks";
import { fillsArray, isDeliberate, isView, spellsOutPairs, tellsSize } from "./idioms";
import type { Import } from "./imports";
import { functionBehind, type NativeFunction, type NativeValue } from "./native-function";
import type { Natives } from "./natives";
import { type Passed, passedFor } from "./passing";
import { areAlike } from "./records";
import { textFaultsIn } from "./text-members";
import { type Fault, type Flow, type Verdict, weigh, weighRegisters } from "./values";
import { differByWholeMembers } from "./versions";

export interface CallContext {
  readonly workspace: Workspace;
  readonly natives: Natives;
  /** The full names of the structs whose addresses some import hands back, so that the library allocates them. */
  readonly lent: ReadonlySet<string>;
  /** The callbacks in each C# record, by its twin. Many imports pass the same records. */
  readonly held: Map<RecordType, Map<RecordType, readonly Call[]>>;
}

export interface PInvokeMeeting extends CSharpMeeting {
  readonly device: ViewSide;
}

/** How a function pointer gets across. */
interface Passage {
  /** That of the import that passes it. */
  readonly program: string;
  /** Of a pointer in a struct, nothing shows which side calls it. */
  readonly caller: "native" | "C#" | "either";
}

/** One import against its native function on one host. Nothing is entered yet. */
export class Call {
  readonly faults: ArgumentFault[] = [];
  readonly meetings: CSharpMeeting[] = [];
  /** The values that could not be compared, since the type on one side is not known. */
  readonly unknown: string[] = [];
  /** The function pointers that it passes, by themselves or in structs. */
  readonly callbacks: Call[] = [];

  constructor(
    readonly entry: Import,
    readonly native: NativeFunction,
    readonly managed: DotnetEngine,
    readonly context: CallContext,
    /** Set for a callback. */
    private readonly passage?: Passage,
  ) {
    const { method, hidesResult } = entry;
    const parameters = method.parameters();
    const returnsLast = hidesResult && method.typeText !== "void";
    const [ours, theirs] = [parameters.length + Number(returnsLast), native.parameters.length];
    // A macro that we never saw may stand for any number of parameters.
    const isCountSure = !parameters.includes(undefined) && native.parameters.every(({ type, name }) => type ?? name);
    // A callback may ignore its last parameters.
    const mayDiffer =
      ours > theirs
        ? native.isOpen
        : isCountSure && this.isCalledBack && !this.skipsParameter() && !native.parameters.slice(ours).some(isOutput);
    if (ours !== theirs && !mayDiffer) {
      if (isCountSure && !spellsOutPairs(ours, native)) this.miscounted(ours, theirs);
      else this.unknown.push("the parameter list");
      return;
    }
    for (const [index, parameter] of parameters.entries()) {
      const twin = native.parameters[index];
      if (!parameter) this.unknown.push(`parameter ${index + 1}`);
      if (!parameter || !twin) continue;
      const name = parameter.isUnnamed ? twin.name : nameOf(parameter.name);
      this.value(parameter, twin, name ? `parameter '${name}'` : `parameter ${index + 1}`, false);
    }
    const isOutOfStep = this.faults.length > 0 || this.meetings.some(({ doubt }) => doubt !== undefined);
    if (ours < theirs && isOutOfStep) {
      // So it is not the last parameters that the callback leaves out, and the rest follows from that.
      this.faults.length = 0;
      this.meetings.length = 0;
      this.miscounted(ours, theirs);
    }
    if (!hidesResult) this.value(method, native.result, "the result", true);
  }

  get program(): string {
    return this.passage?.program ?? programOf(this.entry);
  }

  /** Itself and its callbacks. */
  get all(): Call[] {
    return [this, ...this.callbacks];
  }

  /** The macros that were defined to turn the native declarations on. Empty for none. */
  private get switches(): string {
    return listOf(this.context.natives.switchesOf(this.native.view));
  }

  private withReading({ severity, consequence }: Harm): Harm {
    if (!this.switches) return { severity, consequence };
    const reading = `The header was read with ${this.switches} defined, since it lacks these declarations otherwise.`;
    return { severity, consequence: consequence ? `${consequence} ${reading}` : reading };
  }

  private get isCalledBack(): boolean {
    return this.passage !== undefined && this.passage.caller !== "C#";
  }

  /** Whether the name of a parameter shows that one before it was left out. */
  private skipsParameter(): boolean {
    const theirs = this.native.parameters.map(({ name = "" }) => normalName(name));
    return this.entry.method
      .parameters()
      .some((each, index) => each && !each.isUnnamed && theirs.indexOf(normalName(nameOf(each.name))) > index);
  }

  private miscounted(ours: number, theirs: number): void {
    const { entry, native } = this;
    this.faults.push({
      ...this.withReading({ severity: ours < theirs ? "error" : "warning" }),
      callee: `'${native.name.text}'`,
      subject: "the parameter list",
      host: { target: this.callTarget, span: entry.method.name.span, is: `${countOf(ours, "parameter")} long` },
      device: { target: native.view.target, span: native.name.span, is: `${theirs} long` },
      program: this.program,
      declaration: entry.method.name.span,
    });
  }

  private get callTarget(): DotnetEngine["target"] {
    return this.managed.under(this.entry.marshalling === "runtime" ? "marshal" : "managed").target;
  }

  private value(declared: Typed, twin: NativeValue, subject: string, isResult: boolean): void {
    const { entry, native } = this;
    const passed = passedFor(declared, isResult, entry, this.managed);
    const verdict = passed && twin.type && this.weighed(passed, twin.type, isResult);
    if (!passed || !twin.type || withoutAliases(twin.type).kind === "unknown") this.unknown.push(subject);
    if (passed) this.callbacks.push(...this.callbacksOf(passed, declared, twin, isResult));
    if (verdict?.kind === "records") {
      const { host, device, how } = verdict;
      const isLent = this.passage && how !== "value" && how !== "array";
      const use = isLent ? "lent" : how;
      this.meet(
        verdict.passed.engine,
        host,
        { ...device, assumed: native.assumed },
        use,
        `${subject} of the ${this.passage ? "callback" : "imported"} '${native.name.text}'`,
      );
    }
    const fault = verdict?.kind === "records" ? this.registerFaultIn(verdict, twin) : verdict;
    const position = entry.method.parameters().indexOf(declared);
    if (
      passed &&
      fault &&
      !fillsArray(passed, twin, native) &&
      (this.passage || !isDeliberate(fault, position, this))
    ) {
      const modifier = ["out", "in", "ref"].find((word) => declared.modifiers.has(word));
      const typeText = modifier ? `${modifier} ${declared.typeText}` : declared.typeText;
      this.faults.push({
        ...this.withReading(unlessAssumed(fault, twin.type && libraryBehind(twin.type, native.view.engine))),
        callee: `'${native.name.text}'`,
        subject,
        host: { target: this.callTarget, span: declared.name.span, is: `${fault.ours} ('${typeText}')` },
        device: { target: native.view.target, span: twin.span, is: `${fault.theirs} ('${twin.typeText}')` },
        program: this.program,
        declaration: entry.method.name.span,
      });
    }
  }

  /** Where either side may be the caller, a difference does only the harm that it does both ways. */
  private weighed(passed: Passed, native: Type, isResult: boolean): Verdict | undefined {
    const { view } = this.native;
    const verdict = weigh(passed, native, flowOf(isResult, this.isCalledBack), view);
    if (this.passage?.caller !== "either" || verdict?.kind !== "fault") return verdict;
    const other = weigh(passed, native, flowOf(isResult, false), view);
    return other?.kind === "fault" && SEVERITY_RANK[verdict.severity] <= SEVERITY_RANK[other.severity]
      ? verdict
      : other;
  }

  /** The callbacks of one value. An `IntPtr` stands for the functions that the callers put into it. */
  private callbacksOf(passed: Passed, declared: Typed, twin: NativeValue, isResult: boolean): Call[] {
    const { entry, native, managed, context } = this;
    if (!twin.type || this.passage) return [];
    const [ours, theirs] = innermost(passed, twin.type);
    const called = functionBehind(theirs, { text: twin.name ?? native.name.text, span: twin.span }, native.view);
    if (!called) return [];
    const caller = isResult || declared.modifiers.has("out") ? "C#" : "native";
    const position = entry.method.parameters().indexOf(declared);
    const isFollowed = isBareAddress(ours) && caller === "native" && !entry.loadedAt;
    return (isFollowed ? functionsPassedTo(entry, position, context.workspace) : [ours])
      .flatMap((type) => callbackIn(type, entry) ?? [])
      .map((callback) => new Call(callback, called, managed, context, { program: this.program, caller }));
  }

  /** Two structs whose bytes agree may still be passed in different registers. */
  private registerFaultIn({ how, passed }: Verdict & { kind: "records" }, { type }: NativeValue): Fault | undefined {
    const fault = how === "value" && type ? weighRegisters(passed, type, this.native.view) : undefined;
    const meeting = this.meetings.at(-1);
    return fault && meeting && !diverges(meeting) ? fault : undefined;
  }

  private meet(
    engine: DotnetEngine,
    hostType: NamedRecord,
    deviceType: NamedRecord,
    given: RecordUse,
    evidence: string,
  ): void {
    const isAlike = areAlike(hostType, deviceType);
    // A pointer to a union, or to a common header such as `sockaddr`, takes many a struct.
    if (!isAlike && given !== "value" && deviceType.record.isUnion) return;
    const doubt = "The two have unlike names and members, so the call may be meant to take either.";
    const { assembly } = this.entry;
    const { workspace } = this.context;
    const sides = {
      host: new CSharpSide(engine, assembly),
      device: new ViewSide(this.native.view, workspace),
      hostType,
      deviceType,
    };
    // What the rest of the program does with the struct is looked up only where it matters.
    const differs = diverges(sides);
    const use = differs && given === "raw" && isView(hostType, this) ? "lent" : given;
    const isSized = differs && use !== "value" && tellsSize(hostType, deviceType, use, this);
    const withReading = (harm: Harm): Harm => this.withReading(harm);
    const meeting: PInvokeMeeting = {
      ...sides,
      evidence: this.switches ? `${evidence}, read with ${this.switches} defined` : evidence,
      program: this.program,
      nouns: NOUNS,
      doubt: isAlike || use === "value" ? undefined : doubt,
      use: isSized ? `sized ${use}` : use,
      harmOf(divergence, host, device) {
        if (isSized && divergence.kind === "size" && differByWholeMembers(host, device))
          return { severity: "info", consequence: "That is harmless, since C# tells native code its size." };
        return withReading(harmInCall(divergence, host, device, use));
      },
    };
    this.meetings.push(meeting);
    if (!this.passage && (isAlike || !differs)) this.callbacks.push(...callsHeldBy(meeting, this.context));
    if (isAlike && !differs) this.faults.push(...textFaultsIn(meeting, `'${this.native.name.text}'`));
  }
}

/** The function pointers in two paired structs. */
export function callsHeldBy(meeting: PInvokeMeeting, context: CallContext): readonly Call[] {
  const { host, device, hostType, deviceType, program } = meeting;
  const { assembly } = host;
  if (!assembly) return [];
  const callsOf = ({ type, field, twin }: HeldCallback): Call[] => {
    const called = functionBehind(twin.field.type, { text: twin.name, span: twin.field.span }, device.view);
    if (!called) return [];
    const types = isBareAddress(type) ? functionsStoredIn(field, assembly.solution, context.workspace) : [type];
    return types
      .flatMap((each) => callbackIn(each, { assembly, library: "", entryPoint: twin.name, isExact: true }) ?? [])
      .map((entry) => new Call(entry, called, host.measurer.under("managed"), context, { program, caller: "either" }));
  };
  const known = cached(context.held, hostType.record, () => new Map());
  return cached(known, deviceType.record, () => callbacksHeldBy(meeting).flatMap(callsOf));
}

/** Whether a callback is handed the address of a number, which it is to set. */
function isOutput({ type, typeText, isConstant }: NativeValue): boolean {
  const pointer = type && withoutAliases(type);
  const pointee = pointer?.kind === "pointer" ? withoutAliases(pointer.pointee()) : undefined;
  const isNumber = pointee?.kind === "float" || (pointee?.kind === "integer" && pointee.name !== "char");
  return isNumber && !isConstant && !/char/i.test(typeText);
}

/** The two types of a value, or for `out Handler` against `handler *` those that the addresses lead to. */
function innermost(passed: Passed, native: Type): [CsType, Type] {
  const pointer = withoutAliases(native);
  return passed.pointee && pointer.kind === "pointer"
    ? [passed.pointee.passed.source, pointer.pointee()]
    : [passed.source, native];
}

function flowOf(isResult: boolean, isCallback: boolean): Flow {
  if (isCallback) return isResult ? "argument" : "callback argument";
  return isResult ? "result" : "argument";
}

/** A binding may hold thousands of imports in one file, so each is a program of its own. */
export function programOf({ scope, entryPoint }: Import): string {
  return `${scope.file.file.path}#${entryPoint}`;
}

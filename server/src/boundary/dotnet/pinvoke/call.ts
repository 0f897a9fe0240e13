import { nameOf, type Typed } from "../../../languages/csharp/syntax";
import { type DotnetEngine, instanceBehind } from "../../../layout/dotnet/engine";
import { countOf } from "../../../model/text";
import { type NamedRecord, withoutAliases } from "../../../model/types";
import type { Instance } from "../../../semantics/csharp/types";
import type { Workspace } from "../../../workspace/workspace";
import type { ArgumentFault } from "../../argument-fault";
import { csharpReader, diverges, type Meeting, nativeReader } from "../comparer";
import { scalarOf } from "../scalars";
import { getsSmallNumbers, lengthUnitOf } from "../usage/calls";
import { sizeUsesOf } from "../usage/sizes";
import { callbackIn } from "./callbacks";
import { harmInCall, lessSure, NOUNS, type RecordUse } from "./harm";
import type { Import } from "./imports";
import type { NativeFunction, NativeValue } from "./native-function";
import type { Natives } from "./natives";
import { passedFor } from "./passing";
import { areAlike } from "./records";
import { type Fault, type Flow, type Verdict, weigh, weighRegisters } from "./values";
import { differByWholeMembers, rejectsOtherSizes } from "./versions";

export interface CallContext {
  readonly workspace: Workspace;
  readonly natives: Natives;
  /** The structs whose addresses some import hands back, so that the library allocates them. */
  readonly lent: ReadonlySet<Instance>;
}

/** One import against its native function on one host. Nothing is entered yet. */
export class Call {
  readonly faults: ArgumentFault[] = [];
  readonly meetings: Meeting[] = [];

  constructor(
    readonly entry: Import,
    readonly native: NativeFunction,
    readonly managed: DotnetEngine,
    readonly context: CallContext,
    /** For a callback, the import that passes it. Its values then go the other way. */
    private readonly passedBy?: Import,
  ) {
    const { method, hidesResult } = entry;
    const parameters = method.parameters();
    const returnsLast = hidesResult && method.typeText !== "void";
    const [ours, theirs] = [parameters.length + Number(returnsLast), native.parameters.length];
    // A macro that we never saw may stand for any number of parameters.
    const isCountSure = !parameters.includes(undefined) && native.parameters.every(({ type, name }) => type ?? name);
    if (ours !== theirs && !(native.isOpen && ours > theirs)) {
      // A callback may ignore its last parameters.
      if (isCountSure && !(passedBy && ours < theirs)) this.miscounted(ours, theirs);
      return;
    }
    for (const [index, parameter] of parameters.entries()) {
      const twin = native.parameters[index];
      if (parameter && twin) this.value(parameter, twin, `parameter '${nameOf(parameter.name)}'`, false);
    }
    if (!hidesResult) this.value(method, native.result, "the result", true);
  }

  get program(): string {
    return programOf(this.passedBy ?? this.entry);
  }

  private miscounted(ours: number, theirs: number): void {
    const { entry, native } = this;
    this.faults.push({
      severity: ours < theirs ? "error" : "warning",
      callee: `'${native.name.text}'`,
      subject: "the parameter list",
      host: { target: this.callTarget, span: entry.method.name.span, is: `${countOf(ours, "parameter")} long` },
      device: { target: native.view.target, span: native.name.span, is: `${theirs} long` },
      program: this.program,
    });
  }

  private get callTarget(): DotnetEngine["target"] {
    return this.managed.under(this.entry.marshalling === "runtime" ? "marshal" : "managed").target;
  }

  private value(declared: Typed, twin: NativeValue, subject: string, isResult: boolean): void {
    const { entry, native } = this;
    const passed = passedFor(declared, isResult, entry, this.managed);
    const flow = flowOf(isResult, this.passedBy !== undefined);
    const verdict = passed && twin.type && weigh(passed, twin.type, flow, native.view);
    const callback = passed && !this.passedBy ? callbackIn(passed.source, entry) : undefined;
    const called = callback && twin.callback?.();
    if (callback && called) {
      const { faults, meetings } = new Call(callback, called, this.managed, this.context, entry);
      this.faults.push(...faults);
      this.meetings.push(...meetings);
    }
    if (verdict?.kind === "records") {
      const { host, device, how } = verdict;
      const isLent = this.passedBy
        ? how !== "value" && how !== "array"
        : how === "raw" && this.context.lent.has(instanceBehind(host.record) as Instance);
      const use = isLent ? "lent" : how;
      this.meet(
        verdict.passed.engine,
        host,
        { ...device, assumed: native.assumed },
        use,
        `${subject} of the ${this.passedBy ? "callback" : "imported"} '${native.name.text}'`,
      );
    }
    const fault = verdict?.kind === "records" ? this.registerFaultIn(verdict, twin) : verdict;
    if (fault && !this.isDeliberate(fault, declared)) {
      const modifier = ["out", "in", "ref"].find((word) => declared.modifiers.has(word));
      const typeText = modifier ? `${modifier} ${declared.typeText}` : declared.typeText;
      this.faults.push({
        severity: fault.severity,
        consequence: fault.consequence,
        callee: `'${native.name.text}'`,
        subject,
        host: { target: this.callTarget, span: declared.name.span, is: `${fault.ours} ('${typeText}')` },
        device: { target: native.view.target, span: twin.span, is: `${fault.theirs} ('${twin.typeText}')` },
        program: this.program,
      });
    }
  }

  /** Two structs whose bytes agree may still be passed in different registers. */
  private registerFaultIn({ how, passed }: Verdict & { kind: "records" }, { type }: NativeValue): Fault | undefined {
    const fault = how === "value" && type ? weighRegisters(passed, type, this.native.view) : undefined;
    const meeting = this.meetings.at(-1);
    return fault && meeting && !diverges(meeting) ? fault : undefined;
  }

  /** Whether the rest of the program shows that a difference is meant. */
  private isDeliberate({ mayBe }: Fault, declared: Typed): boolean {
    if (!mayBe || this.passedBy) return false;
    const { entry, native, context } = this;
    const position = entry.method.parameters().indexOf(declared);
    if (mayBe === "descriptor")
      return this.takesAddressElsewhere(position) || getsSmallNumbers(entry, position, context.workspace);
    const unit = lengthUnitOf(entry, context.workspace);
    const hasLength = native.parameters.some(({ type }) => type && withoutAliases(type).kind === "integer");
    return hasLength && (unit === "bytes" || (unit === undefined && mayBe === "unsigned bytes"));
  }

  /** Whether C# gives native code the size of a struct, and nothing shows that it must be the native one. */
  private tellsSize(hostType: NamedRecord, deviceType: NamedRecord, use: RecordUse): boolean {
    const { assembly, method } = this.passedBy ?? this.entry;
    const { workspace, natives } = this.context;
    const type = instanceBehind(hostType.record);
    const sizes = type && sizeUsesOf(type, assembly.solution, workspace);
    // A size in each element says nothing of how far apart they lie.
    const isTold = sizes?.callees.has(nameOf(method.name)) || (sizes?.isInMember && use !== "array");
    const { text } = this.native.name;
    return isTold === true && !rejectsOtherSizes(text, deviceType, natives.sourcesMentioning(text));
  }

  /** Whether on some host the native function takes a value as wide as an address for a parameter. */
  private takesAddressElsewhere(position: number): boolean {
    return (this.context.natives.find(this.entry)?.functions ?? []).some(({ parameters, view }) => {
      const type = parameters[position]?.type;
      return type && scalarOf(type, view.engine)?.bytes === view.target.pointerBits / 8;
    });
  }

  private meet(
    engine: DotnetEngine,
    hostType: NamedRecord,
    deviceType: NamedRecord,
    use: RecordUse,
    evidence: string,
  ): void {
    const isAlike = areAlike(hostType, deviceType);
    // A pointer to a union, or to a common header such as `sockaddr`, takes many a struct.
    if (!isAlike && use !== "value" && deviceType.record.isUnion) return;
    const doubt = "The two have unlike names and members, so the call may be meant to take either.";
    const { assembly } = this.passedBy ?? this.entry;
    const { workspace } = this.context;
    const sides = {
      host: csharpReader(engine, assembly),
      device: nativeReader(this.native.view, workspace),
      hostType,
      deviceType,
    };
    const isSized = use !== "value" && diverges(sides) && this.tellsSize(hostType, deviceType, use);
    this.meetings.push({
      ...sides,
      evidence,
      program: this.program,
      nouns: NOUNS,
      use: isSized ? `sized ${use}` : use,
      harmOf(divergence, host, device) {
        if (isSized && divergence.kind === "size" && differByWholeMembers(host, device))
          return { severity: "info", consequence: "That is harmless, since C# tells native code its size." };
        const harm = harmInCall(divergence, host, device, use);
        return isAlike || use === "value" ? harm : lessSure(harm, doubt);
      },
    });
  }
}

function flowOf(isResult: boolean, isCallback: boolean): Flow {
  if (isCallback) return isResult ? "argument" : "callback argument";
  return isResult ? "result" : "argument";
}

/** A binding may hold thousands of imports in one file, so each is a program of its own. */
export function programOf({ scope, entryPoint }: Import): string {
  return `${scope.file.file.path}#${entryPoint}`;
}

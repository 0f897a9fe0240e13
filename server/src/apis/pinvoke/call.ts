import { nameOf, type Typed } from "../../languages/csharp/syntax";
import type { DotnetEngine } from "../../layout/dotnet/engine";
import type { ArgumentFault } from "../../link/argument-fault";
import { diverges } from "../../link/judge";
import { countOf } from "../../model/text";
import type { NamedRecord } from "../../model/types";
import type { Workspace } from "../../workspace/workspace";
import { ViewSide } from "../c-family/side";
import { CSharpSide } from "../dotnet/side";
import type { CSharpMeeting } from "../dotnet/survey";
import { callbackIn } from "./callbacks";
import { harmInCall, NOUNS, type RecordUse } from "./harm";
import { fillsArray, isDeliberate, isView, spellsOutPairs, tellsSize } from "./idioms";
import type { Import } from "./imports";
import type { NativeFunction, NativeValue } from "./native-function";
import type { Natives } from "./natives";
import { passedFor } from "./passing";
import { areAlike } from "./records";
import { textFaultsIn } from "./text-members";
import { type Fault, type Flow, type Verdict, weigh, weighRegisters } from "./values";
import { differByWholeMembers } from "./versions";

export interface CallContext {
  readonly workspace: Workspace;
  readonly natives: Natives;
  /** The full names of the structs whose addresses some import hands back, so that the library allocates them. */
  readonly lent: ReadonlySet<string>;
}

/** One import against its native function on one host. Nothing is entered yet. */
export class Call {
  readonly faults: ArgumentFault[] = [];
  readonly meetings: CSharpMeeting[] = [];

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
      if (isCountSure && !(passedBy && ours < theirs) && !spellsOutPairs(ours, native)) this.miscounted(ours, theirs);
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
      const isLent = this.passedBy && how !== "value" && how !== "array";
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
    const position = entry.method.parameters().indexOf(declared);
    if (
      passed &&
      fault &&
      !fillsArray(passed, twin, native) &&
      (this.passedBy || !isDeliberate(fault, position, this))
    ) {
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
    const { assembly } = this.passedBy ?? this.entry;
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
    const meeting: CSharpMeeting = {
      ...sides,
      evidence,
      program: this.program,
      nouns: NOUNS,
      doubt: isAlike || use === "value" ? undefined : doubt,
      use: isSized ? `sized ${use}` : use,
      harmOf(divergence, host, device) {
        if (isSized && divergence.kind === "size" && differByWholeMembers(host, device))
          return { severity: "info", consequence: "That is harmless, since C# tells native code its size." };
        return harmInCall(divergence, host, device, use);
      },
    };
    this.meetings.push(meeting);
    if (isAlike && !differs) this.faults.push(...textFaultsIn(meeting, `'${this.native.name.text}'`));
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

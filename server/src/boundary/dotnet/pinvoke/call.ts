import { nameOf, type Typed } from "../../../languages/csharp/syntax";
import { type DotnetEngine, instanceBehind } from "../../../layout/dotnet/engine";
import { ifCertain, NO_ASSUMPTIONS } from "../../../model/certainty";
import { cached, groupBy } from "../../../model/collections";
import { countOf } from "../../../model/text";
import { type NamedRecord, namedRecordIn, withoutAliases } from "../../../model/types";
import { type Instance, structIn } from "../../../semantics/csharp/types";
import type { Workspace } from "../../../workspace/workspace";
import type { ArgumentFault } from "../../argument-fault";
import { normalName } from "../../compare/compare";
import { likenessOf } from "../../twins/likeness";
import { csharpReader, type Meeting, nativeReader } from "../comparer";
import { callbackIn } from "./callbacks";
import { harmInCall, lessSure, NOUNS, type RecordUse } from "./harm";
import type { Import } from "./imports";
import type { NativeFunction, NativeValue } from "./native-function";
import { passedFor } from "./passing";
import { areAlike } from "./records";
import { weigh } from "./values";

export interface CallContext {
  readonly workspace: Workspace;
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
    private readonly managed: DotnetEngine,
    private readonly context: CallContext,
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
    const flow = this.passedBy ? (isResult ? "argument" : "callback argument") : isResult ? "result" : "argument";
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
    } else if (verdict) {
      const modifier = ["out", "in", "ref"].find((word) => declared.modifiers.has(word));
      const typeText = modifier ? `${modifier} ${declared.typeText}` : declared.typeText;
      this.faults.push({
        severity: verdict.severity,
        consequence: verdict.consequence,
        callee: `'${native.name.text}'`,
        subject,
        host: { target: this.callTarget, span: declared.name.span, is: `${verdict.ours} ('${typeText}')` },
        device: { target: native.view.target, span: twin.span, is: `${verdict.theirs} ('${twin.typeText}')` },
        program: this.program,
      });
    }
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
    this.meetings.push({
      host: csharpReader(engine, this.entry.assembly),
      device: nativeReader(this.native.view, this.context.workspace),
      hostType,
      deviceType,
      evidence,
      program: this.program,
      nouns: NOUNS,
      use,
      harmOf(divergence, host, device) {
        const harm = harmInCall(divergence, host, device, use);
        return isAlike || use === "value" ? harm : lessSure(harm, doubt);
      },
    });
  }
}

/** A binding may hold thousands of imports in one file, so each is a program of its own. */
export function programOf({ scope, entryPoints }: Import): string {
  return `${scope.file.file.path}#${entryPoints[0]}`;
}

/** The records that two paired ones point to from members of one name. Nothing behind a pointer is marshalled. */
export function pointedTo(meeting: Meeting, seen = new Map<object, Set<object>>()): Meeting[] {
  // One record may be held many times over.
  const twins = cached(seen, meeting.hostType.record, () => new Set());
  if (twins.has(meeting.deviceType.record)) return [];
  twins.add(meeting.deviceType.record);
  const engine = meeting.host.measurer as DotnetEngine;
  const managed = engine.under("managed");
  const type = instanceBehind(meeting.hostType.record);
  const fields = ifCertain(() => type && engine.arrangementOf(type).fields) ?? [];
  const members = ifCertain(() => meeting.device.measurer.membersOf(meeting.deviceType.record)) ?? [];
  const byName = groupBy(members, ({ name }) => normalName(name));
  return fields.flatMap(({ name, type: ours }): Meeting[] => {
    const twin = byName.get(normalName(name))?.[0];
    const theirs = twin && withoutAliases(twin.field.type);
    const struct = structIn(ours.kind === "pointer" ? ours.to() : ours);
    if (!struct || struct.isBuiltIn || !theirs) return [];
    const isPointer = ours.kind === "pointer";
    const deviceType =
      isPointer === (theirs.kind === "pointer")
        ? namedRecordIn(theirs.kind === "pointer" ? theirs.pointee() : theirs, NO_ASSUMPTIONS)
        : undefined;
    const hostType = (isPointer ? managed : engine).named(struct);
    if (!deviceType) return [];
    // A member that is held in place is compared with its holder, but it may point further.
    if (!isPointer) return pointedTo({ ...meeting, hostType, deviceType }, seen);
    if (likenessOf(hostType.record, deviceType.record).overlap === 0 || !areAlike(hostType, deviceType)) return [];
    const host = { ...csharpReader(managed), doubtOn: meeting.host.doubtOn };
    const evidence = `member '${name}' of the paired '${meeting.hostType.name}' points to it`;
    return [
      {
        ...meeting,
        host,
        hostType,
        deviceType,
        evidence,
        use: "lent",
        harmOf: (...shapes) => harmInCall(...shapes, "lent"),
      },
    ];
  });
}

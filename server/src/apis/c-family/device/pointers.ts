import type { Node } from "../../../flow/code";
import { routinesOf } from "../../../flow/routines";
import type { KernelUse, Reach } from "../../../link/harm";
import type { Crossing, OtherWay, Parameter } from "../../../link/ports";
import { ifCertain, NO_ASSUMPTIONS } from "../../../model/certainty";
import { cached } from "../../../model/collections";
import { type NamedRecord, namedRecordIn, type RecordType, type Type, withoutAliases } from "../../../model/types";
import type { FunctionDefinition } from "../../../model/unit";
import { mayMatter } from "../../../workspace/text-scan";
import type { View } from "../../../workspace/view";
import { Body } from "../trees";
import { parameterOf } from "./parameters";

/** In rising order. */
const REACHES: readonly Reach[] = ["never", "first-record", "unclear", "array"];

const REACH_BY_WAY: Readonly<Record<OtherWay, Reach>> = {
  symbol: "first-record",
  "array symbol": "array",
  pointer: "unclear",
};

function further(a: Reach, b: Reach): Reach {
  return REACHES.indexOf(a) > REACHES.indexOf(b) ? a : b;
}

/** What is done with a buffer while it is seen as one type. */
class Access {
  reach: Reach = "never";
  /** The kernels step just past the first record, and go on with another type. */
  stepsPast = false;
  storesWhole = false;

  /** Undefined for a pointer to anything but a record. */
  constructor(readonly named: NamedRecord | undefined) {}

  reaches(reach: Reach): void {
    this.reach = further(this.reach, reach);
  }
}

/** The records as which a function sees a pointer, given the name of its variable or of the call that gives it. */
export function castsOf(holder: FunctionDefinition, name: string, view: View): NamedRecord[] {
  const tracer = new Tracer(view);
  tracer.follow(holder, name, tracer.accessAs(undefined));
  return tracer.accesses.flatMap(({ named }) => named ?? []);
}

/** What the kernels do with a record that crosses. */
export function kernelUseOf({ named, ports, holders, otherWays = [], pointers = [] }: Crossing, view: View): KernelUse {
  const tracer = new Tracer(view);
  for (const { parameter } of ports) tracer.followParameter(parameter);
  for (const name of pointers) tracer.followEverywhere(name, named.record);
  // A library's wrapper, such as `std::array`, stands for what it holds.
  const own = ports.flatMap(({ parameter, isCast }) => (isCast ? [] : tracer.accessAs(parameter.type)));
  const accesses = [...own, tracer.accessAs(holders[0] ?? named.record)];
  const reach = [...accesses.map((each) => each.reach), ...otherWays.map((way) => REACH_BY_WAY[way])].reduce(further);
  const stepsPast = accesses.some((each) => each.stepsPast);
  return {
    reach: stepsPast ? "array" : reach,
    isHeader: stepsPast && further(reach, "first-record") === "first-record",
    membersNamed: tracer.membersNamed,
    storesWhole: accesses.some((each) => each.storesWhole),
  };
}

/** How far a kernel goes into the buffer of one parameter. */
export function reachOf(parameter: Parameter, view: View): Reach {
  const { reach, stepsPast } = new Tracer(view).followParameter(parameter);
  return stepsPast ? "array" : reach;
}

/** Follows a pointer through casts, arithmetic and local copies, and into the functions that it is passed to. */
class Tracer {
  private readonly bodies = new Map<FunctionDefinition, Body>();
  private readonly byRecord = new Map<RecordType | undefined, Access>();
  private readonly followed = new Map<Access, Map<FunctionDefinition, Set<string>>>();

  constructor(private readonly view: View) {}

  get accesses(): Access[] {
    return [...this.byRecord.values()];
  }

  /** By the functions that it has been through. */
  get membersNamed(): Set<string> {
    const names = new Set<string>();
    for (const { nodes } of this.bodies.values())
      for (const node of nodes) if (node.kind === "member") names.add(node.name.name);
    return names;
  }

  accessAs(pointee: Type | undefined): Access {
    const named = pointee && namedRecordIn(pointee, NO_ASSUMPTIONS);
    return cached(this.byRecord, named?.record, () => new Access(named));
  }

  followParameter({ kernel, name, type }: Parameter): Access {
    const access = this.accessAs(type);
    // An empty kernel is one that is still to be written.
    if (this.view.bodyOf(kernel)?.tokens.length === 0) access.reaches("array");
    this.follow(kernel, name, access);
    return access;
  }

  /** Follows a pointer to a record from each variable or member of a name, in whichever function. */
  followEverywhere(name: string, record: RecordType): void {
    const routines = this.view.unit.functions().flatMap(({ entry }) => routinesOf(entry, this.view));
    for (const routine of routines.filter((each) => each.runsOnDevice && mayMatter(() => each.text.includes(name)))) {
      const body = Body.of(routine);
      if (!body) continue;
      for (const node of body.nodes) {
        if ((node.kind !== "name" && node.kind !== "member") || node.name.name !== name) continue;
        const access = this.accessAs(record);
        if (this.convert(this.accessAs(undefined), body.typeOf(node)) === access) this.climb(node, body, access);
      }
    }
  }

  follow(holder: FunctionDefinition, name: string, access: Access): void {
    const names = cached(
      cached(this.followed, access, () => new Map()),
      holder,
      () => new Set(),
    );
    if (names.has(name)) return;
    names.add(name);
    const [routine] = routinesOf(holder.entry, this.view);
    const body = routine && Body.of(routine);
    if (!body) {
      access.reaches("unclear");
      return;
    }
    this.bodies.set(holder, body);
    for (const node of body.mentionsOf(name)) {
      if (node.kind === "unread") access.reaches("unclear");
      else this.climb(node, body, access);
    }
  }

  /** Goes outwards from an expression that gives the pointer, for as long as the result is still that pointer. */
  private climb(start: Node, body: Body, first: Access): void {
    let access = first;
    for (let node = start; ; ) {
      const consumer = body.consumerOf(node);
      const step = stepOf(node, body);
      if (step) {
        const isLeft = step.by === 1 && this.castIn(step.result, body, access) !== access;
        if (isLeft) access.stepsPast = true;
        else if (step.by !== 0) access.reaches("array");
        node = step.result;
        if (isLeft) [access, node] = [this.castIn(node, body, access), body.consumerOf(node) as Node];
      } else if (consumer.kind === "cast") {
        if (isVoid(body.typeOf(consumer))) return;
        const next = this.castIn(node, body, access);
        if (next !== access) access.reaches("unclear");
        [access, node] = [next, consumer];
      } else if (passesOn(node, body)) node = consumer as Node;
      else {
        this.consume(node, body, access);
        return;
      }
    }
  }

  /** The access that goes on where a cast takes the expression, and otherwise the same one. */
  private castIn(node: Node, body: Body, access: Access): Access {
    const consumer = body.consumerOf(node);
    return consumer.kind === "cast" ? this.convert(access, body.typeOf(consumer)) : access;
  }

  /** A type that is not known, such as a template's parameter, is taken to be the same. */
  private convert(access: Access, type: Type | undefined): Access {
    const bare = type && withoutAliases(type);
    const pointee = bare?.kind === "pointer" ? ifCertain(() => bare.pointee()) : undefined;
    if (pointee) return withoutAliases(pointee).kind === "unknown" ? access : this.accessAs(pointee);
    return bare?.kind === "integer" ? this.accessAs(undefined) : access;
  }

  private consume(node: Node, body: Body, access: Access): void {
    const consumer = body.consumerOf(node);
    const copy = (name: string, type: Type | undefined, holder = body.definition): void => {
      const next = this.convert(access, type);
      if (next !== access) access.reaches("unclear");
      this.follow(holder, name, next);
    };
    switch (consumer.kind) {
      case "index":
      case "unary": {
        if (consumer.kind === "unary" && consumer.operator !== "*") break;
        const isFirst = consumer.kind === "unary" || body.numberOf(consumer.index) === 0;
        access.reaches(isFirst ? "first-record" : "array");
        const outer = body.consumerOf(consumer);
        access.storesWhole ||= outer.kind === "assignment" && outer.target === consumer;
        break;
      }
      case "member":
        access.reaches("first-record");
        break;
      case "local": {
        const { declarator } = consumer.local;
        access.reaches("first-record");
        copy(declarator.name?.text ?? "", body.typeOfLocal(consumer.local));
        break;
      }
      case "assignment":
        if (consumer.target === node) access.reaches(consumer.operator === "" ? "never" : "array");
        else if (consumer.target.kind !== "name") access.reaches("unclear");
        else {
          const { name } = consumer.target.name;
          access.reaches("first-record");
          for (const user of this.usersOf(name, body)) copy(name, body.typeOf(consumer.target), user);
        }
        break;
      case "call": {
        const receiver = this.receiverOf(node, consumer);
        if (receiver) copy(receiver.name, pointerTo(receiver), receiver.kernel);
        else access.reaches("unclear");
        break;
      }
      // These only test or measure the pointer.
      case "statement":
      case "sizeof":
      case "binary":
      case "choice":
        break;
      default:
        access.reaches("unclear");
    }
  }

  /** The functions that see a variable. Any kernel may go on with what another has left at program scope. */
  private usersOf(variable: string, body: Body): readonly FunctionDefinition[] {
    const { unit } = this.view;
    if (body.declares(variable) || unit.entriesNamed(variable).length === 0) return [body.definition];
    return unit.functions().filter((each) => {
      const [routine] = routinesOf(each.entry, this.view);
      const mayName = routine !== undefined && mayMatter(() => routine.text.includes(variable));
      return each === body.definition || (mayName && Body.of(routine)?.declares(variable) !== true);
    });
  }

  private receiverOf(argument: Node, { callee, args }: Node & { kind: "call" }): Parameter | undefined {
    const definition = callee.kind === "name" ? this.view.unit.functionNamed(callee.name.name) : undefined;
    const index = args.indexOf(argument);
    const declaration = definition?.parameters[index];
    return declaration && parameterOf(declaration, definition, index, this.view);
  }
}

function pointerTo({ type, space }: Parameter): Type | undefined {
  return space === "value" ? undefined : { kind: "pointer", pointee: () => type };
}

function isVoid(type: Type | undefined): boolean {
  return type !== undefined && withoutAliases(type).kind === "void";
}

/** `p + n`, `p - n` or `&p[n]`, with the distance if that is a plain number. */
function stepOf(pointer: Node, body: Body): { result: Node; by: number | undefined } | undefined {
  const consumer = body.consumerOf(pointer);
  if (consumer.kind === "binary" && (consumer.operator === "+" || consumer.operator === "-")) {
    const distance = consumer.left === pointer ? consumer.right : consumer.left;
    return { result: consumer, by: consumer.operator === "+" ? body.numberOf(distance) : undefined };
  }
  if (consumer.kind !== "index") return undefined;
  const outer = body.consumerOf(consumer);
  return outer.kind === "unary" && outer.operator === "&"
    ? { result: outer, by: body.numberOf(consumer.index) }
    : undefined;
}

/** Whether what takes an expression gives the same data again: a branch of `?:`, `&value`, or a call of the name. */
function passesOn(node: Node, body: Body): boolean {
  const consumer = body.consumerOf(node);
  if (consumer.kind === "choice") return consumer.condition !== node;
  if (consumer.kind === "call") return consumer.callee === node;
  return consumer.kind === "unary" && consumer.operator === "&";
}

import { type Assumption, NO_ASSUMPTIONS, Unresolved } from "../model/certainty";
import { uniqueBy } from "../model/collections";
import type { Span } from "../model/source";
import { type AddressSpace, type NamedRecord, namedRecordIn, type RecordType, type Type } from "../model/types";
import type { FunctionDefinition } from "../model/unit";

/** A kernel's parameter. */
export interface Parameter {
  readonly kernel: FunctionDefinition;
  readonly index: number;
  readonly name: string;
  readonly span: Span;
  readonly typeText: string;
  /** The value's type, or what a buffer holds. */
  readonly type: Type;
  readonly space: AddressSpace | "value";
  readonly assumed: readonly Assumption[];
}

/** One way in which a record reaches a kernel. */
export interface Port {
  readonly parameter: Parameter;
  /** The parameter is a buffer of something else, which the kernel casts to the record. */
  readonly isCast?: boolean;
}

/** How a record crosses with no parameter: in a variable of the device's, or behind a pointer in one that crosses. */
export type OtherWay = "symbol" | "array symbol" | "pointer";

/** A record that a program's kernels get from the host. */
export interface Crossing {
  readonly named: NamedRecord;
  readonly ports: readonly Port[];
  /** The records that hold it, outermost first; the ports are then those of the outermost. */
  readonly holders: readonly RecordType[];
  readonly otherWays?: readonly OtherWay[];
  /** The device's variables that hold it, or that lead to it. */
  readonly symbols?: readonly string[];
  /** The names of the variables and members that point to it. */
  readonly pointers?: readonly string[];
  /** Where it enters the program. This is the same on every target, even where they give it different names. */
  readonly route?: string;
}

/** What a host passes as a kernel's argument: a value's type, or what a buffer holds. */
export interface Argument {
  /** Undefined where that is not sure. Empty for what is copied into a variable, whose name is then the index. */
  readonly kernel: string | undefined;
  /** The parameter's position, or its name where the host picks it by that. */
  readonly index: number | string;
  readonly type: Type;
  /** It is passed itself, and in no buffer. */
  readonly isValue?: boolean;
  /** For a record that the host's own file does not see: the host file that made the buffer, and has the type. */
  readonly supplier?: string;
  /** The host states a size that takes only the start of the record. */
  readonly isPart?: boolean;
}

/** The named records among a crossing type's members, which cross with it. */
export function heldBy({ named, ports, otherWays, holders: outer }: Crossing): Crossing[] {
  const holders = [...outer, named.record];
  const body = named.record.body();
  const held =
    body instanceof Unresolved ? [] : body.fields.flatMap(({ type }) => namedRecordIn(type, NO_ASSUMPTIONS) ?? []);
  return uniqueBy(held, ({ record }) => record)
    .filter(({ name, record }) => name !== "" && !holders.includes(record) && !record.span.file.builtIn)
    .map((inner) => ({ named: inner, ports, otherWays, holders }));
}

/** The first that passes a test, among some crossings and then among the records that they hold. */
export function findCrossing(crossings: readonly Crossing[], test: (each: Crossing) => boolean): Crossing | undefined {
  if (crossings.length === 0) return undefined;
  const held = (): Crossing[] => uniqueBy(crossings.flatMap(heldBy), ({ named }) => named.record);
  return crossings.find(test) ?? findCrossing(held(), test);
}

/** It crosses only by a cast or behind another pointer, and so may be the kernels' own affair. */
export function isIndirect({ ports, otherWays = [] }: Crossing): boolean {
  return ports.every(({ isCast }) => isCast) && otherWays.every((way) => way === "pointer");
}

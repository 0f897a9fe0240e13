import { NO_ASSUMPTIONS, Unresolved } from "../../model/certainty";
import { elementOf, type NamedRecord, namedRecordIn, type Type, withoutAliases } from "../../model/types";
import type { Argument, Crossing, Parameter } from "../ports";
import type { Device, Side } from "../side";
import { likenessOf } from "./likeness";

export interface PassedRecord {
  readonly named: NamedRecord;
  readonly evidence: string;
}

/** What a host passes for the parameters through which a type crosses. A buffer that the kernel casts may hold anything. */
export function argumentsFor(crossing: Crossing, passed: readonly Argument[]): Argument[] {
  const parameters = parametersOf(crossing);
  return passed.filter((argument) => {
    if (argument.kernel === "") return crossing.route === argument.index;
    return parameters.some((each) => each.kernel.name.text === argument.kernel && suits(argument, each));
  });
}

/** What a host passes at the place of one of those parameters, to a kernel that is not known. */
export function possibleArgumentsFor(crossing: Crossing, passed: readonly Argument[]): Argument[] {
  const parameters = parametersOf(crossing);
  return passed.filter((argument) => argument.kernel === undefined && parameters.some((each) => suits(argument, each)));
}

function parametersOf({ ports, holders }: Crossing): Parameter[] {
  return holders.length > 0 ? [] : ports.filter(({ isCast }) => !isCast).map(({ parameter }) => parameter);
}

/** A value for a buffer, or the reverse, is a fault of the call and tells nothing of twins. */
function suits({ index, isValue }: Argument, parameter: Parameter): boolean {
  const isSameSort = isValue === undefined || isValue === (parameter.space === "value");
  return isSameSort && (parameter.index === index || parameter.name === index);
}

/** Whether the host measures the buffer in numbers or vectors of them, having flattened its own records into it. */
export function arePlainNumbers(args: readonly Argument[]): boolean {
  return args.length > 0 && args.every(({ type }) => isNumeric(type));
}

function isNumeric(type: Type): boolean {
  const element = elementOf(type);
  if (element.kind === "integer") return element.name !== "char";
  if (element.kind !== "record") return element.kind === "float" || element.kind === "vector";
  const body = element.span.file.builtIn ? element.body() : undefined;
  return body !== undefined && !(body instanceof Unresolved) && body.fields.every((field) => isNumeric(field.type));
}

/** Whether the buffer is filled from an array of bytes. */
export function areBytes(args: readonly Argument[]): boolean {
  const isByte = ({ type }: Argument): boolean => {
    const element = elementOf(type);
    return element.kind === "integer" && element.name === "char";
  };
  return args.length > 0 && args.every(isByte);
}

export function recordsPassed(
  args: readonly Argument[],
  crossing: Crossing,
  host: Side,
  device: Device,
): PassedRecord[] {
  return args.flatMap(({ kernel, index, type }) => {
    const named = namedRecordIn(type, NO_ASSUMPTIONS);
    if (!named || named.span.file.builtIn) return [];
    if (repeats(named, host, crossing.named, device) || repeats(crossing.named, device, named, host)) return [];
    // A variable may be filled a member at a time.
    if (kernel === "" && startsWith(crossing.named, named)) return [];
    const place = typeof index === "string" ? `'${index}'` : index;
    const evidence = kernel ? `passed as argument ${place} of kernel '${kernel}'` : `copied into ${place}`;
    const head = firstMemberLike(named, crossing.named);
    const byValue = crossing.ports.some(({ parameter }) => parameter.space === "value");
    const stridesPastHead = (): boolean => !startsWithArray(named) && device.useOf(crossing).reach === "array";
    if (!head || byValue || stridesPastHead()) return { named, evidence };
    return { named: head, evidence: `${evidence}, at the start of '${named.name}'` };
  });
}

function firstTypeIn({ record }: NamedRecord): Type | undefined {
  const body = record.body();
  return body instanceof Unresolved ? undefined : body.fields[0]?.type;
}

function startsWith(outer: NamedRecord, { record }: NamedRecord): boolean {
  const type = firstTypeIn(outer);
  const first = type && namedRecordIn(type, NO_ASSUMPTIONS);
  if (!first) return false;
  const isAlike = likenessOf(first.record, record).overlap > likenessOf(outer.record, record).overlap;
  return isAlike || startsWith(first, { ...first, record });
}

function startsWithArray(host: NamedRecord): boolean {
  const type = firstTypeIn(host);
  return type !== undefined && withoutAliases(type).kind === "array";
}

/** C's way of inheriting: the host passes a larger record that starts with the one that the kernel knows. */
function firstMemberLike(host: NamedRecord, device: NamedRecord): NamedRecord | undefined {
  const type = firstTypeIn(host);
  const first = type && namedRecordIn(type, host.assumed);
  const overlapOf = ({ record }: NamedRecord): number => likenessOf(record, device.record).overlap;
  return first?.name && overlapOf(first) > Math.max(overlapOf(host), 0.5) ? first : undefined;
}

/** One side may group what the other counts one by one, as a triangle does three vertices. */
function repeats(group: NamedRecord, groupSide: Side, single: NamedRecord, singleSide: Side): boolean {
  const [whole, part] = [groupSide.layoutOf(group), singleSide.layoutOf(single)];
  if (whole instanceof Unresolved || part instanceof Unresolved || whole.sizeBits <= part.sizeBits) return false;
  return whole.placements.every(({ field }) => {
    const element = elementOf(field.type);
    return (
      (element.kind === "record" || element.kind === "vector") &&
      groupSide.measurer.extentOf(element).sizeBits === part.sizeBits
    );
  });
}

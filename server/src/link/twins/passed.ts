import type { Crossing } from "../../apis/c-family/device/crossings";
import { kernelUseOf } from "../../apis/c-family/device/kernel-use";
import type { Argument } from "../../boundary/host/launches";
import { NO_ASSUMPTIONS, Unresolved } from "../../model/certainty";
import { elementOf, type NamedRecord, namedRecordIn, type Type, withoutAliases } from "../../model/types";
import type { View } from "../../workspace/view";
import { likenessOf } from "./likeness";

export interface PassedRecord {
  readonly named: NamedRecord;
  readonly evidence: string;
}

/** What a host passes for the parameters through which a type crosses. A buffer that the kernel casts may hold anything. */
export function argumentsFor({ uses, holders }: Crossing, passed: readonly Argument[]): Argument[] {
  const parameters = holders.length > 0 ? [] : uses.filter(({ cast }) => !cast).map(({ parameter }) => parameter);
  return passed.filter(({ kernel, index }) =>
    parameters.some((each) => each.kernel.name.text === kernel && each.index === index),
  );
}

/** Whether the host measures the buffer in numbers, having flattened its own records into it. */
export function arePlainNumbers(args: readonly Argument[]): boolean {
  const isNumber = ({ type }: Argument): boolean => {
    const element = elementOf(type);
    return element.kind === "float" || (element.kind === "integer" && element.name !== "char");
  };
  return args.length > 0 && args.every(isNumber);
}

/** Whether the buffer is filled from an array of bytes. */
export function areBytes(args: readonly Argument[]): boolean {
  const isByte = ({ type }: Argument): boolean => {
    const element = elementOf(type);
    return element.kind === "integer" && element.name === "char";
  };
  return args.length > 0 && args.every(isByte);
}

export function recordsPassed(args: readonly Argument[], crossing: Crossing, host: View, device: View): PassedRecord[] {
  return args.flatMap(({ kernel, index, type }) => {
    const named = namedRecordIn(type, NO_ASSUMPTIONS);
    if (!named || named.span.file.builtIn) return [];
    if (repeats(named, host, crossing.named, device) || repeats(crossing.named, device, named, host)) return [];
    const evidence = `passed as argument ${index} of kernel '${kernel}'`;
    const head = firstMemberLike(named, crossing.named);
    const byValue = crossing.uses.some(({ parameter }) => parameter.space === "value");
    const stridesPastHead = (): boolean =>
      !startsWithArray(named) && kernelUseOf(crossing.uses, device).reach === "array";
    if (!head || byValue || stridesPastHead()) return { named, evidence };
    return { named: head, evidence: `${evidence}, at the start of '${named.name}'` };
  });
}

function firstTypeIn({ record }: NamedRecord): Type | undefined {
  const body = record.body();
  return body instanceof Unresolved ? undefined : body.fields[0]?.type;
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
function repeats(group: NamedRecord, groupView: View, single: NamedRecord, singleView: View): boolean {
  const [whole, part] = [groupView.layoutOf(group), singleView.layoutOf(single)];
  if (whole instanceof Unresolved || part instanceof Unresolved || whole.sizeBits <= part.sizeBits) return false;
  return whole.placements.every(({ field }) => {
    const element = elementOf(field.type);
    return (
      (element.kind === "record" || element.kind === "vector") &&
      groupView.engine.extentOf(element).sizeBits === part.sizeBits
    );
  });
}

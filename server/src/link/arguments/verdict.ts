import type { KernelPort, ParameterPort } from "../../index/ports";
import { type ClassType, isNumber, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import type { Given } from "../calls/effects";
import type { Linker } from "../calls/linker";
import type { Harm } from "../harm";
import { contentVerdict, elementVerdict, NOT_CONVERTED } from "./elements";
import { describe, labelled, type Measured, measure } from "./measure";
import { localSizeVerdict, objectPhrase, objectVerdict } from "./objects";

/** How an argument differs from its parameter. Both phrases complete "it is ...". */
export interface Verdict extends Harm {
  readonly given: string;
  readonly wanted: string;
}

/** What only the device's own code and the two sides' layouts can tell. */
export interface Insight {
  /** Whether a kernel turns a parameter's bits into another kind of number. */
  readsAsBits(port: KernelPort, index: number): boolean;
  /** Whether a kernel goes past the first element of a buffer. */
  readsAsArray(port: KernelPort, index: number): boolean;
  /** Whether a kernel only picks a buffer's elements, and turns no bits into another kind of number. */
  readsAsDeclared(port: KernelPort, index: number): boolean;
  /** Whether a host's record and a parameter's are compared as twins, and reported there. */
  arePaired(type: ClassType, port: KernelPort, index: number): boolean;
  /** The host's member at which the two first differ. */
  partingOf(type: ClassType, port: KernelPort, index: number): string | undefined;
}

export interface Caller {
  readonly linker: Linker;
  readonly pointerBytes: number;
}

const REFUSED = "The runtime refuses an argument of the wrong size.";
const READS_ON = "The rest comes from whatever lies after it.";
/** The typedefs that say nothing but a width. Any other may be meant to hold a handle. */
const PLAIN_INTEGER = /(size_t|ptrdiff_t|long|int\d+_t)$/;

function measured(type: TypeFact | undefined, { linker }: Caller): Measured {
  return measure(type ?? UNKNOWN_TYPE, (each) => linker.facts.extentOf(each));
}

/** A size that the variable itself belies, whatever the kernel takes. It completes "the call ...". */
export function sizeVerdict(given: Given, host: Caller): (Harm & { statement: string }) | undefined {
  const { form, size, role, type, name } = given;
  if (form === "handle") {
    const consequence = "The runtime reads the argument from the memory that it points to.";
    return { severity: "error", statement: `passes '${name}' itself where its address belongs`, consequence };
  }
  const own = measured(type, host);
  // A vector may be read from the members or elements that follow.
  const isRunOfMembers = role === "member" && (!isNumber(size?.measured) || size.measured.bytes === own.bytes);
  if (form !== "bytes" || !own.bytes || !size?.bytes || size.bytes === own.bytes) return undefined;
  if (role === "element" || isRunOfMembers || given.mayBeNull) return undefined;
  const statement = `reads ${size.bytes} bytes from ${describe(own, name)}`;
  if (size.bytes > own.bytes) return { severity: "error", statement, consequence: READS_ON };
  if (given.holdsBits) return undefined;
  if (type.kind === "float") return { severity: "error", statement, consequence: NOT_CONVERTED };
  const consequence = "That gives its low part, on a little-endian host only.";
  return type.kind === "integer" ? { severity: "info", statement, consequence } : undefined;
}

export function verdictOn(
  given: Given,
  port: KernelPort,
  index: number,
  host: Caller,
  insight: Insight,
): Verdict | undefined {
  const wanted = port.parameters[index];
  if (!wanted || given.form === "handle") return undefined;
  const ofObject = objectVerdict(given, wanted, host.pointerBytes);
  if (ofObject || wanted.sort === "unknown" || wanted.object === "sampler") return ofObject;
  const found =
    wanted.sort === "value"
      ? forValue(given, port, index, host, insight)
      : forMemory(given, port, index, host, insight);
  const [ours, theirs] = [given.block?.offsetBytes, wanted.offsetBytes];
  if (found || ours === undefined || theirs === undefined || ours === theirs) return found;
  return { severity: "error", given: labelled(`at offset ${ours}`, given.name), wanted: `at offset ${theirs}` };
}

function forMemory(given: Given, port: KernelPort, index: number, host: Caller, insight: Insight): Verdict | undefined {
  const wanted = port.parameters[index] as ParameterPort;
  const { form, size, name, role, isBuffer } = given;
  const { pointerBytes } = host;
  const takesAddresses = host.linker.model.takes === "addresses";
  const noun = takesAddresses ? "a pointer" : objectPhrase(wanted.object ?? "buffer");
  const is = labelled(wanted.sort === "buffer" ? noun : wanted.sort, wanted.typeText);
  const fault = (phrase: string, consequence?: string): Verdict => ({
    severity: "error",
    given: phrase,
    wanted: is,
    consequence,
  });
  const value = measured(given.type, host);
  const type = role === "element" ? UNKNOWN_TYPE : given.type;
  const own = isBuffer ? labelled("a buffer", name) : describe(value, name);
  if (wanted.sort === "local memory") {
    const isPlain = isNumber(type) || type.kind === "pointer" || type.kind === "array";
    const isKnown =
      form === "bytes" && !given.mayBeNull && (isBuffer || isPlain || (type.kind === "class" && size !== undefined));
    return isKnown
      ? fault(own, "Local memory takes a size and a null pointer.")
      : localSizeVerdict(given, wanted, host);
  }
  const hasOtherSize = size?.bytes !== undefined && size.bytes !== pointerBytes;
  // `count * sizeof(float)` is room for numbers, whatever the count.
  const isRoom =
    size?.bytes === undefined ? size?.measured && isNumber(size.measured) : hasOtherSize && size.bytes !== 0;
  if (form === "local memory" || (form === "null" && isRoom)) return fault("local memory");
  if (form !== "bytes") return undefined;
  if (
    takesAddresses &&
    role === "element" &&
    value.lane &&
    (value.lane.kind === "float" || value.lane.bytes !== pointerBytes)
  )
    return fault(own, "The array needs the pointer's address.");
  if (hasOtherSize) {
    const phrase = isBuffer || role === "element" || !value.bytes ? `given the size ${size.bytes}` : own;
    return fault(phrase, `Its size must be that of a buffer's handle, ${pointerBytes} bytes.`);
  }
  if (isBuffer || (takesAddresses && type.kind === "pointer"))
    return (
      elementVerdict(given, wanted, host, () => insight.readsAsArray(port, index)) ??
      contentVerdict(given, wanted, host, () => insight.readsAsDeclared(port, index))
    );
  if (type.kind === "float" || (type.kind === "integer" && value.bytes !== pointerBytes)) return fault(own);
  const holdsHandle = given.holdsBits || given.isZero || given.origins?.some(({ kind }) => kind === "buffer");
  if (takesAddresses || holdsHandle) return undefined;
  if (type.kind === "integer")
    return (type.aliases ?? []).every((alias) => PLAIN_INTEGER.test(alias)) ? fault(own) : undefined;
  // A call that states no size takes a pointer for shared virtual memory.
  if (type.kind !== "pointer" || size === undefined) return undefined;
  const pointee = measured(type.element, host);
  const isHostData = pointee.lane !== undefined || (type.element.kind === "class" && type.bytes !== undefined);
  return isHostData
    ? fault(labelled("a host pointer", name), "A kernel can reach only a buffer of the runtime's own.")
    : undefined;
}

function forValue(given: Given, port: KernelPort, index: number, host: Caller, insight: Insight): Verdict | undefined {
  const { form, size, name, role } = given;
  const wanted = port.parameters[index] as ParameterPort;
  const theirs = measure(wanted.type, () => wanted.extent);
  const is = describe(theirs, wanted.typeText);
  const fault = (phrase: string, consequence?: string): Verdict => ({
    severity: "error",
    given: phrase,
    wanted: is,
    consequence,
  });
  if (form === "address") return fault("a pointer");
  if (form === "null") return fault("a null pointer");
  if (form !== "bytes") return fault(form);
  // The address of a device's memory may be taken as a number, or in a struct.
  const mayTakeAddress = host.linker.model.takes === "addresses" && theirs.bytes === host.pointerBytes;
  if (given.isBuffer)
    return mayTakeAddress && theirs.lane?.kind !== "float" ? undefined : fault(labelled("a buffer", name));

  // The bytes that are passed are the variable's, or else those of the type whose size is stated.
  const variable = measured(given.type, host);
  const counted = given.isCountedByLibrary ? (variable.countedBytes ?? variable.bytes) : variable.bytes;
  const isMiscounted = counted !== variable.bytes;
  if (isMiscounted && theirs.bytes === variable.bytes)
    return fault(labelled(`counted as ${counted} bytes`, name), host.linker.model.miscounting);
  const stated = measured(size?.measured, host);
  const isWhole =
    role !== "element" && given.type.kind !== "unknown" && (size?.bytes ?? variable.bytes) === variable.bytes;
  const ours = isWhole ? variable : measured(stated.bytes === size?.bytes ? stated.type : undefined, host);
  const record = ours.type.kind === "class" && theirs.type.kind === "class" ? ours.type : undefined;
  if (record && insight.arePaired(record, port, index)) return undefined;
  const bytes = size ? size.bytes : ours.bytes;
  if (!bytes || !theirs.bytes) return undefined;

  const own = ours.bytes ? describe(ours, isWhole ? name : "") : `given the size ${bytes}`;
  if (bytes !== theirs.bytes) {
    if (host.linker.model.takes === "sizes")
      return fault(own, isMiscounted && counted === theirs.bytes ? host.linker.model.miscounting : REFUSED);
    if (bytes < theirs.bytes)
      return role === "member" && theirs.type.kind === "class" ? undefined : fault(own, READS_ON);
    const hasBase = record !== undefined && host.linker.classes.lineOf(record).length > 1;
    if (hasBase || ours.type.kind === "array" || (ours.type.kind === "class" && !record)) return undefined;
    const isLowPart = ours.type.kind === "integer" && theirs.type.kind === "integer";
    return isLowPart
      ? { ...fault(own, "The kernel takes its low part."), severity: "info" }
      : fault(own, NOT_CONVERTED);
  }
  const { lane } = variable.bytes && role !== "element" && variable.type.kind !== "class" ? variable : ours;
  const isOtherNumber =
    lane &&
    theirs.lane &&
    (lane.kind !== theirs.lane.kind || (lane.kind === "float" && lane.bytes !== theirs.lane.bytes));
  if (isOtherNumber && !given.holdsBits && !given.isZero && !insight.readsAsBits(port, index))
    return fault(isWhole ? own : describe(variable, name), NOT_CONVERTED);
  if (ours.type.kind === "pointer" && theirs.lane?.kind === "float") return fault(own);
  const parting = record && insight.partingOf(record, port, index);
  return parting === undefined ? undefined : fault(own, `They part at '${parting}'.`);
}

import { instanceBehind } from "../../layout/dotnet/engine";
import { isHandle as isSafeHandle } from "../../layout/dotnet/marshalled";
import type { Harm } from "../../link/harm";
import { ifCertain, NO_ASSUMPTIONS } from "../../model/certainty";
import type { Measurer } from "../../model/layout";
import { sized } from "../../model/text";
import { elementOf, type NamedRecord, namedRecordIn, type Type, withoutAliases } from "../../model/types";
import { isNamed } from "../../semantics/csharp/types";
import type { View } from "../../workspace/view";
import { describeScalar, type Scalar, scalarOf } from "../dotnet/scalars";
import type { Indirection, Passed } from "./passing";
import { areAlike, misaddressed, otherLanes } from "./records";
import { registersOf } from "./registers";

/** What comes of holding one C# value against the native one. */
export type Verdict =
  | {
      readonly kind: "records";
      readonly passed: Passed;
      readonly host: NamedRecord;
      readonly device: NamedRecord;
      readonly how: Indirection | "value";
    }
  | Fault;

export interface Fault extends Harm {
  readonly kind: "fault";
  readonly ours: string;
  readonly theirs: string;
  /** A correct idiom that has this very signature, so that only the rest of the program tells the two apart. */
  readonly mayBe?: "descriptor" | "bytes" | "unsigned bytes";
}

/** An `argument` goes from C# to native code, as the result of a callback does. The other two come back. */
export type Flow = "argument" | "result" | "callback argument";

const fault = (ours: string, theirs: string, severity: Harm["severity"], consequence: string): Fault => ({
  kind: "fault",
  ours,
  theirs,
  severity,
  consequence,
});

/** Undefined where the two agree, or where that cannot be told. */
export function weigh(passed: Passed, native: Type, flow: Flow, view: View): Verdict | undefined {
  const isResult = flow === "result";
  const theirs = withoutAliases(native);
  if (passed.type.kind === "void" || theirs.kind === "void")
    return isResult ? weighVoid(passed, native, view) : undefined;
  if (holdsInt128(passed.type, passed.engine))
    return fault(
      "a value that holds a 128-bit integer",
      "passed by value",
      "error",
      "The runtime throws on such a call; pass it by reference.",
    );
  // A `char*` that comes back is often only handed on, or cast before it is read.
  if (
    flow !== "argument" &&
    passed.pointee?.how === "raw" &&
    isCharacter(passed.pointee.passed) &&
    theirs.kind === "pointer"
  )
    return undefined;
  if (passed.pointee && theirs.kind === "pointer") return weighPointee(passed.pointee, theirs.pointee(), view);
  const [ourScalar, theirScalar] = [scalarIn(passed), scalarOf(native, view.engine)];
  const records = recordsOf(passed, native, "value");
  if (records && !(ourScalar && theirScalar)) return records;
  if (passed.pointee && theirScalar && !isResult && takesValue(passed.pointee, native, theirScalar))
    return fault(
      "an address",
      describeScalar(theirScalar),
      "error",
      flow === "argument" ? "Native code takes the address for the value." : "C# takes the value for an address.",
    );
  if (isCharacter(passed) && ourScalar?.bytes === 1 && theirScalar && isWideCharacter(native, theirScalar))
    return fault(
      "a 1-byte character",
      describeScalar(theirScalar),
      "warning",
      "Without CharSet.Unicode, only ASCII survives.",
    );
  if (ourScalar && theirScalar) {
    const found = weighScalars(ourScalar, theirScalar, flow, view);
    const isNarrowed =
      flow === "argument" && theirScalar.sort === "integer" && theirScalar.bytes === 4 && ourScalar.bytes > 4;
    // Outside Windows a handle holds a file descriptor, of which native code reads all that there is.
    if (isNarrowed && passed.source.kind === "named" && isSafeHandle(passed.source)) return undefined;
    if (found && isNarrowed && isNativeInteger(passed)) return { ...found, mayBe: "descriptor" };
    // Callers cast such a result to `int`, or test it for zero, and most instructions that set 4 bytes clear the rest.
    if (found && isResult && isNativeInteger(passed) && theirScalar.sort === "integer" && theirScalar.bytes === 4)
      return { ...found, severity: "warning" };
    return found ?? records ?? weighRegisters(passed, native, view);
  }

  const [ourBytes, theirBytes] = [bytesOf(passed.type, passed.engine), bytesOf(native, view.engine)];
  if (ourBytes === undefined || theirBytes === undefined) return undefined;
  const [ours, other] = [
    ourScalar ? describeScalar(ourScalar) : sized(ourBytes, "struct"),
    theirScalar ? describeScalar(theirScalar) : sized(theirBytes, "struct"),
  ];
  const isAddress =
    passed.pointee !== undefined ||
    (theirs.kind === "pointer" && (ourBytes !== theirBytes || isTwin(passed, theirs.pointee())));
  if (!isAddress)
    return ourBytes === theirBytes
      ? weighRegisters(passed, native, view)
      : fault(ours, other, "error", "The two differ in size.");
  // Some conventions hand a large struct over by its address, so the mistake does no harm there.
  const { system, name, pointerBits } = view.target;
  const structBytes = passed.pointee ? theirBytes : ourBytes;
  const isIndirect =
    !isResult &&
    pointerBits === 64 &&
    (name.startsWith("aarch64") ? structBytes > 16 : system === "windows" && structBytes > 8);
  const wrapsAddress = passed.pointee && theirBytes === ourBytes && passed.pointee.passed.type.kind !== "record";
  return isIndirect || wrapsAddress
    ? undefined
    : fault(ours, other, "error", "One side passes the struct, and the other its address.");
}

/** For two values of one size, passed or returned by value. */
export function weighRegisters({ type, engine, source }: Passed, native: Type, view: View): Fault | undefined {
  // The runtime passes an `NFloat` as the float that it holds.
  const isFloat = isNamed(source, "System.Runtime.InteropServices.NFloat");
  const own = isFloat && type.kind === "record" ? engine.membersOf(type)[0]?.field.type : type;
  const [ours, theirs] = [own && registersOf(own, engine, view.target), registersOf(native, view.engine, view.target)];
  if (!ours || !theirs || ours === theirs) return undefined;
  return fault(`passed in ${ours}`, `passed in ${theirs}`, "error", "Each side looks for the value in another place.");
}

/** A struct as wide as an address may be meant to fill one, but not the address of its own twin. */
function isTwin(passed: Passed, native: Type): boolean {
  const records = recordsOf(passed, native, "value");
  return records !== undefined && areAlike(records.host, records.device);
}

function isNativeInteger({ source, pointee }: Passed): boolean {
  return source.kind === "primitive" && /^nu?int$/.test(source.name) && !pointee;
}

/** An integer as wide as an address may be meant to hold one, unless it is just what the reference refers to. */
function takesValue({ how, passed }: NonNullable<Passed["pointee"]>, native: Type, { sort, bytes }: Scalar): boolean {
  if (sort === "pointer") return false;
  if (sort === "float" || bytes * 8 < passed.engine.target.pointerBits) return true;
  return (
    how === "in" &&
    scalarIn(passed)?.bytes === bytes &&
    !(native.kind === "alias" && /ptr|param|handle/i.test(native.name))
  );
}

function weighVoid(passed: Passed, native: Type, { engine }: View): Fault | undefined {
  const bytes = withoutAliases(native).kind === "record" ? (bytesOf(native, engine) ?? 0) : 0;
  if (bytes > 16)
    return fault(
      "absent",
      sized(bytes, "struct"),
      "error",
      "Native code stores it through an address that the caller does not supply.",
    );
  const isInvented = passed.type.kind !== "void" && withoutAliases(native).kind === "void";
  return isInvented
    ? fault("a value", "absent", "warning", "The caller gets whatever a register happens to hold.")
    : undefined;
}

function weighScalars(ours: Scalar, theirs: Scalar, flow: Flow, { target }: View): Fault | undefined {
  const isResult = flow !== "argument";
  const report = (severity: Harm["severity"], consequence: string): Fault =>
    fault(describeScalar(ours), describeScalar(theirs), severity, consequence);
  if ((ours.sort === "float") !== (theirs.sort === "float"))
    return report("error", "Floats and integers travel in different registers.");
  if (ours.bytes === theirs.bytes) return undefined;
  if (ours.sort === "float") return report("error", "The bits of one are no number to the other.");
  const [from, to] = isResult ? [theirs, ours] : [ours, theirs];
  if (from.bytes > to.bytes) {
    // A small argument fills a whole register anyway, and its low bytes are all that is read.
    if (from.bytes <= 4)
      return isResult && from.sort !== "bool" ? report("info", "Only its low bytes are read.") : undefined;
    return theirs.sort === "pointer"
      ? report("error", "The address is cut short.")
      : report("warning", "A large value is cut short.");
  }
  // Outside Windows, compilers extend a small argument to 4 bytes.
  if (flow === "callback argument" && to.bytes <= 4 && target.system !== "windows") return undefined;
  if (isResult) {
    const attribute = `[${flow === "result" ? "return: " : ""}MarshalAs(UnmanagedType.I1)]`;
    const advice = ours.sort === "bool" && theirs.bytes === 1 ? ` It needs ${attribute}.` : "";
    return report("error", `Native code need not set the upper bytes, which C# reads.${advice}`);
  }
  if (to.bytes <= 4) return undefined;
  return report(
    theirs.sort === "pointer" ? "error" : "warning",
    "Native code reads upper bytes that the caller need not set.",
  );
}

function weighPointee(pointee: NonNullable<Passed["pointee"]>, native: Type, view: View): Verdict | undefined {
  const { how, passed } = pointee;
  const found = misaddressed(pointee, native) ?? otherLanes(pointee, native, view);
  if (found) return behindPointer({ kind: "fault", severity: "error", ...found });
  const theirs = elementOf(native);
  if (passed.pointee && theirs.kind === "pointer") {
    const inner = weighPointee(passed.pointee, theirs.pointee(), view);
    return inner?.kind === "fault" ? behindPointer(inner) : inner;
  }
  const [ourScalar, theirScalar] = [scalarIn(passed), scalarOf(theirs, view.engine)];
  const records = recordsOf(passed, native, how);
  // An empty struct, or one that wraps an address, stands for a type that the binding keeps opaque.
  if (records)
    return records.host.record.memberNames().length === 0 ||
      (isHandle(passed, ourScalar) && how === "raw" && !theirScalar)
      ? undefined
      : records;
  if (!ourScalar || !theirScalar || theirs.kind === "record") return undefined;
  const report = (severity: Harm["severity"], consequence: string): Fault =>
    behindPointer(fault(describeScalar(ourScalar), describeScalar(theirScalar), severity, consequence));
  if (how === "text" || isCharacter(passed)) {
    if (ourScalar.bytes === theirScalar.bytes || theirScalar.sort !== "integer" || isBytes(native)) return undefined;
    const found = report(
      how === "raw" ? "warning" : "error",
      "The text has another encoding than native code expects.",
    );
    if (theirScalar.bytes > 1) return found;
    // Plain `char` is unsigned on some hosts, and stands for text there too.
    const isUnsigned = theirs.kind === "integer" && !theirs.signed && theirs.ownName !== "char";
    return { ...found, mayBe: isUnsigned ? "unsigned bytes" : "bytes" };
  }

  // Bytes stand for any buffer, on either side.
  const isBuffer =
    (ourScalar.sort === "integer" && ourScalar.bytes === 1 && how !== "out") ||
    (theirScalar.sort === "integer" && theirScalar.bytes === 1 && ourScalar.sort !== "bool");
  // `Half` is a 2-byte integer to the runtime, and older code has only `ushort` for it.
  if (isBuffer || (ourScalar.bytes === 2 && theirScalar.bytes === 2)) return undefined;
  if (
    (ourScalar.sort === "float") !== (theirScalar.sort === "float") ||
    (ourScalar.sort === "float" && ourScalar.bytes !== theirScalar.bytes)
  )
    return report("error", "The bits of one are no number to the other.");
  if (ourScalar.bytes === theirScalar.bytes) return undefined;
  if (how === "array") return report("error", "Every element after the first is read from the wrong bytes.");
  if (ourScalar.bytes < theirScalar.bytes) return report("error", "Native code reaches past the end of the variable.");
  // The marshaller's own copy of a bool starts out as 0 or 1, so its upper bytes are clear.
  return ourScalar.sort === "bool" ? undefined : report("warning", "Native code leaves its upper bytes as they were.");
}

function behindPointer(inner: Fault): Fault {
  return { ...inner, ours: `a pointer to ${inner.ours}`, theirs: `a pointer to ${inner.theirs}` };
}

function recordsOf(
  passed: Passed,
  native: Type,
  how: Indirection | "value",
): (Verdict & { kind: "records" }) | undefined {
  const host =
    passed.type.kind === "record" && !passed.type.span.file.builtIn
      ? namedRecordIn(passed.type, NO_ASSUMPTIONS)
      : undefined;
  const device = namedRecordIn(native, NO_ASSUMPTIONS);
  return host && device && { kind: "records", passed, host, device, how };
}

function scalarIn({ type, engine, source }: Passed): Scalar | undefined {
  const scalar = scalarOf(type, engine);
  return scalar && source.kind === "primitive" && source.name === "bool" && type.kind === "integer"
    ? { ...scalar, sort: "bool" }
    : scalar;
}

function isCharacter({ source, pointee }: Passed): boolean {
  return source.kind === "primitive" && source.name === "char" && !pointee;
}

/** An `int` may hold a narrow character, as it does for `putchar`. */
function isWideCharacter(type: Type, { sort, bytes }: Scalar): boolean {
  return sort === "integer" && (bytes === 2 || (bytes === 4 && type.kind === "alias" && /char/i.test(type.name)));
}

function isHandle({ engine }: Passed, scalar: Scalar | undefined): boolean {
  return scalar !== undefined && scalar.sort !== "float" && scalar.bytes * 8 === engine.target.pointerBits;
}

/** `uint8_t *` takes text of any encoding, where `char *` does not. */
function isBytes(type: Type): boolean {
  return type.kind === "alias" && /int8_t$|byte/i.test(type.name);
}

function bytesOf(type: Type, measurer: Measurer): number | undefined {
  return ifCertain(() => measurer.extentOf(type).sizeBits / 8);
}

function holdsInt128(type: Type, measurer: Measurer, seen = new Set<Type>()): boolean {
  const element = elementOf(type);
  if (element.kind !== "record" || seen.has(element)) return false;
  if (/^System\.U?Int128$/.test(instanceBehind(element)?.fullName ?? "")) return true;
  seen.add(element);
  return (
    ifCertain(() => measurer.membersOf(element))?.some(({ field }) => holdsInt128(field.type, measurer, seen)) === true
  );
}

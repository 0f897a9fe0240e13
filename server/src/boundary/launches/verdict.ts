import { bareTypeOf } from "../../flow/values";
import { blockText } from "../../languages/c-family/translation-unit";
import { compare } from "../../link/compare/compare";
import type { Harm } from "../../link/harm";
import { ifCertain, Unresolved } from "../../model/certainty";
import { elementOf, type RecordType, type Type, withoutAliases } from "../../model/types";
import type { FunctionDefinition } from "../../model/unit";
import type { KernelParameter } from "../../workspace/inspector";
import { blockOf } from "../../workspace/kernel-parameters";
import { wordPattern } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import { sized } from "../dotnet/scalars";
import type { Api, Given } from "./passing";
import type { Signature } from "./signatures";

/** How an argument differs from its parameter. Both phrases complete "it is ...". */
export interface Verdict extends Harm {
  readonly given: string;
  readonly wanted: string;
}

export interface Sides {
  readonly api: Api;
  readonly host: View;
  readonly signature: Signature;
  /** Whether two records are compared as twins, and reported there. */
  arePaired(host: RecordType, device: RecordType): boolean;
}

const MEMORY_CLASS = /^(Buffer|BufferGL|Image\w*|Memory|Pipe)$/;
const REFUSED = "The runtime refuses an argument of the wrong size.";
const NOT_CONVERTED = "The bytes are copied, not converted.";

function bytesIn(view: View, type: Type | undefined): number | undefined {
  const bare = type && withoutAliases(type);
  if (!type || (bare?.kind === "array" && bare.count === undefined)) return undefined;
  return ifCertain(() => view.engine.extentOf(type).sizeBits / 8);
}

/** The one kind of number that a type is made of. Bytes may stand for anything, so they are none. */
function numberIn(view: View, type: Type | undefined): { isFloat: boolean; bytes: number } | undefined {
  const element = type && elementOf(type);
  if (element?.kind === "vector") return numberIn(view, element.element);
  if (element?.kind === "record" && /^(cl_)?(u?(short|int|long|longlong)|float|double)\d+$/.test(element.name))
    return numberIn(view, ifCertain(() => view.engine.membersOf(element))?.[0]?.field.type);
  const bytes = bytesIn(view, element);
  if (!bytes || (element?.kind !== "integer" && element?.kind !== "float")) return undefined;
  // A host has no `half` but in an integer.
  return element.name === "char" ? undefined : { isFloat: element.kind === "float" && element.name !== "half", bytes };
}

function describe(view: View, type: Type | undefined, label: string): string {
  const [bare, bytes, number] = [type && withoutAliases(type), bytesIn(view, type), numberIn(view, type)];
  const plural =
    number && bytes !== number.bytes
      ? `vector of ${number.bytes}-byte ${number.isFloat ? "floats" : "integers"}`
      : undefined;
  const noun = bare?.kind === "array" ? "array" : (plural ?? (bare?.kind === "record" ? "struct" : bare?.kind));
  return `${bytes ? sized(bytes, noun ?? "value") : "a value"}${label && ` ('${label}')`}`;
}

function isMemoryObject({ type, typeName }: Given): boolean {
  const bare = bareTypeOf({ type });
  if (bare?.kind === "record") return /^cl::/.test(bare.name) && MEMORY_CLASS.test(bare.name.slice(4));
  for (let alias = type; alias?.kind === "alias"; alias = alias.aliased) if (alias.name === "cl_mem") return true;
  return !type && typeName?.name.qualifiers[0] === "cl" && MEMORY_CLASS.test(typeName.name.name);
}

/** A size that the variable itself belies, whatever the kernel takes. It completes "the call ...". */
export function sizeVerdict(given: Given, host: View): (Harm & { statement: string }) | undefined {
  const { form, statedBytes, role, type, name, measured } = given;
  const bytes = bytesIn(host, type);
  if (form === "handle") {
    const consequence = "The runtime reads the argument from the memory that it points to.";
    return { severity: "error", statement: `passes '${name}' itself where its address belongs`, consequence };
  }
  // A vector may be read from the members or elements that follow.
  const mayRunOn =
    role === "element" || (role === "member" && !/^(integer|float)$/.test(bareTypeOf({ type: measured })?.kind ?? ""));
  if (role === "member" && bytesIn(host, measured) === bytes) return undefined;
  if (form !== "bytes" || !bytes || !statedBytes || statedBytes === bytes || mayRunOn) return undefined;
  const statement = `reads ${statedBytes} bytes from ${describe(host, type, name)}`;
  if (statedBytes > bytes)
    return { severity: "error", statement, consequence: "The rest comes from whatever lies after it." };
  const bare = bareTypeOf(given);
  if (bare?.kind === "float") return { severity: "error", statement, consequence: NOT_CONVERTED };
  const consequence = "That gives its low part, on a little-endian host only.";
  return bare?.kind === "integer" ? { severity: "info", statement, consequence } : undefined;
}

export function verdictOn(given: Given, index: number, sides: Sides): Verdict | undefined {
  const { parameters, view } = sides.signature;
  const wanted = parameters[index];
  if (!wanted || wanted.sort === "unknown" || given.form === "handle") return undefined;
  const found = wanted.sort === "value" ? forValue(given, wanted, sides) : forMemory(given, wanted, sides);
  const block = found || given.offsetBytes === undefined ? undefined : blockOf(sides.signature.kernel, sides.signature);
  const place =
    block && !(block instanceof Unresolved) ? ifCertain(() => view.engine.membersOf(block))?.[index] : undefined;
  if (!place || place.offsetBits / 8 === given.offsetBytes) return found;
  return {
    severity: "error",
    given: `at offset ${given.offsetBytes} ('${given.name}')`,
    wanted: `at offset ${place.offsetBits / 8}`,
  };
}

function forMemory(given: Given, wanted: KernelParameter, { api, host, signature }: Sides): Verdict | undefined {
  const { form, statedBytes, name, type } = given;
  const is = `${wanted.sort === "buffer" ? (api === "cuda" ? "a pointer" : "a buffer") : wanted.sort} ('${wanted.typeText}')`;
  const fault = (phrase: string, consequence?: string): Verdict => ({
    severity: "error",
    given: phrase,
    wanted: is,
    consequence,
  });
  const handleBytes = host.target.pointerBits / 8;
  const bare = given.role === "element" ? undefined : bareTypeOf(given);
  const own = isMemoryObject(given) ? `a buffer${name && ` ('${name}')`}` : describe(host, type, name);
  if (wanted.sort === "local memory") {
    const isKnown =
      form === "bytes" &&
      (isMemoryObject(given) || (bare !== undefined && (statedBytes !== undefined || bare.kind !== "record")));
    return isKnown ? fault(own, "Local memory takes a size and a null pointer.") : undefined;
  }
  if (form === "local memory" || (form === "null" && statedBytes !== undefined && statedBytes !== handleBytes))
    return fault("local memory");
  if (form !== "bytes") return undefined;
  const element = api === "cuda" && given.role === "element" ? numberIn(host, type) : undefined;
  if (element && (element.isFloat || element.bytes !== handleBytes))
    return fault(describe(host, type, name), "The array needs the pointer's address.");
  if (statedBytes !== undefined && statedBytes !== handleBytes)
    return fault(
      isMemoryObject(given) || !bare ? `given the size ${statedBytes}` : own,
      `Its size must be that of a cl_mem, ${handleBytes} bytes.`,
    );
  if (isMemoryObject(given) || (api === "cuda" && bare?.kind === "pointer"))
    return elementVerdict(given, wanted, host, signature.view);

  const isAddressSized = bytesIn(host, type) === handleBytes;
  if (bare?.kind === "float" || (bare?.kind === "integer" && !isAddressSized)) return fault(own);
  if (api === "cuda") return undefined;
  if (bare?.kind === "integer" && !/ptr|handle|mem/i.test(`${name} ${given.typeName?.name.name}`)) return fault(own);
  // The bindings take a pointer for shared virtual memory.
  const pointsToData =
    bare?.kind === "pointer" &&
    statedBytes !== undefined &&
    given.origins?.[0]?.kind !== "buffer" &&
    numberIn(host, bare.pointee());
  return pointsToData ? fault(`a host pointer ('${name}')`, "A kernel can reach only a cl_mem.") : undefined;
}

/** Buffers are often read as another type on purpose, but floats of one width never are as floats of another. */
function elementVerdict(given: Given, wanted: KernelParameter, host: View, device: View): Verdict | undefined {
  const [origin, other] = given.origins ?? [];
  const bare = bareTypeOf(given);
  const held =
    bare?.kind === "pointer" && !isMemoryObject(given)
      ? bare.pointee()
      : origin?.kind === "buffer" && !other
        ? origin.copied
        : undefined;
  const [ours, theirs] = [numberIn(host, held), numberIn(device, wanted.type)];
  if (!ours?.isFloat || !theirs?.isFloat || ours.bytes === theirs.bytes) return undefined;
  const phrase = (bytes: number, label: string): string => `a buffer of ${bytes}-byte floats ('${label}')`;
  return {
    severity: "warning",
    given: phrase(ours.bytes, given.name),
    wanted: phrase(theirs.bytes, wanted.typeText),
    consequence: NOT_CONVERTED,
  };
}

/** The kernel turns the parameter's bits back into another kind of number. */
function takesBits({ block }: FunctionDefinition, { name }: KernelParameter): boolean {
  return new RegExp(`\\b(as_\\w+|__\\w+_as_\\w+)\\s*\\(\\s*${wordPattern(name)}\\s*\\)`).test(blockText(block));
}

function forValue(
  given: Given,
  wanted: KernelParameter,
  { api, host, signature: { view, kernel }, arePaired }: Sides,
): Verdict | undefined {
  const { form, statedBytes, name, role } = given;
  const is = describe(view, wanted.type, wanted.typeText);
  const fault = (phrase: string, consequence?: string): Verdict => ({
    severity: "error",
    given: phrase,
    wanted: is,
    consequence,
  });
  if (form !== "bytes") return fault(form === "address" ? "a pointer" : form === "null" ? "a null pointer" : form);
  if (isMemoryObject(given)) return fault(`a buffer${name && ` ('${name}')`}`);

  const [ownBytes, wantedBytes] = [bytesIn(host, given.type), bytesIn(view, wanted.type)];
  const isWhole = role !== "element" && (statedBytes ?? ownBytes) === ownBytes;
  const type =
    isWhole && given.type ? given.type : bytesIn(host, given.measured) === statedBytes ? given.measured : undefined;
  const [ours, theirs] = [type && withoutAliases(type), bareTypeOf(wanted)];
  if (ours?.kind === "record" && theirs?.kind === "record" && arePaired(ours, theirs)) return undefined;
  const bytes = statedBytes ?? (api === "cuda" || !("statedBytes" in given) ? bytesIn(host, type) : undefined);
  if (!bytes || !wantedBytes) return undefined;

  const own = type ? describe(host, type, isWhole ? name : "") : `given the size ${bytes}`;
  const [a, b] = [
    numberIn(host, ownBytes && role !== "element" && bareTypeOf(given)?.kind !== "record" ? given.type : type),
    numberIn(view, wanted.type),
  ];
  if (bytes !== wantedBytes) {
    if (api === "opencl") return fault(own, REFUSED);
    if (bytes < wantedBytes)
      return role === "member" && theirs?.kind === "record"
        ? undefined
        : fault(own, "The rest comes from whatever lies after it.");
    if (ours?.kind === "array" || (ours?.kind === "record" && theirs?.kind !== "record")) return undefined;
    if (ours?.kind === "record" && ifCertain(() => host.engine.layoutOf(ours).parts?.bases.length)) return undefined;
    const isLowPart = ours?.kind === "integer" && theirs?.kind === "integer";
    return isLowPart
      ? { ...fault(own, "The kernel takes its low part."), severity: "info" }
      : fault(own, NOT_CONVERTED);
  }
  if (
    a &&
    b &&
    !/bits|raw/i.test(name) &&
    !takesBits(kernel, wanted) &&
    (a.isFloat !== b.isFloat || (a.isFloat && a.bytes !== b.bytes))
  )
    return fault(isWhole ? own : describe(host, given.type, name), NOT_CONVERTED);
  if (ours?.kind === "pointer" && b?.isFloat) return fault(own);
  if (ours?.kind !== "record" || theirs?.kind !== "record") return undefined;
  const divergence = ifCertain(() =>
    compare(
      { layout: host.engine.layoutOf(ours), measurer: host.engine },
      { layout: view.engine.layoutOf(theirs), measurer: view.engine },
    ),
  );
  return divergence && fault(own, `They part at '${divergence.host?.name}'.`);
}

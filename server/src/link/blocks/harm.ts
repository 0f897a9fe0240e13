import { endOf, type Member } from "../../model/layout";
import { elementOf, recordIn, withoutAliases } from "../../model/types";
import { type Divergence, namesakesOf, unmarkedName } from "../compare/compare";
import { isPadding } from "../compare/leaves";
import { membersIn, type Shape, shapeOf } from "../compare/shape";
import type { Harm } from "../harm";

/** What the shaders do with a record. */
export interface BlockUse {
  /** Whether any of them may read or write a member. */
  uses(member: string): boolean;
  /** Whether any of them takes some number's bits for another kind of number. */
  readonly takesBits: boolean;
  /** Set where a block holds an array of the record: a clause on how far apart its elements lie. */
  readonly stride: string | undefined;
  /** False for a shared declaration that the host never names. */
  readonly isUsedByHost: boolean;
  /** What the host's code adds to the record's size, in bytes, in each place where it adds a constant. */
  readonly addedBytes: readonly number[];
}

const note = (consequence: string): Harm => ({ severity: "info", consequence });

/** Grades a mismatch between a host and a shader. The shapes are those of the outermost two records. */
export function harmToShader(divergence: Divergence, host: Shape, device: Shape, use: BlockUse): Harm {
  if (!use.isUsedByHost) return note("The host never reads or writes this type.");
  const isMadeUp = use.addedBytes.some((bytes) => host.layout.sizeBits + bytes * 8 === device.layout.sizeBits);
  if (divergence.kind === "size" && !divergence.device && isMadeUp)
    return note("The host adds the difference to the struct's size.");
  if (use.stride !== undefined && host.layout.sizeBits !== device.layout.sizeBits) {
    const consequence = `${capitalised(use.stride)}, so every element after the first is in the wrong place.`;
    return { severity: "error", consequence };
  }
  if (!misplacedFrom(divergence, host, device).some((name) => use.uses(name)))
    return note("No shader uses the members that differ.");
  if (divergence.kind === "size") return harmOfSize(divergence.device, host);
  if (use.takesBits && isRawWords(divergence))
    return note("The shader may carry these bytes as raw words, and take their bits for other numbers.");
  return harmOfNarrowTruth(divergence, host) ?? { severity: "error" };
}

/** Unsigned integers in the shader, where the host has a member of another name and another kind. */
function isRawWords({ kind, host, device }: Divergence): boolean {
  if (kind !== "content" || !host || !device || unmarkedName(host.name) === unmarkedName(device.name)) return false;
  const element = elementOf(device.field.type);
  const word = element.kind === "vector" ? element.element : element;
  return word.kind === "integer" && !word.signed && word.name !== "bool";
}

function capitalised(clause: string): string {
  return clause.charAt(0).toUpperCase() + clause.slice(1);
}

function harmOfSize(beyond: Member | undefined, host: Shape): Harm {
  const type = beyond?.field.type;
  const isCutArray = beyond && type?.kind === "array" && !type.matrixOf && beyond.offsetBits < host.layout.sizeBits;
  if (isCutArray)
    return { severity: "warning", consequence: "That is harmless only while the shader keeps to the host's elements." };
  return { severity: "error", consequence: "The shader reads past the end of the host's struct." };
}

/** A one-byte `bool` works for a shader's four bytes while the three after it are zero. */
function harmOfNarrowTruth(divergence: Divergence, host: Shape): Harm | undefined {
  if (divergence.kind !== "width") return undefined;
  const { host: narrow, device: wide } = divergence;
  const members = membersIn(host);
  const isInteger = [narrow, wide].every(({ field }) => withoutAliases(field.type).kind === "integer");
  if (!isInteger || narrow.sizeBits > wide.sizeBits || !members.includes(narrow)) return undefined;
  const after = members.filter((each) => each.offsetBits >= endOf(narrow) && each.offsetBits < endOf(wide));
  if (after.some(({ name }) => !isPadding(name))) return undefined;
  const consequence = "That works only while the padding after it happens to be zero.";
  return { severity: "warning", consequence };
}

/** The names of the shader's members, at any depth, that a divergence may move or change. */
function misplacedFrom(divergence: Divergence, host: Shape, device: Shape): string[] {
  let innermost = divergence;
  while (innermost.kind === "inner") innermost = innermost.inner;
  const first = innermost.device?.field;
  const namesakes = [...namesakesOf(host, device)];
  // Of two members that are exchanged, the host's first may be the shader's second.
  const moved = namesakes.flatMap(([ours, theirs]) => (ours.offsetBits === theirs.offsetBits ? [] : theirs));
  const inPlace = namesakes.filter(
    ([ours, theirs]) => ours.offsetBits === theirs.offsetBits && ours.sizeBits === theirs.sizeBits,
  );
  const members = membersIn(device);
  const holdsFirst = (member: Member): boolean => flattened([member], device).some(({ field }) => field === first);
  const start = Math.max(members.findIndex(holdsFirst), 0);
  const later = members.slice(start + 1).filter((member) => !inPlace.some(([, theirs]) => theirs === member));
  const own = flattened(members.slice(start, start + 1), device);
  // In an array, a member that moves may change the stride, and so move the members before it too.
  const isInArray = own.some(({ field }) => field !== first && field.type.kind === "array" && recordIn(field.type));
  const from = isInArray ? 0 : own.findIndex(({ field }) => field === first);
  return [...own.slice(Math.max(from, 0)), ...flattened([...moved, ...later], device)].map(({ name }) => name);
}

/** Each member, followed by those of the struct that it holds. A struct that is held twice is listed once. */
function flattened(members: readonly Member[], shape: Shape, seen = new Set<object>()): Member[] {
  return members.flatMap((member) => {
    const record = recordIn(member.field.type);
    if (!record || seen.has(record)) return [member];
    return [member, ...flattened(membersIn(shapeOf(record, shape)), shape, seen.add(record))];
  });
}

import type { Call, Construction, Expression } from "../../index/summary";
import type { ClassType, Place, TypeFact } from "../../index/types";
import { classIn, type FunctionCode } from "./function-code";

/**
 * Finds the size of the buffer into which a host copies a record. A buffer is known by the variable or the member that
 * holds it, with all the elements of a list as one.
 */

/** What one call or statement does with a buffer. */
export type BufferStep =
  /** It makes the buffer, or says how much of it a shader may see. */
  | {
      readonly kind: "buffer" | "range";
      readonly objects: readonly (Expression | undefined)[];
      /** Every value that the size may have. None if it is not known. */
      readonly sizes: readonly Expression[];
      readonly place: Place;
      /** The callee is not the API's, and may take the size for that of one element. */
      readonly isWrapped?: boolean;
    }
  /** These stand for one buffer, as its memory and the pointer that maps it do. */
  | { readonly kind: "same"; readonly objects: readonly (Expression | undefined)[] }
  | {
      readonly kind: "fill";
      readonly objects: readonly (Expression | undefined)[];
      readonly data: Expression | undefined;
      readonly sizes: readonly Expression[];
      readonly place: Place;
    };

/** A size that a host states. */
export interface StatedSize {
  readonly bytes: number | undefined;
  /** Set where it is just the size of one type. */
  readonly of: TypeFact | undefined;
  readonly place: Place;
}

export interface Sizing extends StatedSize {
  readonly kind: "buffer" | "range";
  readonly paths: readonly string[];
  readonly isWrapped: boolean;
}

/** `bytes` is the record's own size where the call states none. */
export interface Fill extends StatedSize {
  readonly paths: readonly string[];
  readonly type: ClassType;
}

/** All that some functions do with buffers. */
export interface BufferUses {
  readonly sizings: Sizing[];
  readonly fills: Fill[];
  readonly links: (readonly string[])[];
}

/** A function that has none of these words does nothing here, unless it calls an API. */
export const MAY_USE_BUFFER = /sizeof|SizeOf|memcpy|[cC]reate_?\w*[bB]uffer/;

const MAKES_BUFFER = /(create|make|alloc|init)\w*(buffer|ubo)/i;
const FILLS_BUFFER = /^(copy_?(to|from|data)?|(upload|update|write|set)_?(to_?buffer|data|sub_?data)?)$/i;
const NAMES_BUFFER = /buf|ubo|ssbo|uniform|mem|mapped/i;
const NAMES_OWNER = /(allocator|device|pool|manager|flags?|usage|properties)$/i;

export function bufferUsesIn(
  functions: readonly FunctionCode[],
  stepsOfApis: (code: FunctionCode) => BufferStep[],
): BufferUses {
  const uses: BufferUses = { sizings: [], fills: [], links: [] };
  for (const code of functions) {
    const ofWrappers = code.expressions.flatMap((each) =>
      each.kind === "call" || each.kind === "construction" ? (wrappedStepOf(each, code) ?? []) : [],
    );
    for (const step of [...stepsOfApis(code), ...ofWrappers]) {
      const paths = step.objects.flatMap((object) => (object && pathOf(object, code)) ?? []);
      if (step.kind === "same") uses.links.push(paths);
      else if (step.kind === "fill") {
        const type = step.data && recordAt(step.data, code);
        const size = step.sizes.length > 0 ? statedBy(step.sizes, code) : { bytes: code.bytesOf(type), of: type };
        if (type) uses.fills.push({ ...size, paths, type, place: step.place });
      } else {
        const { kind, place, isWrapped = false } = step;
        uses.sizings.push({ ...statedBy(step.sizes, code), kind, paths, place, isWrapped });
      }
    }
  }
  return uses;
}

/** The statements of one kind on the size of the buffer that a call fills. */
export function sizingsOf(fill: Fill, kind: Sizing["kind"], all: readonly BufferUses[]): Sizing[] {
  const paths = new Set(fill.paths);
  const isReached = (path: string): boolean => [...paths].some((each) => `${each}.`.startsWith(`${path}.`));
  const sizings = all.flatMap((uses) => uses.sizings);
  // The call that makes a buffer often gives its handle and its memory together.
  const links = [...all.flatMap((uses) => uses.links), ...sizings.map((each) => each.paths)];
  for (let count = 0; count < paths.size; ) {
    count = paths.size;
    for (const link of links.filter((each) => each.some(isReached))) for (const path of link) paths.add(path);
  }
  // One whose buffer is not known may be for any.
  const isFor = (sizing: Sizing): boolean =>
    sizing.paths.some(isReached) || (sizing.kind === "range" && sizing.paths.length === 0);
  return sizings.filter((sizing) => sizing.kind === kind && isFor(sizing));
}

/** The values that a function gives one member of a variable. */
export function valuesOfMember(object: Expression | undefined, member: string, code: FunctionCode): Expression[] {
  const path = object && pathOf(object, code);
  return code.expressions.flatMap((each): Expression[] => {
    if (each.kind !== "assignment" || path === undefined || pathOf(each.target, code) !== `${path}.${member}`)
      return [];
    return [each.operator === "" ? each.value : { kind: "unknown" }];
  });
}

function wrappedStepOf(call: Call | Construction, code: FunctionCode): BufferStep | undefined {
  const { args, place } = call;
  const name = call.kind === "call" ? call.name : "";
  const receiver = call.kind === "call" ? call.receiver : call.target;
  const sizes = args.filter((each) => code.meaningOf(each).kind === "size");
  if (name === "memcpy" && args.length === 3) {
    const isToRecord = args[0] !== undefined && recordAt(args[0], code) !== undefined;
    return isToRecord ? undefined : { kind: "fill", objects: [args[0]], data: args[1], sizes: args.slice(2), place };
  }
  const holder = code.holderOf(call);
  const isBuffer = (object: Expression | undefined): boolean => {
    const words = (object && pathOf(object, code)?.replace(/^\[.*\]/s, "")) ?? "";
    return NAMES_BUFFER.test(words) && !NAMES_OWNER.test(words);
  };
  if (FILLS_BUFFER.test(name) && isBuffer(receiver) && args.length === sizes.length + 1)
    return { kind: "fill", objects: [receiver], data: args.find((each) => !sizes.includes(each)), sizes, place };
  const made = call.kind === "construction" ? code.typeOf(call) : call.typeArguments[0];
  const makesObject = made?.kind === "class" && /buffer$/i.test(made.name) && /^(make_(unique|shared))?$/.test(name);
  if (!makesObject && (!MAKES_BUFFER.test(name) || /^(vk|vma|gl)[A-Z]/.test(name))) return undefined;
  const outer = holder?.kind === "address" ? code.holderOf(holder) : holder;
  const result = outer?.kind === "assignment" ? outer.target : undefined;
  const handed = args.filter((each) => !sizes.includes(each) && code.typeOf(each).kind !== "integer");
  const objects = (result || makesObject ? [result ?? receiver] : handed).filter(isBuffer);
  return { kind: "buffer", objects, sizes: sizes.length === 1 ? sizes : [], place, isWrapped: true };
}

function statedBy(sizes: readonly Expression[], code: FunctionCode): Omit<StatedSize, "place"> {
  const numbers = sizes.map((size) => code.numberOf(size) ?? Number.POSITIVE_INFINITY);
  const bytes = Math.max(...numbers);
  const [only] = sizes.length === 1 ? sizes.map((size) => code.meaningOf(size)) : [];
  return {
    bytes: Number.isFinite(bytes) && bytes > 0 ? bytes : undefined,
    of: only?.kind === "size" ? code.typeOf(only.of) : undefined,
  };
}

/** The one record that an argument is, or points to. */
function recordAt(data: Expression, code: FunctionCode): ClassType | undefined {
  let inner = data;
  while (inner.kind === "cast") inner = inner.operand;
  const type = code.typeOf(inner);
  const pointed = type.kind === "pointer" ? type.element : type;
  return pointed.kind === "class" ? classIn(pointed) : undefined;
}

/** `[owner].buffers.scene`. A method's result counts as a part of its object. */
function pathOf(expression: Expression, code: FunctionCode): string | undefined {
  const members: string[] = [];
  const from = (root: string, name?: string): string => [`[${root}]`, ...(name ? [name] : []), ...members].join(".");
  const followed = new Set<Expression>();
  for (let part: Expression | undefined = expression; part && !followed.has(part); ) {
    followed.add(part);
    if (part.kind === "this") return code.fn.holder?.kind === "class" ? from(code.fn.holder.key) : undefined;
    if (part.kind === "global") return from(part.key, part.name);
    if (part.kind === "local" && !code.referentOf(part.id))
      return from(`${code.fn.key} ${part.id}`, code.nameOf(part.id));
    if (part.kind === "member") members.unshift(part.name);
    part = innerPartOf(part, code);
  }
  return undefined;
}

function innerPartOf(part: Expression, code: FunctionCode): Expression | undefined {
  switch (part.kind) {
    case "local":
      return code.referentOf(part.id);
    case "member":
      return part.object;
    case "element":
      return part.array;
    case "address":
      return part.of;
    case "cast":
      return part.operand;
    case "call":
      return /^(get\w*|at|data|map\w*|operator\W+)$/i.test(part.name) ? part.receiver : undefined;
    default:
      return undefined;
  }
}

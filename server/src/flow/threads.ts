import type { Node } from "./code";
import type { Frame } from "./frame";
import { memberPlace, peek, write } from "./places";
import { constantIn, derived, exactly, rootsOf, type Sum, sumOf, Unknown } from "./sums";
import { bareTypeOf, type Place, type Site, type Typed, type Value } from "./values";

/** The numbers of a CUDA or HIP thread, and what a launch says of them. */

/** The extents along x, y and z. One that is not known is undefined. */
type Extents = readonly (Sum | undefined)[];

export interface LaunchShape {
  readonly grid: Extents;
  readonly block: Extents;
}

const AXES = ["x", "y", "z"];
const BUILT_IN_VARIABLE = /^(?:(threadIdx|blockIdx|blockDim)\.|hip(ThreadIdx|BlockIdx|BlockDim)_)([xyz])$/;

/** The value of `threadIdx.x`, `hipBlockDim_y` and their like. Undefined for any other name. */
export function builtInVariable(name: string, frame: Frame): Value | undefined {
  const [, cudaName, hipName, letter = ""] = BUILT_IN_VARIABLE.exec(name) ?? [];
  const variable = (cudaName ?? hipName)?.toLowerCase();
  if (!variable) return undefined;
  const axis = AXES.indexOf(letter);
  const { run, shape } = frame;
  const extent = (variable === "blockidx" ? shape?.grid : shape?.block)?.[axis];
  if (variable !== "blockdim") {
    // Many launches leave y and z at one, so the launches have the last word on those.
    if (axis > 0 && constantIn(extent) === 1) return { sum: exactly(0) };
    return run.firstValue(name, () => ({ sum: sumOf(new Unknown("index", name, { isParameter: axis > 0 })) }));
  }
  // A block's width is nearly always a multiple of a warp, whoever chooses it.
  const isFreeWidth = axis === 0 && rootsOf(extent).length > 0;
  if (extent && !isFreeWidth) return { sum: extent };
  const kind = axis === 0 || shape ? "opaque" : "count";
  return run.firstValue(`${kind} ${name}`, () => ({ sum: sumOf(new Unknown(kind, name, { isParameter: !shape })) }));
}

/** The shape that a launch's first two settings give. */
export function shapeOf(settings: readonly Value[], nodes: readonly Node[], site: Site): LaunchShape {
  return { grid: extentsOf(settings[0], nodes[0], site), block: extentsOf(settings[1], nodes[1], site) };
}

function extentsOf(value: Value = {}, node: Node | undefined, site: Site): Extents {
  const { place, items } = value;
  if (place && isDim3(value)) return AXES.map((axis) => peek(memberPlace(place, axis, site), site.frame).sum);
  if (items) return withOnes(items);
  // An undeclared name in this place is a macro that the build defines.
  const isUndeclared = node?.kind === "name" && place?.role === "temporary";
  const isNumber = bareTypeOf(value)?.kind === "integer" || node?.kind === "binary" || isUndeclared;
  return isNumber ? withOnes([value]) : [];
}

function withOnes(given: readonly Value[]): Extents {
  return AXES.map((_, axis) => (axis < given.length ? given[axis]?.sum : exactly(1)));
}

export function isDim3(typed: Typed): boolean {
  const bare = bareTypeOf(typed);
  return bare?.kind === "record" && bare.name === "dim3" && bare.span.file.builtIn;
}

/** Does what the constructors of `dim3` do. */
export function constructDim3(place: Place, args: readonly Value[], site: Site): void {
  const [first] = args;
  const isCopy = first !== undefined && args.length === 1 && bareTypeOf(first)?.kind === "record";
  const extents = isCopy ? extentsOf(first, undefined, site) : withOnes(args);
  for (const [index, axis] of AXES.entries())
    write(memberPlace(place, axis, site), { sum: extents[index] ?? derived("opaque", []) }, site.frame);
}

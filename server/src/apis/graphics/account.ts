import type { HostRecord } from "../../link/blocks/block";
import type { Boundary } from "../../link/boundary";
import { isOpenArray } from "../../link/compare/shader-data";
import { type Entry, entryOf, type Omission } from "../../link/coverage/entry";
import { NO_LAYOUT } from "../../link/coverage/omissions";
import type { TypeName } from "../../link/pair";
import { Unportable, Unresolved } from "../../model/certainty";
import { type Source, spanKey } from "../../model/source";
import { basename } from "../../workspace/paths";
import { scanText } from "../../workspace/text-scan";
import type { Binding } from "../unity/bindings";
import type { Port } from "./ports";
import type { Graphics } from "./search";
import { isStructured, stridesOf } from "./strides";
import type { BlockRecord } from "./wanted";

const NAME_THE_TWIN = `If a struct does fill it, name that under "pairs" in structlens.json.`;

const NO_STRUCT: Omission = {
  cause: "no host struct was seen to fill the block",
  nextStep: `Compare the host's offsets with what 'structlens layout' prints. ${NAME_THE_TWIN}`,
};
const DRIVER_CHOOSES: Omission = {
  cause: "the driver chooses the block's offsets",
  nextStep: "Give it layout(std140) or layout(std430), unless the host asks the driver for each offset.",
};
const UNKNOWN_STRIDE: Omission = {
  cause: "the stride that the script gives the buffer could not be worked out",
  nextStep: "Make the buffer with a constant stride, or with Marshal.SizeOf of its struct.",
};
const IN_OTHER_BRANCH: Omission = {
  cause: "the block is in a branch that no known build takes",
  nextStep: "Give the macros that choose it with -D.",
};

const BLOCK_NAME = /(?<!#.{0,200})\b(?:uniform|buffer)\s+(?:[a-z]+\s+){0,4}(\w+)\s*\{/dg;

/** HLSL's. A buffer of plain numbers is not listed. */
const BUFFER_NAMES = [
  /\b[ct]buffer(?<!#.{0,200})\s+(\w+)\s*(?::|\{(?!\s*static\b))/dg,
  /(?:Structured|\bConstant)Buffer(?<!#.{0,200})\s*<\s*(?!(?:float|half|u?int|bool|double)[\dx]*\s*>)\w+\s*>\s*(\w+)\s*[:;]/dg,
];

/** For each block that was not compared, why not. */
export function uncheckedBlocksIn(graphics: Graphics, { pairs, argumentFaults }: Boundary): Entry[] {
  const faulty = new Set(argumentFaults.map(({ device }) => spanKey(device.span)));
  const paired = new Set(pairs.map(({ device }) => spanKey(device.span)));
  const entries = graphics.ports.flatMap((port) => {
    const { block } = port.forms[0];
    if (block.packing instanceof Unportable) return entryOf("type", block, { omission: DRIVER_CHOOSES });
    const { matches, unmatched } = graphics.pairing.outcomeOf(port);
    // The configuration may have denied a pair, or named one.
    const unpaired = [...unmatched, ...matches.map(({ wanted }) => ({ wanted, lookAlike: undefined }))].filter(
      ({ wanted }) => !paired.has(spanKey(wanted.named.span)),
    );
    const bindings = isStructured(port) ? graphics.bound.properties.of(port).map(({ binding }) => binding) : [];
    const hasUnknownStride = bindings.some((binding) => binding.hasUnknownStride);
    if (unpaired.length === 0)
      return hasUnknownStride && matches.length > 0 ? entryOf("type", block, { omission: UNKNOWN_STRIDE }) : [];
    const verdict = hasUnknownStride ? undefined : verdictOfStrides(port, bindings, faulty);
    return unpaired.map(({ wanted, lookAlike }) =>
      entryOf("type", wanted.named, (!lookAlike && verdict) || { omission: omissionOf(wanted, lookAlike) }),
    );
  });
  return [
    ...entries,
    ...unreadBlocksIn(graphics).map((block) => entryOf("type", block, { omission: IN_OTHER_BRANCH })),
  ];
}

/** Where no struct is copied to a buffer, its stride is all that the script has to get right. */
function verdictOfStrides(
  port: Port,
  bindings: readonly Binding[],
  faulty: ReadonlySet<string>,
): { differs: boolean } | undefined {
  if (faulty.has(spanKey(port.forms[0].block.span))) return { differs: true };
  const isRight = ({ strides, isFilled }: Binding): boolean =>
    !isFilled && strides.every((stride) => stride && stridesOf(port)?.includes(stride.bytes));
  return bindings.length > 0 && bindings.every(isRight) ? { differs: false } : undefined;
}

function omissionOf({ named, side }: BlockRecord, lookAlike: HostRecord | undefined): Omission {
  const layout = side.layoutOf(named);
  if (layout instanceof Unresolved) return { ...NO_LAYOUT, detail: layout.reason };
  const spread = side.measurer.membersOf(named.record).find(isOpenArray)?.sizeCause;
  if (!lookAlike) return { ...NO_STRUCT, detail: spread };
  const { file, offset } = lookAlike.named.span;
  const place = `${basename(file.path)}:${file.positionAt(offset).line}`;
  return {
    ...NO_STRUCT,
    detail: `'${lookAlike.named.name}' at ${place} has like members, but is not seen to be meant for it`,
  };
}

/** The blocks that the shaders' text has, and no view of them. */
function unreadBlocksIn({ ports, shaders }: Graphics): TypeName[] {
  const read = new Set(ports.map(({ forms }) => spanKey(forms[0].block.span)));
  const included = ports.flatMap(({ readers }) => readers.flatMap(({ view }) => view.unit.sources));
  const sources = new Set<Source>([...shaders.all.map(({ source }) => source), ...included]);
  return [...sources].flatMap((source) =>
    [BLOCK_NAME, ...BUFFER_NAMES]
      .flatMap((pattern) => [...scanText(source).code.matchAll(pattern)])
      .map(({ 1: name = "", indices }) => ({
        name,
        span: source.spanAt(indices?.[1]?.[0] ?? 0, name.length),
      }))
      .filter(({ span }) => !read.has(spanKey(span))),
  );
}

import { groupBy, unique, uniqueBy } from "../../model/collections";
import { spanKey } from "../../model/source";
import { listOf } from "../../model/text";
import { elementOf } from "../../model/types";
import type { Boundary } from "../boundary";
import type { Pair } from "../pair";
import type { Parameter } from "../ports";
import { type Entry, entryOf, type Omission } from "./entry";
import { NO_LAYOUT, NO_TWIN, ONLY_ITSELF, UNKNOWN_TYPE } from "./omissions";

/** One entry for each of the devices' types that crosses, or that may. */
export function typeEntries({ pairs, unpaired, unknownParameters }: Boundary): Entry[] {
  const byDeviceType = groupBy(pairs, ({ device }) => `${spanKey(device.span)} ${device.name}`);
  return [
    ...Array.from(byDeviceType.values(), (same) =>
      entryOf("type", same[0].device, {
        differs: same.some(({ status }) => status === "diverge"),
        omission: same.some(({ hasRealHost }) => hasRealHost) ? gapIn(same) : ONLY_ITSELF,
      }),
    ),
    ...unpaired.map(({ name, record }) => entryOf("type", { name, span: record.span }, { omission: NO_TWIN })),
    ...uniqueBy(unknownParameters.map(unknownTypeOf), ({ name, place }) => `${place.path} ${name}`),
  ];
}

function gapIn(pairs: readonly Pair[]): Omission | undefined {
  const gaps = pairs.flatMap((pair) => pair.gaps);
  const [first] = gaps;
  if (!first) return undefined;
  const isPartial = pairs.some(({ comparisons }) => comparisons.size > 0);
  const where = isPartial ? `on ${listOf(unique(gaps.map(({ target }) => target.name)))}, ` : "";
  return { ...NO_LAYOUT, detail: where + first.why.reason, isPartial };
}

/** It has no definition, so it is listed where a kernel takes it. */
function unknownTypeOf({ kernel, name, span, type, typeText }: Parameter): Entry {
  const element = elementOf(type);
  const why = element.kind === "unknown" ? element.why : undefined;
  const typeName = why?.missingName ?? (typeText || `the type of '${name}' in '${kernel.name.text}'`);
  return entryOf("type", { name: typeName, span }, { omission: { ...UNKNOWN_TYPE, detail: why?.reason } });
}

import { pictureOf } from "../display/picture";
import type { Place } from "../display/picture-data";
import { picturePage, readPageAssets } from "../display/picture-page";
import { groupBy, uniqueBy } from "../model/collections";
import { type Span, spanKey } from "../model/source";
import { listOf } from "../model/text";
import type { LayoutRequest } from "../request";
import type { Service } from "../service";
import { findTarget } from "../targets/registry";
import { placeOf } from "./json";

const CACHE_LINE_BYTES = 64;

/** The editor's layout view as one page. A type whose twin is under the same paths is drawn beside it. */
export function layoutHtml(service: Service, request: LayoutRequest): string {
  const { listed } = service.layout(request);
  const on = (side: string): string[] => request.targets?.filter((name) => findTarget(name)?.side === side) ?? [];
  const [hosts, devices] = [on("host"), on("device")];
  // Targets that were named are all that is wanted, and a pair needs one of each side.
  const isPairable = hosts.length > 0 === devices.length > 0;
  const pairs = isPairable ? service.pairs({ ...request, hosts, devices }).boundary.pairs : [];
  const bySpan = groupBy(
    pairs.flatMap((pair) => [pair.host, pair.device].map(({ span }) => ({ span, pair }))),
    ({ span }) => spanKey(span),
  );
  const pagePlace = (span: Span): Place | undefined => {
    const { file, line, column } = placeOf(span, request.cwd);
    return span.file.builtIn ? undefined : { uri: file, label: file, line, column };
  };

  const types = groupBy(listed, ({ named: { record } }) => spanKey(record.span) + record.name);
  const drawn = Array.from(types.values(), (rows) => {
    const { name, record } = (
      rows.findLast(({ named }) => spanKey(named.span) === spanKey(named.record.span)) ?? rows[0]
    ).named;
    const own = bySpan.get(spanKey(record.span))?.map(({ pair }) => pair) ?? [];
    const pair = own.find(({ status }) => status === "diverge") ?? own[0];
    return { name, pair, answers: rows.filter(({ named }) => named.name === name) };
  });
  const pictures = uniqueBy(drawn, (each) => each.pair ?? each).map(({ name, answers, pair }) =>
    pictureOf(name, answers, pair, { cacheLine: CACHE_LINE_BYTES, placeOf: pagePlace }),
  );
  return picturePage(`Layouts in ${listOf(request.paths)}`, pictures, readPageAssets(__dirname));
}

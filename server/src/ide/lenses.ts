import { sizesIn } from "../display/numbers";
import { type Group, groupBy, unique } from "../model/collections";
import { type Span, spanKey } from "../model/source";
import { countOf, listOf } from "../model/text";
import { basename } from "../workspace/paths";
import type { Decision } from "./decisions";
import type { OpenFile } from "./open-file";
import type { Pairing } from "./pair-index";
import { placeOfTwin } from "./twin-text";
import { isSelfContained } from "./twins";

export interface Lens {
  readonly span: Span;
  readonly title: string;
  readonly twin?: Span | undefined;
  readonly decision?: Decision;
}

/** One line over each type that crosses. */
export function lensesIn(open: OpenFile): Lens[] {
  if (!open.settings.codeLens.enabled) return [];
  const { shownPairs: pairs, file } = open;
  const byType = groupBy(pairs.inFile(file.path), ({ pair, side }) => spanKey(pair[side].span) + pair[side].name);
  const lenses: Lens[] = [
    ...Array.from(byType.values(), (pairings) => lensFor(pairings, open)),
    ...pairs.unpairedIn(file.path).map(
      ({ span, name }): Lens => ({
        span,
        title: "no twin found, so not checked · pick one",
        decision: { kind: "twin", name },
      }),
    ),
  ];
  return lenses.flatMap((lens) => {
    const span = open.now(lens.span);
    return span ? { ...lens, span } : [];
  });
}

function lensFor(all: Group<Pairing>, open: OpenFile): Lens {
  const byStatus = groupBy(all, ({ pair }) => pair.status);
  const pairings = byStatus.get("diverge") ?? byStatus.get("unresolved") ?? all;
  const [{ pair, side }] = pairings;
  const elsewhere = pairings.filter((pairing) => !isSelfContained(pairing));
  const twins = elsewhere.flatMap((pairing) => placeOfTwin(pairing, open) ?? []);
  const files = unique(twins.map(({ file }) => file.path));
  const others = files.length === 1 ? basename(files[0] ?? "") : countOf(files.length, "file");

  const comparisons = pairings.flatMap((each) => [...each.pair.comparisons.values()]);
  const telling = comparisons.filter(({ divergence }) => pair.status !== "diverge" || divergence);
  const hosts = unique(telling.map(({ host }) => host.target.name));
  const on = hosts.length === 1 ? listOf(hosts) : countOf(hosts.length, "host");
  const unchecked = comparisons.length > 0 ? "only partly checked" : "not checked";
  const withOthers = {
    agree: `matches ${others} on ${on}`,
    diverge: `differs from ${others} on ${on}`,
    unresolved: `${unchecked} against ${others}`,
  };
  const withItself = {
    agree: `host and device agree on ${on}`,
    diverge: `host and device differ on ${on}`,
    unresolved: `${unchecked} between host and device`,
  };
  const verdict = (elsewhere.length > 0 ? withOthers : withItself)[pair.status];

  const own = all.flatMap((each) => Array.from(each.pair.comparisons.values(), (shapes) => shapes[each.side]));
  const sizes = unique(own.map(({ layout }) => layout.sizeBits / 8));
  const size = sizesIn(open.settings.numbers, sizes);
  // The instances of a template share its line.
  const instance = pair[side].name.includes("<") ? [pair[side].name] : [];
  const stale = open.isStale(pair) ? ["stale"] : [];
  return {
    span: pair[side].span,
    title: [...instance, ...(sizes.length > 0 ? [size] : []), verdict, ...stale].join(" · "),
    twin: twins[0],
  };
}

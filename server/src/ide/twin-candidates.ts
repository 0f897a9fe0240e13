import type { Answer } from "../display/columns";
import { likenessOf, nearnessOf } from "../link/twins/likeness";
import { lastPartOf } from "../link/twins/stated";
import { Unresolved } from "../model/certainty";
import { unique } from "../model/collections";
import type { Source } from "../model/source";
import type { NamedRecord } from "../model/types";
import { definedNamesIn, wordsIn } from "../workspace/text-scan";
import { type Defined, OpenFile } from "./open-file";

/** Each is read on every host while the user waits. */
const MOST_FILES = 25;

/** The hosts' records that a user may want as the twin of a device's, the most like it first. */
export function twinCandidates(wanted: NamedRecord, open: OpenFile): Defined[] {
  const { project, settings } = open;
  const { workspace } = project;
  const members = wanted.record.memberNames();
  const nameScore = (names: readonly string[]): number => {
    const nearness = nearnessOf([lastPartOf(wanted.name)], names);
    if (nearness === "unrelated") return 0;
    return nearness === "near" ? 1 : 0.5;
  };
  const fileScore = (source: Source): number =>
    members.filter((name) => wordsIn(source).has(name)).length / Math.max(members.length, 1) +
    nameScore([...definedNamesIn(source).types]);
  const sources = workspace.allSources.filter(
    (source) => workspace.hasRole(source, "host") && definedNamesIn(source).types.size > 0,
  );
  const records = bestFirst(sources, fileScore)
    .slice(0, MOST_FILES)
    .flatMap((source) => {
      const { file } = source;
      return new OpenFile(source, project, settings).definedIn({ file, offset: 0, length: file.text.length });
    })
    .filter(({ name, answers }) => name !== "" && answers.some(({ target }) => target.side === "host"));
  const wantedSizes = sizesOf(open.definedAround(open.now(wanted.record.span)?.offset ?? 0)?.answers ?? []);
  return bestFirst(records, ({ name, record, answers }) => {
    const sameSize = sizesOf(answers).some((size) => wantedSizes.includes(size));
    const { overlap, sameCount } = likenessOf(wanted.record, record);
    return overlap + nameScore([lastPartOf(name)]) + (sameCount ? 0.2 : 0) + (sameSize ? 0.3 : 0);
  });
}

/** In bytes, on the targets where it has one. */
export function sizesOf(answers: readonly Answer[]): number[] {
  return unique(answers.flatMap(({ layout }) => (layout instanceof Unresolved ? [] : layout.sizeBits / 8)));
}

function bestFirst<Item>(items: readonly Item[], scoreOf: (item: Item) => number): Item[] {
  const scored = items.map((item) => ({ item, score: scoreOf(item) }));
  return scored.sort((a, b) => b.score - a.score).map(({ item }) => item);
}

/** A large project takes seconds to check. The pairs whose types were edited are judged again first, by themselves. */
import { Judge } from "../link/judge";
import { type Pair, PairTable, type TypeName } from "../link/pair";
import { groupBy, unique } from "../model/collections";
import type { Finding } from "../model/finding";
import type { SourceFile } from "../model/source";
import { layoutMismatch, mismatchesIn } from "../rules/layout-mismatch";
import { unresolvedLayout } from "../rules/unresolved-layout";
import type { Workspace } from "../workspace/workspace";
import { withCurrentPlaces } from "./problems";
import { changedStretch } from "./shift";
import { pairKey, type Verdicts } from "./verdicts";

/** Each may read a host and a kernel again. With more, the preview would only put the check off. */
const MOST_MEETINGS = 200;

/**
 * The last check's findings, with the edited pairs' as they are now. Twins are taken to be the same as before.
 * `sift` applies the project's policy. Undefined if no pair was edited, or if only a whole check can tell.
 */
export function previewOf(
  { boundary, findings }: Verdicts,
  workspace: Workspace,
  sift: (findings: Finding[], pairs: Pair[]) => Finding[],
): Finding[] | undefined {
  const edited = editedPairs(boundary.pairs, workspace);
  const fresh = edited.length > 0 ? judgedAgain(edited, workspace) : undefined;
  if (!fresh) return undefined;
  const pairs = [...boundary.pairs.filter((pair) => !edited.includes(pair)), ...fresh];
  const mismatches = Array.from(mismatchesIn(pairs), (each) => ({ code: layoutMismatch.code, ...each }));
  const isReplaced = ({ code, type }: Finding): boolean =>
    code === layoutMismatch.code || (code === unresolvedLayout.code && fresh.some(({ host }) => host.name === type));
  const all = [...findings.filter((finding) => !isReplaced(finding)), ...sift(mismatches, pairs)];
  return all.map((finding) => withCurrentPlaces(finding, workspace.files));
}

/** A type's end is not known, so each is taken to reach as far as the next. */
function editedPairs(pairs: readonly Pair[], workspace: Workspace): Pair[] {
  const types = pairs.flatMap(({ host, device }) => [host, device]);
  const edited = new Set<TypeName>();
  for (const [before, own] of groupBy(types, ({ span }) => span.file)) {
    const now = currentStateOf(before, workspace);
    if (!now || now === before) continue;
    const { offset, length } = changedStretch(now, before);
    const starts = own.map(({ span }) => span.offset);
    const first = Math.max(0, ...starts.filter((start) => start <= offset));
    for (const type of own) if (type.span.offset >= first && type.span.offset <= offset + length) edited.add(type);
  }
  return pairs.filter(({ host, device }) => edited.has(host) || edited.has(device));
}

/** Undefined unless all of them can be compared as the files now stand. */
function judgedAgain(pairs: readonly Pair[], workspace: Workspace): Pair[] | undefined {
  const meetings = unique(pairs.flatMap((pair) => [...pair.meetings.values()]));
  if (meetings.length > MOST_MEETINGS) return undefined;
  const table = new PairTable();
  const judge = new Judge(table);
  for (const earlier of meetings) {
    const meeting = earlier.after?.(workspace);
    if (!meeting) return undefined;
    judge.enter(meeting);
  }
  const keys = new Set(pairs.map(pairKey));
  const fresh = table.all.filter((pair) => keys.has(pairKey(pair)));
  const isCurrent = ({ span: { file } }: TypeName): boolean => currentStateOf(file, workspace) === file;
  const isSound = ({ gaps, host, device }: Pair): boolean => gaps.length === 0 && isCurrent(host) && isCurrent(device);
  return fresh.length === pairs.length && fresh.every(isSound) ? fresh : undefined;
}

function currentStateOf(file: SourceFile, { files }: Workspace): SourceFile | undefined {
  return file.builtIn ? file : files.source(file.path)?.file;
}

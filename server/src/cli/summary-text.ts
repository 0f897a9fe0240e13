import { printable } from "../display/table";
import { tallyOf, uncheckedIn } from "../link/coverage/entry";
import { MOST_NARROW_DIFFERENCES } from "../link/coverage/narrow-hosts";
import { groupBy, unique } from "../model/collections";
import { countOf, listOf, shortListOf } from "../model/text";
import type { CheckResult, Coverage, PairsResult } from "../request";
import { basename, displayPath } from "../workspace/paths";
import type { Style } from "./terminal";

const PROBLEMS_SHOWN = 10;

export function problemLines({ problems }: Pick<Coverage, "problems">, { colours, cwd }: Style): string[] {
  const lines = problems
    .slice(0, PROBLEMS_SHOWN)
    .map(
      ({ file, reason }) =>
        `${colours.yellow("not read in full:")} ${printable(`${displayPath(file, cwd)}: ${reason}`)}`,
    );
  if (problems.length > PROBLEMS_SHOWN)
    lines.push(`... and ${problems.length - PROBLEMS_SHOWN} more, which --format json lists`);
  return lines.length > 0 ? [...lines, ""] : [];
}

export function unreadFiles({ problems }: Coverage): string[] {
  const damaged = unique(problems.map(({ file }) => file)).length;
  return damaged > 0 ? [`${countOf(damaged, "file")} not read in full`] : [];
}

/** One clause for each set of default hosts on which some files were not checked. */
function leftOutClauses({ hostsLeftOut }: Coverage): string[] {
  return [...groupBy(hostsLeftOut, ({ hosts }) => listOf(hosts))].map(([hosts, group]) => {
    const first = printable(basename(group[0].file));
    const files = group.length > 1 ? `${first} and ${countOf(group.length - 1, "other file")}` : first;
    return `${files} on ${hosts}, where ${group.length > 1 ? "they" : "it"} cannot be built (--host overrides this)`;
  });
}

/** What the run left out, besides the entries of the account. */
function leftOut(result: PairsResult): string[] {
  const { buildFolders, boundary } = result;
  const unread = tallyOf(boundary.account, "file").all;
  const folders = unique(buildFolders.map((folder) => `${printable(basename(folder))}/`));
  return [
    ...(unread > 0 ? [`${countOf(unread, "file")} in other languages`] : []),
    ...leftOutClauses(result),
    ...unreadFiles(result),
    ...(folders.length > 0 ? [`build output in ${shortListOf(folders, 3)}`] : []),
  ];
}

/** One line, if some pairs that agree here would differ on a 32-bit host. */
export function narrowHostLines({ boundary: { narrowDifferences } }: PairsResult): string[] {
  if (narrowDifferences.length === 0) return [];
  const names = unique(narrowDifferences.map(({ name }) => `'${printable(name)}'`));
  const mayBeMore = narrowDifferences.length >= MOST_NARROW_DIFFERENCES;
  const options = unique(narrowDifferences.map(({ host }) => `--host ${host}`)).join(" ");
  return [
    `${listOf(mayBeMore ? [...names, "perhaps more"] : names)} would differ on a 32-bit host; ${options} shows how.`,
  ];
}

/** For a run with no findings. It is empty where nothing was compared, and qualified where something was left out. */
export function noMismatch({ boundary: { account }, baseline, problems }: CheckResult): string {
  if (account.every(({ omission }) => omission && !omission.isPartial)) return "";
  const isWhole = uncheckedIn(account).length === 0 && problems.length === 0;
  return `No ${baseline?.hidden ? "new " : ""}mismatch${isWhole ? "" : " in what was checked"}. `;
}

/** How much was checked and how much was not, so that an empty result never reads as a clean one. */
export function coverageSentence(result: PairsResult): string {
  const { pairs, account } = result.boundary;
  const shares = (["type", "kernel", "import"] as const).flatMap((kind) => {
    const { all, checked } = tallyOf(account, kind);
    return all > 0 ? `${checked} of ${countOf(all, kind)}` : [];
  });
  const comparisons = pairs.flatMap((pair) => [...pair.comparisons.values()]);
  const on = (side: "host" | "device"): string => listOf(unique(comparisons.map((each) => each[side].target.name)));
  const targets = comparisons.length > 0 ? `, on ${on("host")} against ${on("device")}` : "";
  const files = countOf(result.fileCount, "file");
  const partial = groupBy(
    account.filter(({ omission }) => omission?.isPartial),
    ({ kind }) => kind,
  );
  const inPart = Array.from(partial, ([kind, { length }]) => countOf(length, kind));
  const unchecked = leftOut(result);
  const accepted = account.filter(({ omission }) => omission?.isAccepted).length;
  return [
    shares.length > 0
      ? `Checked ${listOf(shares)} in ${files}${targets}.`
      : `Nothing was checked: found no kernel or import in ${files}.`,
    ...(inPart.length > 0 ? [`Checked in part: ${listOf(inPart)}.`] : []),
    ...(unchecked.length > 0 ? [`Not checked: ${unchecked.join("; ")}.`] : []),
    ...(accepted > 0 ? [`The configuration accepts ${accepted} as unchecked.`] : []),
  ].join(" ");
}

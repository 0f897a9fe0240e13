import { printable } from "../display/table";
import { groupBy, unique } from "../model/collections";
import { countOf, listOf, shortListOf } from "../model/text";
import type { Coverage, PairsResult } from "../request";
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

/** What was compared and what was not, so that an empty result never reads as a clean one. */
export function coverageSentence(result: PairsResult): string {
  const { pairs, unpaired, unknownParameters, kernelCount, importCount, unmatchedImports } = result.boundary;
  const compared = pairs.filter(({ targets }) => targets.size > 0);
  const comparisons = compared.flatMap((pair) => [...pair.comparisons.values()]);
  const on = (side: "host" | "device"): string => listOf(unique(comparisons.map((each) => each[side].target.name)));
  const files = countOf(result.fileCount, "file");
  const imports = countOf(importCount, "import");
  const callees = listOf([
    ...(kernelCount > 0 ? [countOf(kernelCount, "kernel")] : []),
    ...(importCount > 0 ? [imports] : []),
  ]);
  const counted: [number, string, string][] = [
    [pairs.filter(({ gaps }) => gaps.length > 0).length, "pair", "with an unresolved side"],
    [unpaired.length, "kernel type", "with no host twin"],
    [unknownParameters.length, "kernel parameter", "of unknown type"],
    [unmatchedImports.length, "import", "with no native function in these files (name its header too)"],
    [result.boundary.foreignImportCount, "import", "for other platforms (name one with --host)"],
  ];
  const left = counted.filter(([count]) => count > 0).map(([count, noun, what]) => `${countOf(count, noun)} ${what}`);
  const { buildFolders } = result;
  const output = `build output in ${shortListOf(unique(buildFolders.map((folder) => `${printable(basename(folder))}/`)), 3)}`;
  const unchecked = [
    ...left,
    ...leftOutClauses(result),
    ...unreadFiles(result),
    ...(buildFolders.length > 0 ? [output] : []),
  ];

  let done = `Compared ${countOf(compared.length, "pair")}${importCount > 0 ? ` and ${imports}` : ""} in ${files}, on ${on("host")} against ${on("device")}.`;
  if (compared.length === 0 && callees === "") done = `No struct was compared: found no kernel in ${files}.`;
  else if (compared.length === 0 && importCount > 0) done = `Compared ${imports} in ${files}, and no struct.`;
  else if (compared.length === 0 && left.length === 0)
    done = `No struct was compared: none is passed to the ${callees} in ${files}.`;
  else if (compared.length === 0) done = `No struct was compared, from ${callees} in ${files}.`;
  return unchecked.length > 0 ? `${done} Not checked: ${unchecked.join("; ")}.` : done;
}

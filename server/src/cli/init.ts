import path from "node:path";
import { Unresolved } from "../model/certainty";
import { unique, uniqueBy } from "../model/collections";
import type { PairsResult } from "../request";
import { defaultHosts } from "../targets/registry";
import { CONFIGURATION_NAME } from "../workspace/configuration/configuration";

const VENDORED = /^(3rd_?party|third[_-]?party|extern(al)?s?|vendor|deps)$/i;
const MOST_SUGGESTED = 8;

export interface ProjectSurvey extends PairsResult {
  readonly folders: readonly string[];
  readonly database: string | undefined;
}

/**
 * The text of a first structlens.json. It changes no result as it stands: what a run left open is written as a comment,
 * since only the user knows the answer.
 */
export function firstConfiguration({ boundary, folders, database }: ProjectSurvey, root: string): string {
  // A line separator in a name would end the comment that holds it.
  const json = (value: unknown): string =>
    JSON.stringify(value)
      .replace(/[\u2028\u2029]/g, " ")
      .replaceAll('","', '", "')
      .replaceAll('":"', '": "');
  const relative = (file: string): string => path.posix.relative(root, file);
  const { pairs, unpaired, builds } = boundary;
  const gaps = pairs.flatMap((pair) => pair.gaps.map(({ why }) => why));
  const unknown = boundary.unknownParameters.flatMap(({ type }) => (type.kind === "unknown" ? type.why : []));
  const reasons = [...gaps, ...unknown].filter((why) => why instanceof Unresolved).map(({ reason }) => reason);
  const missing = unique(
    reasons.flatMap((reason) =>
      Array.from(reason.matchAll(/(\S+) was not found|could be (\S+?)[;)]/g), ([, a, b]) =>
        (a ?? b ?? "").replace(/^\(/, ""),
      ),
    ),
  );
  const doubtful = unique(
    reasons.flatMap(
      (reason) => /if (\w+) is /.exec(reason)?.[1] ?? /^unknown name '([A-Z_\d]+)'/.exec(reason)?.[1] ?? [],
    ),
  );
  // ILGPU and a mirror's second address width have pairs, and no build of their own.
  const checked = [...builds.map(({ view }) => view.target), ...pairs.flatMap(({ targets }) => [...targets])];
  const devices = unique(checked.filter(({ side }) => side === "device").map(({ name }) => name));
  const suggestion = (isWanted: boolean, why: string, ...lines: string[]): string[] =>
    isWanted ? ["", `// ${why}`, ...lines.map((line) => `// ${line}`)] : [];

  const lines = [
    '"version": 1,',
    ...(database ? ["", `"compileCommands": ${json(relative(database))},`] : []),
    ...suggestion(
      true,
      "The targets that you ship on; 'structlens targets' lists them. These are checked now:",
      `"hosts": ${json(defaultHosts.map(({ name }) => name))},`,
      ...(devices.length > 0 ? [`"devices": ${json(devices)},`] : []),
    ),
    ...suggestion(
      folders.some((name) => VENDORED.test(name)),
      "Other people's code:",
      `"exclude": ${json(folders.filter((name) => VENDORED.test(name)))},`,
    ),
    ...suggestion(
      missing.length > 0,
      `Types are unresolved for want of ${json(missing.slice(0, MOST_SUGGESTED))}:`,
      '"includePaths": ["FOLDER"],',
    ),
    ...suggestion(
      doubtful.length > 0,
      "Layouts depend on these macros, which the build may set. Give each build that you ship:",
      `"variants": { "NAME": { "defines": ${json(doubtful.slice(0, MOST_SUGGESTED).map((name) => `${name}=1`))} } },`,
    ),
    ...suggestion(
      unpaired.length > 0,
      "These cross to a device, and no host twin was found:",
      '"pairs": [',
      ...uniqueBy(unpaired, ({ name }) => name)
        .slice(0, MOST_SUGGESTED)
        .map(
          ({ name, span }) =>
            `  { "host": "TYPE", "device": ${json(name)}, "deviceFile": ${json(relative(span.file.path))} },`,
        ),
      "],",
    ),
  ];
  return `// ${CONFIGURATION_NAME}: comments and trailing commas are allowed.\n{\n${lines.map((line) => line && `  ${line}`).join("\n")}\n}\n`;
}

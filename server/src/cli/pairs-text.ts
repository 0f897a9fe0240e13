import { printable, table } from "../display/table";
import { groupBy } from "../model/collections";
import { countOf } from "../model/text";
import { elementOf } from "../model/types";
import type { PairsResult } from "../request";
import { coverageSentence, problemLines } from "./summary-text";
import { location, type Style } from "./terminal";

export function pairsText(result: PairsResult, style: Style): string[] {
  const { colours } = style;
  const { pairs, unpaired, unknownParameters, unmatchedImports } = result.boundary;
  const paint = { agree: colours.green, diverge: colours.red, unresolved: colours.yellow };
  const pairLines = pairs.flatMap(({ host, device, evidence, status }) => [
    ...table([
      [paint[status](status.padEnd(10)), "host", colours.bold(printable(host.name)), location(host.span, style)],
      ["", "device", colours.bold(printable(device.name)), location(device.span, style)],
    ]),
    colours.dim(`${" ".repeat(12)}${printable(evidence)}`),
    "",
  ]);
  const byReason = groupBy(unknownParameters, ({ type }) => {
    const element = elementOf(type);
    return element.kind === "unknown" ? element.why.reason : "";
  });
  const section = (title: string, rows: string[][]): string[] =>
    rows.length > 0 ? [colours.bold(title), ...table(rows).map((line) => `  ${line}`), ""] : [];
  return [
    ...problemLines(result, style),
    ...pairLines,
    ...section(
      "Kernel types with no host twin",
      unpaired.map(({ name, span }) => [printable(name), location(span, style)]),
    ),
    ...section(
      "Kernel parameters of unknown type",
      Array.from(byReason, ([reason, same]) => [
        location(same[0].span, style),
        `${printable(reason)}, in ${countOf(same.length, "parameter")}`,
      ]),
    ),
    ...section(
      "Imports with no native function",
      Array.from(
        groupBy(unmatchedImports, ({ library }) => library),
        ([library, same]) => [
          location(same[0].span, style),
          printable(
            `${same[0].name}${same.length > 1 ? ` and ${same.length - 1} more` : ""}${library && `, from ${library}`}`,
          ),
        ],
      ),
    ),
    coverageSentence(result),
  ];
}

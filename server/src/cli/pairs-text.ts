import { printable, table } from "../display/table";
import type { PairsResult } from "../request";
import { coverageSentence, narrowHostLines, problemLines } from "./summary-text";
import { location, type Style } from "./terminal";
import { uncheckedLines } from "./unchecked-text";

/** For each cause. */
const UNCHECKED_SHOWN = 30;

export function pairsText(result: PairsResult, style: Style): string[] {
  const { colours } = style;
  const { pairs, account } = result.boundary;
  const paint = { agree: colours.green, diverge: colours.red, unresolved: colours.yellow };
  const pairLines = pairs.flatMap(({ host, device, evidence, status }) => [
    ...table([
      [paint[status](status.padEnd(10)), "host", colours.bold(printable(host.name)), location(host.span, style)],
      ["", "device", colours.bold(printable(device.name)), location(device.span, style)],
    ]),
    colours.dim(`${" ".repeat(12)}${printable(evidence)}`),
    "",
  ]);
  return [
    ...problemLines(result, style),
    ...pairLines,
    ...uncheckedLines(account, UNCHECKED_SHOWN, style),
    ...narrowHostLines(result),
    coverageSentence(result),
  ];
}

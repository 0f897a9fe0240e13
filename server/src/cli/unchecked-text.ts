import { printable, table } from "../display/table";
import { type Entry, type Unchecked, uncheckedIn } from "../link/coverage/entry";
import { type Group, groupBy } from "../model/collections";
import { countOf } from "../model/text";
import { displayPath } from "../workspace/paths";
import type { Style } from "./terminal";

/** What was not checked, by its cause. Each cause names no more than `most` things. */
export function uncheckedLines(account: readonly Entry[], most: number, style: Style): string[] {
  const groups = groupBy(uncheckedIn(account), ({ kind, omission }) => `${kind} ${omission.cause}`);
  return [...groups.values()]
    .sort((a, b) => KINDS.indexOf(a[0].kind) - KINDS.indexOf(b[0].kind) || b.length - a.length)
    .flatMap((group) => groupLines(group, most, style));
}

const KINDS: readonly Entry["kind"][] = ["type", "kernel", "import", "file"];

function groupLines(group: Group<Unchecked>, most: number, { colours, cwd }: Style): string[] {
  const [{ kind, omission }] = group;
  const label = group.every((entry) => entry.omission.isPartial) ? "checked in part:" : "not checked:";
  const rows = group.slice(0, most).map(({ name, place, omission: { detail = "" } }) => {
    const path = displayPath(place.path, cwd);
    return (kind === "file" ? [path] : [name, `${path}:${place.line}`, detail]).map(printable);
  });
  return [
    `${colours.yellow(label)} ${countOf(group.length, kind)}: ${omission.cause}`,
    ...table(rows).map((line) => `     ${line}`),
    ...(group.length > most ? [`     and ${group.length - most} more, which --format json lists`] : []),
    `   ${colours.blue("=")} ${omission.nextStep}`,
    "",
  ];
}

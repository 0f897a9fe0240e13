import { printable, table } from "../display/table";
import { type Entry, type Location, type Unchecked, unacceptedIn } from "../link/coverage/entry";
import { type Group, groupBy } from "../model/collections";
import { countOf, shortListOf } from "../model/text";
import { displayPath } from "../workspace/paths";
import type { Style } from "./terminal";

const KINDS: readonly Entry["kind"][] = ["type", "kernel", "import", "file"];
const NAMES_IN_NOTE = 4;

/** What was not checked, by its cause. Each cause names no more than `most` things. */
export function uncheckedLines(account: readonly Entry[], most: number, style: Style): string[] {
  return groupsIn(account).flatMap((group) => groupLines(group, most, style));
}

export interface UncheckedNote {
  readonly place: Location;
  readonly message: string;
}

/** For the formats of CI: one message for each cause, at the first thing that has it. */
export function uncheckedNotes(account: readonly Entry[]): UncheckedNote[] {
  return groupsIn(account).map((group) => {
    const [{ kind, place, omission }] = group;
    const names = shortListOf(
      group.map(({ name }) => `'${name}'`),
      NAMES_IN_NOTE,
    );
    const what = `${countOf(group.length, kind)} (${names})`;
    return {
      place,
      message: `${isAllPartial(group) ? "Checked in part" : "Not checked"}: ${what}: ${omission.cause}. ${omission.nextStep}`,
    };
  });
}

function isAllPartial(group: readonly Unchecked[]): boolean {
  return group.every(({ omission }) => omission.isPartial);
}

function groupsIn(account: readonly Entry[]): Group<Unchecked>[] {
  const groups = groupBy(unacceptedIn(account), ({ kind, omission }) => `${kind} ${omission.cause}`);
  return [...groups.values()].sort(
    (a, b) => KINDS.indexOf(a[0].kind) - KINDS.indexOf(b[0].kind) || b.length - a.length,
  );
}

function groupLines(group: Group<Unchecked>, most: number, { colours, cwd }: Style): string[] {
  const [{ kind, omission }] = group;
  const label = isAllPartial(group) ? "checked in part:" : "not checked:";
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

import { columnsOf, paddingOf } from "../display/columns";
import { placeOf } from "../display/layout-table";
import { numberIn } from "../display/numbers";
import { printable, table } from "../display/table";
import { groupBy } from "../model/collections";
import { spanKey } from "../model/source";
import { countOf } from "../model/text";
import type { Inspector, Subject } from "../workspace/inspector";
import type { HoverText } from "./hover-text";
import { answerFor } from "./open-file";

type Found = { readonly inspector: Inspector; readonly subject: Subject & { kind: "template" } };

const MOST_INSTANCES = 20;

/** A template has no layout, so this lists the instances that the project uses: their sizes, or one member's places. */
export function templateHover(found: readonly Found[], text: HoverText): string[] {
  const { markup, numbers } = text;
  const { name, isMember, span } = (found[0] as Found).subject;
  const all = found.flatMap(({ inspector, subject }) =>
    subject.instances().map((named) => ({ name: named.name, answer: answerFor(named, inspector) })),
  );
  const targetCount = new Set(all.map(({ answer }) => answer.target)).size;
  const instances = Array.from(groupBy(all, (each) => each.name)).sort(([a], [b]) =>
    a.localeCompare(b, "en", { numeric: true }),
  );
  const failed: string[] = [];
  const rows = instances.slice(0, MOST_INSTANCES).flatMap(([instance, same]) => {
    const { columns, failures } = columnsOf(same.map(({ answer }) => answer));
    failed.push(
      ...failures.map(
        ({ reason }) => `${markup.bold("Unresolved")} ${markup.code(instance)}: ${markup.prose(reason)}.`,
      ),
    );
    return columns.flatMap((column) => {
      const { targets, layout, members } = column;
      const member = members.find(({ field }) => spanKey(field.span) === spanKey(span));
      const totals = [layout.sizeBits / 8, layout.alignBits / 8, paddingOf(column)].map((each) =>
        numberIn(numbers, each),
      );
      const figures = isMember ? member && placeOf(member, numbers) : totals;
      return figures ? [[printable(instance), ...figures, targets.length < targetCount ? targets.join(", ") : ""]] : [];
    });
  });
  const heading = isMember ? ["", "offset", "size"] : ["", "size", "align", "padding"];
  const used =
    instances.length > 0 ? `${countOf(instances.length, "instance")} in use` : "no instance was found in use";
  const more = instances.length > MOST_INSTANCES ? [["..."]] : [];
  const lines = table([heading, ...rows, ...more], (column) => column > 0 && column < heading.length);
  return [`Template ${text.name(name)} · ${used}`, ...(rows.length > 0 ? [markup.block(lines)] : []), ...failed];
}

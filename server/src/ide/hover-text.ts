import { assumedClauses } from "../display/assumptions";
import { certainStarts } from "../display/certain-start";
import type { Answer, Column, Failure } from "../display/columns";
import type { PlacedHole } from "../display/holes";
import { bytesIn, type NumberStyle, numberIn } from "../display/numbers";
import { table } from "../display/table";
import type { Assumption } from "../model/certainty";
import { groupBy, unique } from "../model/collections";
import { capitalised, listOf } from "../model/text";
import { describeInstalled } from "../workspace/installed-headers";
import { type Decision, type FolderDecision, macroDecisions, titleOf } from "./decisions";
import type { Markup } from "./markup";

/** Some named figures on some targets. */
export interface Figures {
  readonly targets: readonly string[];
  readonly values: Readonly<Record<string, number | string>>;
}

const MOST_HOLES = 6;
const MOST_OFFERS = 3;

/** The paragraphs that hovers are made of. Each method gives none where it has nothing to say. */
export class HoverText {
  constructor(
    readonly markup: Markup,
    readonly numbers: NumberStyle,
  ) {}

  name(text: string): string {
    return this.markup.bold(this.markup.code(text));
  }

  /** One line where all targets agree, and otherwise a column for each group that does. */
  figures(title: string, all: readonly Figures[]): string[] {
    const { markup } = this;
    const groups = Array.from(groupBy(all, ({ values }) => JSON.stringify(values)).values(), (same) => ({
      targets: unique(same.flatMap(({ targets }) => targets)),
      values: Object.entries(same[0].values).map(([name, value]) => ({
        name,
        text: typeof value === "number" ? numberIn(this.numbers, value) : value,
      })),
    }));
    const [first] = groups;
    if (!first) return [title];
    if (groups.length === 1) {
      const line = [title, ...first.values.map(({ name, text }) => `${name} ${text}`)].join(" · ");
      return [markup.lines([line, markup.italic(markup.prose(`on ${listOf(first.targets)}`))])];
    }
    const headings = Array.from({ length: Math.max(...groups.map(({ targets }) => targets.length)) }, (_, row) => [
      "",
      ...groups.map(({ targets }) => targets[row] ?? ""),
    ]);
    const rows = first.values.map(({ name }, index) => [
      name,
      ...groups.map(({ values }) => values[index]?.text ?? ""),
    ]);
    return [title, markup.block(table([...headings, ...rows], (column) => column > 0))];
  }

  holes(all: readonly { column: Column; holes: readonly PlacedHole[] }[]): string[] {
    const described = all.flatMap(({ column: { targets }, holes }) =>
      holes.flatMap(({ offset, size, next, cause }) => {
        const place = `${bytesIn(this.numbers, size)} ${next ? `before '${next.name}'` : "at the end"}`;
        return cause ? { targets, place, cause, order: next ? offset : Number.MAX_SAFE_INTEGER } : [];
      }),
    );
    const inOrder = described.sort((a, b) => a.order - b.order);
    const lines = Array.from(groupBy(inOrder, ({ place, cause }) => place + cause).values(), (same) => {
      const scope = same.length < all.length ? ` on ${listOf(unique(same.flatMap(({ targets }) => targets)))}` : "";
      return `- ${this.markup.prose(`${same[0].place}${scope}: ${same[0].cause}`)}`;
    });
    const more = lines.length > MOST_HOLES ? [`- and ${lines.length - MOST_HOLES} more`] : [];
    return lines.length > 0 ? [[...lines.slice(0, MOST_HOLES), ...more].join("\n")] : [];
  }

  unresolved(failures: readonly Failure[]): string[] {
    return Array.from(
      groupBy(failures, ({ reason }) => reason),
      ([reason, same]) => {
        const targets = listOf(unique(same.flatMap((each) => each.targets)));
        return `${this.markup.bold("Unresolved")} ${this.markup.prose(`on ${targets}: ${reason}.`)}`;
      },
    );
  }

  certain(answers: readonly Answer[]): string[] {
    return certainStarts(answers, this.numbers).map((clause) => this.markup.prose(`Certain ${clause}.`));
  }

  installed(folders: readonly FolderDecision[]): string[] {
    return folders.map((each) => [this.markup.prose(`${describeInstalled(each)}.`), ...this.offer(each)].join(" · "));
  }

  assumed(assumed: readonly Assumption[]): string[] {
    const clauses = assumedClauses(assumed.map((each) => ({ ...each, macro: `'${each.macro}'` })));
    if (clauses.length === 0) return [];
    const { markup } = this;
    const offers = macroDecisions(assumed)
      .slice(0, MOST_OFFERS)
      .flatMap((decision) => this.offer(decision));
    return [[markup.prose(`Assumes that ${clauses.join("; ")}.`), ...offers].join(" · ")];
  }

  private offer(decision: Decision): string[] {
    const link = this.markup.offer(this.markup.prose(capitalised(titleOf(decision))), decision);
    return link ? [link] : [];
  }
}

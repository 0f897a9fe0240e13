import type { Command, Location } from "vscode-languageserver-types";
import { type Listed, overviewOf } from "../ide/overview";
import type { Session } from "../ide/session";
import type { Entry } from "../link/coverage/entry";
import { commandFor } from "./commands";
import type { Places } from "./places";

/** The answer to `structlens/overview`. docs/editor.md describes it. */
export interface Overview {
  readonly entries: readonly OverviewEntry[];
  /** It is from before the last edits, or the first check has not ended. */
  readonly isStale: boolean;
}

export interface OverviewEntry extends Pick<Entry, "kind" | "name" | "status"> {
  readonly location: Location;
  /** A type's twins on the host, other than itself. */
  readonly twins: readonly { readonly name: string; readonly location: Location }[];
  /** Whole sentences. An entry that agrees has neither. */
  readonly reason?: string | undefined;
  readonly nextStep?: string | undefined;
  /** Of one that was not checked in full: the part of its reason that it may share with others. */
  readonly cause?: string | undefined;
  /** The diagnostic about it. */
  readonly problem?: Location | undefined;
  /** Each asks for a decision that would have it checked. */
  readonly commands: readonly Command[];
}

export function overviewIn({ projects }: Session, places: Places): Overview {
  return {
    entries: projects
      .flatMap(({ verdicts }) => (verdicts ? overviewOf(verdicts.accounted) : []))
      .map((each) => entryOf(each, places)),
    isStale: projects.some(({ verdicts, workspace }) => verdicts?.accounted.workspace !== workspace),
  };
}

function entryOf({ entry, twins, reason, nextStep, problem, decisions }: Listed, places: Places): OverviewEntry {
  const { kind, name, status, place } = entry;
  const uri = places.uriOf(place.path);
  const start = { line: place.line - 1, character: place.column - 1 };
  return {
    kind,
    name,
    status,
    location: { uri, range: { start, end: start } },
    twins: twins.map((twin) => ({ name: twin.name, location: places.locationOf(twin.span) })),
    reason,
    nextStep,
    cause: entry.omission?.cause,
    problem: problem && places.locationOf(problem),
    commands: decisions.map((decision) => commandFor(decision, uri)),
  };
}

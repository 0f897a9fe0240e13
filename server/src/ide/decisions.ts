import path from "node:path";
import { sizesIn } from "../display/numbers";
import type { Pair } from "../link/pair";
import { type Assumption, describeAssumption, Unresolved, Unsettled } from "../model/certainty";
import { unique, uniqueBy } from "../model/collections";
import type { RecordLayout } from "../model/layout";
import { spanKey } from "../model/source";
import { type InstalledHeader, installedHeaderFor } from "../workspace/installed-headers";
import type { Defined, OpenFile } from "./open-file";
import { sizesOf, twinCandidates } from "./twin-candidates";

/** Something that only the user knows, and that structlens.json can record. It is plain data. */
export type Decision =
  { readonly kind: "twin"; readonly name: string } | ({ readonly kind: "macro" } & Assumption) | FolderDecision;

export type FolderDecision = { readonly kind: "folder" } & InstalledHeader;

/** An item for one of the configuration's lists. */
export type Addition =
  | { readonly key: "pairs"; readonly item: Readonly<Record<string, string>> }
  | { readonly key: "defines" | "undefines" | "libraryPaths"; readonly item: string };

export interface Choice {
  readonly label: string;
  readonly description: string;
  readonly addition: Addition;
}

export interface Choices {
  readonly title: string;
  /** The likeliest first. */
  readonly choices: readonly Choice[];
  /** What to ask for where none of them is right. */
  readonly prompt: string;
}

export function titleOf(decision: Decision): string {
  if (decision.kind === "folder") return `add ${decision.folder} to the library paths`;
  return decision.kind === "twin" ? `pick a twin for '${decision.name}'` : `settle '${decision.macro}'`;
}

/** A test such as `__has_include(...)` is assumed too, and so is a system's library, but no macro settles those. */
export function macroDecisions(assumed: readonly Assumption[]): Decision[] {
  const macros = uniqueBy(assumed, ({ macro }) => macro).filter(
    ({ macro, library }) => /^[\w$]+$/.test(macro) && !library,
  );
  return macros.map(({ macro, value, comparedWith }) => ({ kind: "macro", macro, value, comparedWith }));
}

/** The folders on this machine that hold a header for want of which a type is unresolved. */
export function folderDecisions(
  layouts: readonly (RecordLayout | Unresolved)[],
  { project }: OpenFile,
): FolderDecision[] {
  const installed = layouts.flatMap((layout) => installedHeaderFor(layout, project.workspace.files) ?? []);
  return uniqueBy(installed, ({ folder }) => folder).map((each) => ({ kind: "folder", ...each }));
}

/** The macros for want of which some pairs were not checked. */
export function unsettledIn(pairs: readonly Pair[]): Decision[] {
  const gaps = pairs.flatMap((pair) => pair.gaps);
  return macroDecisions(gaps.flatMap(({ why }) => (why instanceof Unsettled ? why.assumption : [])));
}

export function decisionsAbout({ record, answers }: Defined, open: OpenFile): Decision[] {
  const unpaired = open.pairs
    .unpairedIn(open.file.path)
    .filter((each) => spanKey(each.record.span) === spanKey(record.span));
  const assumed = answers.flatMap(({ layout }) => (layout instanceof Unresolved ? [] : layout.assumed));
  const macros = [...unsettledIn(open.pairingsOf(record).map(({ pair }) => pair)), ...macroDecisions(assumed)];
  const folders = folderDecisions(
    answers.map(({ layout }) => layout),
    open,
  );
  return [...folders, ...unpaired.map(({ name }): Decision => ({ kind: "twin", name })), ...uniqueBy(macros, titleOf)];
}

/** `open` is the file of the type that the decision is about. */
export function choicesFor(decision: Decision, open: OpenFile): Choices {
  if (decision.kind === "macro") return macroChoices(decision);
  if (decision.kind === "folder") return folderChoices(decision);
  const wanted = open.shownPairs.unpairedIn(open.file.path).find(({ name }) => name === decision.name);
  const choices = (wanted ? twinCandidates(wanted, open) : []).map(({ name, record, answers }): Choice => {
    const hostFile = fromConfiguration(record.span.file.path, open);
    const sizes = sizesOf(answers);
    const description = `${hostFile} · ${sizes.length > 0 ? sizesIn(open.settings.numbers, sizes) : "unresolved"}`;
    return {
      label: name,
      description,
      addition: pairOf(decision.name, { host: name, hostFile: patternFor(hostFile) }, open),
    };
  });
  return { title: `Which host type is the twin of '${decision.name}'?`, choices, prompt: "The host type's name" };
}

/** For an answer that the user has typed. */
export function additionFor(decision: Decision, typed: string, open: OpenFile): Addition {
  if (decision.kind === "twin") return pairOf(decision.name, { host: typed }, open);
  if (decision.kind === "folder") return { key: "libraryPaths", item: typed };
  return { key: "defines", item: `${decision.macro}=${typed}` };
}

function folderChoices({ header, folder }: InstalledHeader): Choices {
  const choice: Choice = { label: folder, description: "installed", addition: { key: "libraryPaths", item: folder } };
  return { title: `Which folder holds ${header}?`, choices: [choice], prompt: "The folder's path" };
}

function macroChoices(assumption: Assumption): Choices {
  const { macro, value: assumed, comparedWith = [] } = assumption;
  const choices = unique([assumed, undefined, "1", ...comparedWith]).map(
    (value): Choice => ({
      label: describeAssumption({ macro, value }),
      description: value === assumed ? "as assumed now" : "",
      addition: value === undefined ? { key: "undefines", item: macro } : { key: "defines", item: `${macro}=${value}` },
    }),
  );
  return { title: `What does your build make of '${macro}'?`, choices, prompt: `The value of ${macro}` };
}

function pairOf(device: string, host: Readonly<Record<string, string>>, open: OpenFile): Addition {
  return { key: "pairs", item: { ...host, device, deviceFile: patternFor(fromConfiguration(open.file.path, open)) } };
}

function fromConfiguration(file: string, { project }: OpenFile): string {
  return path.posix.relative(project.workspace.flags.project.configuration.root, file);
}

/** The configuration's patterns take a backslash for a slash, so a character that means more is matched by `?`. */
function patternFor(relative: string): string {
  return relative.replace(/[[\]{}*\\]/g, "?");
}

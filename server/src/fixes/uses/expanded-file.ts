import { isLibraryHeader } from "../../flow/routines";
import { attempt, type Unresolved } from "../../model/certainty";
import { cached, groupBy, uniqueBy } from "../../model/collections";
import type { Source } from "../../model/source";
import { Expander } from "../../preprocessor/expander";
import type { Macro } from "../../preprocessor/macro";
import { definedNamesIn } from "../../workspace/text-scan";
import { codeOf } from "../holders";
import type { ProjectSources } from "../project-sources";
import { readFile } from "./file-reader";
import type { FileText } from "./syntax";

interface ExpandedFile {
  readonly file: FileText;
  /** Whether it uses a macro that has a later definition than the one chosen. */
  readonly hasMoreChoices: boolean;
}

const known = new WeakMap<ProjectSources, Map<string, ExpandedFile | Unresolved>>();

/** A file with the project's own macros expanded. Of one that is defined several times, `choice` picks a definition. */
export function expandedFile(source: Source, project: ProjectSources, choice: number): ExpandedFile | Unresolved {
  const files = cached(known, project, () => new Map());
  return cached(files, `${choice} ${source.file.path}`, () => attempt(() => read(source, project, choice)));
}

function read(source: Source, project: ProjectSources, choice: number): ExpandedFile {
  const visible = project.visibleFrom(source).filter(({ file }) => !isLibraryHeader(file));
  const definitions = visible.flatMap((each) => codeOf(each).macros);
  const macros = groupBy(
    uniqueBy(definitions, ({ spelling }) => spelling),
    ({ name }) => name,
  );
  let hasMoreChoices = false;
  const lookup = (name: string): Macro | undefined => {
    const all = macros.get(name);
    if (all && all.length > choice + 1) hasMoreChoices = true;
    return all?.[choice] ?? all?.at(-1);
  };
  const tokens = Expander.over(codeOf(source).code, { lookup, computed: () => undefined }).rest();
  const isTypeName = (word: string): boolean => visible.some((each) => definedNamesIn(each).types.has(word));
  return { file: readFile(source, tokens, project.mayBeCpp(source), isTypeName), hasMoreChoices };
}

import { addTo, cached, unique } from "../model/collections";
import type { Source } from "../model/source";
import { outlineOf } from "../preprocessor/outline";
import { scanText, wordsIn } from "../workspace/text-scan";
import type { Workspace } from "../workspace/workspace";
import { OtherFiles } from "./other-files";

const byWorkspace = new WeakMap<Workspace, ProjectSources>();

/** All the C-family files of the project. An edit bears on them whether or not they were selected for the check. */
export class ProjectSources {
  readonly all: readonly Source[];
  readonly others: OtherFiles;
  private readonly includers = new Map<Source, Source[]>();
  private readonly reached = new Map<Source, ReadonlySet<Source>>();
  private readonly mentions = new Map<string, readonly Source[]>();

  /** It reads through a copy of the files, since a fault in one that was not selected is no problem of the run's. */
  static of(workspace: Workspace): ProjectSources {
    return cached(
      byWorkspace,
      workspace,
      () => new ProjectSources(workspace.withFiles(workspace.files.with(new Map()))),
    );
  }

  private constructor(readonly workspace: Workspace) {
    const { files, graph, sources } = workspace;
    this.others = new OtherFiles(files);
    const unselected = files.project
      .filter((path) => workspace.languageByName(path)?.family.isPreprocessed)
      .flatMap((path) => files.source(path) ?? []);
    this.all = unique([...sources, ...unselected].flatMap((source) => [...this.reachedFrom(source)]));
    for (const source of this.all)
      for (const header of outlineOf(source).directives.flatMap((each) => graph.includedAt(each) ?? []))
        addTo(this.includers, header, source);
  }

  reachedFrom(source: Source): ReadonlySet<Source> {
    return cached(this.reached, source, () => this.workspace.graph.reachedFrom(source));
  }

  /** The file and all that include it, at any remove. */
  reaching(source: Source): Set<Source> {
    const found = new Set([source]);
    for (const each of found) for (const includer of this.includers.get(each) ?? []) found.add(includer);
    return found;
  }

  /** The files that are compiled and that read a source. A header that nothing includes stands for itself. */
  unitsReading(source: Source): Source[] {
    const units = [...this.reaching(source)].filter((each) => !this.workspace.isHeader(each));
    return units.length > 0 ? units : [source];
  }

  /** What a file includes, and what its direct includers may have put in front of it. */
  visibleFrom(source: Source): Source[] {
    return unique([source, ...(this.includers.get(source) ?? [])].flatMap((each) => [...this.reachedFrom(each)]));
  }

  /** The host files that have a word in their code. */
  mentioning(word: string): readonly Source[] {
    return cached(this.mentions, word, () =>
      this.all.filter((source) => wordsIn(source).has(word) && !this.isOnlyForDevice(source)),
    );
  }

  get replacesNew(): boolean {
    return this.mentioning("operator").some((source) => /\boperator\s+new\b/.test(scanText(source).code));
  }

  mayBeCpp(source: Source): boolean {
    return [source, ...this.unitsReading(source)].some((each) => this.workspace.languageOf(each).syntax === "cpp");
  }

  mayBeC(source: Source): boolean {
    return this.unitsReading(source).some((each) => this.workspace.languageOf(each).syntax !== "cpp");
  }

  private isOnlyForDevice(source: Source): boolean {
    return this.unitsReading(source).every((each) => !this.workspace.hasRole(each, "host"));
  }
}

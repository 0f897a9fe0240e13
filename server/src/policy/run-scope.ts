import { lastPartOf } from "../link/twins/stated";
import type { Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import { findTarget, standsFor } from "../targets/registry";
import { wordPattern } from "../workspace/text-scan";
import type { Workspace } from "../workspace/workspace";
import { isSource, mayCross } from "./gpu-code";

/** What the caller chose in place of the configuration's. */
export interface Narrowing {
  readonly hosts?: readonly string[] | undefined;
  readonly devices?: readonly string[] | undefined;
  readonly variant?: string | undefined;
}

/** How much of a project a run takes in. What it does not find is lost only if it had the means to find it. */
export class RunScope {
  private readonly leftOut = new Map<string, readonly string[]>();

  constructor(
    readonly workspace: Workspace,
    private readonly narrowing: Narrowing,
  ) {}

  get variant(): string | undefined {
    return this.narrowing.variant;
  }

  get choosesTargets(): boolean {
    return Boolean(this.narrowing.hosts?.length || this.narrowing.devices?.length);
  }

  get sources(): string[] {
    return this.workspace.files.selected.filter((path) => isSource(this.workspace, path));
  }

  covers(path: string): boolean {
    return this.workspace.files.covers(path);
  }

  /** Whether the caller's choice of hosts or devices passes a target over. */
  omits(name: string): boolean {
    const target = findTarget(name);
    const chosen = target?.side === "host" ? this.narrowing.hosts : this.narrowing.devices;
    if (!target || !chosen?.length) return false;
    return !chosen.flatMap((each) => findTarget(each) ?? []).some((each) => standsFor(each, target));
  }

  /** Whether a source under a folder, and outside the run, could define a type or make it cross. */
  missesUseOf(type: string, folder: string): boolean {
    return this.leftOutOf(folder).some((path) => this.mentions(path, type) || mayCross(this.workspace, path));
  }

  /** Whether a source under a folder, and outside the run, could give a kernel one of these names as it builds it. */
  missesDefinitionOf(names: readonly string[], folder: string): boolean {
    const { workspace } = this;
    // An option such as `-DTAPS=8` does not have the name as a word.
    const hasName = (path: string): boolean => names.some((name) => workspace.files.source(path)?.text.includes(name));
    return this.leftOutOf(folder).some((path) => hasName(path) && mayCross(workspace, path));
  }

  /** The same, for what a type is unresolved for want of. */
  mayExplain({ missingName }: Unresolved, folder: string): boolean {
    if (missingName !== undefined) return this.missesDefinitionOf([missingName], folder);
    return this.leftOutOf(folder).some((path) => mayCross(this.workspace, path));
  }

  /** The sources under a folder that are outside the run. */
  leftOutOf(folder: string): readonly string[] {
    const { workspace } = this;
    return cached(this.leftOut, folder, () =>
      workspace.files.listing.leftOutOf(folder).filter((path) => isSource(workspace, path)),
    );
  }

  /** False only where the file's text rules out that it names the type. */
  mentions(path: string, type: string): boolean {
    const source = this.workspace.files.source(path);
    const word = /^\w+/.exec(lastPartOf(type))?.[0];
    if (!source || word === undefined) return source !== undefined;
    return new RegExp(wordPattern(word)).test(source.text);
  }

  /** Whether a macro that a file can see could make a name that its text does not show. */
  mayPasteNames(path: string): boolean {
    const source = this.workspace.files.source(path);
    return (
      source !== undefined && [...this.workspace.graph.reachedFrom(source)].some(({ text }) => text.includes("##"))
    );
  }
}

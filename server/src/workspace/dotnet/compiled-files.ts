import { cached } from "../../model/collections";
import { dirname, isUnder } from "../paths";
import { booleanIn } from "./msbuild/conditions";
import type { Evaluation, ProjectItem } from "./msbuild/evaluation";
import { listIn, UNKNOWN, unescaped } from "./msbuild/expansion";
import { matcherOf } from "./msbuild/globs";
import { Certainty } from "./msbuild/properties";

/** Which files a project hands the compiler. */
export class CompiledFiles {
  private readonly directory: string;
  private readonly items: readonly ProjectItem[];
  /** The patterns that the SDK's default items leave out. Undefined where the project has no default items. */
  private readonly excluded: string | undefined;
  private readonly matchers = new Map<string, (path: string) => boolean>();

  constructor(evaluation: Evaluation) {
    this.directory = dirname(evaluation.projectPath);
    this.items = evaluation.items.filter(({ type }) => type === "compile");
    const isOff = (name: string): boolean => booleanIn(evaluation.property(name)) === false;
    const output = (name: string, usual: string): string => `${evaluation.property(name) || usual}/**`;
    this.excluded =
      evaluation.isSdkStyle && !isOff("EnableDefaultItems") && !isOff("EnableDefaultCompileItems")
        ? [
            output("BaseOutputPath", "bin"),
            output("BaseIntermediateOutputPath", "obj"),
            "**/.*/**/*",
            evaluation.property("DefaultItemExcludes"),
            evaluation.property("DefaultExcludesInProjectFolder"),
            evaluation.property("DefaultItemExcludesInProjectFolder"),
          ].join(";")
        : undefined;
  }

  /** Equal for two evaluations that compile the same files. */
  get key(): string {
    return JSON.stringify([this.excluded, this.items.map(({ holds, values }) => holds && [...values])]);
  }

  has(path: string): boolean {
    const isDefault =
      this.excluded !== undefined && isUnder(this.directory, path) && !this.matches(this.excluded, path);
    let isIn = isDefault;
    for (const item of this.items) {
      if (!item.holds) continue;
      if (this.includes(item, path)) isIn = true;
      else if (this.removes(item, path) && !(item.isEarly && isDefault)) isIn = false;
    }
    return isIn;
  }

  /** Whether a condition or a pattern that is not certain decides if it compiles a file. */
  isUnsureOf(path: string): boolean {
    return this.items.some(
      (item) =>
        (item.certainty === Certainty.unsure && (this.includes(item, path) || this.removes(item, path))) ||
        (item.holds && ["remove", "exclude"].some((name) => item.values.get(name)?.includes(UNKNOWN))),
    );
  }

  /** Whether it takes a file out in every build, and no build puts it back. */
  alwaysRemoves(path: string): boolean {
    return (
      this.items.some((item) => item.holds && item.certainty === Certainty.fixed && this.removes(item, path)) &&
      !this.items.some((item) => !item.holds && this.includes(item, path))
    );
  }

  private includes({ values }: ProjectItem, path: string): boolean {
    return this.matches(values.get("include"), path) && !this.matches(values.get("exclude"), path);
  }

  private removes({ values }: ProjectItem, path: string): boolean {
    return this.matches(values.get("remove"), path);
  }

  private matches(patterns: string | undefined, path: string): boolean {
    const known = (): string[] => listIn(patterns).flatMap((each) => (each.includes(UNKNOWN) ? [] : unescaped(each)));
    return patterns !== undefined && cached(this.matchers, patterns, () => matcherOf(known(), this.directory))(path);
  }
}

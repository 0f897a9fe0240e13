import { cached } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import type { Framework } from "../../workspace/dotnet/frameworks";
import { Project } from "../../workspace/dotnet/project";
import { extensionOf } from "../../workspace/paths";
import type { Workspace } from "../../workspace/workspace";

/** One way in which a file is compiled: by one project, for one of its target frameworks. */
export interface Build {
  readonly framework: Framework | undefined;
  /** The version of C#, such as 7.3. */
  readonly language: number;
  readonly failsOnWarnings: boolean;
}

const projects = new WeakMap<Workspace, Project[]>();

/** Every build that an edit to the file has to suit. Empty where no project compiles it. */
export function buildsOf({ path }: SourceFile, workspace: Workspace): Build[] {
  const { files } = workspace;
  const all = cached(projects, workspace, () =>
    files.project.filter((each) => extensionOf(each) === ".csproj").map((each) => new Project(each, files, undefined)),
  );
  return all.filter(({ compiled }) => compiled.has(path)).flatMap(buildsIn);
}

function buildsIn({ evaluation, frameworks: known, hasUnknownFramework }: Project): Build[] {
  const frameworks = hasUnknownFramework || known.length === 0 ? [...known, undefined] : known;
  const named = evaluation.property("LangVersion");
  const language = /^(latest|preview)/i.test(named) ? Number.POSITIVE_INFINITY : Number.parseFloat(named);
  const failsOnWarnings =
    /true/i.test(evaluation.property("TreatWarningsAsErrors")) || /169\b/.test(evaluation.property("WarningsAsErrors"));
  return frameworks.map((framework) => ({
    framework,
    language: language || (framework?.symbols.includes("NET") ? framework.runtime + 4 : 7.3),
    failsOnWarnings,
  }));
}

/** .NET Standard 2.0, and .NET Framework before 4.7, have no `UnmanagedType.LPUTF8Str`. */
export function hasUtf8Strings({ framework }: Build): boolean {
  return framework?.symbols.some((name) => /^(NETCOREAPP|(NETSTANDARD2_1|NET47)_OR_GREATER)$/.test(name)) === true;
}

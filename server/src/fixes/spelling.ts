import type { Source } from "../model/source";
import type { Target } from "../targets/target";
import { basename } from "../workspace/paths";
import { scanText } from "../workspace/text-scan";
import type { Workspace } from "../workspace/workspace";
import { isInVendoredFolder } from "./foreign-files";
import { ProjectSources } from "./project-sources";

/** The languages of the files that include this one, and those that it tests for itself. */
export function languagesReading(source: Source, workspace: Workspace): Set<string> {
  const { code } = scanText(source);
  const languages = new Set<string>(
    ProjectSources.of(workspace)
      .unitsReading(source)
      .map((reader) => workspace.languageOf(reader))
      .map(({ syntax, id }) => syntax ?? id),
  );
  if (workspace.isHeader(source) && code.includes("__cplusplus")) languages.add("c").add("cpp");
  if (/__OPENCL_(C_)?VERSION__/.test(code)) languages.add("opencl");
  return languages;
}

/** A flag for a standard before 2011, or for one that a variable chooses. */
const MAY_BE_OLD = {
  c: /-std=(c|gnu|iso9899:)?([$%@{"']|(19)?[89]\d)|-ansi\b|\bC_STANDARD\s+"?\$/,
  cpp: /-std=((c|gnu)\+\+)?([$%@{"']|98|03)|-ansi\b|\bCXX_STANDARD\s+"?\$/,
};

/** Whether no build of a file in some language may ask for an older standard than the first with `alignas`. */
export function isAtLeast2011(language: "c" | "cpp", source: Source, workspace: Workspace): boolean {
  const project = ProjectSources.of(workspace);
  const units = project
    .unitsReading(source)
    .filter((unit) => workspace.isHeader(unit) || workspace.languageOf(unit).syntax === language);
  const isOld = (unit: Source): boolean => workspace.standardsOf(unit, language).some((year) => year < 2011);
  // Any script may be the one that builds the file, but for those of a vendored library.
  const scripts = project.others.scripts.filter(({ file }) => basename(file.path) !== "compile_commands.json");
  const asksForOld = ({ text, file }: Source): boolean =>
    MAY_BE_OLD[language].test(text) && !isInVendoredFolder(file, workspace);
  return units.length === 0 || !(units.some(isOld) || scripts.some(asksForOld));
}

/** An alignment attribute that every compiler of a file accepts, or undefined if there is none. */
export function alignmentSpelling(
  source: Source,
  hosts: readonly Target[],
  workspace: Workspace,
  isReadByOpencl = false,
): ((bytes: number) => string) | undefined {
  const { code } = scanText(source);
  const languages = languagesReading(source, workspace);
  // A kernel may get a header by a way that no include shows, such as being joined to it at run time.
  if (isReadByOpencl) languages.add("opencl");
  const msvcHosts = hosts.filter(({ family }) => family === "microsoft").length;
  const hasAlignas = /#\s*include\s*<stdalign\.h>/.test(source.text);

  const isOnlyForGpuCompilers = workspace.readersOf(source).every((reader) => workspace.dialectOf(reader));

  const [hasC11, hasCpp11] = [isAtLeast2011("c", source, workspace), isAtLeast2011("cpp", source, workspace)];

  const spellings: [isAccepted: boolean, isInUse: RegExp, spell: (bytes: number) => string][] = [
    [
      !languages.has("opencl") && hasCpp11 && ((hasAlignas && hasC11) || !languages.has("c")),
      /\balignas\b/,
      (bytes) => `alignas(${bytes})`,
    ],
    [isOnlyForGpuCompilers, /\b__align__\b/, (bytes) => `__align__(${bytes})`],
    // OpenCL C descends from C99, which has no _Alignas.
    [languages.size === 1 && languages.has("c") && hasC11, /\b_Alignas\b/, (bytes) => `_Alignas(${bytes})`],
    [msvcHosts === 0, /\b__attribute__\b/, (bytes) => `__attribute__((aligned(${bytes})))`],
    [
      msvcHosts === hosts.length && !languages.has("opencl"),
      /\b__declspec\b/,
      (bytes) => `__declspec(align(${bytes}))`,
    ],
  ];
  const accepted = spellings.filter(([isAccepted]) => isAccepted);
  return (accepted.find(([, isInUse]) => isInUse.test(code)) ?? accepted[0])?.[2];
}

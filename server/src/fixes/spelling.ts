import type { Source } from "../model/source";
import type { Target } from "../targets/target";
import { scanText } from "../workspace/text-scan";
import type { Workspace } from "../workspace/workspace";

/** The languages of the files that include this one, and those that it tests for itself. */
export function languagesReading(source: Source, workspace: Workspace): Set<string> {
  const { code } = scanText(source);
  const languages = new Set<string>(workspace.readersOf(source).map((reader) => workspace.languageOf(reader)));
  if (workspace.isHeader(source) && code.includes("__cplusplus")) languages.add("c").add("cpp");
  if (/__OPENCL_(C_)?VERSION__/.test(code)) languages.add("opencl");
  return languages;
}

/** An alignment attribute that every compiler of a file accepts, or undefined if there is none. */
export function alignmentSpelling(
  source: Source,
  hosts: readonly Target[],
  workspace: Workspace,
): ((bytes: number) => string) | undefined {
  const { code } = scanText(source);
  const languages = languagesReading(source, workspace);
  const msvcHosts = hosts.filter(({ family }) => family === "microsoft").length;
  const hasAlignas = /#\s*include\s*<stdalign\.h>/.test(source.text);

  const isOnlyForGpuCompilers = workspace.readersOf(source).every((reader) => workspace.dialectOf(reader));

  const spellings: [isAccepted: boolean, isInUse: RegExp, spell: (bytes: number) => string][] = [
    [!languages.has("opencl") && (hasAlignas || !languages.has("c")), /\balignas\b/, (bytes) => `alignas(${bytes})`],
    [isOnlyForGpuCompilers, /\b__align__\b/, (bytes) => `__align__(${bytes})`],
    // OpenCL C descends from C99, which has no _Alignas.
    [languages.size === 1 && languages.has("c"), /\b_Alignas\b/, (bytes) => `_Alignas(${bytes})`],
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

import type { Define } from "../../preprocessor/preprocessor";
import type { Files } from "../files";
import { dirname, isUnder } from "../paths";

const DEFINES_WINDOWS = /<PreprocessorDefinitions[^>]*>(?:[^<]*;)?_WINDOWS[;<]/;

/** The C++ projects in a folder, or else in the nearest above it that has any. */
export function visualStudioProjectsOf(folder: string, files: Files): string[] {
  for (let at = folder; files.roots.some((root) => isUnder(root, at)); at = dirname(at)) {
    const names = files.namesIn(at)?.filter((name) => name.endsWith(".vcxproj")) ?? [];
    if (names.length > 0 || dirname(at) === at) return names.map((name) => `${at}/${name}`);
  }
  return [];
}

/** Visual Studio's projects for programs with windows define `_WINDOWS`, and shared headers test it to tell host from shader. */
export function visualStudioDefines(folder: string, files: Files): Define[] {
  const projects = visualStudioProjectsOf(folder, files);
  const isDefinedBy = (path: string): boolean => DEFINES_WINDOWS.test(files.source(path)?.text ?? "");
  return projects.length > 0 && projects.every(isDefinedBy) ? [{ name: "_WINDOWS", value: "1" }] : [];
}

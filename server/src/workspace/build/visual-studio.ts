import type { Define } from "../../preprocessor/preprocessor";
import type { Files } from "../files";
import { dirname, isUnder } from "../paths";

const DEFINES_WINDOWS = /<PreprocessorDefinitions[^>]*>(?:[^<]*;)?_WINDOWS[;<]/;

/** Visual Studio's projects for programs with windows define `_WINDOWS`, and shared headers test it to tell host from shader. */
export function visualStudioDefines(folder: string, files: Files): Define[] {
  for (let at = folder; files.roots.some((root) => isUnder(root, at)); at = dirname(at)) {
    const projects = files.namesIn(at)?.filter((name) => name.endsWith(".vcxproj")) ?? [];
    const isDefinedBy = (name: string): boolean => DEFINES_WINDOWS.test(files.source(`${at}/${name}`)?.text ?? "");
    if (projects.length > 0) return projects.every(isDefinedBy) ? [{ name: "_WINDOWS", value: "1" }] : [];
    if (dirname(at) === at) break;
  }
  return [];
}

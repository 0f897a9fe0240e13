import { kindOf } from "./file-kinds";
import type { Files } from "./files";

const SETS_MACROS = [
  /[-/]D ?([A-Za-z_]\w*)/g,
  /#\s*(?:cmakedefine(?:01)?|mesondefine|undef|define)\s+(\w+)/g,
  /(?:compile_definitions|COMPILE_DEFINITIONS|AC_DEFINE\w*)\s*\(?([^)]*)/g,
  /(?:<PreprocessorDefinitions>|\b(?:DEFINES|defines)\b)([^<\n]*)/g,
];

/** The macros that the project's build scripts may define. The scripts are only searched, never run. */
export function macrosSetByBuild(files: Files): Set<string> {
  const macros = new Set<string>();
  for (const path of files.project.filter((path) => kindOf(path) === "build-script")) {
    const text = files.source(path)?.text ?? "";
    for (const pattern of SETS_MACROS) {
      for (const [, names = ""] of text.matchAll(pattern)) for (const name of names.split(/\W+/)) macros.add(name);
    }
  }
  return macros;
}

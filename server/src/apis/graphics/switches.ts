import { unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import { isCompilerMacro } from "../../targets/predefined";
import { definedNamesIn } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";

const SIMPLE_TEST = /^(?:defined\s*\(?\s*)?([A-Za-z]\w*)\s*\)?\s*(?:\/[/*].*)?$/;
const NAMES_API = /^(?!NO|DONT)(\w+_)?(VULKAN|OPENGL|GL|VK)(_(ENABLED|FOUND|SUPPORT|BACKEND|RENDERER))?$/;
/** The share of a file that a branch must hold for the file to be built only with it. */
const NEARLY_ALL = 0.8;

/** The macros that a build defines to turn on the renderer in a file. Left undefined, they would hide all of it. */
export function rendererSwitchesOf(main: Source, { graph, scripts }: Workspace): string[] {
  const { directives } = outlineOf(main);
  const switches = directives.flatMap(({ name, operandText, start, branchEnd = -1 }) => {
    const macro = /^if(def)?$/.test(name) ? SIMPLE_TEST.exec(operandText)?.[1] : undefined;
    const end = directives[branchEnd];
    if (!macro || !end || isCompilerMacro(macro)) return [];
    const holdsAll = end.start - start >= main.text.length * NEARLY_ALL;
    // With an `#else`, the macro chooses between two renderers, and the file's own default stands.
    const isOn = NAMES_API.test(macro) ? holdsAll || end.name === "endif" : holdsAll && scripts.mayDefine(macro);
    return isOn ? macro : [];
  });
  const isDefined = (macro: string): boolean =>
    [...graph.reachedFrom(main)].some((source) => definedNamesIn(source).macros.has(macro));
  return unique(switches).filter((macro) => !isDefined(macro));
}

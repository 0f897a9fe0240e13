import { keywordOf } from "../../languages/c-family/keywords";
import { addTo, cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import type { Define } from "../../preprocessor/preprocessor";
import type { BuildScript } from "../build-scripts";
import { kindOf } from "../languages/registry";
import { definedNamesIn, wordPattern, wordsIn } from "../text-scan";
import type { Workspace } from "../workspace";
import { withVariablesExpanded } from "./script-variables";

/** A build may tell a host the name of a kernel or of its file, as in `-DKERNEL=$(NAME)`. */

const DEFINITION = /(?:-D|(?<=compile_definitions\s*\([^)]{0,2000}[\s"]))(\w+)=([^\s)]+)/gi;

const valuesByScript = new WeakMap<BuildScript, ReadonlyMap<string, readonly string[]>>();
const kernelNames = new WeakMap<Workspace, Map<string, boolean>>();

/** The macros of that kind which a file uses and leaves to its build, where the scripts give each just one value. */
export function namesFromScripts(main: Source, workspace: Workspace): Define[] {
  const values = new Map<string, string[]>();
  for (const script of workspace.scriptsOf(main))
    for (const [name, own] of valuesIn(script)) for (const value of own) addTo(values, name, value);
  return [...values].flatMap(([name, all]) => {
    const [value, other] = unique(all);
    if (!value || other || !namesDeviceCode(value.replaceAll('"', ""), workspace)) return [];
    const reached = [...workspace.graph.reachedFrom(main)];
    const isNeeded =
      reached.some((source) => wordsIn(source).has(name)) &&
      !reached.some((source) => definedNamesIn(source).macros.has(name));
    return isNeeded ? { name, value, assumed: true } : [];
  });
}

function valuesIn(script: BuildScript): ReadonlyMap<string, readonly string[]> {
  return cached(valuesByScript, script, () => {
    const values = new Map<string, string[]>();
    const texts = withVariablesExpanded(script.statements.map(({ text }) => text));
    for (const text of texts.filter((each) => each.includes("="))) {
      for (const [, name = "", written = ""] of text.matchAll(DEFINITION)) {
        // A shell takes one pair of quotes away, and CMake none.
        const isString = script.syntax === "cmake" ? /^\\?"/.test(written) : /\\"|'"/.test(written);
        const bare = written.replace(/[\\"']/g, "");
        addTo(values, name, isString ? `"${bare}"` : bare);
      }
    }
    return values;
  });
}

function namesDeviceCode(text: string, workspace: Workspace): boolean {
  if (kindOf(text)?.language.roles.includes("device")) return true;
  if (!/^[A-Za-z_]\w*$/.test(text) || keywordOf(text, "opencl")) return false;
  return cached(
    cached(kernelNames, workspace, () => new Map()),
    text,
    () => {
      const head = new RegExp(`(?:kernel|__global__)\\s[^;{}]{0,200}${wordPattern(text)}\\s*\\(`);
      const isForDevice = ({ file }: Source): boolean => kindOf(file.path)?.language.roles.includes("device") === true;
      return workspace.sources.some(
        (source) => isForDevice(source) && source.text.includes(text) && head.test(source.text),
      );
    },
  );
}

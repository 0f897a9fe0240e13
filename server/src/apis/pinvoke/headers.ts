import { cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { type Directive, outlineOf } from "../../preprocessor/outline";
import { systemsIn } from "../../workspace/dotnet/systems";
import { scanText, wordPattern, wordsIn } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";

/** How a library's header must be read when no build shows it. */

const TAG = /\b(?:struct|union|enum)\s+(\w+)\s*\{/g;
const TYPEDEF_NAME = /\}\s*(\w+)\s*[;,]|\btypedef\b[^;{}]{0,200}?\b(\w+)\s*[;,]|#[ \t]*define\s+(\w+)/g;
const TYPE_OF_DECLARATION = /[;{(,]\s*(?:const\s+)?(\w+)[\s*&]+\w+\s*[;,)[]/g;
const CPP_ENUM = /\benum\s+(class|struct)\b/;

/** Whether a `.h` file, with all that it includes, is C++: one of them looks like it, or uses a tag as a type's name. */
export function needsCpp(header: Source, workspace: Workspace): boolean {
  const reached = [...workspace.graph.reachedFrom(header)];
  if (reached.some((each) => workspace.languageOf(each).syntax === "cpp")) return true;
  const codes = reached.map((each) => scanText(each).code);
  const namesIn = (pattern: RegExp): string[] =>
    codes.flatMap((code) => Array.from(code.matchAll(pattern), ([, ...names]) => names.join("")));
  const bareTags = new Set(namesIn(TAG));
  for (const name of namesIn(TYPEDEF_NAME)) bareTags.delete(name);
  return codes.some((code) => CPP_ENUM.test(code)) || namesIn(TYPE_OF_DECLARATION).some((name) => bareTags.has(name));
}

/** The macros that turn on a function's declaration. None if there is a choice between several. */
export function switchesOfFunction(name: string, source: Source): string[] {
  return soleSwitches(offsetsOf(`${wordPattern(name)}\\s*\\(`, source).map((at) => switchesAround(at, source)));
}

const typeSwitches = new WeakMap<Workspace, Map<string, string[]>>();

/**
 * The same, for a type that a header or what it includes defines. They must turn on a struct too, since a lone typedef is often a
 * stand-in for a header that is missing.
 */
export function switchesOfType(name: string, header: Source, workspace: Workspace): string[] {
  const word = wordPattern(name);
  const definition = `\\b(?:struct|union|enum)\\s+${word}\\s*[{;]|\\}\\s*${word}\\s*;|\\btypedef\\b[^;{}]{0,200}${word}\\s*[;)]`;
  const known = cached(typeSwitches, workspace, () => new Map());
  return cached(known, `${name} ${header.file.path}`, () => {
    const [source, rival] = [...workspace.graph.reachedFrom(header)].filter(
      (each) => wordsIn(each).has(name) && offsetsOf(definition, each).length > 0,
    );
    if (!source || rival) return [];
    const macros = soleSwitches(offsetsOf(definition, source).map((at) => switchesAround(at, source)));
    const isTurnedOn = (at: number): boolean => switchesAround(at, source).join() === macros.join();
    return offsetsOf("\\b(?:struct|union)\\b[\\s\\w]*\\{", source).some(isTurnedOn) ? macros : [];
  });
}

function offsetsOf(pattern: string, source: Source): number[] {
  return Array.from(scanText(source).code.matchAll(new RegExp(pattern, "g")), ({ index }) => index);
}

function soleSwitches(choices: readonly string[][]): string[] {
  const distinct = unique(choices.filter(({ length }) => length > 0).map((macros) => macros.join()));
  const macros = distinct.length === 1 ? (distinct[0]?.split(",") ?? []) : [];
  return macros.some(isOfPlatform) ? [] : macros;
}

/** The macros that the conditionals around a place want defined. */
function switchesAround(offset: number, source: Source): string[] {
  const { directives } = outlineOf(source);
  const encloses = ({ start, branchEnd }: Directive): boolean =>
    start < offset && offset < (directives[branchEnd ?? -1]?.start ?? 0);
  return unique(directives.filter(encloses).flatMap(macrosWantedBy)).filter((macro) => macro !== "__cplusplus");
}

/** Those that must all be set for a plain test to hold. */
function macrosWantedBy({ name, operands }: Directive): string[] {
  const words = operands.map(({ text }) => text).filter((text) => !/^(defined|\(|\))$/.test(text));
  if (!/^(if|ifdef|elif)$/.test(name) || words.some((text) => !/^(&&|!|[A-Za-z_]\w*)$/.test(text))) return [];
  return words.filter((text, index) => /^\w/.test(text) && words[index - 1] !== "!");
}

/** No build sets these for a host on which its compiler does not. */
function isOfPlatform(macro: string): boolean {
  return macro.startsWith("_") || systemsIn(macro).length > 0 || /EMSCRIPTEN|WASM|ARM|X86|32|64/i.test(macro);
}

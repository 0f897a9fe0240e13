import type { Condition } from "./script-conditions";

/** Splits a build script into its statements, each with the conditions around it. */

export type ScriptSyntax = "cmake" | "make" | "meson" | "msbuild" | "other";

export interface Statement {
  readonly text: string;
  readonly conditions: readonly Condition[];
}

/** A statement that steers the others. A loop or a function opens a block with no test. */
type Control = { readonly kind: "if" | "elseif"; readonly test: string } | { readonly kind: "else" | "end" | "return" };

export function syntaxOf(name: string): ScriptSyntax {
  if (/^cmakelists\.txt$|\.cmake$/i.test(name)) return "cmake";
  if (/^(gnu)?makefile(\..*)?$|\.(mk|mak)$/i.test(name)) return "make";
  if (name === "meson.build") return "meson";
  return /\.(vcxproj|props)$/i.test(name) ? "msbuild" : "other";
}

const UNKNOWN: Condition = { test: "", outcome: true };
const DEEPEST_BLOCK = 64;

export function statementsIn(script: string, syntax: ScriptSyntax): Statement[] {
  const code = script.replace(
    /("(?:\\.|[^"\\\n])*"?)|#\[\[[\s\S]*?(?:\]\]|$)|<!--[\s\S]*?(?:-->|$)|(?<![^\s)])#.*/g,
    "$1",
  );
  const texts = syntax === "cmake" ? commandsIn(code) : code.replace(/\\\r?\n/g, " ").split("\n");
  const controlOf = CONTROLS[syntax];
  if (!controlOf) return texts.map((text) => ({ text, conditions: [UNKNOWN] }));
  const statements: Statement[] = [];
  const blocks: Condition[][] = [];
  let hasReturned = false;
  for (const text of texts) {
    const control = controlOf(text.trim());
    const innermost = blocks.at(-1) ?? [];
    if (!control) {
      const around = blocks.length > DEEPEST_BLOCK ? [UNKNOWN] : blocks.flat();
      statements.push({ text, conditions: hasReturned ? [...around, UNKNOWN] : around });
    } else if (control.kind === "if") blocks.push([{ test: control.test, outcome: true }]);
    else if (control.kind === "end") blocks.pop();
    else if (control.kind === "return") hasReturned = true;
    else {
      innermost.push({ test: innermost.pop()?.test ?? "", outcome: false });
      if (control.kind === "elseif") innermost.push({ test: control.test, outcome: true });
    }
  }
  return statements;
}

/** Each ends at the bracket that closes its arguments. */
function commandsIn(code: string): string[] {
  const commands: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of code.matchAll(/"(?:\\[\s\S]|[^"\\])*"?|[()]/g)) {
    if (mark === "(") depth++;
    if (mark !== ")" || --depth > 0) continue;
    commands.push(code.slice(start, index + 1).trim());
    [start, depth] = [index + 1, 0];
  }
  return commands;
}

const CONTROLS: Partial<Record<ScriptSyntax, (text: string) => Control | undefined>> = {
  cmake(text) {
    const [, name = "", test = ""] = /^(\w+)\s*\((.*)\)$/s.exec(text) ?? [];
    const kind = name.toLowerCase();
    if (kind === "if" || kind === "elseif") return { kind, test };
    if (kind === "else" || kind === "return") return { kind };
    if (/^(foreach|while|function|macro)$/.test(kind)) return { kind: "if", test: "" };
    return /^end(if|foreach|while|function|macro)$/.test(kind) ? { kind: "end" } : undefined;
  },
  meson(text) {
    const [, word, test = ""] = /^(if|elif|else|endif|foreach|endforeach)\b(.*)/.exec(text) ?? [];
    if (word === "if" || word === "foreach") return { kind: "if", test: word === "if" ? test : "" };
    if (word === "elif") return { kind: "elseif", test };
    return word === undefined ? undefined : { kind: word === "else" ? "else" : "end" };
  },
  make(text) {
    const [, otherwise, word, operands = ""] =
      /^(else\s+)?(ifn?eq|ifn?def|if|define)\b(?!.*\bthen\b)(.*)/.exec(text) ?? [];
    if (word) return { kind: otherwise ? "elseif" : "if", test: makeTest(word, operands) };
    if (text === "else") return { kind: "else" };
    return /^(endif|endef)\b/.test(text) ? { kind: "end" } : undefined;
  },
};

/** `ifeq ($(OS),Windows_NT)` as `VARIABLE == Windows_NT`. */
function makeTest(word: string, operands: string): string {
  const plain = operands.replace(/\$[({](?:shell uname[^()]*|\w+)[)}]/g, "VARIABLE").replace(/["'\s]/g, "");
  const value = /^\((?:VARIABLE,(\w+)|(\w+),VARIABLE)\)$/.exec(plain);
  return value && word.endsWith("eq") ? `VARIABLE ${word === "ifeq" ? "==" : "!="} ${value[1] ?? value[2]}` : "";
}

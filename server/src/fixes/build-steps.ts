import type { Source } from "../model/source";
import { roleOf } from "./file-roles";

/** What a script does, reduced to who is given which words. It is read by its shape alone, and never run. */
export interface Step {
  readonly script: Source;
  /** Its arguments, and for a recipe what its rule depends on. */
  readonly words: readonly string[];
  /** The variable that the words go into. */
  readonly variable?: string | undefined;
  /** It only compiles, lists or passes on what it is given. */
  readonly isHarmless: boolean;
}

/** Compilers, build tools and commands to which the text of a source means nothing. */
const HARMLESS_PROGRAM =
  /^(([\w.-]+-)?(g?cc|[cg]\+\+|clang(\+\+|-format|-tidy|-cl)?|ar|ranlib|ld|strip)(-[\d.]+)?|nvcc|hipcc|ic[cx]|icp[cx]|mpi(cc|cxx|c\+\+)|cl|link|ccache|[gn]?make|cmake|ctest|ninja|meson|msbuild|dotnet|csc|mcs|docker|pip3?|cppcheck|doxygen|[ce]tags|astyle|structlens|npx|echo|printf|cd|pushd|ls|find|xargs|sort|dirname|basename|pwd|test|\[+|mkdir|touch|rm|del|chmod|true|exit|rem)(\.exe)?$/i;
const HARMLESS_VARIABLE =
  /\$[({]?(\w*(CC|CXX|COMPILER?|FORMAT)|CPP|GPP|LD|LINK(ER)?|AR|RANLIB|STRIP|RM|MAKE|MKDIR\w*|ECHO|EXEC)(\.\w+)?[)}]?$/;
/** Arguments by which one of those hands on the text, or runs something else. */
const HANDS_ON = /^(-E|-P|-exec(dir)?)$/;
const BEFORE_PROGRAM = /^(\w+=.*|if|then|else|elif|do|while|sudo|time|call|xargs|RUN|!|-.*|\{)$/;

const HARMLESS_CMAKE =
  /^(add_(executable|library|subdirectory)|(cuda|hip)_(add|compile|wrap|include)\w*|target_\w+|(include|link)_directories|source_group|set_\w*propert\w+|aux_source_directory|find_(path|file)|message|option|project|string|(else|end)?if|install)$/;
const CMAKE_KEYWORD = /^(COMMAND|DEPENDS|MAIN_DEPENDENCY|OUTPUT|BYPRODUCTS|SOURCES|COMMENT|WORKING_DIRECTORY)$/;

/** By these a list of sources runs programs too. */
const RUNS_PROGRAMS =
  /\b(custom_target|run_command|generator|configure_file|genrule|action|system)\s*\(|\bfs\.(read|hash)|QMAKE_EXTRA|shellScript/;

export function wordsOf(text: string): string[] {
  return text.match(/(?:\$[({]\w+(?:\.\w+)?[)}]|[^\s"'`(),;<>=[\]])+/g) ?? [];
}

export function stepsOf(script: Source): Step[] {
  const role = roleOf(script.file.path);
  if (role === "list") return listSteps(script);
  const text = script.text.replace(/\\\r?\n/g, " ").replace(/(^|\s)#(?!include).*/g, "$1");
  if (role === "cmake") return cmakeSteps(text, script);
  const lines = text.split(/\r?\n/);
  return role === "make" ? makeSteps(lines, script) : lines.flatMap((line) => shellSteps(withoutKey(line), script));
}

/** MSBuild keeps its commands apart from its lists. In any other, a command may be given whatever is listed. */
function listSteps(script: Source): Step[] {
  const { text } = script;
  const commands = text.matchAll(/<(?:Command|P\w+BuildEvent)\b[^>]*>([^<]+)|<Exec\b[^>]*\bCommand="([^"]*)/g);
  const lines = Array.from(commands).flatMap(([, element, attribute]) => (element ?? attribute ?? "").split("\n"));
  const inputs = text.match(/<(CustomBuild|ReadLinesFromFile|GetFileHash|VerifyFileHash)\b[^>]*/g) ?? [];
  const given = RUNS_PROGRAMS.test(text) ? [text] : inputs;
  return [
    ...lines.flatMap((line) => shellSteps(line.replace(/\$\(\w+\)|&quot;/g, "").replaceAll("\\", "/"), script)),
    { script, words: wordsOf(given.join(" ").replaceAll("\\", "/")), isHarmless: false },
  ];
}

/** In YAML, commands stand alone or after a key such as `run`. */
function withoutKey(line: string): string {
  const rest = line.replace(/^\s*(- )?((run|script|command|cmd|bash|sh):\s)?/, "");
  return /^[\w-]+:(\s|$)/.test(rest) ? "" : rest;
}

function shellSteps(line: string, script: Source, inputs: readonly string[] = []): Step[] {
  return line.split(/&&|\|\||;/).map((pipeline) => {
    const [head, assigned, counted] = /^\s*(?:(?:export|local|set) )?(\w+)=|^\s*for (\w+) in\b/.exec(pipeline) ?? [""];
    // `$(` starts a command, unless it holds only the name of a variable or is a function of make.
    const commands = pipeline.split(/\||`|\$\((?:shell\s|(?![\w.]+\)|(?:wildcard|\w*subst|add\w+|filter|notdir)\b))/);
    const isOnlyValue = counted !== undefined || /^\s*(\w+ )?\w+=("[^"]*"?|\([^)]*\)?|\S*)\s*$/.test(commands[0] ?? "");
    const isHarmless = commands.slice(isOnlyValue ? 1 : 0).every(isHarmlessCommand);
    const words = wordsOf(pipeline.slice(head.length));
    // A word that stands alone is an item of a list, or a program that is given nothing.
    return { script, words: [...words.slice(head ? 0 : 1), ...inputs], variable: assigned ?? counted, isHarmless };
  });
}

function isHarmlessCommand(command: string): boolean {
  const words = command.replace(/^[\s@+(-]+|["']/g, "").split(/\s+/);
  return isHarmlessProgram(words.slice(words.findIndex((word) => !BEFORE_PROGRAM.test(word))));
}

function isHarmlessProgram([program = "", ...args]: readonly string[]): boolean {
  const name = program.replace(/.*[/\\]/, "");
  const isKnown = name === "" || HARMLESS_PROGRAM.test(name) || HARMLESS_VARIABLE.test(name);
  return isKnown && !args.some((each) => HANDS_ON.test(each));
}

function makeSteps(lines: readonly string[], script: Source): Step[] {
  let prerequisites: string[] = [];
  return lines.flatMap((line): Step[] => {
    if (line.startsWith("\t")) return shellSteps(line, script, prerequisites);
    const [, variable, sign, value = ""] = /^\s*(?:\w+ +)?([\w.]+)\s*([:?+!]*)=(.*)/.exec(line) ?? [];
    const command = sign === "!" ? value : /\$\(shell\s(.*)/.exec(line)?.[1];
    const commands = command ? shellSteps(command, script) : [];
    if (variable) return [...commands, { script, words: wordsOf(value), variable, isHarmless: true }];
    const [, needs, recipe = ""] = /^[^:]+:+([^;]*);?(.*)/.exec(line) ?? [];
    if (needs === undefined) return commands;
    prerequisites = wordsOf(needs);
    return [...commands, ...shellSteps(recipe, script, prerequisites)];
  });
}

function cmakeSteps(text: string, script: Source): Step[] {
  const calls = text.matchAll(/(\w+)\s*\(((?:"[^"]*"|\([^()]*\)|[^()"])*)\)/g);
  return Array.from(calls, ([, written = "", inside = ""]): Step => {
    const [name, words] = [written.toLowerCase(), wordsOf(inside)];
    if (/^(set|foreach|get_filename_component)$/.test(name))
      return { script, words, variable: words[0], isHarmless: true };
    if (name === "list" || (name === "file" && words[0]?.startsWith("GLOB")))
      return { script, words, variable: words[1], isHarmless: true };
    if (!/^(add_custom_(command|target)|execute_process)$/.test(name))
      return { script, words, isHarmless: HARMLESS_CMAKE.test(name) };
    const commandAt = (at: number): string[] => {
      const end = words.findIndex((word, index) => index > at && CMAKE_KEYWORD.test(word));
      return words.slice(at + 1, end < 0 ? undefined : end);
    };
    return {
      script,
      words,
      isHarmless: words.every((word, at) => word !== "COMMAND" || isHarmlessProgram(commandAt(at))),
    };
  });
}

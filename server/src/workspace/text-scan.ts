import { cached } from "../model/collections";
import type { Source } from "../model/source";
import { ownCopyOf } from "../preprocessor/packed-tokens";

/** What a file's text shows before any preprocessing. It decides which files are worth reading in full. */
export interface TextScan {
  /** With comments, string literals and `#include` lines blanked; offsets stay as they were. */
  readonly code: string;
  /** The insides of its string literals, as written. */
  readonly strings: readonly string[];
}

const NOT_CODE =
  /\/\/[^\n]*|\/\*[\s\S]*?(?:\*\/|$)|#[ \t]*include[^\n]*|R"([^\s()\\]{0,16})\(([\s\S]*?)\)\1"|"([^"\\\n]*(?:\\.[^"\\\n]*)*)"|'(?:\\.|[^'\\\n])'/g;

const scans = new WeakMap<Source, TextScan>();
const wordSets = new WeakMap<Source, ReadonlySet<string>>();

export function scanText(source: Source): TextScan {
  return cached(scans, source, () => scanOnce(source));
}

/** For a question that is asked of every file, and only once. The scan is as large as the file. */
export function codeOf(source: Source): string {
  return (scans.get(source) ?? scanOnce(source)).code;
}

function scanOnce({ text }: Source): TextScan {
  const strings: string[] = [];
  const code = text.replace(NOT_CODE, (match, _delimiter, raw?: string, plain?: string) => {
    const inside = raw ?? plain;
    if (inside) strings.push(inside);
    return " ".repeat(match.length);
  });
  return { code, strings };
}

export function wordsIn(source: Source): ReadonlySet<string> {
  return cached(wordSets, source, () => new Set(scanText(source).code.match(/[A-Za-z_]\w*/g)));
}

export interface DefinedNames {
  readonly macros: ReadonlySet<string>;
  /** Tags and typedefs, in whichever branch of a conditional. */
  readonly types: ReadonlySet<string>;
}

const DEFINITION =
  /#[ \t]*define\s+(\w+)|\b(?:struct|union|class|enum)\s+(?:\w+\([^(){};]{0,40}\)\s*)?(\w+)\s*(?:\{|:[^:])|\}\s*(\w+)\s*;|\btypedef\b[^;{}]{0,200}?\b(\w+)\s*[;[]/g;

const definedNames = new WeakMap<Source, DefinedNames>();

export function definedNamesIn(source: Source): DefinedNames {
  return cached(definedNames, source, () => {
    const [macros, types] = [new Set<string>(), new Set<string>()];
    for (const [, macro, tag, afterBrace, typedef] of codeOf(source).matchAll(DEFINITION)) {
      if (macro) macros.add(ownCopyOf(macro));
      else types.add(ownCopyOf(tag ?? afterBrace ?? typedef ?? ""));
    }
    return { macros, types };
  });
}

/** A pattern that matches a name as a whole word. */
export function wordPattern(...names: readonly string[]): string {
  return `(?<![\\w$])(?:${names.join("|").replaceAll("$", "\\$")})(?![\\w$])`;
}

let scansAreOn = true;

/**
 * Asks a text scan whether some work could give a finding. A scan may only skip work, and never decide a result, so
 * every such scan goes through here, where a test can turn them all off.
 */
export function mayMatter(scan: () => boolean): boolean {
  return !scansAreOn || scan();
}

/** For tests: runs `work` with every scan of `mayMatter` answering yes. */
export function withoutScans<T>(work: () => T): T {
  scansAreOn = false;
  try {
    return work();
  } finally {
    scansAreOn = true;
  }
}

import { addTo, cached, uniqueBy } from "../../model/collections";
import type { Source } from "../../model/source";
import { withoutComments } from "../../model/text";
import type { CachedInclude } from "../../preprocessor/cached-include";
import type { Binding, Macro } from "../../preprocessor/macro";
import { ownCopyOf } from "../../preprocessor/packed-tokens";
import type { View } from "../../workspace/view";

/** The macros that some views define, and the typedefs in their text. For scans only. */

export interface Definition {
  readonly name: string;
  readonly isMacro: boolean;
  readonly text: string;
}

export const WORD = /[A-Za-z_$][\w$]*/g;
const TYPEDEF = /\btypedef\b([^;{}]{0,2000});|\busing\s+(\w+)\s*=([^;]{0,2000});|\}(\s*(?:\w+\s*,\s*)*\*[\w\s,*]*);/g;
const BOUNDS_AND_ARGUMENTS = /\[[^\]]*\]|<.*>|__attribute__\s*\(\(.*\)\)/gs;

const PARAMETERS = /\((?!\s*\*).*\)/s;

export class Definitions {
  readonly all: readonly Definition[];
  private readonly byName = new Map<string, Definition[]>();
  private readonly byWord = new Map<string, Definition[]>();

  constructor(sources: readonly Source[], views: readonly View[]) {
    const macros = uniqueBy(macrosOf(views), ({ spelling }) => spelling).map(({ name, spelling }) =>
      definitionOf(name, true, spelling.slice(name.length)),
    );
    this.all = [...macros, ...sources.flatMap(typedefsOf)];
    for (const definition of this.all) {
      addTo(this.byName, definition.name, definition);
      for (const word of new Set(definition.text.match(WORD))) addTo(this.byWord, word, definition);
    }
  }

  named(name: string): readonly Definition[] {
    return this.byName.get(name) ?? [];
  }

  /** Some words, and the names of the definitions that lead to one of them. */
  withUsers(words: Iterable<string>, counts: (user: Definition) => boolean = () => true): Set<string> {
    const all = new Set(words);
    for (const word of all) for (const user of this.byWord.get(word) ?? []) if (counts(user)) all.add(user.name);
    return all;
  }

  /** The names of the definitions that pass a test, and of those that lead to them. */
  leadingTo(test: (definition: Definition) => boolean): Set<string> {
    return this.withUsers(this.all.filter(test).map(({ name }) => name));
  }
}

/** From options and from the branches that are taken. Those of the built-in headers hide no cast of interest. */
function macrosOf(views: readonly View[]): Macro[] {
  const macros: Macro[] = [];
  const includes = new Set<CachedInclude<unknown>>(views.map(({ unit }) => unit.root));
  for (const { journal, source } of includes) {
    for (const entry of journal) {
      if (entry.kind === "include") includes.add(entry);
      const macro = entry.kind === "change" ? (entry.value as Partial<Binding> | undefined)?.macro : undefined;
      if (macro && !source.file.builtIn) macros.push(macro);
    }
  }
  return macros;
}

const known = new WeakMap<Source, readonly Definition[]>();

function typedefsOf(source: Source): readonly Definition[] {
  return cached(known, source, () => {
    const definitions: Definition[] = [];
    if (!/typedef|using/.test(source.text)) return definitions;
    for (const [, declarators, alias, aliased = "", afterBrace] of withoutComments(source.text).matchAll(TYPEDEF)) {
      if (alias) definitions.push(definitionOf(alias, false, aliased));
      else definitions.push(...typedefsIn(declarators ?? afterBrace ?? ""));
    }
    return definitions;
  });
}

function definitionOf(name: string, isMacro: boolean, text: string): Definition {
  return { name: ownCopyOf(name), isMacro, text: ownCopyOf(text.trim()) };
}

/** Each name is taken to stand for all that is written in front of it. */
function typedefsIn(written: string): Definition[] {
  const plain = written.replace(BOUNDS_AND_ARGUMENTS, " ");
  // A pointer to a function points to no data.
  if (/\)\s*\(/.test(plain)) return [];
  const text = plain.replace(PARAMETERS, " ");
  return Array.from(text.matchAll(/\b([A-Za-z_]\w*)\s*(?:[,)]|$)/g), ({ 1: name = "", index }) =>
    definitionOf(name, false, text.slice(0, index)),
  );
}

/** The source of a pattern that matches any of some words. */
export function anyOf(words: Iterable<string>): string {
  const escaped = Array.from(words, (word) => word.replace(/\W/g, "\\$&"));
  return escaped.length > 0 ? `\\b(?:${escaped.join("|")})\\b` : "(?!)";
}

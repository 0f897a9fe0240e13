import { stringValue } from "../expressions/literals";
import type { Source } from "../model/source";
import { spell, type Token } from "../model/token";

export interface HeaderName {
  readonly name: string;
  readonly angled: boolean;
  /** Made by macros, so its folder may be a placeholder that the build fills in. */
  readonly computed?: boolean;
}

export interface IncludeSearch {
  /** With `next`, goes on from where `from` itself was found, as `#include_next` does. */
  find(header: HeaderName, from: Source, next: boolean): Source | "missing" | "ambiguous";
}

/** The header that an operand spells without any macro's help. */
export function literalHeaderName(operand: string): HeaderName | undefined {
  const [, quoted, angled] = /^(?:"([^"]+)"|<([^>]+)>)/.exec(operand) ?? [];
  const name = quoted ?? angled;
  return name === undefined ? undefined : { name: name.replaceAll("\\", "/"), angled: quoted === undefined };
}

/** The header that a computed include names. Where its macros are unknown, the file name at its end is enough. */
export function computedHeaderName(expanded: readonly Token[]): HeaderName | undefined {
  const text = spell(expanded);
  const [only] = expanded;
  if (expanded.length === 1 && only?.kind === "string")
    return { name: stringValue(only), angled: false, computed: true };
  const fileName = /[\w+-]+(?:\.\w+)+(?=["\s)]*$)/.exec(text)?.[0];
  if (expanded.at(-1)?.text !== ">" && fileName) return { name: fileName, angled: false };
  return literalHeaderName(text);
}

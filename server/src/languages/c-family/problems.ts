import type { Problem } from "../../model/syntax";
import { spell, type Token } from "../../model/token";

/** Thrown inside the front end at a declaration whose shape it does not know. */
export class Unreadable {
  constructor(readonly problem: Problem) {}
}

export function unknownMacro(word: Token): Unreadable {
  return new Unreadable({
    reason: `'${word.text}' looks like a macro, and nothing defines it`,
    unknownMacro: word.text,
  });
}

export function unsupported(what: string): Unreadable {
  return new Unreadable({ reason: `structlens does not lay out ${what}` });
}

export function cannotRead(tokens: readonly Token[]): Unreadable {
  const stop = tokens.find((token) => token.text.startsWith("#error "));
  if (stop) return new Unreadable({ reason: `'${stop.text.trim()}' is reached inside it` });
  const missing = tokens.find((token) => token.text.startsWith("#include "));
  if (missing) return new Unreadable({ reason: `part of it is in a file that was not found (${missing.text})` });
  return new Unreadable({ reason: `cannot read '${spell(tokens.slice(0, 16))}${tokens.length > 16 ? " ..." : ""}'` });
}

export function looksLikeMacro(word: Token): boolean {
  return word.kind === "word" && /^(__\w+|_?[A-Z][A-Z\d_]{2,})$/.test(word.text);
}

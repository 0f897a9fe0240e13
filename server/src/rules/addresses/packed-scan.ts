import { cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { withoutComments } from "../../model/text";
import type { View } from "../../workspace/view";
import { anyOf, type Definitions } from "./definitions";

const ATTRIBUTE = /\b(__)?packed(__)?\s*[),\]]/;
const PRAGMA = /[pP]ragma\W*pack\b|pshpack/;
const RECORD_HEAD = /\b(?:struct|union|class)\b[^;{}]{0,2000}\{/g;
const MEMBER_NAME = /\b([A-Za-z_]\w*)\s*(?:\[[^\]]*\]\s*)*(?:[;,]|__attribute)/g;

/** A text scan for the members of packed records, whose addresses are misaligned with no cast. */
export class PackedScan {
  private readonly attribute: RegExp;
  private readonly pragma: RegExp;
  private readonly members = new Map<Source, readonly string[]>();
  private readonly byView = new Map<View, RegExp>();
  private readonly byMembers = new Map<string, RegExp>();

  constructor(private readonly definitions: Definitions) {
    const orItsMacros = (pattern: RegExp): RegExp =>
      new RegExp(`${pattern.source}|${anyOf(definitions.leadingTo(({ text }) => pattern.test(text)))}`);
    this.attribute = orItsMacros(ATTRIBUTE);
    this.pragma = orItsMacros(PRAGMA);
  }

  /** Matches code that may name a packed member of a view, itself or through a macro. */
  mentionIn(view: View): RegExp {
    return cached(this.byView, view, () => {
      const names = unique(view.unit.sources.flatMap((source) => this.membersIn(source)));
      return cached(this.byMembers, names.join(), () => {
        if (names.length === 0) return new RegExp(anyOf([]));
        // A method names its object's members by themselves.
        const access = new RegExp(`(?:\\.|->|&)\\s*${anyOf(names)}`);
        const macros = this.definitions.leadingTo(({ text }) => access.test(text));
        return new RegExp(`${access.source}|${anyOf(macros)}`);
      });
    });
  }

  private membersIn(source: Source): readonly string[] {
    return cached(this.members, source, () => {
      const { text, file } = source;
      const packsAll = this.pragma.test(text);
      if (file.builtIn || (!packsAll && !this.attribute.test(text))) return [];
      return recordsIn(withoutComments(text))
        .filter((record) => packsAll || this.attribute.test(record))
        .map((record) => record.slice(record.indexOf("{"), record.lastIndexOf("}")))
        .flatMap((body) => Array.from(body.matchAll(MEMBER_NAME), ([, name = ""]) => name));
    });
  }
}

/** The text of each outermost record, up to its semicolon. */
export function recordsIn(code: string): string[] {
  const records: string[] = [];
  let end = 0;
  for (const { 0: head, index } of code.matchAll(RECORD_HEAD)) {
    if (index < end) continue;
    let depth = 1;
    for (end = index + head.length; end < code.length && (depth > 0 || code[end] !== ";"); end++) {
      if (code[end] === "{") depth++;
      else if (code[end] === "}") depth--;
    }
    records.push(code.slice(index, end));
  }
  return records;
}

import { routinesOf } from "../../flow/routines";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import { type Source, spanKey } from "../../model/source";
import type { Declaration } from "../../model/syntax";
import type { NamedRecord, RecordType } from "../../model/types";
import { definesType, type Entry } from "../../model/unit";
import { LocalScope, type Scope } from "../../semantics/scopes";
import type { View } from "../../workspace/view";

const DEFINES_RECORD = /\b(struct|class)\b[^;{}=]{0,200}\{/;

const known = new WeakMap<View, Map<Entry, readonly NamedRecord[]>>();
const namesakes = new WeakMap<View, Map<RecordType, NamedRecord | null>>();

/**
 * Every record that a file defines. Unlike a view's own lists, this has those in methods, and those that are nameless,
 * as in `struct { ... } uniforms;`, which go by their variable's name.
 */
export function recordsDefinedIn(source: Source, view: View): readonly NamedRecord[] {
  return view.unit.entriesIn(source).flatMap((entry) => recordsOfEntry(entry, view));
}

/** The one of those that is defined where another view's record is. The file's other records are left unread. */
export function recordDefinedLike({ record }: NamedRecord, source: Source, view: View): NamedRecord | undefined {
  const { file, offset } = record.end;
  const holdsEnd = ({ item: { tokens } }: Entry): boolean => {
    const [first, last] = [tokens[0]?.span, tokens.at(-1)?.span];
    return first?.file === file && first.offset <= offset && last !== undefined && offset < last.offset + last.length;
  };
  const isSame = (each: NamedRecord): boolean =>
    each.record.name === record.name && spanKey(each.record.end) === spanKey(record.end);
  const find = (): NamedRecord | null =>
    view.unit
      .entriesIn(source)
      .filter(holdsEnd)
      .flatMap((entry) => recordsOfEntry(entry, view))
      .find(isSame) ?? null;
  const ofView = cached(namesakes, view, () => new Map());
  return cached(ofView, record, find) ?? undefined;
}

function recordsOfEntry(entry: Entry, view: View): readonly NamedRecord[] {
  const ofView = cached(known, view, () => new Map());
  return cached(ofView, entry, () => {
    const outer = definesType(entry) ? recordsIn(entry.item.declaration, view.scopeOf(entry), view) : [];
    const routines = routinesOf(entry, view).filter((each) => !each.isGeneric && DEFINES_RECORD.test(each.text));
    const local = routines.flatMap(({ parsed, scope }) =>
      (parsed?.body.locals ?? []).flatMap(({ chunk, from }) =>
        parsed ? recordsIn(chunk.declaration, new LocalScope(scope, parsed.body, from), view) : [],
      ),
    );
    return [...outer, ...local];
  });
}

function recordsIn(declaration: Declaration, scope: Scope, view: View): NamedRecord[] {
  const { semantics } = view;
  const declarators = declaration.kind === "declarators" ? declaration : undefined;
  const definitions = declaration.kind === "unreadable" ? declaration.definitions : [declarators?.base];
  return definitions.flatMap((syntax) => {
    const record = syntax?.kind === "record" ? ifCertain(() => semantics.recordOf(syntax, scope)) : undefined;
    if (syntax?.kind !== "record" || !record) return [];
    const inner = view.unit.language === "cpp" ? ifCertain(() => semantics.membersOf(record)) : undefined;
    const nested = syntax.members.flatMap((member, index) => recordsIn(member, inner?.seenFrom(index) ?? scope, view));
    const variable = declarators?.declarators[0]?.name?.text;
    const isTypedef = declarators?.isTypedef && declarators.declarators[0]?.type === syntax;
    const name = variable && (isTypedef || record.name === "") ? scope.prefix + variable : record.name;
    return name === ""
      ? nested
      : [{ name, span: record.span, type: record, record, assumed: scope.assumed }, ...nested];
  });
}

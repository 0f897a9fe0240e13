import { ifCertain, NO_ASSUMPTIONS, Unresolved } from "../../../model/certainty";
import { uniqueBy } from "../../../model/collections";
import type { Measurer } from "../../../model/layout";
import type { Source } from "../../../model/source";
import { insideBrackets, type Token } from "../../../model/token";
import {
  type NamedRecord,
  namedRecordIn,
  type RecordType,
  recordIn,
  type Type,
  withoutAliases,
} from "../../../model/types";
import type { View } from "../../../workspace/view";
import { type Passage, passagesIn } from "./passages";

const UPLOAD = /\b(clEnqueueWriteBuffer|clCreateBuffer|enqueueWriteBuffer|(cu|hip)MemcpyHtoD(Async)?)\b/;

/** The records of the variables that a host file names in its calls that fill a buffer, whichever buffer that is. */
export function recordsUploadedBy(source: Source, view: View): NamedRecord[] {
  const records = passagesIn(view, source, (text) => UPLOAD.test(text)).flatMap(({ tokens, scopeAt }) =>
    tokens.flatMap(({ text }, at) => {
      if (!UPLOAD.test(text) || tokens[at + 1]?.text !== "(") return [];
      const words = insideBrackets(tokens, at + 1).filter(({ kind }) => kind === "word");
      return words.flatMap((word) => heldBy(word, { tokens, scopeAt }, at, view) ?? []);
    }),
  );
  return uniqueBy(records, ({ record }) => record);
}

/** Whether a host file takes a record's size by way of a variable, as in `sizeof *lights` or `sizeof(lights[0])`. */
export function measuresVariableOf(record: RecordType, source: Source, view: View): boolean {
  return passagesIn(view, source, (text) => text.includes("sizeof")).some(({ tokens, scopeAt }) =>
    tokens.some(({ text }, at) => {
      const word = text === "sizeof" ? tokens.slice(at + 1, at + 4).find(({ kind }) => kind === "word") : undefined;
      const held = word && heldBy(word, { tokens, scopeAt }, at, view);
      return held !== undefined && holds(held.record, record);
    }),
  );
}

/** The project's record that a variable is or holds, as it is seen from one token of a passage. */
function heldBy(
  word: Token,
  { tokens, scopeAt }: Passage,
  at: number,
  { semantics, engine }: View,
): NamedRecord | undefined {
  // `vector<T> name(count)` reads like a function's declaration, so the type is taken from between its brackets.
  const declared = tokens.findLastIndex(
    ({ text }, index) =>
      index < at && text === word.text && tokens[index - 1]?.text === ">" && tokens[index + 1]?.text === "(",
  );
  const open = tokens.findLastIndex(({ text }, index) => index < declared && text === "<");
  return ifCertain(() => {
    if (open >= 0) return heldIn(semantics.typeNamed(tokens.slice(open + 1, declared - 1), scopeAt(at)), engine);
    return heldIn(semantics.evaluate([word], scopeAt(at)).type, engine);
  });
}

/** The project's record that a type is, points to, or is an array or a vector of. */
function heldIn(type: Type, measurer: Measurer): NamedRecord | undefined {
  const bare = withoutAliases(type);
  if (bare.kind === "pointer") return heldIn(bare.pointee(), measurer);
  const named = namedRecordIn(type, NO_ASSUMPTIONS);
  if (!named?.record.span.file.builtIn) return named;
  const [first] = named.record.name.startsWith("std::") ? measurer.membersOf(named.record) : [];
  return first && heldIn(first.field.type, measurer);
}

/** Whether a record is another, or has it as a member. */
export function holds(outer: RecordType, inner: RecordType): boolean {
  const body = outer.body();
  return outer === inner || (!(body instanceof Unresolved) && body.fields.some(({ type }) => recordIn(type) === inner));
}

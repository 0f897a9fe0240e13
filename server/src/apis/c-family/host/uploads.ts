import { readTemplateHead } from "../../../languages/c-family/template-heads";
import { ifCertain, NO_ASSUMPTIONS } from "../../../model/certainty";
import { unique, uniqueBy } from "../../../model/collections";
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
import { functionKey } from "../../../model/unit";
import { mayMatter, wordsIn } from "../../../workspace/text-scan";
import type { View } from "../../../workspace/view";
import { mentionsIn } from "./host-use";
import { type Passage, passagesIn } from "./passages";

export const UPLOADS = [
  "clEnqueueWriteBuffer",
  "clCreateBuffer",
  "enqueueWriteBuffer",
  "cuMemcpyHtoD",
  "cuMemcpyHtoDAsync",
  "hipMemcpyHtoD",
  "hipMemcpyHtoDAsync",
];

const NAMES_DEVICE_MEMORY = /^(cl|ocl|opencl|cu|gpu|device|create)\w*(buffer|vector|array)$/i;
const BUFFER_WORDS = [...UPLOADS, "cl_mem", "Buffer", "CUdeviceptr", "cuMemAlloc", "cudaMalloc", "hipMalloc"];

/** The records of the variables that a host file names in its calls that fill a buffer, whichever buffer that is. */
export function recordsUploadedBy(source: Source, view: View): NamedRecord[] {
  const records = passagesWithAny(UPLOADS, source, view).flatMap(({ tokens, scopeAt }) =>
    tokens.flatMap(({ text }, at) => {
      if (!UPLOADS.includes(text) || tokens[at + 1]?.text !== "(") return [];
      const words = insideBrackets(tokens, at + 1).filter(({ kind }) => kind === "word");
      return words.flatMap((word) => heldBy(word, { tokens, scopeAt }, at, view) ?? []);
    }),
  );
  return uniqueBy(records, ({ record }) => record);
}

/** The records whose size a host file takes, by way of a typedef or a variable too, as in `sizeof *lights`. */
export function recordsMeasuredBy(source: Source, view: View): RecordType[] {
  const records = passagesWithAny(["sizeof"], source, view).flatMap((passage) =>
    passage.tokens.flatMap(({ text }, at, tokens) => {
      if (text !== "sizeof") return [];
      const operand = tokens[at + 1]?.text === "(" ? insideBrackets(tokens, at + 1) : tokens.slice(at + 1, at + 3);
      const type = view.semantics.typeOf({ kind: "typeof", operand }, passage.scopeAt(at));
      if (withoutAliases(type).kind !== "unknown") return recordIn(type) ?? [];
      // The type of a container's element is not worked out.
      const word = operand.find(({ kind }) => kind === "word");
      return (word && heldBy(word, passage, at, view)?.record) ?? [];
    }),
  );
  return unique(records);
}

/**
 * Whether a template is a wrapper of device memory, which takes the size of its first argument. For one from a library
 * that is out of sight, only its name can tell.
 */
export function sizesBuffers(template: string, { unit }: View): boolean {
  const entries = [...unit.entriesNamed(template), ...unit.entriesNamed(functionKey(template))];
  if (entries.length === 0) return NAMES_DEVICE_MEMORY.test(template);
  return entries.some(({ item: { tokens } }) => {
    const parameter = readTemplateHead(tokens)?.parameters[0]?.name;
    const source = tokens[0]?.source;
    if (parameter === undefined || !source || source.file.builtIn) return false;
    const words = wordsIn(source);
    return mentionsIn([source], [parameter]).measured > 0 && BUFFER_WORDS.some((word) => words.has(word));
  });
}

function passagesWithAny(words: readonly string[], source: Source, view: View): Passage[] {
  return passagesIn(view, source, (text) => mayMatter(() => words.some((word) => text.includes(word))));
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

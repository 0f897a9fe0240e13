import { keywordOf } from "../../../languages/c-family/keywords";
import { parametersOf } from "../../../languages/c-family/packed-parameters";
import { blockText } from "../../../languages/c-family/translation-unit";
import type { Crossing, Parameter, Port } from "../../../link/ports";
import { cached, groupBy, unique } from "../../../model/collections";
import type { Source } from "../../../model/source";
import { withoutComments } from "../../../model/text";
import { type NamedRecord, namedRecordIn } from "../../../model/types";
import type { FunctionDefinition } from "../../../model/unit";
import { tokenizeAt } from "../../../preprocessor/lexer";
import { outlineOf } from "../../../preprocessor/outline";
import { codeOf, definedNamesIn, mayMatter } from "../../../workspace/text-scan";
import type { View } from "../../../workspace/view";
import { cudaInterfaceOf } from "../../cuda/interface";
import { parameterOf } from "./parameters";
import { castsOf } from "./pointers";

export interface KernelInterface {
  readonly kernels: readonly FunctionDefinition[];
  readonly parameters: readonly Parameter[];
  readonly crossings: readonly Crossing[];
}

const interfaces = new WeakMap<View, Map<string, KernelInterface>>();

/** A program's kernels, and what crosses through them and through the variables that hosts look up by name. */
export function interfaceOf(view: View, namedVariables: readonly string[] = []): KernelInterface {
  return cached(
    cached(interfaces, view, () => new Map()),
    namedVariables.join(),
    () => (view.compileOptions.dialect ? cudaInterfaceOf(view, namedVariables) : openclInterfaceOf(view)),
  );
}

function openclInterfaceOf(view: View): KernelInterface {
  const kernels = view.unit.functions("kernel");
  // `kernel.parameters` would keep their syntax, which for thousands of kernels is tens of megabytes.
  const parameters = kernels.flatMap((kernel) =>
    parametersOf(kernel.entry.item, view.unit.language).flatMap(
      (tokens, index) => parameterOf(view.unit.readParameter(tokens), kernel, index, view) ?? [],
    ),
  );
  const searchesCasts = mayMatter(() => mayCastBuffers(view, kernels));
  const found = parameters.flatMap((parameter): { named: NamedRecord; port: Port }[] => {
    const { kernel, name, space, type, assumed } = parameter;
    const own = namedRecordIn(type, assumed);
    const casts = searchesCasts && space !== "value" && space !== "local" ? castsOf(kernel, name, view) : [];
    const others = casts.filter(({ record }) => record !== own?.record);
    return [
      ...(own ? [{ named: own, port: { parameter } }] : []),
      ...others.map((named) => ({ named, port: { parameter, isCast: true } })),
    ];
  });
  const crossings = Array.from(groupBy(found, ({ named }) => named.record).values(), (group) => ({
    named: group[0].named,
    ports: group.map(({ port }) => port),
    holders: [],
  }));
  return { kernels, parameters, crossings };
}

const MEANS_SHARED_MEMORY = /global|constant/i;
const SHARED_SPACE = /\b(?:__)?(?:global|constant)\b/;
const POINTER_TYPEDEF = /\btypedef\b([^;{}]*)\*\s*(\w+)\s*;/g;

const pointedTo = new WeakMap<FunctionDefinition, readonly string[]>();
const pointerNames = new WeakMap<Source, readonly string[]>();

/** Expanding bodies is costly, so their text is first searched for a shared pointer to a record. */
function mayCastBuffers(view: View, kernels: readonly FunctionDefinition[]): boolean {
  const functions = [...kernels, ...view.unit.functionsIn(view.compileOptions.main)];
  const hiders = view.unit.sources.flatMap(sharedPointerNamesIn);
  if (hiders.some((name) => functions.some(({ block }) => blockText(block).includes(name)))) return true;
  const words = new Set(functions.flatMap(pointedToIn));
  return [...words].some((word) => view.unit.entriesNamed(word).length > 0 && view.recordsNamed(word).length > 0);
}

/** The words in the kernels' casts of buffers that nothing declares. Some may be types from a source that is joined. */
export function undeclaredPointeesIn(view: View): string[] {
  const { unit } = view;
  const inTypedefs = sharedPointerTypedefsIn(view.compileOptions.main).flatMap(({ type }) => type.match(/\w+/g) ?? []);
  const words = unique([...interfaceOf(view).kernels.flatMap(pointedToIn), ...inTypedefs]).filter(
    (word) => /^\D/.test(word) && !keywordOf(word, unit.language) && unit.entriesNamed(word).length === 0,
  );
  return words.filter((word) => !unit.sources.some((source) => definedNamesIn(source).macros.has(word)));
}

/** The typedefs and macros behind which a cast may hide from that search. */
function sharedPointerNamesIn(source: Source): readonly string[] {
  return cached(pointerNames, source, () => {
    if (source.file.builtIn || !MEANS_SHARED_MEMORY.test(source.text)) return [];
    const macros = outlineOf(source).directives.filter(
      ({ name, operandText }) => name === "define" && SHARED_SPACE.test(operandText),
    );
    return [
      ...sharedPointerTypedefsIn(source).map(({ name }) => name),
      ...macros.map(({ firstOperand }) => firstOperand).filter((name) => !MEANS_SHARED_MEMORY.test(name)),
    ];
  });
}

function sharedPointerTypedefsIn(source: Source): { type: string; name: string }[] {
  const found = source.text.includes("typedef") ? [...codeOf(source).matchAll(POINTER_TYPEDEF)] : [];
  return found.flatMap(([, type = "", name = ""]) => (MEANS_SHARED_MEMORY.test(type) ? { type, name } : []));
}

/** The words of the types in a function's `(global T *)` and `global T *name =`, as they are written. */
function pointedToIn(definition: FunctionDefinition): readonly string[] {
  return cached(pointedTo, definition, () => {
    const statements = withoutComments(blockText(definition.block))
      .split(";")
      .filter((statement) => statement.includes("*") && MEANS_SHARED_MEMORY.test(statement));
    const tokens = tokenizeAt(definition.name, statements.join(";"));
    return tokens.flatMap(({ text }, star) => {
      if (text !== "*") return [];
      let [start, end] = [star, star + 1];
      while (tokens[start - 1]?.kind === "word") start--;
      while (tokens[end]?.kind === "word") end++;
      const isCast = tokens[start - 1]?.text === "(" && tokens[end]?.text === ")";
      const isDeclaration = end > star + 1 && tokens[end]?.text === "=";
      return isCast || isDeclaration ? tokens.slice(start, star).map((token) => token.text) : [];
    });
  });
}

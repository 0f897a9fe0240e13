import { type Routine, routinesIn } from "../../flow/routines";
import type { Value } from "../../flow/values";
import { cached } from "../../model/collections";
import type { Source, SourceFile } from "../../model/source";
import { withoutComments } from "../../model/text";
import { outlineOf } from "../../preprocessor/outline";
import { scanText } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";

/** Running a function is costly, so its text first decides whether it can be worth it. */

/** The words in front of the `*` of a cast, or the start of a named cast. */
const POINTER_CAST =
  /\(([\w\s:<>,]{1,120})\*[\w\s]{0,24}\)\s*(?![mc]alloc\b|NULL\b)[\w(&*]|_cast\s*<([^;(){}]{1,160})[*&]\s*(?:const\s*)?>/g;
const CAST_OF_OFFSET =
  /(?:\(([\w\s:<>,]{1,120})\*[\w\s]{0,24}\)|_cast\s*<([^;(){}]{1,160})\*\s*>)\s*(?:\([^;,]{1,120}\+|\(?&\w[\w.>-]*\[)/g;
/** A host function that is longer than this is run only if it adds to a pointer in the cast itself. */
const LONGEST_HOST_FUNCTION = 6000;
const IS_BYTES = /\b(void|u?char|[us]8|u?int8_t)\b[\s\w]*$/;
/** A pointer can also be widened with no cast: from a `void *`, or by taking a packed member's address. */
const FROM_VOID = /\bvoid\b[\w\s]{0,20}\*/;
const SETS_POINTER = /\*\s*\w+\s*=[^;]{0,200}\+/;
const PACKS = /\b(__)?packed(__)?\b|pragma\s*\(?"?\s*pack/;
const RECORD = /\b(?:struct|union|class)\b[^;{}]{0,200}\{([^{}]*)\}[^;{}]{0,200}/g;
const MEMBER_NAME = /(\w+)\s*(?:\[[^\]]*\]\s*)*(?:[;,]|__attribute)/g;
const TAKES_MEMBER = /(?:[(,=)]\s*&|\*\s*\w+\s*=)[\w\s[\]()+*]{1,60}(?:\.|->)(\w+)/g;

function hasWideCast(text: string, cast = POINTER_CAST): boolean {
  for (const [, plain, named] of text.matchAll(cast)) if (!IS_BYTES.test(plain ?? named ?? "")) return true;
  return false;
}

interface SourceTraits {
  readonly casts: boolean;
  readonly hasVoidPointers: boolean;
  /** A record has a `long`, or a size is taken of one, which differs between systems of one address width. */
  readonly usesLong: boolean;
  /** Those that take the pointer or add to it. */
  readonly castingMacros: readonly string[];
  readonly packedMembers: readonly string[];
}

const sourceTraits = new WeakMap<Source, SourceTraits>();

export function castTraitsOf(source: Source): SourceTraits {
  return cached(sourceTraits, source, () => {
    const { text, file } = source;
    const casts = !file.builtIn && hasWideCast(withoutComments(text));
    const castingMacros = (casts ? outlineOf(source).directives : [])
      .filter(
        ({ name, operandText }) => name === "define" && /^\s*\w+\(|\+/.test(operandText) && hasWideCast(operandText),
      )
      .flatMap(({ operands }) => operands[0]?.text ?? []);
    const packs = !file.builtIn && /pack/i.test(text) && (PACKS.test(text) || /PACKED/.test(text));
    const hasPragma = packs && /pragma\s*\(?"?\s*pack/.test(text);
    const records = packs
      ? [...scanText(source).code.matchAll(RECORD)].filter(([whole]) => hasPragma || /packed/i.test(whole))
      : [];
    const packedMembers = records.flatMap(([, body = ""]) =>
      Array.from(body.matchAll(MEMBER_NAME), ([, name = ""]) => name),
    );
    return {
      casts,
      castingMacros,
      packedMembers,
      hasVoidPointers: FROM_VOID.test(text),
      usesLong: !file.builtIn && /(?<!long )\blong\s*(\)|\w+\s*[;[])/.test(text),
    };
  });
}

const namesByView = new WeakMap<View, { readonly macros: readonly string[]; readonly packed: ReadonlySet<string> }>();

function namesIn(view: View): { readonly macros: readonly string[]; readonly packed: ReadonlySet<string> } {
  return cached(namesByView, view, () => {
    const traits = view.unit.sources.map(castTraitsOf);
    return {
      macros: traits.flatMap(({ castingMacros }) => castingMacros),
      packed: new Set(traits.flatMap(({ packedMembers }) => packedMembers)),
    };
  });
}

/** Whether a function's text casts a pointer to anything but bytes, itself or by a macro. */
export function casts({ text, view }: Routine): boolean {
  return hasWideCast(text) || namesIn(view).macros.some((macro) => text.includes(macro));
}

const gpuFiles = new WeakMap<SourceFile, boolean>();

/** A CUDA file also includes image readers and the like, which have nothing to do with the device. */
export function isGpuCode({ runsOnDevice, definition, view }: Routine): boolean {
  const { file } = definition.name.span;
  return (
    runsOnDevice ||
    !view.recipe.dialect ||
    cached(gpuFiles, file, () => /<<<|__(global|device)__|\b(cuda|hip|cu)(Malloc|Mem|Launch|Stream)/.test(file.text))
  );
}

/** The functions of a source whose text suggests that they widen a pointer. */
export function widenersIn(source: Source, view: View): Routine[] {
  const traits = castTraitsOf(source);
  const { macros, packed } = namesIn(view);
  const mayCast = traits.casts || macros.some((macro) => source.text.includes(macro));
  return (mayCast || packed.size > 0 || traits.hasVoidPointers ? routinesIn(source, view) : []).filter((routine) => {
    const { text } = routine;
    if (!isGpuCode(routine)) return false;
    const takesVoid = (): boolean =>
      FROM_VOID.test(text) || routine.formals.some((formal) => FROM_VOID.test(formal.text));
    if (text.length > LONGEST_HOST_FUNCTION && !routine.runsOnDevice && !hasWideCast(text, CAST_OF_OFFSET))
      return false;
    return (
      (mayCast && casts(routine)) ||
      (packed.size > 0 && [...text.matchAll(TAKES_MEMBER)].some(([, name = ""]) => packed.has(name))) ||
      (traits.hasVoidPointers && SETS_POINTER.test(text) && takesVoid()) ||
      (text.includes("alloc") && routine.runsOnDevice)
    );
  });
}

const LONGEST_HELPER = 500;
const LONGEST_ALLOCATOR = 4000;

/** A short function that may give an address or an offset, test one, or allocate. */
export function isHelper({ name, text, result }: Routine, args: readonly Value[]): boolean {
  const gives = (word: string): boolean => result.some((token) => token.text === word);
  if (gives("*") && (gives("void") || /alloc/i.test(name))) return text.length < LONGEST_ALLOCATOR;
  if (text.length > LONGEST_HELPER) return false;
  if (/[%&]\s*[\w(~]|alloc/i.test(text.replace(STRINGS, "")) && !text.includes("printf")) return true;
  const givesAddress = !/^(void|(float|double|half)\d*)$/.test(result.at(-1)?.text ?? "void");
  return (givesAddress && !/\b(for|while)\b|printf/.test(text)) || args.some(({ widening }) => widening);
}

export const STRINGS = /"(?:[^"\\\n]|\\.)*"|\/\/[^\n]*/g;

const wordSets = new WeakMap<Routine["definition"], ReadonlySet<string>>();

export function wordsOf(routine: Routine): ReadonlySet<string> {
  return cached(wordSets, routine.definition, () => new Set(routine.text.match(/[A-Za-z_]\w*/g)));
}

import type { Routine } from "../../flow/routines";
import { parametersOf } from "../../languages/c-family/packed-parameters";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { withoutComments } from "../../model/text";
import { ownCopyOf } from "../../preprocessor/packed-tokens";
import type { View } from "../../workspace/view";
import { anyOf, Definitions, WORD } from "./definitions";
import { PackedScan, recordsIn } from "./packed-scan";

/** A `*` or a `&` that may end a type's name, with the words between it and the bracket or comma that follows. */
const POINTER_END = /[*&]((?:\s*[A-Za-z_]\w*\b){0,4})\s*(?:[),>]|$)/g;
const ALLOCATION_OR_NULL = /^[\s(]*(?:[mc]alloc|NULL)\b/;
/** The operands of a cast to `T **` that the rule passes over on a host: a name, or an address. */
const PLAIN_OPERAND = /^\s*\(?\s*(?:&|\w+\s*[,;)])/;
const QUALIFIER = /^(__)?(const|volatile|restrict|global|local|constant|private|generic)(__)?$/;
const BYTES = /^(void|u?char|u?int8_t|cl_u?char)$/;
const CAST_TO_NAME = /reinterpret_cast\s*<\s*(?!(?:std::)?(?:u?intptr_t|size_t)\b)[\w:\s]+>/;
const VOID_POINTER = /\bvoid\b[\w\s]{0,200}\*/;
/** A function, a member or a global that gives a `void *`. A parameter ends in a comma or a bracket. */
const GIVES_VOID_POINTER = /\bvoid\b[\w\s]{0,200}\*[\w\s*]{0,200}?\b(\w+)\s*[;([]/g;
const LONG = /\bu?long\d?\b(?<!long\s+long)(?!\s+long)/;
const ALIAS_OR_MEASURE = /\b(?:typedef|using)\b[^;]*|\b(?:sizeof|alignof)\s*\([^)]*|#\s*define.*/g;
/** How much text on either side of a `*` is looked at. A word that is cut short only makes the scan say yes. */
const CONTEXT = 80;

/**
 * Running a function is costly, so a scan of its text first tells whether it could widen a pointer. The scan may say
 * yes too often, and must never say no wrongly. Each of its answers goes through `mayMatter`.
 */
export class CastScan {
  private readonly definitions: Definitions;
  private readonly packed: PackedScan;
  private readonly castToTypedef: RegExp;
  private readonly castingMacro: RegExp;
  private readonly voidTypes: ReadonlySet<string>;
  private readonly uses = new Map<string, RegExp>();
  private readonly voidPointer: RegExp;
  /** The rule passes over a host's `void *` that is converted as it comes. */
  private readonly voidPointerOnHost: RegExp;

  constructor(sources: readonly Source[], views: readonly View[]) {
    const definitions = new Definitions(sources, views);
    this.definitions = definitions;
    this.packed = new PackedScan(definitions);
    const pointers = definitions.leadingTo(({ isMacro, text }) => !isMacro && /[*&]/.test(text));
    this.castToTypedef = new RegExp(`${anyOf(pointers)}\\s*(?:const\\s*)?(?:[(),>]|$)`);
    const macros = definitions.leadingTo(({ isMacro, text }) => isMacro && this.hasPointerType(text, false));
    this.castingMacro = new RegExp(anyOf(macros));
    const inC = views.some(({ unit }) => unit.language !== "cpp") ? sources : [];
    this.voidTypes = definitions.leadingTo(({ text }) => VOID_POINTER.test(text));
    const voidValues = anyOf(definitions.withUsers(inC.flatMap(voidPointersIn)));
    const namesVoidPointer = `${VOID_POINTER.source}|${anyOf(this.voidTypes)}`;
    this.voidPointer = new RegExp(`${namesVoidPointer}|${voidValues}`);
    this.voidPointerOnHost = new RegExp(`${namesVoidPointer}|${voidValues}(?:\\s*\\([^;]*\\))?[\\s)]*[-+](?!>)`);
  }

  sourceMayWiden(source: Source, view: View): boolean {
    return this.mayWiden(withoutComments(source.text), view, false);
  }

  functionMayWiden(routine: Routine): boolean {
    const { text, view, runsOnDevice } = routine;
    if (this.mayWiden(text, view, !runsOnDevice)) return true;
    return view.unit.language !== "cpp" && this.mayConvertParameter(routine);
  }

  /** Whether a C function has a `void *` parameter, and does more with it than pass it on. */
  private mayConvertParameter({ definition, view, text }: Routine): boolean {
    return parametersOf(definition.entry.item, view.unit.language).some((tokens) => {
      if (!tokens.some((token) => token.text === "void" || this.voidTypes.has(token.text))) return false;
      const name = tokens.findLast((token) => token.kind === "word" && !QUALIFIER.test(token.text))?.text ?? "";
      const use = cached(this.uses, name, () => {
        const mention = this.mentionOf(name).source;
        return new RegExp(`${mention}(?:(?!\\s*[,)])|(?<![(,]\\s*\\w+))`);
      });
      return use.test(text);
    });
  }

  /** Matches a text that names something, itself or through macros. */
  mentionOf(name: string): RegExp {
    return new RegExp(anyOf(this.definitions.withUsers([name])));
  }

  /** Whether a function may measure a `long`, whose size differs between systems of one address width. */
  mayUseLong({ view: { unit }, text, formals }: Routine): boolean {
    if (unit.language === "opencl") return false;
    return LONG.test(text) || formals.some((formal) => LONG.test(formal.text)) || unit.sources.some(declaresLong);
  }

  private mayWiden(code: string, view: View, isHostCode: boolean): boolean {
    return (
      this.hasPointerType(code, isHostCode) ||
      this.castingMacro.test(code) ||
      this.packed.mentionIn(view).test(code) ||
      // C needs no cast to widen a `void *`.
      (view.unit.language !== "cpp" && (isHostCode ? this.voidPointerOnHost : this.voidPointer).test(code))
    );
  }

  /** Whether a text names a pointer or a reference to anything but bytes, with no variable after it. */
  private hasPointerType(code: string, isHostCode: boolean): boolean {
    for (const { 0: whole, 1: qualifiers = "", index } of code.matchAll(POINTER_END)) {
      if (!(qualifiers.match(WORD) ?? []).every((word) => this.mayBeQualifier(word))) continue;
      const before = code.slice(Math.max(index - CONTEXT, 0), index).trimEnd();
      const after = code.slice(index + whole.length, index + whole.length + CONTEXT);
      if (this.isBytes(/\w+$/.exec(before)?.[0] ?? "") || ALLOCATION_OR_NULL.test(after)) continue;
      if (!(isHostCode && before.endsWith("*") && PLAIN_OPERAND.test(after))) return true;
    }
    return CAST_TO_NAME.test(code) || this.castToTypedef.test(code);
  }

  private mayBeQualifier(word: string): boolean {
    const holdsQualifiers = ({ text }: { text: string }): boolean =>
      (text.match(/\S+/g) ?? []).every((each) => QUALIFIER.test(each));
    return QUALIFIER.test(word) || this.definitions.named(word).some(holdsQualifiers);
  }

  private isBytes(name: string): boolean {
    const names = new Set([name]);
    for (const each of names) {
      if (BYTES.test(each)) continue;
      const definitions = this.definitions.named(each);
      if (definitions.length === 0) return false;
      for (const { text } of definitions) names.add(/^[\w\s]*?(\w+)$/.exec(text)?.[1] ?? "");
    }
    return [...names].some((each) => BYTES.test(each));
  }
}

const voidPointers = new WeakMap<Source, readonly string[]>();

function voidPointersIn(source: Source): readonly string[] {
  return cached(voidPointers, source, () => {
    if (!VOID_POINTER.test(source.text)) return [];
    return Array.from(withoutComments(source.text).matchAll(GIVES_VOID_POINTER), ([, name = ""]) => ownCopyOf(name));
  });
}

const longDeclarers = new WeakMap<Source, boolean>();

/** In a record, a typedef, a macro or a `sizeof`. */
function declaresLong(source: Source): boolean {
  return cached(longDeclarers, source, () => {
    if (source.file.builtIn || !LONG.test(source.text)) return false;
    const code = withoutComments(source.text);
    return [...recordsIn(code), ...(code.match(ALIAS_OR_MEASURE) ?? [])].some((part) => LONG.test(part));
  });
}

import { stepOverAngles } from "../expressions/angles";
import { keywordOf } from "../languages/c-family/keywords";
import { outerTokensOf, parametersOf } from "../languages/c-family/packed-parameters";
import type { RecentBody } from "../languages/c-family/recent-bodies";
import { Splitter } from "../languages/c-family/splitter";
import { readTemplateHead, withoutDefault } from "../languages/c-family/template-heads";
import { blockText } from "../languages/c-family/translation-unit";
import { ifCertain } from "../model/certainty";
import { cached, flatMapped } from "../model/collections";
import { type Source, type SourceFile, spanKey } from "../model/source";
import type { Declarator, Declarators } from "../model/syntax";
import { withoutComments } from "../model/text";
import { closerOf, findOutsideBrackets, openerBefore, spell, type Token } from "../model/token";
import { type Entry, type FunctionBody, type FunctionDefinition, functionKey, type Unit } from "../model/unit";
import type { Scope } from "../semantics/scopes";
import { LocalScope } from "../semantics/scopes";
import { unbound } from "../semantics/templates/binding";
import { openOrSkip } from "../workspace/skipped";
import type { View } from "../workspace/view";
import type { Code } from "./code";
import { readCode } from "./code-reader";

export interface Formal {
  readonly declaration: Declarators | undefined;
  readonly declarator: Declarator | undefined;
  readonly text: string;
  readonly isPack: boolean;
  readonly fallback: readonly Token[] | undefined;
}

export function readFormal(tokens: readonly Token[], unit: Unit): Formal {
  const { own, fallback } = withoutDefault(tokens);
  const plain = own.filter(({ text }) => text !== "...");
  const read = plain.length > 0 ? unit.readParameter(plain) : undefined;
  const declaration = read?.kind === "declarators" ? read : undefined;
  return {
    declaration,
    declarator: declaration?.declarators[0],
    text: spell(own),
    isPack: plain.length < own.length,
    fallback,
  };
}

/** Khronos's and the makers' own headers are known by their names, even where a project keeps a copy. */
export function isLibraryHeader({ builtIn, path, text }: SourceFile): boolean {
  // A project's own wrappers are often in a file of this name too.
  if (/\/(cl|cl2|opencl)\.hpp$/.test(path)) return builtIn || /^\s*namespace cl\b/m.test(text);
  if (/\/vulkan\/vulkan\w*\.h(pp)?$/.test(path) && text.includes("The Khronos Group")) return true;
  return builtIn || /\/(Open)?CL\/\w+\.h$|\/cuda(_runtime(_api)?)?\.h$/.test(path);
}

const codes = new WeakMap<RecentBody, Code>();
const texts = new WeakMap<FunctionDefinition, string>();

/** A function or a method, in one view. */
export class Routine {
  private passesLimit = false;
  private ownKey: string | undefined;
  private ownScope: Scope | undefined;
  private formalList: readonly Formal[] | undefined;

  constructor(
    readonly definition: FunctionDefinition,
    readonly view: View,
    /** For a method that is written inside its class: the class's declaration and closing brace. */
    readonly inClass?: { readonly entry: Entry; readonly end: Token },
  ) {}

  get name(): string {
    return this.definition.name.text;
  }

  /** The same in every view. */
  get key(): string {
    this.ownKey ??= `${spanKey(this.definition.name.span)} ${this.name}`;
    return this.ownKey;
  }

  /** Its initialisers and body, with macros unexpanded. Searching this is cheap, and reading the code is not. */
  get text(): string {
    const { definition } = this;
    return cached(
      texts,
      definition,
      () => `${spell(this.initialisers)} ${withoutComments(blockText(definition.block))}`,
    );
  }

  /** Its parameters may be left out. */
  get head(): readonly Token[] {
    return outerTokensOf(this.definition.entry.item);
  }

  get isMethod(): boolean {
    return this.inClass !== undefined || this.definition.holder !== undefined;
  }

  /** It is a template, or a method of one. */
  get isGeneric(): boolean {
    return this.definition.templateParameters.length > 0 || this.inClass?.entry.item.tokens[0]?.text === "template";
  }

  get runsOnDevice(): boolean {
    const has = (word: string): boolean => this.head.some(({ text }) => text === word);
    return this.view.unit.language === "opencl" || this.definition.isKernel || (has("__device__") && !has("__host__"));
  }

  get formals(): readonly Formal[] {
    const { unit } = this.view;
    this.formalList ??= parametersOf(this.definition.entry.item, unit.language).map((each) => readFormal(each, unit));
    return this.formalList;
  }

  /** The words in front of its name that give its result's type. */
  get result(): readonly Token[] {
    const { head, definition, view } = this;
    let end = head.indexOf(definition.name);
    while (head[end - 1]?.text === "::") end -= 2;
    const words = head.slice(readTemplateHead(head)?.end ?? 0, Math.max(end, 0));
    return words.filter(
      ({ text, kind }) =>
        kind !== "string" && !/^(static|ignored)$/.test(keywordOf(text, view.unit.language)?.role ?? ""),
    );
  }

  /** Where its names are looked up when no template has been given arguments. */
  get scope(): Scope {
    this.ownScope ??= this.findScope();
    return this.ownScope;
  }

  private findScope(): Scope {
    const { view, definition, inClass } = this;
    if (!inClass) return view.scopeAround(definition);
    const own = view.recordsOf(inClass.entry).find(({ record }) => spanKey(record.end) === spanKey(inClass.end.span));
    const outerParameters = readTemplateHead(inClass.entry.item.tokens)?.parameters ?? [];
    const home =
      (own && ifCertain(() => view.semantics.membersOf(own.record))) ??
      unbound(outerParameters, view.scopeOf(inClass.entry));
    return definition.templateParameters.length > 0 ? unbound(definition.templateParameters, home) : home;
  }

  /** Undefined if it passes a limit. */
  get parsed(): { body: FunctionBody; code: Code } | undefined {
    if (this.passesLimit) return undefined;
    const parsed = openOrSkip(this.view, this.definition.name.span, `'${this.name}'`, () => this.parse());
    this.passesLimit = !parsed;
    return parsed;
  }

  private get initialisers(): Token[] {
    const { head, definition, view } = this;
    const colon = findOutsideBrackets(head, Math.max(head.indexOf(definition.name), 0), ({ text }) => text === ":");
    return head
      .slice(colon + 1, -1)
      .flatMap((token) =>
        token.kind === "block"
          ? [
              token.copy("punctuation", "{"),
              ...(ifCertain(() => view.unit.expand(token)) ?? []),
              token.copy("punctuation", "}"),
            ]
          : token,
      );
  }

  private parse(): { body: FunctionBody; code: Code } {
    const { view, definition, scope } = this;
    const { unit, semantics } = view;
    const kept = unit.recentBodyOf(definition);
    const { body } = kept;
    const known = codes.get(kept);
    if (known) return { body, code: known };
    const tokens = [...body.tokens, definition.block.copy("punctuation", ";"), ...this.initialisers];
    const scopeAt = (index: number): Scope => new LocalScope(scope, body, index);
    const code = readCode(tokens, body.tokens.length, unit, {
      isCpp: unit.language === "cpp",
      startsType: (index) => ifCertain(() => semantics.startsType(tokens, index, scopeAt(index))) ?? false,
      isTemplate: (name, index) => ifCertain(() => semantics.isTemplate(name, scopeAt(index))) ?? false,
    });
    codes.set(kept, code);
    return { body, code };
  }
}

const routinesByView = new WeakMap<View, Map<Entry, readonly Routine[]>>();

/** The function that a declaration defines, or the methods that are written inside it. */
export function routinesOf(entry: Entry, view: View): readonly Routine[] {
  const known = cached(routinesByView, view, () => new Map());
  return cached(known, entry, () => {
    const definition = view.unit.functionOf(entry);
    if (definition) return [new Routine(definition, view)];
    return view.unit.language === "cpp" ? methodsIn(entry.item.tokens, entry, view) : [];
  });
}

export function routinesIn(source: Source, view: View): Routine[] {
  return flatMapped(view.unit.entriesIn(source), (entry) => routinesOf(entry, view));
}

export function routinesNamed(name: string, view: View): Routine[] {
  const all = flatMapped(view.unit.entriesNamed(functionKey(name)), (entry) => routinesOf(entry, view));
  return all.filter((routine) => routine.name === name && !isLibraryHeader(routine.definition.name.file));
}

function methodsIn(tokens: readonly Token[], entry: Entry, view: View): Routine[] {
  let open = 0;
  while (open < tokens.length && tokens[open]?.text !== "{") open = stepOverAngles(tokens, open);
  const close = closerOf(tokens, open);
  const end = tokens[close];
  if (!end || openerBefore(tokens, open) >= 0) return [];
  const isLabel = (at: number): boolean =>
    /^(public|protected|private)$/.test(tokens[at]?.text ?? "") && tokens[at + 1]?.text === ":";
  const inside = tokens.filter((_, at) => open < at && at < close && !isLabel(at) && !isLabel(at - 1));
  return new Splitter("cpp", (member) => member).splitAll(inside).flatMap((member) => {
    const definition = view.unit.functionOf({ item: entry.item.withTokens(member), assumed: entry.assumed });
    return definition ? new Routine(definition, view, { entry, end }) : methodsIn(member, entry, view);
  });
}

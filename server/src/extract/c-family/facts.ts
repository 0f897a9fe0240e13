import { splitList } from "../../expressions/angles";
import type { Routine } from "../../flow/routines";
import type { Facts } from "../../index/facts";
import type { FunctionFact, Statement } from "../../index/summary";
import type { ClassFact, ClassType, ExtentFact } from "../../index/types";
import { cached, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { insideBrackets } from "../../model/token";
import { type Entry, prototypeKey } from "../../model/unit";
import { outlineOf } from "../../preprocessor/outline";
import { mayMatter, scanText, wordPattern } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { nameOf } from "./heads";
import { HostSources } from "./host-sources";
import { UnitFacts } from "./unit";

const READERS_TRIED = 4;

/** The facts of a workspace's C and C++ hosts on one target. Its searches of text only choose what to extract. */
export class CFamilyFacts implements Facts {
  private readonly units = new Map<string, UnitFacts | null>();
  private readonly definitions = new Map<string, readonly FunctionFact[]>();
  private readonly sources: HostSources;

  constructor(
    private readonly workspace: Workspace,
    /** Undefined for a file that is not built for the target. */
    private readonly viewOf: (main: Source) => View | undefined,
  ) {
    this.sources = HostSources.of(workspace);
  }

  get unitsRead(): UnitFacts[] {
    return [...this.units.values()].filter((unit) => unit !== null);
  }

  unitAt(path: string): UnitFacts | undefined {
    const read = (): UnitFacts | null => {
      const source = this.workspace.files.source(path);
      const view = source && this.viewOf(source);
      return view ? UnitFacts.of(view) : null;
    };
    return cached(this.units, path, read) ?? undefined;
  }

  functionsMentioning(word: string, declaredIn?: readonly string[], receiver?: string): FunctionFact[] {
    const seeing = this.sources.seeing(declaredIn);
    const words = this.withOtherWords(word, seeing);
    const pattern = new RegExp(wordPattern(...words));
    const sources = unique(words.flatMap((each) => seeing.withWord(each)));
    // A method may have a name as common as `set`, and each file that is read costs a unit.
    const able = receiver && receiver !== word ? seeing.ableToHold(receiver) : undefined;
    return this.functionsOf(
      sources.filter((source) => able?.includes(source) ?? true),
      ({ text }) => pattern.test(text),
    );
  }

  functionsAssigning(word: string, declaredIn: readonly string[]): FunctionFact[] {
    const name = wordPattern(word);
    const path = "(?:\\s+(?!\\s)|[\\w:()*]|\\.|->|\\[[^\\]]{0,80}\\])";
    // `x = `, `x[i] = `, `x(...)` among a constructor's initialisers, `x.reset(...)`, `&a.x`, or `f(x)` by reference.
    const setters = "reset|swap|assign|append|replace|insert|(?:push|emplace)\\w*";
    const after = `\\s*(?:\\[[^\\]]{0,80}\\]\\s*)*(?:\\+?=(?!=)|[({]|\\.\\s*(?:${setters})\\b)`;
    const before = `(?:&|\\bswap\\s*\\((?:[^,;]{1,80},)?)\\s*${path}{0,80}?`;
    // With the name first, the rest is tried only where that stands.
    const pattern = new RegExp(`${name}(?:${after}|(?<=${before}${name}))`);
    const mayAssign = (text: string): boolean => mayMatter(() => text.includes(word) && pattern.test(text));
    const sources = this.sources.seeing(declaredIn);
    return this.functionsOf(
      sources.passing(`assigns ${word}`, (source) => source.text.includes(word) && mayAssign(scanText(source).code)),
      ({ text }) => mayAssign(text),
    );
  }

  functionsIn(unit: string, name: string, holder?: ClassType): readonly FunctionFact[] {
    return this.unitAt(holder?.unit ?? unit)?.functionsNamed(name, holder) ?? [];
  }

  functionsAnywhere(name: string): readonly FunctionFact[] {
    return cached(this.definitions, name, () => {
      const word = name.startsWith("operator") ? "operator" : name;
      const definition = new RegExp(`${wordPattern(word)}[^;{}]*\\{`);
      const sources = this.sources
        .withWord(word)
        .filter((source) => mayMatter(() => definition.test(scanText(source).code)));
      return this.functionsOf(sources, (routine) => nameOf(routine) === name);
    });
  }

  takesByValue(unit: string, name: string, index: number): boolean {
    const compileOptions = this.unitAt(unit)?.view.compileOptions;
    const view = compileOptions && this.workspace.view({ ...compileOptions, prototypes: true });
    const entries = view?.unit.entriesNamed(prototypeKey(name)) ?? [];
    const isByValue = ({ item: { tokens } }: Entry): boolean => {
      const open = tokens.findIndex(({ text }) => text === name) + 1;
      const words = splitList(insideBrackets(tokens, open))[index]?.map(({ text }) => text) ?? [];
      return !words.includes("&") || words.includes("const");
    };
    return entries.length > 0 && entries.every(isByValue);
  }

  bodyOf(fn: FunctionFact): Statement | undefined {
    return this.unitAt(fn.unit)?.bodyOf(fn);
  }

  classOf(type: ClassType): ClassFact | undefined {
    return this.unitAt(type.unit)?.classOf(type);
  }

  extentOf(type: ClassType): ExtentFact | undefined {
    return this.unitAt(type.unit)?.extentOf(type);
  }

  /** A header is read through the nearest file that includes it on the target. */
  private functionsOf(sources: readonly Source[], isWanted: (routine: Routine) => boolean): FunctionFact[] {
    return sources.flatMap((source) => {
      for (const reader of this.workspace.readersOf(source).slice(0, READERS_TRIED)) {
        const unit = this.workspace.hasRole(reader, "host") ? this.unitAt(reader.file.path) : undefined;
        if (unit?.view.unit.sources.includes(source)) return unit.functionsWrittenIn(source, isWanted);
      }
      return [];
    });
  }

  /** A word, and the macros, typedefs and members through which code can use it without writing it. */
  private withOtherWords(word: string, seeing: HostSources): string[] {
    const words = new Set([word]);
    const name = wordPattern(word);
    const declares = new RegExp(
      `${name}\\s*(?:<[^;(){}]{0,400}>)?\\s+(\\w+)\\s*;|\\busing\\s+(\\w+)\\s*=[^;]{0,40}${name}`,
      "g",
    );
    for (const source of seeing.withWord(word))
      for (const [, declared, alias] of scanText(source).code.matchAll(declares)) words.add(declared ?? alias ?? word);
    // A loader may keep a function's name in a constant, and paste the constant's name together.
    // The literal comes first in the pattern, which is then not tried at every word.
    const keeps = new RegExp(`"${name}"(?<=(\\w+)\\s*(?:\\[\\s*\\]\\s*)?=\\s*"${name}")`);
    for (const source of seeing.withWord(word)) {
      const constant = source.text.includes(`"${word}"`) ? keeps.exec(source.text)?.[1] : undefined;
      if (!constant) continue;
      words.add(constant);
      for (const { name, operands, operandText } of outlineOf(source).directives)
        if (name === "define" && operandText.includes("##")) words.add(operands[0]?.text ?? word);
    }
    for (const each of words) {
      const pattern = new RegExp(wordPattern(each));
      for (const source of seeing.withWord(each))
        for (const { name, operands, operandText } of outlineOf(source).directives)
          if (name === "define" && pattern.test(operandText) && !isParameterIn(operandText, pattern))
            words.add(operands[0]?.text ?? each);
    }
    return [...words];
  }
}

/** A macro's own parameter is no use of a member of that name. `definition` is what follows `#define`. */
function isParameterIn(definition: string, word: RegExp): boolean {
  return word.test(/^\s*[\w$]+\(([^)]*)\)/.exec(definition)?.[1] ?? "");
}

import { stringValue } from "../expressions/literals";
import { type Assumption, mergeAssumptions, NO_ASSUMPTIONS } from "../model/certainty";
import { closerOf, insideBrackets, spell, type Token } from "../model/token";
import { holdsNoRecord, settingsReadBy } from "../targets/libraries/settings";
import type { LibraryInclude } from "./cached-include";
import { Expander, type MacroScope, readUpToCloser } from "./expander";
import { tokenizeAt } from "./lexer";
import type { Binding, Macro } from "./macro";
import {
  afterPackPragma,
  type PackState,
  withAssumptions,
  withGccReading,
  withPacking,
  withUnknownPacking,
} from "./pack";
import type { Change, Slot, State } from "./state";

interface SavedMacro {
  readonly binding: Binding | undefined;
  readonly below: SavedMacro | undefined;
}

/** The macros and pragmas in force at a point of a view. */
export class Environment implements MacroScope {
  /** The assumptions behind the macros looked up since this was last cleared. */
  assumed = NO_ASSUMPTIONS;
  private readonly pack: Slot<PackState>;
  private readonly counter: Slot<number>;
  /** Their names, each with a space in front. */
  private readonly unskippableMacros: Slot<string>;
  /** The same, for those that `#undef` leaves alone. */
  private readonly keptMacros: Slot<string>;

  constructor(
    private readonly state: State,
    private readonly onChange: (change: Change) => void,
  ) {
    this.pack = state.slot("pack");
    this.counter = state.slot("counter");
    this.unskippableMacros = state.slot("unskippable");
    this.keptMacros = state.slot("kept");
  }

  keep(name: string): void {
    this.set(this.keptMacros, `${this.state.read(this.keptMacros) ?? ""} ${name}`);
  }

  isKept(name: string): boolean {
    return this.state.read(this.keptMacros)?.split(" ").includes(name) ?? false;
  }

  lookup(name: string): Macro | undefined {
    const binding = this.state.read(this.state.macroSlot(name));
    if (binding) this.assumed = mergeAssumptions(this.assumed, binding.assumed);
    return binding?.macro;
  }

  isDefined(name: string): boolean {
    return this.state.read(this.state.macroSlot(name))?.macro !== undefined;
  }

  /** What the types of a library rest on, if its header is included here. */
  stateAt(header: string): LibraryInclude {
    const defined: Record<string, string> = {};
    const assumed: Record<string, readonly Assumption[]> = {};
    for (const name of settingsReadBy(header)) {
      const binding = this.state.read(this.state.macroSlot(name));
      if (binding?.macro) defined[name] = spell(binding.macro.body);
      if (binding?.assumed.length) assumed[name] = binding.assumed;
    }
    const packing = this.state.read(this.pack)?.packing;
    const isPacked = !holdsNoRecord(header) && (packing?.maxAlignBits !== undefined || packing?.doubt !== undefined);
    return { kind: "library-include", header, defined, assumed, isPacked };
  }

  computed(word: Token): Token | undefined {
    switch (word.text) {
      case "__LINE__":
        return word.copy("number", String(this.lineOf(word) + (this.state.read(this.lineShift(word)) ?? 0)));
      case "__FILE__":
        return word.copy("string", JSON.stringify(word.span.file.path));
      case "__COUNTER__": {
        const count = this.state.read(this.counter) ?? 0;
        this.set(this.counter, count + 1);
        return word.copy("number", String(count));
      }
      default:
        return undefined;
    }
  }

  /** Applies `#line`. It moves `__LINE__` only: findings keep the lines that an editor shows. */
  renumberAfter(number: Token): void {
    this.set(this.lineShift(number), Number.parseInt(number.text, 10) - this.lineOf(number) - 1);
  }

  bind(name: string, macro: Macro | undefined, assumed: readonly Assumption[]): void {
    this.set(this.state.macroSlot(name), macro || assumed.length > 0 ? { macro, assumed } : undefined);
    // The built-in ones open and close `extern "C"`, which no function holds.
    if (!macro?.isUnskippable || macro.body[0]?.source.file.builtIn) return;
    const names = this.state.read(this.unskippableMacros) ?? "";
    if (!`${names} `.includes(` ${name} `)) this.set(this.unskippableMacros, `${names} ${name}`);
  }

  /** Notes that a name would have been defined, or undefined, but for these assumptions. */
  doubt(name: string, assumed: readonly Assumption[]): void {
    const binding = this.state.read(this.state.macroSlot(name));
    this.bind(name, binding?.macro, mergeAssumptions(binding?.assumed ?? NO_ASSUMPTIONS, assumed));
  }

  doubtPacking(assumed: readonly Assumption[]): void {
    this.set(this.pack, withAssumptions(this.state.read(this.pack), assumed));
  }

  /** With a reason, makes the packing unknown until this is called without one. */
  obscurePacking(reason: string | undefined): void {
    this.set(this.pack, withUnknownPacking(this.state.read(this.pack), reason));
  }

  /**
   * The macros that a stretch of text uses, at any remove; none unless they are asked for or one may be unskippable.
   * Undefined if the text has to be expanded to be understood.
   */
  macrosIn(text: string, start: number, end: number, areWanted: boolean): Macro[] | undefined {
    const unskippable = this.state.read(this.unskippableMacros) ?? "";
    if (unskippable === "" && !areWanted) return [];
    const words = new Set(text.slice(start, end).match(/[A-Za-z_$][\w$]*/g));
    const macros: Macro[] = [];
    for (const word of words) {
      const macro = this.state.readIfMacro(word);
      if (!macro || macro.body[0]?.source.file.builtIn) continue;
      macros.push(macro);
      for (const token of macro.body) if (token.kind === "word") words.add(token.text);
    }
    const holds = (piece: string): boolean => macros.some(({ spelling }) => spelling.includes(piece));
    const startsUnskippable = (word: string): boolean => word.length > 1 && unskippable.includes(` ${word}`);
    // Pasting can make the name of a kernel, or of an unskippable macro, that no text shows.
    const hidesName = holds("##") && (holds("<<<") || (unskippable !== "" && [...words].some(startsUnskippable)));
    return hidesName || macros.some((macro) => macro.isUnskippable) ? undefined : macros;
  }

  set<Value>(slot: Slot<Value>, value: Value | undefined): void {
    this.state.write(slot, value);
    this.onChange({ kind: "change", slot, value });
  }

  /** The next expanded token, with `_Pragma` operators carried out and the packing stamped on braces. */
  next(expander: Expander, assumed: readonly Assumption[]): Token | undefined {
    for (let token = expander.next(); token; token = expander.next()) {
      if (token.text === "{" || token.text === "}") return this.withPacking(token);
      if (token.text !== "_Pragma" && token.text !== "__pragma") return token;
      const operands = expander.next()?.text === "(" ? readUpToCloser(() => expander.next()) : [];
      const [literal] = operands;
      const isText = token.text === "_Pragma" && literal?.kind === "string";
      this.pragma(isText ? tokenizeAt(token, stringValue(literal)) : operands, assumed);
    }
    return undefined;
  }

  pragma(operands: readonly Token[], assumed: readonly Assumption[]): void {
    const [name, opener] = operands;
    if (name?.text === "pack" && opener?.text === "(") {
      const written = insideBrackets(operands, 1);
      const inside = Expander.over(written, this).rest();
      const before = this.state.read(this.pack);
      const after = afterPackPragma(before, inside, closerOf(operands, 1) < operands.length - 1);
      const state = withGccReading(before, after, written, inside);
      const restores = inside.length === 0 || inside[0]?.text === "pop";
      this.set(this.pack, restores ? state : withAssumptions(state, mergeAssumptions(assumed, this.assumed)));
    } else if (name?.text === "align" || (name?.text === "options" && opener?.text === "align")) {
      this.obscurePacking(
        operands.at(-1)?.text === "reset" ? undefined : "only some compilers obey '#pragma options align'",
      );
    } else if (name?.text === "clang" && opener?.text === "attribute") {
      const mentions = (word: string): boolean => operands.some(({ text }) => text === word);
      if (mentions("ms_struct")) this.obscurePacking("'#pragma clang attribute' may change its bit-fields");
      else if (mentions("pop")) this.obscurePacking(undefined);
    } else if (name?.text === "vtordisp" || name?.text === "pointers_to_members") {
      this.set(this.pack, withPacking(this.state.read(this.pack), { microsoftPragma: name.text }));
    } else if (name?.text === "ms_struct") {
      this.set(this.pack, withPacking(this.state.read(this.pack), { msStruct: opener?.text === "on" || undefined }));
    } else if ((name?.text === "push_macro" || name?.text === "pop_macro") && operands[2]?.kind === "string") {
      this.saveOrRestore(stringValue(operands[2]), name.text === "push_macro");
    }
  }

  private saveOrRestore(name: string, save: boolean): void {
    const macro = this.state.macroSlot(name);
    const stack = this.state.slot<SavedMacro>(`saved ${name}`);
    const top = this.state.read(stack);
    if (save) this.set(stack, { binding: this.state.read(macro), below: top });
    else if (top) {
      this.set(macro, top.binding);
      this.set(stack, top.below);
    }
  }

  private withPacking(brace: Token): Token {
    const packing = this.state.read(this.pack)?.packing;
    if (!packing) return brace;
    const stamped = brace.copy();
    stamped.detail = { packing };
    return stamped;
  }

  private lineOf(token: Token): number {
    const { file, offset } = token.span;
    return file.positionAt(offset).line;
  }

  private lineShift(token: Token): Slot<number> {
    return this.state.slot(`line ${token.span.file.path}`);
  }
}

import { fingerprintOf } from "../../link/compare/shape";
import { type Assumption, Unresolved } from "../../model/certainty";
import { cached, unique, uniqueBy } from "../../model/collections";
import type { ShaderBlock } from "../../model/shader";
import { type Source, spanKey } from "../../model/source";
import { outlineOf } from "../../preprocessor/outline";
import type { Define } from "../../preprocessor/preprocessor";
import { hlslVulkan } from "../../targets/shaders";
import { nearest } from "../../workspace/paths";
import { BLOCK_HEAD } from "../../workspace/shaders/glsl-text";
import { BUFFER_HEAD } from "../../workspace/shaders/hlsl-text";
import type { ShaderOptions, ShaderView } from "../../workspace/shaders/shader-view";
import { definedNamesIn, scanText, wordPattern, wordsIn } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import { type MacroSettings, settingInShader } from "./macro-settings";
import type { Shader } from "./shaders";

/** A block as one build of a shader has it. */
export interface Form {
  readonly view: ShaderView;
  readonly block: ShaderBlock;
}

/** A block with all the layouts that the project's macros can give it. Shaders that include it alike share one. */
export interface Port {
  /** That with no macro set comes first. */
  readonly forms: readonly [Form, ...Form[]];
  /** The macros that may have any value, each with the block under some of them. */
  readonly free: readonly { readonly against: Assumption; readonly samples: readonly Form[] }[];
  readonly readers: { readonly shader: Shader; readonly view: ShaderView }[];
}

/** Of one block, and of one shader to find the blocks that are behind conditionals. */
const MOST_BUILDS = 24;
const MOST_JOINED = 4;

/** Finds the blocks of shaders. */
export class PortFinder {
  private readonly ports = new Map<string, Port>();

  constructor(
    private readonly workspace: Workspace,
    private readonly settings: MacroSettings,
  ) {}

  get all(): Port[] {
    return [...this.ports.values()];
  }

  add(shader: Shader): void {
    const view = this.completed({ main: shader.source, target: shader.target }, shader);
    if (!view) return;
    const switched = switchesIn(view).flatMap(
      (each) => this.completed({ ...view.options, defines: [each] }, shader) ?? [],
    );
    const forms = [view, ...switched].flatMap((each) => each.unit.blocks.map((block) => ({ view: each, block })));
    const isOwn = ({ block, view }: Form): boolean =>
      !view.options.prefix?.some((each) => each.file === block.span.file && each.file !== shader.source.file);
    for (const form of uniqueBy(
      forms.filter((each) => isOwn(each) && !each.block.isLoose),
      ({ block }) => placeOf(block),
    )) {
      const port = this.portOf(form);
      const key = [shader.target.name, placeOf(form.block), ...port.forms.map(layoutKeyOf)].join("\n");
      cached(this.ports, key, () => port).readers.push({ shader, view: form.view });
    }
  }

  /** A host may join texts, or follow includes of its own. The one text that declares a missing name is put in front. */
  private completed(options: ShaderOptions, shader: Shader): ShaderView | undefined {
    const view = this.workspace.shaders.of(options);
    const { prefix = [], main } = options;
    if (!view || prefix.length >= MOST_JOINED) return view;
    for (const name of unique(view.unit.blocks.flatMap((block) => missingNameIn(block) ?? []))) {
      const declaration = new RegExp(`(?:struct|#\\s*define|const\\s+u?int)\\s+${wordPattern(name)}`);
      const others = shader.companions.filter((each) => each !== main && !prefix.includes(each));
      const declaring = others.filter((each) => each.text.includes(name) && declaration.test(scanText(each).code));
      // A text with a `main` is a shader of its own.
      const pieces = nearest(main.file.path, declaring, ({ file }) => file.path).filter(isPiece);
      const [only] = pieces;
      if (only && declaring.length === 1 && !this.settings.of(name, main) && !view.unit.sources.includes(only))
        return this.completed({ ...options, prefix: [only, ...prefix] }, shader);
    }
    return view;
  }

  private portOf(form: Form): Port {
    const { view, block } = form;
    const body = block.body();
    const missing = missingNameIn(block);
    const assumed =
      body instanceof Unresolved ? [...block.assumed, ...(missing ? [{ macro: missing }] : [])] : body.assumed;
    // A block of one member that has no type is a buffer of whatever the build chooses.
    const doubtful = (missing && block.memberNames.length < 2 ? [] : assumed).flatMap((against) => {
      const setting = this.settings.of(against.macro, view.options.main) ?? settingInShader(against, view);
      return setting ? { against, ...setting } : [];
    });
    const formUnder = (defines: readonly Define[], options = view.options): Form[] => {
      const other = this.workspace.shaders.of({
        ...options,
        defines: [...(view.options.defines ?? []), ...defines],
      });
      const same = other?.unit.blocks.find((each) => placeOf(each) === placeOf(block));
      return other && same ? [{ view: other, block: same }] : [];
    };
    let builds: Define[][] = [[]];
    for (const { against, values } of doubtful) {
      const defines = values.map((value) => ({ name: against.macro, value }));
      builds = [...builds, ...builds.flatMap((build) => defines.map((each) => [...build, each]))];
      builds = builds.sort((a, b) => a.length - b.length).slice(0, MOST_BUILDS);
    }
    const otherOptions = view.options.compiledWith
      ? this.workspace.shaders.hlslBuilds.otherOptionsOf(view.options.main, view.target === hlslVulkan)
      : [];
    const withOtherOptions = otherOptions.flatMap((compiledWith) => formUnder([], { ...view.options, compiledWith }));
    const all = uniqueBy(
      [form, ...builds.slice(1).flatMap((each) => formUnder(each)), ...withOtherOptions],
      layoutKeyOf,
    );
    const [first = form, ...others] = all.filter(({ block }) => !(block.body() instanceof Unresolved));
    const free = doubtful
      .filter(({ isComputed }) => isComputed)
      .map(({ against }) => ({
        against,
        samples: ["1", "2", "64"].flatMap((value) => formUnder([{ name: against.macro, value }])),
      }));
    // With no default and no value that is written out, any layout would be a guess.
    const isGuess = missing !== undefined && free.some(({ against }) => against.macro === missing);
    return { forms: isGuess ? [form] : [first, ...others], free, readers: [] };
  }
}

/** Whether any shader that reads a block may name a word. The code for a piece may be in any text beside it. */
export function isUsedIn({ readers }: Port, word: string): boolean {
  return readers.some(
    ({ view, shader }) =>
      view.unit.uses(word) ||
      (!view.unit.uses("main") &&
        shader.companions.some((each) => !view.unit.sources.includes(each) && wordsIn(each).has(word))),
  );
}

function isPiece(source: Source): boolean {
  return !wordsIn(source).has("main");
}

function missingNameIn(block: ShaderBlock): string | undefined {
  const body = block.body();
  // In broken code, any token may stand where a name is due.
  return body instanceof Unresolved ? body.missingName?.match(/^\w+$/)?.[0] : undefined;
}

/** As in `Pair.programs`. */
export function pathOf({ readers }: Port): string {
  return readers[0]?.shader.source.file.path ?? "";
}

function placeOf({ name, span }: Pick<ShaderBlock, "name" | "span">): string {
  return `${spanKey(span)} ${name}`;
}

function layoutKeyOf({ view, block }: Form): string {
  const layout = view.layoutOf(view.recordOf(block));
  return layout instanceof Unresolved ? layout.reason : fingerprintOf({ layout, measurer: view.engine });
}

/** The macros that may switch a block on, as `VERTEX` does in a file for several stages. */
function switchesIn({ unit }: ShaderView): Define[] {
  const isDefined = (name: string): boolean => unit.sources.some((source) => definedNamesIn(source).macros.has(name));
  const switches = unit.sources.flatMap(switchesWrittenIn).filter(({ name }) => !isDefined(name));
  return uniqueBy(switches, ({ name, value }) => `${name} ${value}`).slice(0, MOST_BUILDS);
}

const switchesBySource = new WeakMap<Source, readonly Define[]>();

function switchesWrittenIn(source: Source): readonly Define[] {
  return cached(switchesBySource, source, () => {
    const { directives } = outlineOf(source);
    return directives.flatMap(({ name, operands, end, branchEnd }) => {
      const next = branchEnd === undefined ? undefined : directives[branchEnd];
      if (!name.includes("if") || !next) return [];
      // An `#else` after it hides the other branch.
      const last = next.name === "else" ? directives[next.branchEnd ?? 0] : next;
      const inside = scanText(source).code.slice(end, last?.start);
      if (!BLOCK_HEAD.test(inside) && !BUFFER_HEAD.test(inside)) return [];
      const value = operands.find(({ kind }) => kind === "number")?.text ?? "1";
      // Such a macro may be the block's type too, and then stays unknown.
      const isOnlyTested = name.endsWith("def") || operands[0]?.text === "defined";
      const words = operands.filter(
        ({ kind, text }) => kind === "word" && !/^(defined|VULKAN|GL_.*|__\w+)$/.test(text),
      );
      return words.map(({ text }) => ({ name: text, value: isOnlyTested && words.length === 1 ? text : value }));
    });
  });
}

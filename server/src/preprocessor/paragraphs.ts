import type { Assumption } from "../model/certainty";
import { addTo, bestBy, cached, groupBy } from "../model/collections";
import type { Source } from "../model/source";
import type { SkippedText, Token } from "../model/token";
import type { CachedInclude, Produced, Skipped } from "./cached-include";
import type { Binding } from "./macro";
import { everyText, NOWHERE, ownCopyOf, type PackedTokens, packed, type Stretch, unpacked } from "./packed-tokens";
import type { Consulted } from "./state";

/** Whole declarations with no directive among them, and what came of reading them. */
export interface ReadParagraph<Item> extends Stretch {
  readonly consulted: Consulted;
  readonly output: readonly Produced<Item>[];
  readonly skipped: readonly Skipped[];
}

/** The same, detached from the state of the file that it was read from. */
export interface Paragraph {
  readonly text: string;
  readonly context: string;
  readonly consulted: Consulted;
  readonly output: readonly {
    readonly label: unknown;
    readonly tokens: PackedTokens;
    readonly assumed: readonly Assumption[];
  }[];
  readonly skipped: readonly SkippedText[];
  /** That state, where the paragraph keeps it alive all the same by using a macro that it defines. */
  readonly anchor: Source | undefined;
}

/** An item is kept as its tokens and a label, which holds no token. */
export interface ItemPacker<Item> {
  takeApart(item: Item): { label: unknown; tokens: readonly Token[] };
  /** The tokens of the items that it makes are made only if something asks for them. */
  makerIn(context: string): (label: unknown, makeTokens: () => Token[]) => Item;
  /** Whether two contexts give the same labels for tokens that are all `isNeutralWord`. */
  areCompatible(a: string, b: string): boolean;
  /** Whether a word means the same in all compatible contexts. */
  isNeutralWord(text: string): boolean;
}

interface FileParagraphs {
  readonly source: Source;
  /** Those of this state, by where they start. */
  readonly now: Map<number, Paragraph[]>;
  /** Those of the state before, by the start of their text. */
  readonly before: ReadonlyMap<string, readonly Paragraph[]>;
}

const KEY_LENGTH = 80;
const KEPT_PER_PLACE = 8;
const STATES_KEPT = 8;

/**
 * For an editor, the paragraphs of each long file as it was last read. After an edit, only the one that changed is read
 * again: the others are the same tokens at other offsets.
 */
export class Paragraphs<Item> {
  private readonly files = new Map<string, FileParagraphs>();
  private readonly hasOnlyNeutralWords = new WeakMap<Paragraph, boolean>();

  constructor(
    private readonly packer: ItemPacker<Item>,
    private readonly forget: (earlier: Source) => void,
  ) {}

  /** Starts on a state of a file, and gives the one before if that is another. What was made of that must be forgotten. */
  turnTo(source: Source): Source | undefined {
    const { path } = source.file;
    const known = this.files.get(path);
    if (known?.source === source) return undefined;
    const before = new Map<string, Paragraph[]>();
    for (const paragraph of thinned([...new Set([...(known?.now.values() ?? [])].flat())]))
      addTo(before, paragraph.text.slice(0, KEY_LENGTH), paragraph);
    this.files.set(path, { source, now: new Map(), before });
    if (known) this.forget(known.source);
    return known?.source;
  }

  find(
    source: Source,
    at: number,
    end: number,
    context: string,
    holds: (consulted: Consulted) => boolean,
  ): Paragraph | undefined {
    const { now, before } = this.paragraphsOf(source);
    const current = now.get(at);
    const earlier = before.size > 0 ? before.get(source.text.slice(at, at + KEY_LENGTH)) : undefined;
    if (!current && !earlier) return undefined;
    const fits = (each: Paragraph): boolean =>
      at + each.text.length <= end && this.serves(each, context) && holds(each.consulted);
    const isHere = ({ text }: Paragraph): boolean => source.text.slice(at, at + text.length) === text;
    const found = current?.find(fits) ?? earlier?.find((each) => isHere(each) && fits(each));
    if (found && !current?.includes(found)) addAt(now, at, found);
    return found && (found.context === context ? found : { ...found, context });
  }

  /** Undefined for one that is too short to keep. */
  keep(read: ReadParagraph<Item>, context: string): Paragraph | undefined {
    const { source, start, end, consulted } = read;
    if (end - start < KEY_LENGTH) return undefined;
    const texts = new Map<SkippedText, SkippedText>();
    for (const text of read.skipped) texts.set(text, movedText(text, NOWHERE, -start));
    const output = read.output.map(({ item, assumed }) => {
      const { label, tokens } = this.packer.takeApart(item);
      return { label, tokens: packed(tokens, read, texts), assumed };
    });
    const isAnchored = consulted.values.some((value) => (value as Binding)?.macro?.body[0]?.source === source);
    const paragraph: Paragraph = {
      text: ownCopyOf(source.text.slice(start, end)),
      context,
      consulted,
      output,
      skipped: [...texts.values()],
      anchor: isAnchored ? source : undefined,
    };
    addAt(this.paragraphsOf(source).now, start, paragraph);
    return paragraph;
  }

  /** Adds a paragraph to a cached include, as if its text had been read at an offset there. */
  paste({ context, output, skipped }: Paragraph, at: number, include: CachedInclude<Item>): void {
    const to = include.source;
    const texts = new Map<SkippedText, Skipped>();
    for (const text of skipped) {
      const here = movedText(text, to, at);
      texts.set(text, here);
      include.journal.push(here);
    }
    const move = { to, shift: at, texts };
    const make = this.packer.makerIn(context);
    for (const { label, tokens, assumed } of output)
      include.output.push({ kind: "item", item: make(label, () => unpacked(tokens, move)), assumed });
  }

  private serves(paragraph: Paragraph, context: string): boolean {
    const { packer } = this;
    if (paragraph.context === context) return true;
    return (
      packer.areCompatible(paragraph.context, context) &&
      cached(this.hasOnlyNeutralWords, paragraph, () =>
        paragraph.output.every(({ tokens }) => everyText(tokens, packer.isNeutralWord)),
      )
    );
  }

  private paragraphsOf(source: Source): FileParagraphs {
    return this.files.get(source.file.path) as FileParagraphs;
  }
}

function movedText({ start, end, macroText }: SkippedText, source: Source, shift: number): Skipped {
  return { kind: "skipped", source, start: start + shift, end: end + shift, macroText };
}

/** Of the states of the file that paragraphs keep alive, the one with the fewest gives way. */
function thinned(paragraphs: readonly Paragraph[]): readonly Paragraph[] {
  const byAnchor = groupBy(
    paragraphs.filter(({ anchor }) => anchor),
    ({ anchor }) => anchor,
  );
  const [dropped] = byAnchor.size < STATES_KEPT ? [] : bestBy(byAnchor, ([, { length }]) => -length);
  return dropped ? paragraphs.filter(({ anchor }) => anchor !== dropped[0]) : paragraphs;
}

function addAt(byOffset: FileParagraphs["now"], at: number, paragraph: Paragraph): void {
  const alike = cached(byOffset, at, () => []);
  if (alike.push(paragraph) > KEPT_PER_PLACE) alike.shift();
}

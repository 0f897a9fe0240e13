import type { Assumption } from "../model/certainty";
import { bestBy, cached, groupBy } from "../model/collections";
import type { Source } from "../model/source";
import type { SkippedText, Token } from "../model/token";
import type { Binding } from "./macro";
import { NOWHERE, ownCopyOf, type PackedTokens, packed, type Stretch, unpacked } from "./packed-tokens";
import type { Produced, Reading, Skipped } from "./reading";
import type { Consulted } from "./state";

/** Whole declarations with no directive among them, and what came of reading them. */
export interface ReadParagraph<Item> extends Stretch {
  readonly consulted: Consulted;
  readonly output: readonly Produced<Item>[];
  readonly skipped: readonly Skipped[];
}

/** The same, detached from the state of the file that it was read from. */
export interface Paragraph<Item> {
  readonly start: 0;
  readonly end: number;
  readonly text: string;
  readonly consulted: Consulted;
  readonly output: readonly {
    readonly tokens: PackedTokens;
    readonly remake: TakenApart<Item>["remake"];
    readonly assumed: readonly Assumption[];
  }[];
  readonly skipped: readonly SkippedText[];
  /** That state, where the paragraph keeps it alive all the same by using a macro that it defines. */
  readonly anchor: Source | undefined;
}

export interface TakenApart<Item> {
  readonly tokens: readonly Token[];
  /** The same item with other tokens, which are made only if something asks for them. */
  readonly remake: (makeTokens: () => Token[]) => Item;
}

type Shelf<Item> = Map<string, Paragraph<Item>[]>;

/** A paragraph is looked up by this much of its start, and then compared in full. */
const KEY_LENGTH = 80;
const KEPT_PER_KEY = 8;
const STATES_KEPT = 8;

/**
 * For an editor, the paragraphs of each long file as it was last read. After an edit, only the one that changed is read
 * again: the others are the same tokens at other offsets.
 */
export class Paragraphs<Item> {
  private readonly files = new Map<string, { source: Source; now: Shelf<Item>; before: Shelf<Item> }>();

  constructor(
    private readonly takeApart: (item: Item) => TakenApart<Item>,
    private readonly forget: (earlier: Source) => void,
  ) {}

  /**
   * Starts on a state of a file, and gives the one before if that is another. What was made of that must be forgotten,
   * since it holds paragraphs that hold the states before it.
   */
  turnTo(source: Source): Source | undefined {
    const { path } = source.file;
    const known = this.files.get(path);
    if (known?.source === source) return undefined;
    this.files.set(path, { source, now: new Map(), before: known ? thinned(known.now) : new Map() });
    if (known) this.forget(known.source);
    return known?.source;
  }

  find(
    source: Source,
    at: number,
    end: number,
    context: string,
    holds: (consulted: Consulted) => boolean,
  ): Paragraph<Item> | undefined {
    const { now, before } = this.shelvesOf(source);
    const key = keyOf(source, at, context);
    const fits = (each: Paragraph<Item>): boolean =>
      at + each.text.length <= end &&
      source.text.slice(at, at + each.text.length) === each.text &&
      holds(each.consulted);
    const current = now.get(key)?.find(fits);
    const earlier = current ? undefined : before.get(key)?.find(fits);
    if (earlier) shelve(now, key, earlier);
    return current ?? earlier;
  }

  /** Undefined for one that is too short to keep. */
  keep(read: ReadParagraph<Item>, context: string): Paragraph<Item> | undefined {
    const { source, start, end, consulted } = read;
    if (end - start < KEY_LENGTH) return undefined;
    const texts = new Map<SkippedText, SkippedText>(
      read.skipped.map((text) => [
        text,
        { source: NOWHERE, start: text.start - start, end: text.end - start, macroText: text.macroText },
      ]),
    );
    const output = read.output.map(({ item, assumed }) => {
      const { tokens, remake } = this.takeApart(item);
      return { tokens: packed(tokens, read, texts), remake, assumed };
    });
    const isAnchored = consulted.values.some((value) => (value as Binding)?.macro?.body[0]?.source === source);
    const paragraph: Paragraph<Item> = {
      start: 0,
      end: end - start,
      text: ownCopyOf(source.text.slice(start, end)),
      consulted,
      output,
      skipped: [...texts.values()],
      anchor: isAnchored ? source : undefined,
    };
    shelve(this.shelvesOf(source).now, keyOf(source, start, context), paragraph);
    return paragraph;
  }

  /** Adds a paragraph to a reading, as if its text had been read at an offset there. */
  paste({ output, skipped }: Paragraph<Item>, at: number, reading: Reading<Item>): void {
    const to = reading.source;
    const texts = new Map<SkippedText, Skipped>();
    for (const text of skipped) {
      const here: Skipped = {
        kind: "skipped",
        source: to,
        start: text.start + at,
        end: text.end + at,
        macroText: text.macroText,
      };
      texts.set(text, here);
      reading.journal.push(here);
    }
    const move = { to, shift: at, texts };
    for (const { tokens, remake, assumed } of output)
      reading.output.push({ kind: "item", item: remake(() => unpacked(tokens, move)), assumed });
  }

  private shelvesOf(source: Source): { now: Shelf<Item>; before: Shelf<Item> } {
    return this.files.get(source.file.path) as { now: Shelf<Item>; before: Shelf<Item> };
  }
}

/** Of the states of the file that paragraphs keep alive, the one with the fewest gives way. */
function thinned<Item>(shelf: Shelf<Item>): Shelf<Item> {
  const anchored = [...shelf.values()].flat().filter(({ anchor }) => anchor);
  const byAnchor = groupBy(anchored, ({ anchor }) => anchor);
  const [dropped] = byAnchor.size < STATES_KEPT ? [] : bestBy(byAnchor, ([, { length }]) => -length);
  if (dropped)
    for (const [key, alike] of shelf)
      shelf.set(
        key,
        alike.filter(({ anchor }) => anchor !== dropped[0]),
      );
  return shelf;
}

function keyOf({ text }: Source, at: number, context: string): string {
  return context + text.slice(at, at + KEY_LENGTH);
}

function shelve<Item>(shelf: Shelf<Item>, key: string, paragraph: Paragraph<Item>): void {
  const alike = cached(shelf, key, () => []);
  if (alike.push(paragraph) > KEPT_PER_KEY) alike.shift();
}

import { bestBy, cached, groupBy } from "../model/collections";
import type { Source } from "../model/source";
import { type SkippedText, Token } from "../model/token";
import type { Produced, Reading, Skipped } from "./reading";
import type { Consulted } from "./state";

/** Whole declarations with no directive among them, and what came of reading them. */
export interface Paragraph<Item> {
  readonly source: Source;
  readonly start: number;
  readonly end: number;
  readonly consulted: Consulted;
  readonly output: readonly Produced<Item>[];
  readonly skipped: readonly Skipped[];
}

/** The same item with other tokens, which are made only if something asks for them. */
export type MoveItem<Item> = (item: Item, move: (tokens: readonly Token[]) => Token[]) => Item;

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
    private readonly moveItem: MoveItem<Item>,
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
      at + each.end - each.start <= end &&
      source.text.slice(at, at + each.end - each.start) === each.source.text.slice(each.start, each.end) &&
      holds(each.consulted);
    const current = now.get(key)?.find(fits);
    const earlier = current ? undefined : before.get(key)?.find(fits);
    if (earlier) shelve(now, key, earlier);
    return current ?? earlier;
  }

  keep(paragraph: Paragraph<Item>, context: string): void {
    const { source, start, end } = paragraph;
    if (end - start >= KEY_LENGTH) shelve(this.shelvesOf(source).now, keyOf(source, start, context), paragraph);
  }

  /** Adds a paragraph to a reading, as if its text had been read at an offset there. */
  paste({ source, start, end, output, skipped }: Paragraph<Item>, at: number, reading: Reading<Item>): void {
    const shift = at - start;
    const to = reading.source;
    const texts = new Map<SkippedText, Skipped>(
      skipped.map((text) => [text, { kind: "skipped", source: to, start: text.start + shift, end: text.end + shift }]),
    );
    const moved = (token: Token): Token => {
      // What a macro's body gave stays where it is written, and only the place of the call moves.
      const isHere = token.source === source && start <= token.offset && token.offset < end;
      const copy = new Token(
        token.kind,
        token.text,
        isHere ? to : token.source,
        token.offset + (isHere ? shift : 0),
        token.spaceBefore,
      );
      const { site, painted, detail } = token;
      copy.site = site && moved(site);
      copy.painted = painted;
      copy.detail = detail && {
        packing: detail.packing,
        contents: detail.contents?.map((part) => (part instanceof Token ? moved(part) : (texts.get(part) as Skipped))),
        stringised: detail.stringised?.map(moved),
      };
      return copy;
    };
    const move = (tokens: readonly Token[]): Token[] => tokens.map(moved);
    for (const { item, assumed } of output)
      reading.output.push({ kind: "item", item: this.moveItem(item, move), assumed });
    for (const text of texts.values()) reading.journal.push(text);
  }

  private shelvesOf(source: Source): { now: Shelf<Item>; before: Shelf<Item> } {
    return this.files.get(source.file.path) as { now: Shelf<Item>; before: Shelf<Item> };
  }
}

/** A paragraph keeps alive the state of the file that it was read from. The state with the fewest gives way. */
function thinned<Item>(shelf: Shelf<Item>): Shelf<Item> {
  const bySource = groupBy([...shelf.values()].flat(), ({ source }) => source);
  const [dropped] = bySource.size < STATES_KEPT ? [] : bestBy(bySource, ([, { length }]) => -length);
  if (dropped)
    for (const [key, alike] of shelf)
      shelf.set(
        key,
        alike.filter(({ source }) => source !== dropped[0]),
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

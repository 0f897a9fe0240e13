import type { CachedInclude, Consumer } from "./cached-include";
import type { Paragraph, Paragraphs } from "./paragraphs";
import type { Consulted, State } from "./state";

const PARAGRAPH_LENGTH = 3000;

/** Fills one cached include of a long file from the paragraphs that are known, and records the others. */
export class ParagraphRun<Item> {
  constructor(
    private readonly paragraphs: Paragraphs<Item>,
    private readonly include: CachedInclude<Item>,
    private readonly state: State,
    private readonly consumer: Consumer<Item>,
  ) {}

  /** Gives the length of the known paragraph that starts at an offset; 0 if there is none. */
  paste(at: number, textEnd: number, context: string): number {
    const paragraph = this.paragraphAt(at, textEnd, context);
    if (!paragraph) return 0;
    this.state.replay(paragraph.consulted, []);
    this.paragraphs.paste(paragraph, at, this.include);
    return paragraph.text.length;
  }

  /** `read` asks between declarations whether to go on, and gives where it stopped, unless a directive came first. */
  record(
    start: number,
    context: string,
    read: (mayGoOn: (at: number, textEnd: number) => boolean) => number | undefined,
  ): void {
    const { source, output, journal } = this.include;
    const [outputBefore, journalBefore, consumerContext] = [output.length, journal.length, this.consumer.context];
    const mayGoOn = (at: number, textEnd: number): boolean =>
      at - start < PARAGRAPH_LENGTH &&
      this.consumer.context === consumerContext &&
      !this.paragraphAt(at, textEnd, context);
    let end: number | undefined;
    const consulted = this.state.record(() => {
      end = read(mayGoOn);
    });
    const skipped = journal.slice(journalBefore);
    // What changes the state, or knows its own line, does not mean the same elsewhere.
    const isMovable =
      this.consumer.context === consumerContext && !consulted.slots.includes(this.state.macroSlot("__LINE__"));
    if (end === undefined || !isMovable || !skipped.every((each) => each.kind === "skipped")) return;
    const items = output.slice(outputBefore).filter((each) => each.kind === "item");
    const { paragraphs } = this;
    const kept = paragraphs.keep({ source, start, end, consulted, output: items, skipped }, consumerContext + context);
    if (!kept) return;
    // In its packed form, so that the tokens die young.
    output.length = outputBefore;
    journal.length = journalBefore;
    paragraphs.paste(kept, start, this.include);
  }

  private paragraphAt(at: number, textEnd: number, context: string): Paragraph | undefined {
    const holds = (consulted: Consulted): boolean => this.state.stillHolds(consulted);
    return this.paragraphs.find(this.include.source, at, textEnd, this.consumer.context + context, holds);
  }
}

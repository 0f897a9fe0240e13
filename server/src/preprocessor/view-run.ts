import { type Assumption, mergeAssumptions, NO_ASSUMPTIONS, Unresolved } from "../model/certainty";
import { cached } from "../model/collections";
import { LIMITS, TooCostly } from "../model/limits";
import type { Source } from "../model/source";
import type { SkippedText, Token } from "../model/token";
import { systemsWithHeader } from "../targets/headers/system";
import type { Target } from "../targets/target";
import {
  type CachedInclude,
  type Consumer,
  changesOf,
  holdsUnder,
  type Lookup,
  type Note,
  newInclude,
  type Skipped,
} from "./cached-include";
import { Environment } from "./environment";
import { FileReader } from "./file-reader";
import type { HeaderName, IncludeSearch } from "./includes";
import { outlineOf } from "./outline";
import { ParagraphRun } from "./paragraph-run";
import type { Paragraphs } from "./paragraphs";
import type { Consulted, Slot, State } from "./state";

export interface CacheEntry<Item> {
  readonly consulted: Consulted;
  readonly include: CachedInclude<Item>;
  /** The includes and tokens within it, which count against the limits each time that it is reused. */
  readonly includeCount: number;
  readonly tokenCount: number;
}

/** By file, and then by the context in which it was read. */
export type IncludeCache<Item> = WeakMap<Source, Map<string, CacheEntry<Item>[]>>;

interface OpenBlock {
  readonly opener: Token;
  readonly contents: (Token | SkippedText)[];
  /** Those of the declaration so far; what the block itself assumes does not shape it. */
  readonly assumed: readonly Assumption[];
  depth: number;
}

const ENTRIES_KEPT_PER_CONTEXT = 32;

export function assumptionsKey(assumed: readonly Assumption[]): string {
  return assumed.map(({ macro, value }) => `|${macro}=${value}`).join("");
}

/** The preprocessing of one view. It reuses a cached include wherever the state that it consulted recurs. */
export class ViewRun<Item> {
  readonly environment: Environment;
  block: OpenBlock | undefined;
  private current: CachedInclude<Item>;
  private depth = 0;
  private includeCount = 0;
  private tokenCount = 0;
  private readonly targetSlot: Slot<Target>;

  constructor(
    readonly root: CachedInclude<Item>,
    private readonly state: State,
    private readonly store: IncludeCache<Item>,
    private readonly consumer: Consumer<Item>,
    private readonly setting: {
      readonly target: Target;
      readonly cpp: boolean;
      readonly search: IncludeSearch;
      readonly paragraphs?: Paragraphs<Item>;
    },
  ) {
    this.current = root;
    this.environment = new Environment(state, (change) => this.current.journal.push(change));
    this.targetSlot = state.slot("target");
    state.write(this.targetSlot, setting.target);
  }

  get isCpp(): boolean {
    return this.setting.cpp;
  }

  target(): Target {
    this.state.read(this.targetSlot);
    return this.setting.target;
  }

  findHeader(...question: Lookup["question"]): Lookup["found"] {
    const found = this.setting.search.find(...question);
    this.current.lookups.push({ question, found });
    return found;
  }

  hasHeader(header: HeaderName, from: Source, next: boolean): boolean {
    const systems = header.angled ? systemsWithHeader(header.name) : undefined;
    if (systems && !systems.includes(this.target().system)) return false;
    return this.findHeader(header, from, next) !== "missing";
  }

  get betweenItems(): boolean {
    return !this.block && this.consumer.idle;
  }

  include(source: Source, assumed: readonly Assumption[], remember = true): void {
    const { guard } = outlineOf(source);
    if (this.state.read(this.onceSlot(source))) return;
    if (guard !== undefined && this.state.read(this.state.macroSlot(guard))?.macro) return;
    if (this.depth >= LIMITS.includeDepth) throw new Unresolved(`includes nest more than ${LIMITS.includeDepth} deep`);
    this.countIncludes(1);
    const read = (): boolean => {
      this.depth++;
      new FileReader(source, this, assumed).read();
      this.depth--;
      return true;
    };
    const fresh = newInclude<Item>(source);
    this.append(
      remember && this.betweenItems
        ? this.recallOrRead(fresh, assumptionsKey(assumed), read)
        : this.readInto(fresh, read),
    );
  }

  private countIncludes(count: number): void {
    this.includeCount += count;
    if (this.includeCount > LIMITS.includesPerView)
      throw new TooCostly(`it includes files more than ${LIMITS.includesPerView} times`);
  }

  countTokens(count: number): void {
    this.tokenCount += count;
    if (this.tokenCount > LIMITS.tokensPerView)
      throw new TooCostly(`with its headers, it has more than ${LIMITS.tokensPerView} tokens`);
  }

  /**
   * A stretch of the current file as a cached include of its own. The context tells where it starts, and under what.
   * `read` tells whether its result may be reused.
   */
  shareStretch(source: Source, context: string, read: () => boolean): void {
    this.append(this.recallOrRead(newInclude(source, true), ` from ${context}`, read));
  }

  /** For the current file. Undefined where paragraphs are not kept. */
  startParagraphs(): ParagraphRun<Item> | undefined {
    const { paragraphs } = this.setting;
    const earlier = paragraphs?.turnTo(this.current.source);
    if (earlier) this.store.delete(earlier);
    return paragraphs && new ParagraphRun(paragraphs, this.current, this.state, this.consumer);
  }

  private append(include: CachedInclude<Item>): void {
    this.current.output.push(include);
    this.current.journal.push(include);
  }

  /** Gives a known cached include, or else the empty one that it is given, filled. */
  private recallOrRead(include: CachedInclude<Item>, ownContext: string, read: () => boolean): CachedInclude<Item> {
    const consumerContext = this.consumer.context;
    const byContext = cached(this.store, include.source, () => new Map());
    const stored = cached(byContext, consumerContext + ownContext, () => []);
    const at = stored.findLastIndex((entry) => this.state.stillHolds(entry.consulted));
    const known = stored[at];
    if (known && !holdsUnder(known.include, this.setting.search)) stored.splice(at, 1);
    else if (known) {
      this.countIncludes(known.includeCount);
      this.countTokens(known.tokenCount);
      this.state.replay(known.consulted, changesOf(known.include));
      return known.include;
    }
    let isReusable = false;
    const [includesBefore, tokensBefore] = [this.includeCount, this.tokenCount];
    const consulted = this.state.record(() =>
      this.readInto(include, () => {
        isReusable = read();
      }),
    );
    const [includeCount, tokenCount] = [this.includeCount - includesBefore, this.tokenCount - tokensBefore];
    if (isReusable && this.betweenItems && this.consumer.context === consumerContext) {
      if (stored.push({ consulted, include, includeCount, tokenCount }) > ENTRIES_KEPT_PER_CONTEXT) stored.shift();
    }
    return include;
  }

  private readInto(include: CachedInclude<Item>, read: () => void): CachedInclude<Item> {
    const outer = this.current;
    this.current = include;
    read();
    this.current = outer;
    return include;
  }

  markOnce(source: Source): void {
    this.environment.set(this.onceSlot(source), true);
  }

  private onceSlot(source: Source): Slot<boolean> {
    return this.state.slot(`once ${source.file.path}`);
  }

  emit(token: Token, enclosing: readonly Assumption[]): void {
    const { block, environment } = this;
    this.countTokens(1);
    if (!block) {
      if (token.text !== "{" || !this.consumer.skipsBlock()) this.deliver(token, enclosing);
      else this.block = { opener: token, contents: [], assumed: environment.assumed, depth: 1 };
      return;
    }
    if (token.text === "{") block.depth++;
    if (token.text === "}" && --block.depth === 0) this.closeBlock(block, enclosing);
    else block.contents.push(token);
  }

  /** Stands in for text that we do not have, so that the declaration around it is not taken at face value. */
  emitUnknown(at: Token | undefined, description: string): void {
    if (at) this.emit(at.copy("punctuation", description), NO_ASSUMPTIONS);
  }

  skip(text: Skipped): void {
    if (text.start === text.end) return;
    this.block?.contents.push(text);
    this.current.journal.push(text);
  }

  note(note: Note): void {
    this.current.notes.push(note);
  }

  finish(): void {
    if (this.block) {
      this.note({ kind: "malformed", message: "a '{' is never closed", span: this.block.opener.span });
      this.closeBlock(this.block, NO_ASSUMPTIONS);
    }
    for (const item of this.consumer.finish()) {
      this.root.output.push({ kind: "item", item, assumed: this.environment.assumed });
    }
  }

  private closeBlock({ opener, contents, assumed }: OpenBlock, enclosing: readonly Assumption[]): void {
    const token = opener.copy("block", "{...}");
    token.detail = { contents: contents.slice() };
    this.block = undefined;
    this.environment.assumed = assumed;
    this.deliver(token, enclosing);
  }

  private deliver(token: Token, enclosing: readonly Assumption[]): void {
    const item = this.consumer.push(token);
    if (item !== undefined) {
      this.current.output.push({ kind: "item", item, assumed: mergeAssumptions(enclosing, this.environment.assumed) });
    }
    if (!this.consumer.idle) return;
    this.environment.assumed = NO_ASSUMPTIONS;
    if (this.consumer.scopeDepth > LIMITS.nesting)
      throw new Unresolved(`namespaces nest more than ${LIMITS.nesting} deep`);
  }
}

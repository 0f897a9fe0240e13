import { FrontEnd } from "../languages/c-family/front-end";
import type { Grammar } from "../languages/c-family/grammar";
import { ChunkPacker } from "../languages/c-family/moved-chunk";
import { GlslFrontEnd } from "../languages/glsl/front-end";
import { HlslFrontEnd } from "../languages/hlsl/front-end";
import type { LayoutEngine } from "../layout/engine";
import { cached } from "../model/collections";
import type { Source } from "../model/source";
import type { Chunk } from "../model/unit";
import { holdsUnder } from "../preprocessor/cached-include";
import type { IncludeSearch } from "../preprocessor/includes";
import { Paragraphs } from "../preprocessor/paragraphs";
import type { Semantics } from "../semantics/semantics";
import type { ShaderView } from "./shaders/shader-view";
import type { View } from "./view";
import type { Workspace } from "./workspace";

/** What a workspace hands on to the next state of its files. All of it is checked against those files before use. */
export class Cache {
  readonly frontEnd: FrontEnd;
  readonly glsl = new GlslFrontEnd();
  readonly hlsl = new HlslFrontEnd();
  readonly shaderViews = new WeakMap<Source, Map<string, ShaderView>>();
  readonly engines = new Map<string, LayoutEngine>();
  readonly semantics = new Map<LayoutEngine, Semantics>();
  /** What outlives a workspace goes through this one, so that it keeps no earlier one alive. */
  latest: Workspace | undefined;
  /** Called between long steps, where the caller may answer questions or throw to stop the work. */
  pause: () => void = () => {};
  /** Set where the files are going to be edited. */
  paragraphs: Paragraphs<Chunk> | undefined;
  private readonly views = new WeakMap<Source, Map<string, View>>();
  private readonly sourceIds = new WeakMap<Source, number>();
  private sourceCount = 0;

  constructor(private readonly grammar: Grammar) {
    this.frontEnd = new FrontEnd(grammar);
  }

  expectEdits(): void {
    this.paragraphs = new Paragraphs<Chunk>(new ChunkPacker(this.grammar), (earlier) => this.views.delete(earlier));
  }

  idOf(source: Source): number {
    return cached(this.sourceIds, source, () => this.sourceCount++);
  }

  /** The view that was last read under a key, if every include in it still finds the same text. */
  view(main: Source, key: string, search: IncludeSearch, read: () => View): View {
    const views = cached(this.views, main, () => new Map());
    const known = views.get(key);
    if (known && holdsUnder(known.unit.root, search)) return known;
    if (!main.file.builtIn) this.pause();
    const view = read();
    views.delete(key);
    views.set(key, view);
    // Typing in a build option or a joined source makes a new key each time.
    if (views.size > VIEWS_KEPT_PER_FILE) views.delete(views.keys().next().value as string);
    return view;
  }
}

const VIEWS_KEPT_PER_FILE = 32;

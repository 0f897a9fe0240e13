import { attempt, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { holdsUnder } from "../../preprocessor/cached-include";
import { hlslTargets } from "../../targets/shaders";
import type { Workspace } from "../workspace";
import { HlslBuilds } from "./hlsl-builds";
import { type ShaderOptions, ShaderView } from "./shader-view";

/** Typing in a host's string makes a new key each time. */
const VIEWS_KEPT_PER_FILE = 64;

/** The shaders of a workspace, each read once for a set of options. */
export class ShaderViews {
  private readonly views = new Map<Source, Map<string, ShaderView | Unresolved>>();

  readonly hlslBuilds: HlslBuilds;

  constructor(private readonly workspace: Workspace) {
    this.hlslBuilds = new HlslBuilds(workspace);
  }

  /** Undefined if the file passes a limit, which is then among the files' problems. */
  of(asked: ShaderOptions): ShaderView | undefined {
    const isHlsl = hlslTargets.includes(asked.target);
    const options = isHlsl ? { compiledWith: this.hlslBuilds.optionsOf(asked.main), ...asked } : asked;
    const { cache, files, flags } = this.workspace;
    const { main, target, defines = [], prefix = [] } = options;
    const prefixIds = prefix.map((each) => cache.idOf(each));
    const key = JSON.stringify([target.name, defines, prefixIds, options.compiledWith, flags.project.variant]);
    const known = cached(this.views, main, () => new Map());
    // A file that is too costly in one view is not tried in the others.
    const refusal = known.get("refused");
    const view = refusal ?? cached(known, key, () => attempt(() => this.recall(options, key)));
    if (!(view instanceof Unresolved)) return view;
    known.set("refused", view);
    files.report(main.file.path, view.reason);
    return undefined;
  }

  private recall(options: ShaderOptions, key: string): ShaderView {
    const { cache, files, flags, graph } = this.workspace;
    const { main, target, defines = [], prefix = [] } = options;
    // A host's compile command says nothing of the shaders in its strings.
    const own = flags.project.forFile(main, target);
    const search = this.workspace.searchIn(own.folders);
    const kept = cached(cache.shaderViews, main, () => new Map());
    let view = kept.get(key);
    if (!view?.unit.roots.every((root) => holdsUnder(root, search))) {
      cache.pause();
      const all = [...defines, ...own.defines, ...flags.defines];
      const request = { main, target, prefix, defines: all, search };
      const unit = options.compiledWith
        ? cache.hlsl.read({ ...request, options: options.compiledWith })
        : cache.glsl.read({ ...request, reached: graph.reachedFrom(main) });
      view = new ShaderView(options, unit);
      if (kept.size >= VIEWS_KEPT_PER_FILE) kept.clear();
      kept.set(key, view);
    }
    // A shader in a string is often a piece that the host completes at run time, and no fault of the file.
    for (const note of files.source(main.file.path) === main ? view.unit.notes : []) {
      if (note.kind !== "malformed") continue;
      const { file, offset } = note.span;
      files.report(file.path, `line ${file.positionAt(offset).line}: ${note.message}`);
    }
    return view;
  }
}

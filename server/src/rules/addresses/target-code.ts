import { isLibraryHeader, type Routine, routinesIn } from "../../flow/routines";
import { cached, type Group } from "../../model/collections";
import type { Source } from "../../model/source";
import type { Target } from "../../targets/target";
import { mayMatter } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import { CastScan } from "./cast-scan";
import { syntaxOf } from "./function-syntax";

/** The functions that are compiled for one target. Each source is read in the first view that holds it. */
export class TargetCode {
  readonly target: Target;
  readonly scan: CastScan;
  private readonly views = new Map<Source, View>();
  private readonly routines = new Map<Source, readonly Routine[]>();
  private readonly possibleCallers = new Map<string, readonly Source[]>();
  private wideners: readonly Routine[] | undefined;

  /** `views` are all for one target. */
  constructor(views: Group<View>) {
    this.target = views[0].target;
    // A main file is read in its own view, even if another includes it.
    for (const view of views)
      if (!this.views.has(view.compileOptions.main)) this.views.set(view.compileOptions.main, view);
    for (const view of views)
      for (const source of view.unit.sources)
        if (!isLibraryHeader(source.file) && !this.views.has(source)) this.views.set(source, view);
    this.scan = new CastScan(this.sources, views);
  }

  get sources(): Source[] {
    return [...this.views.keys()];
  }

  routinesIn(source: Source): readonly Routine[] {
    return cached(this.routines, source, () => routinesIn(source, this.views.get(source) as View));
  }

  /** Every function, less some that cannot widen a pointer. */
  possibleWideners(): readonly Routine[] {
    this.wideners ??= [...this.views]
      .filter(([source, view]) => mayMatter(() => this.scan.sourceMayWiden(source, view)))
      .flatMap(([source]) => this.routinesIn(source))
      .filter((routine) => mayMatter(() => this.scan.functionMayWiden(routine)));
    return this.wideners;
  }

  /** Whether several units see a function's body. */
  isShared(routine: Routine): boolean {
    const home = sourceOf(routine);
    const seeing = [...this.views.values()].filter(({ unit }) => unit.sources.includes(home));
    return new Set(seeing.map(({ compileOptions }) => compileOptions.main)).size > 1;
  }

  /** The functions that name another and can see its body. Each is read only when it is asked for. */
  *callersOf(callee: Routine): Generator<Routine> {
    const { name, key } = callee;
    const home = sourceOf(callee);
    const mention = this.scan.mentionOf(name);
    const sources = cached(this.possibleCallers, key, () =>
      [...this.views]
        .filter(([source, { unit }]) => unit.sources.includes(home) && mayMatter(() => mention.test(source.text)))
        .map(([source]) => source),
    );
    for (const source of sources)
      for (const routine of this.routinesIn(source))
        if (routine.key !== key && mayMatter(() => mention.test(routine.text)) && syntaxOf(routine).names.has(name))
          yield routine;
  }
}

function sourceOf({ definition, view }: Routine): Source {
  return view.unit.sources.find(({ file }) => file === definition.block.span.file) ?? view.compileOptions.main;
}

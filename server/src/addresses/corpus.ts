import { isLibraryHeader, type Routine, routinesIn } from "../flow/routines";
import { cached, type Group } from "../model/collections";
import type { Source } from "../model/source";
import type { Target } from "../targets/target";
import type { View } from "../workspace/view";
import { widenersIn, wordsOf } from "./suspects";

/** How many callers are run, one, two and three calls up. */
const MOST_CALLERS = [12, 3, 2];

/** The code that is compiled for one target. Each source is read in the first view that holds it. */
export class Corpus {
  readonly target: Target;
  private readonly homes = new Map<Source, View>();
  private readonly routines = new Map<Source, readonly Routine[]>();
  private readonly callers = new Map<string, readonly Source[]>();

  /** `views` are all for one target. With `mainsOnly`, the headers' own functions are left out. */
  constructor(views: Group<View>, mainsOnly = false) {
    this.target = views[0].target;
    // A main file is read in its own view, even if another includes it.
    for (const view of views) if (!this.homes.has(view.recipe.main)) this.homes.set(view.recipe.main, view);
    for (const view of mainsOnly ? [] : views)
      for (const source of view.unit.sources)
        if (!isLibraryHeader(source.file) && !this.homes.has(source)) this.homes.set(source, view);
  }

  get sources(): Source[] {
    return [...this.homes.keys()];
  }

  routinesIn(source: Source): readonly Routine[] {
    return cached(this.routines, source, () => routinesIn(source, this.homes.get(source) as View));
  }

  wideners(): Routine[] {
    return [...this.homes].flatMap(([source, view]) => widenersIn(source, view));
  }

  /** The functions that name another and can see its body. Undefined if they are too many to run. */
  callersOf(callee: Routine, callsClimbed: number): Routine[] | undefined {
    const most = MOST_CALLERS[callsClimbed];
    if (most === undefined) return undefined;
    const { name, key, definition, view } = callee;
    const home = view.unit.sources.find(({ file }) => file === definition.block.span.file) ?? view.recipe.main;
    const sources = cached(this.callers, key, () =>
      [...this.homes].flatMap(([source, { unit }]) =>
        unit.sources.includes(home) && source.text.includes(name) ? source : [],
      ),
    );
    const found: Routine[] = [];
    for (const source of sources) {
      for (const routine of this.routinesIn(source))
        if (routine.key !== key && routine.text.includes(name) && wordsOf(routine).has(name)) found.push(routine);
      if (found.length > most) return undefined;
    }
    return found;
  }
}

import { isLibraryHeader, type Routine, routinesIn } from "../../flow/routines";
import { cached, type Group } from "../../model/collections";
import type { Source, SourceFile } from "../../model/source";
import type { Target } from "../../targets/target";
import type { View } from "../../workspace/view";
import { widenersIn, wordsOf } from "./suspects";

/** How many callers are run, one, two and three calls up. */
const MOST_CALLERS = [12, 3, 2];
const MOST_CLIMBS = 24;
const MOST_CLIMBS_IN_LONG_FILE = 6;
const LONG_FILE = 12_000;

/** The code that is compiled for one target. Each source is read in the first view that holds it. */
export class Corpus {
  readonly target: Target;
  private readonly climbs = new Map<SourceFile, number>();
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

  /** Counts a search of callers against the file that holds the cast. */
  mayClimbFrom({ definition }: Routine): boolean {
    const { file } = definition.name.span;
    const climbs = (this.climbs.get(file) ?? 0) + 1;
    this.climbs.set(file, climbs);
    return climbs <= (file.text.length > LONG_FILE ? MOST_CLIMBS_IN_LONG_FILE : MOST_CLIMBS);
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

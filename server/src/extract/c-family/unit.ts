import { type Routine, routinesIn, routinesNamed, routinesOf } from "../../flow/routines";
import type { FunctionFact, Statement } from "../../index/summary";
import type { ClassFact, ClassType, ExtentFact } from "../../index/types";
import { ifCertain } from "../../model/certainty";
import { cached, type Group, groupBy, uniqueBy } from "../../model/collections";
import { type Source, spanKey } from "../../model/source";
import type { Type } from "../../model/types";
import type { View } from "../../workspace/view";
import { classFactOf, extentFactOf } from "./classes";
import { type Head, headOf, nameOf } from "./heads";
import { summaryOf } from "./statements";
import { TypeReader } from "./types";

const units = new WeakMap<View, UnitFacts>();

/** The facts of one view. They last as long as it does, so an edit to another file does not extract them again. */
export class UnitFacts {
  readonly types: TypeReader;
  readonly path: string;
  private readonly heads = new Map<string, Head>();
  private readonly bodies = new Map<string, Statement | null>();
  private readonly classes = new Map<number, ClassFact | null>();
  private readonly named = new Map<string, readonly FunctionFact[]>();
  private readonly written = new Map<Source, ReadonlyMap<string, Group<Routine>>>();

  static of(view: View): UnitFacts {
    return cached(units, view, () => new UnitFacts(view));
  }

  private constructor(readonly view: View) {
    this.path = view.compileOptions.main.file.path;
    this.types = new TypeReader(view, this.path);
  }

  functionsWrittenIn(source: Source, isWanted: (routine: Routine) => boolean): FunctionFact[] {
    return this.factsOf(routinesIn(source, this.view).filter(isWanted));
  }

  functionsNamed(name: string, holder: ClassType | undefined): readonly FunctionFact[] {
    return cached(this.named, `${name} ${holder?.key}`, () => {
      const outside = routinesNamed(/^operator[(<]/.test(name) ? "operator" : name, this.view);
      const all = this.factsOf([...this.methodsInside(holder), ...outside].filter((each) => nameOf(each) === name));
      const own = all.filter((each) => (each.holder?.kind === "class" ? each.holder.key : undefined) === holder?.key);
      return uniqueBy(own, ({ key }) => key);
    });
  }

  bodyOf({ key }: FunctionFact): Statement | undefined {
    const head = this.heads.get(key);
    const read = (): Statement | null => (head && ifCertain(() => summaryOf(head, this.types))) ?? null;
    return cached(this.bodies, key, read) ?? undefined;
  }

  classOf({ id }: ClassType): ClassFact | undefined {
    const definition = this.types.definitions[id];
    const read = (): ClassFact | null =>
      (definition && ifCertain(() => classFactOf(definition, this.view, this.types))) ?? null;
    return cached(this.classes, id, read) ?? undefined;
  }

  extentOf({ id }: ClassType): ExtentFact | undefined {
    const definition = this.types.definitions[id];
    return definition && extentFactOf(definition, this.view, this.types);
  }

  /** The view's own type, for comparing layouts. */
  typeBehind({ id }: ClassType): Type | undefined {
    return this.types.definitions[id]?.type;
  }

  /** Whether another view of the file has a function with the same code, once its conditionals are applied. */
  hasSameText({ key }: FunctionFact, other: View): boolean {
    const routine = this.heads.get(key)?.routine;
    const file = routine?.definition.name.span.file;
    const source = other.unit.sources.find((each) => each.file === file);
    const twin =
      source &&
      cached(UnitFacts.of(other).written, source, () => groupBy(routinesIn(source, other), (each) => each.key));
    return twin?.get(key)?.[0].text === routine?.text;
  }

  private methodsInside(holder: ClassType | undefined): readonly Routine[] {
    const definition = holder && this.types.definitions[holder.id];
    const entry = definition?.scope.entry;
    if (!definition || !entry) return [];
    const end = spanKey(definition.syntax.end.span);
    return routinesOf(entry, this.view).filter(({ inClass }) => inClass && spanKey(inClass.end.span) === end);
  }

  private factsOf(routines: readonly Routine[]): FunctionFact[] {
    return routines.flatMap((routine) => {
      const read = (): Head => headOf(routine, this.path, this.types);
      return routine.runsOnDevice ? [] : (ifCertain(() => cached(this.heads, routine.key, read))?.fact ?? []);
    });
  }
}

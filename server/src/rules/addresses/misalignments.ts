import type { Routine } from "../../flow/routines";
import { groupBy, unique, uniqueBy } from "../../model/collections";
import { countOf } from "../../model/text";
import { noteSkipped } from "../../workspace/skipped";
import { mayMatter } from "../../workspace/text-scan";
import { type CastId, type Misalignment, runChain } from "./accesses";
import { syntaxOf } from "./function-syntax";
import type { TargetCode } from "./target-code";

type Faults = Map<CastId, Misalignment[]>;

const MOST_STEPS = 30_000;
/** For the callers of a function in which nothing has been found. Nearly all of these searches find nothing. */
const MOST_STEPS_WITHOUT_FAULT = 6000;

export function misalignmentsIn(targets: readonly TargetCode[]): Misalignment[] {
  // A function that is sound on one target is not run again for another on which it must come out the same.
  const sound = new Set<string>();
  const unfinished: Routine[] = [];
  const all = targets.flatMap((code) =>
    code.possibleWideners().flatMap((routine) => {
      const { pointerBits, scalars } = code.target;
      const longBits = code.scan.mayUseLong(routine) ? scalars.long?.sizeBits : "";
      const key = `${pointerBits} ${longBits} ${routine.key} ${routine.text}`;
      if (!mayMatter(() => !sound.has(key))) return [];
      const search = new CallerSearch(routine, code);
      const faults = search.faults();
      if (faults.length === 0) sound.add(key);
      if (search.isCutShort) unfinished.push(routine);
      return faults;
    }),
  );
  noteUnfinished(unfinished);
  return all;
}

/** One note for each file. */
function noteUnfinished(routines: readonly Routine[]): void {
  const distinct = uniqueBy(routines, ({ key }) => key);
  for (const [first, ...others] of groupBy(distinct, ({ definition }) => definition.name.span.file).values()) {
    const more = others.length > 0 ? ` and ${countOf(others.length, "more function")}` : "";
    noteSkipped(first.view, {
      span: first.definition.name.span,
      reason: `the casts in '${first.name}'${more} were checked only in part: the code or its callers take too many steps`,
      isMinor: true,
    });
  }
}

/** Judges the casts of one function. Where they depend on its arguments, its callers have the last word. */
class CallerSearch {
  isCutShort = false;
  /** Taken by the callers, at any remove. */
  private steps = 0;
  private mostSteps = MOST_STEPS_WITHOUT_FAULT;

  constructor(
    private readonly home: Routine,
    private readonly code: TargetCode,
  ) {}

  faults(): Misalignment[] {
    return [...this.faultsThrough([this.home], () => true).values()].flat();
  }

  /** `chain` holds the calls that lead to the casts, outermost first. `isWanted` tells those that are not yet decided. */
  private faultsThrough(chain: readonly [Routine, ...Routine[]], isWanted: (cast: CastId) => boolean): Faults {
    const [routine, callee] = chain;
    const run = runChain(chain, callee ? this.mostSteps - this.steps : MOST_STEPS);
    if (callee) this.steps += run.steps;
    const outcomes = new Map([...run.outcomes].filter(([cast]) => isWanted(cast)));
    const faults: Faults = new Map(Array.from(outcomes, ([cast, { fault }]) => [cast, fault ? [fault] : []]));
    if ([...outcomes.values()].some(({ fault }) => fault)) this.mostSteps = MOST_STEPS;

    const { isKernel } = routine.definition;
    const { castsPointer, castsOffset } = syntaxOf(this.home);
    if (run.isCutShort && (castsPointer || callee || outcomes.size > 0)) this.isCutShort = true;
    // On a host, a cast with no offset only gives untyped memory its type.
    const mayWiden = this.home.runsOnDevice ? castsPointer : castsOffset;
    // A template's casts mean little, or nothing, until a caller gives it arguments.
    const isOnTheWay = !callee || run.hasEntered || syntaxOf(routine).calls.has(callee.name);
    const lacksArguments = routine.isGeneric && mayWiden && isOnTheWay;
    const isUndecided = (cast: CastId): boolean =>
      isWanted(cast) && (lacksArguments || outcomes.get(cast)?.dependsOnCaller === true);
    const isCalledByHostOnly = isKernel && routine.view.unit.language === "opencl";
    if (isCalledByHostOnly || (!lacksArguments && ![...outcomes.keys()].some(isUndecided))) return faults;

    const answers = this.askCallers(chain, isUndecided);
    if (!answers) return faults;
    // Where no caller gets as far as the cast, only a fault that their arguments could hardly mend is kept.
    const stands = ({ kind }: Misalignment): boolean => (kind === "unless" ? isKernel : kind !== "count");
    for (const cast of unique([faults, ...answers].flatMap((each) => [...each.keys()])).filter(isUndecided)) {
      const reached = answers.filter((answer) => answer.has(cast));
      const own = (faults.get(cast) ?? []).filter(stands);
      faults.set(cast, reached.length > 0 ? reached.flatMap((answer) => answer.get(cast) ?? []) : own);
    }
    return faults;
  }

  /** Undefined if the chain's first function has no callers. */
  private askCallers(
    chain: readonly [Routine, ...Routine[]],
    isWanted: (cast: CastId) => boolean,
  ): Faults[] | undefined {
    let answers: Faults[] | undefined;
    for (const caller of this.code.callersOf(chain[0])) {
      answers ??= [];
      if (chain.some(({ key }) => key === caller.key)) continue;
      if (this.steps >= this.mostSteps) {
        this.isCutShort = true;
        break;
      }
      answers.push(this.faultsThrough([caller, ...chain], isWanted));
    }
    return answers;
  }
}

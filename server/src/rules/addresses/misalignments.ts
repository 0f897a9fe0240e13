import { runRoutine } from "../../flow/calls";
import { spanAt, stackOf } from "../../flow/frame";
import type { Routine } from "../../flow/routines";
import { baseOf, rootsOf, type Storage } from "../../flow/sums";
import type { Holder, Site, Value } from "../../flow/values";
import { cached, groupBy, unique } from "../../model/collections";
import type { Span } from "../../model/source";
import type { Type } from "../../model/types";
import type { View } from "../../workspace/view";
import type { Corpus } from "./corpus";
import { describeAddress, type Shortfall, shortfallOf } from "./shortfall";
import { castTraitsOf, isHelper } from "./suspects";

/** A pointer that is used, on one target, with an alignment that its address lacks. */
export interface Misalignment extends Shortfall {
  readonly view: View;
  readonly span: Span;
  /** The function in which the run began. */
  readonly root: Routine;
  readonly type: Type;
  readonly typeText: string;
  readonly needBytes: number;
  readonly isPackedMember: boolean;
  readonly address: string;
  readonly storage: Storage | undefined;
  readonly holder: Holder | undefined;
  /** What was last added to the pointer, unless a macro wrote it. */
  readonly advance: { readonly span: Span; readonly elementBytes: number } | undefined;
  /** The outermost call, where the address comes from another function. */
  readonly call: Span | undefined;
}

/** The accesses through one cast, in one run. */
interface Outcome {
  readonly fault: Misalignment | undefined;
  /** The address depends on the parameters of the function that was run. */
  readonly isOpen: boolean;
}

const MOST_STEPS = 30_000;

function usesLong({ view }: Routine): boolean {
  return view.unit.sources.some((source) => castTraitsOf(source).usesLong);
}

export function misalignmentsIn(corpora: readonly Corpus[]): Misalignment[] {
  // A function that is sound on one target is not run again for another of that address width.
  const idle = new Set<string>();
  return corpora.flatMap((corpus) =>
    corpus.wideners().flatMap((routine) => {
      const key = `${corpus.target.pointerBits} ${routine.key} ${routine.text.length}`;
      const faults = idle.has(key) ? [] : [...settle(routine, [], () => true, corpus).values()];
      if (faults.length === 0 || (faults.flat().length === 0 && !usesLong(routine))) idle.add(key);
      return faults.flat();
    }),
  );
}

/**
 * The faults at each cast that a function reaches. Where its parameters matter, its callers have the last word.
 * `chain` holds the functions that were climbed from, and `isWanted` tells the casts that they left open.
 */
function settle(
  routine: Routine,
  chain: readonly Routine[],
  isWanted: (key: string) => boolean,
  corpus: Corpus,
): Map<string, Misalignment[]> {
  const outcomes = new Map([...outcomesOf(routine, chain)].filter(([key]) => isWanted(key)));
  const faults = new Map(Array.from(outcomes, ([key, { fault }]) => [key, fault ? [fault] : []]));
  const { isKernel } = routine.definition;
  // Device helpers are too many to try with every argument.
  const isGeneric = routine.isGeneric && (isKernel || !routine.runsOnDevice);
  const first = chain.at(-1) ?? routine;
  // A template's casts mean little, or nothing, until a caller gives it arguments.
  const isOpen = (key: string): boolean =>
    outcomes.get(key)?.isOpen || (isGeneric && isWanted(key) && key.startsWith(first.key));
  if ((!isGeneric && ![...outcomes.keys()].some(isOpen)) || (isKernel && routine.view.unit.language === "opencl"))
    return faults;

  // A fault is always put to the callers. Looking for one through them has a limit.
  const mayClimb = [...faults.values()].some(({ length }) => length > 0) || corpus.mayClimbFrom(first);
  const callers = mayClimb ? corpus.callersOf(routine, chain.length) : undefined;
  if (callers?.length === 0) return faults;
  const answers = (callers ?? [])
    .filter(({ key }) => !chain.some((each) => each.key === key))
    .map((caller) => settle(caller, [routine, ...chain], isOpen, corpus));
  const stands = ({ kind }: Misalignment): boolean => (kind === "unless" ? isKernel : kind !== "count");
  for (const key of unique([outcomes, ...answers].flatMap((each) => [...each.keys()])).filter(isOpen)) {
    const reached = answers.filter((answer) => answer.has(key));
    faults.set(
      key,
      reached.length > 0 ? reached.flatMap((answer) => answer.get(key) ?? []) : (faults.get(key) ?? []).filter(stands),
    );
  }
  return faults;
}

const outcomesByRoutine = new WeakMap<Routine, Map<string, ReadonlyMap<string, Outcome>>>();

/** Runs a function, and follows its calls of those in the chain. */
function outcomesOf(routine: Routine, chain: readonly Routine[]): ReadonlyMap<string, Outcome> {
  const keys = chain.map(({ key }) => key);
  return cached(
    cached(outcomesByRoutine, routine, () => new Map()),
    keys.join(),
    () => {
      const accesses: (Outcome & { key: string })[] = [];
      runRoutine(routine, {
        subject: "casts",
        mostSteps: chain.length > 0 ? MOST_STEPS / 4 : MOST_STEPS,
        follows: (callee, args) => keys.includes(callee.key) || isHelper(callee, args),
        used: (pointer, site) => {
          const { widening, sum } = pointer;
          if (!widening || !sum) return;
          const isOpen = rootsOf(sum).some(({ traits }) => traits.isParameter);
          accesses.push({
            key: `${widening.frame.routine.key} ${widening.node.at}`,
            isOpen,
            fault: faultOf(pointer, site),
          });
        },
      });
      const outcomeOf = (own: readonly Outcome[]): Outcome => ({
        fault: own.find(({ fault }) => fault)?.fault,
        isOpen: own.some(({ isOpen }) => isOpen),
      });
      return new Map(
        Array.from(
          groupBy(accesses, ({ key }) => key),
          ([key, own]) => [key, outcomeOf(own)],
        ),
      );
    },
  );
}

function faultOf({ widening, sum, holder }: Value, { frame }: Site): Misalignment | undefined {
  const shortfall = widening && sum && shortfallOf(sum, widening.needBytes, frame.run, holder);
  // A host reads files and packets at any offset, and nothing says where they start.
  const isHostData =
    !frame.routine.runsOnDevice && baseOf(sum)?.traits.storage === "unknown" && !widening?.isPackedMember;
  if (!shortfall || (isHostData && widening.needBytes <= 8)) return undefined;
  const { type, typeText, needBytes, advance, isPackedMember = false } = widening;
  const [, ...calls] = stackOf(widening);
  const outermost = calls.at(-1);
  const ends = advance ? [advance.node.at - 1, advance.node.end].map((at) => advance.frame.parsed.code.tokens[at]) : [];
  return {
    ...shortfall,
    view: frame.view,
    root: (outermost ?? widening).frame.routine,
    span: spanAt(widening),
    type,
    typeText,
    needBytes,
    isPackedMember,
    address: describeAddress(sum),
    storage: baseOf(sum)?.traits.storage,
    holder,
    advance:
      advance && ends.every((token) => token && !token.site)
        ? { span: spanAt(advance), elementBytes: advance.elementBytes }
        : undefined,
    call: outermost && spanAt(outermost),
  };
}

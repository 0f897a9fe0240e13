import { runRoutine } from "../../flow/calls";
import { spanAt, stackOf } from "../../flow/frame";
import { trialScope } from "../../flow/overloads";
import type { Formal, Routine } from "../../flow/routines";
import { type Arm, areExclusive, type Call } from "../../flow/run";
import { baseOf, rootsOf, type Unknown } from "../../flow/sums";
import { pointeeOf, type Remainder, type Site, type Value } from "../../flow/values";
import { unique, uniqueBy } from "../../model/collections";
import { type Source, type Span, spanKey } from "../../model/source";
import { type BareType, withoutAliases } from "../../model/types";
import { noteSkipped } from "../../workspace/skipped";
import { mayMatter, wordsIn } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { CastReach } from "./cast-reach";
import { syntaxOf } from "./function-syntax";
import { Helpers } from "./helpers";
import { shortfallOf } from "./shortfall";
import type { TargetCode } from "./target-code";

/** A pointer that is widened because a length allows it, with no look at its address. */
export interface Promotion {
  readonly view: View;
  readonly holder: Routine;
  readonly pointer: string;
  readonly elementBytes: number;
  /** The address is known to be off the width. */
  readonly isOffset: boolean;
  readonly isAllocated: boolean;
  /** The most that its address is tested against, if it is tested at all. */
  readonly testedBytes: number | undefined;
  readonly cast: Span;
  readonly typeText: string;
  readonly needBytes: number;
  readonly test: Span;
  readonly testText: string;
  /** The key of the place where the length is tested, and how many calls below the holder that is. */
  readonly origin: string;
  readonly depth: number;
  /** The condition to which a guard can be added, and whether it holds on the wide path. */
  readonly condition: { readonly span: Span; readonly holds: boolean; readonly needsBrackets: boolean } | undefined;
}

interface Access {
  readonly base: Unknown;
  readonly needBytes: number;
  readonly arms: readonly Arm[];
  /** Set where nothing shows the address to be aligned. */
  readonly unchecked: Omit<Promotion, "test" | "testText" | "condition" | "holder" | "origin" | "depth"> | undefined;
}

type Found = Promotion & { readonly isParameter: boolean };

const VECTOR_BYTES = 16;
const MOST_STEPS = 30_000;
const MOST_STEPS_OF_CALLERS = 60_000;

/** `suspects` limits the search to the functions with those keys. */
export function promotionsIn(code: TargetCode, workspace: Workspace, suspects?: ReadonlySet<string>): Promotion[] {
  if (suspects?.size === 0) return [];
  const search = new PromotionSearch(code, workspace);
  return code.sources
    .flatMap((source) => code.routinesIn(source))
    .filter(({ key }) => suspects?.has(key) ?? true)
    .flatMap((routine) => search.promotionsBy(routine));
}

class PromotionSearch {
  private readonly reach: CastReach;
  /** Taken by all the runs so far. */
  private steps = 0;

  constructor(
    private readonly code: TargetCode,
    private readonly workspace: Workspace,
  ) {
    this.reach = new CastReach(code);
  }

  promotionsBy(routine: Routine): Promotion[] {
    const { reach } = this;
    if (routine.runsOnDevice || !mayMatter(() => reach.mayChooseWidth(routine))) return [];
    if (!takesData(routine) || !reach.mayTestLength(routine) || !reach.leadsToCast(routine)) return [];
    if (!this.choosesByLength(routine)) return [];
    const found = this.uncheckedThrough([routine])?.filter(({ isParameter }) => isParameter) ?? [];
    return found.length > 0 && !this.isAlwaysGivenAligned([routine], this.steps + MOST_STEPS_OF_CALLERS) ? found : [];
  }

  /**
   * Whether the remainder of a length decides, in a function or in a kernel that it launches, where its pointers go.
   * Finding that out takes a much shorter run than following them to their casts.
   */
  private choosesByLength(routine: Routine): boolean {
    const helpers = new Helpers();
    const uses: (readonly Arm[])[] = [];
    let passesChoiceOn = false;
    const used = (value: Value, { frame }: Site): void => {
      if (pointeeOf(value)) uses.push(frame.run.arms);
    };
    const escaped = (value: Value, call: Call): void => {
      used(value, call);
      passesChoiceOn ||=
        lengthTestOf(value) !== undefined && call.args.some(pointeeOf) && this.reach.leadsToCast(call.name);
    };
    const follows = (callee: Routine, args: readonly Value[]): boolean =>
      callee.definition.isKernel ? syntaxOf(callee).testsRemainder : helpers.follows(callee, args);
    runRoutine(routine, { subject: "promotions", mostSteps: MOST_STEPS, follows, used, escaped }, trialScope(routine));
    const tested = unique(uses.flat()).filter(({ branch }) => lengthTestOf(branch.condition));
    return passesChoiceOn || tested.some((arm) => areExclusive([arm], tested));
  }

  /** Whether every caller of a chain's first function is in sight, and passes pointers of its own or tested ones. */
  private isAlwaysGivenAligned(chain: readonly Routine[], lastStep: number): boolean {
    const routine = chain[0] as Routine;
    const callers = [...this.code.callersOf(routine)].filter(({ key }) => !chain.some((each) => each.key === key));
    if (callers.length === 0 || this.isCalledOutOfSight(routine, callers)) return false;
    // One program's own pointers are taken for allocations, whereas a library's callers may pass anything.
    const isLibrary = this.code.isShared(chain.at(-1) as Routine);
    const isTakenForAllocation = ({ isOffset, isAllocated }: Found): boolean =>
      !isOffset && (isAllocated || !isLibrary);
    return callers.every((caller) => {
      if (this.steps > lastStep) {
        noteUnaskedCallers(chain.at(-1) as Routine);
        return false;
      }
      const longer = [caller, ...chain];
      const found = this.uncheckedThrough(longer);
      if (!found?.every((each) => each.isParameter || isTakenForAllocation(each))) return false;
      return !found.some(({ isParameter }) => isParameter) || this.isAlwaysGivenAligned(longer, lastStep);
    });
  }

  /** It is instantiated for other units, or a file with none of its callers names it. */
  private isCalledOutOfSight({ name, head, definition, view }: Routine, callers: readonly Routine[]): boolean {
    const isInstantiated = view.unit.sources
      .filter(({ text }) => mayMatter(() => text.includes(name)))
      .flatMap((source) => view.unit.entriesIn(source))
      .some(({ item: { tokens } }) => {
        const [first, second] = tokens;
        return first?.text === "template" && second?.text !== "<" && tokens.some(({ text }) => text === name);
      });
    if (isInstantiated) return true;
    if (head.some(({ text }) => text === "static")) return false;
    const inSight = new Set(
      [definition, ...callers.map((each) => each.definition)].map(({ block }) => block.span.file),
    );
    const namesIt = (source: Source): boolean =>
      mayMatter(() => source.text.includes(name)) && wordsIn(source).has(name);
    return this.workspace.sources.some((source) => !inSight.has(source.file) && namesIt(source));
  }

  /** Runs the first function of a chain of calls. Undefined if the run never gets to the last. */
  private uncheckedThrough(chain: readonly Routine[]): Found[] | undefined {
    const routine = chain[0] as Routine;
    const keys = chain.map(({ key }) => key);
    const isCaller = chain.length > 1;
    const accesses: Access[] = [];
    const helpers = new Helpers();
    let arrives = !isCaller;
    const used = (pointer: Value, site: Site): void => {
      const isBelow = !isCaller || stackOf(site).some(({ frame }) => frame.routine.key === keys.at(-1));
      const access = isBelow ? accessOf(pointer, site) : undefined;
      if (access) accesses.push(access);
    };
    const follows = (callee: Routine, args: readonly Value[]): boolean => {
      arrives ||= callee.key === keys.at(-1);
      if (keys.includes(callee.key) || (args.some(pointeeOf) && this.reach.leadsToCast(callee))) return true;
      return helpers.follows(callee, args);
    };
    const escaped = (value: Value, call: Site): void => used({ ...value, widening: undefined }, call);
    const observer = { subject: "promotions", mostSteps: MOST_STEPS, follows, used, escaped };
    this.steps += runRoutine(routine, observer, trialScope(routine));
    if (!arrives) return undefined;
    // A caller's constant length settles the branch, and leaves no other arm to compare with.
    const found = accesses.flatMap(
      (access) => (isCaller ? uncheckedAccessOf(access, routine) : promotionOf(access, accesses, routine)) ?? [],
    );
    return uniqueBy(found, ({ pointer, needBytes, test }) => `${pointer} ${needBytes} ${spanKey(test)}`);
  }
}

function noteUnaskedCallers({ view, definition, name }: Routine): void {
  const reason = `only some callers of '${name}' were checked for aligned pointers: they take too many steps`;
  noteSkipped(view, { span: definition.name.span, reason, isMinor: true });
}

function pointeeOfParameter({ declarator }: Formal, { view, scope }: Routine): BareType | undefined {
  if (!declarator) return undefined;
  const { type: syntax } = declarator;
  if (syntax.kind === "pointer") return withoutAliases(view.semantics.typeOf(syntax.of, scope));
  const type = withoutAliases(view.semantics.typeOf(syntax, scope));
  return type.kind === "pointer" && !type.isReference ? withoutAliases(type.pointee()) : undefined;
}

/** It has a pointer to numbers, or to a template's type. */
function takesData(routine: Routine): boolean {
  return routine.formals.some((formal) => {
    const pointee = pointeeOfParameter(formal, routine);
    return pointee !== undefined && (pointee.kind !== "record" || pointee.span.file.builtIn);
  });
}

function accessOf({ sum, widening }: Value, { frame: { run, view } }: Site): Access | undefined {
  const base = baseOf(sum) ?? sum?.terms.keys().next().value;
  if (!base || !sum) return undefined;
  const needBytes = widening?.needBytes ?? 0;
  const elementBytes = base.traits.alignBytes ?? 1;
  const isSafe =
    run.isGuarded(base, needBytes) || (elementBytes >= needBytes && !shortfallOf(sum, needBytes || 1, run));
  const moduli = run.guards.filter(({ root }) => root === base).map(({ modulus }) => modulus);
  const testedBytes = moduli.length > 0 ? Math.max(...moduli) : undefined;
  const isOwn = base.traits.storage === "shared" || (base.traits.storage === "object" && !base.traits.isParameter);
  const unchecked =
    widening && !isSafe && !isOwn
      ? {
          view,
          isOffset: shortfallOf(sum, needBytes, run) !== undefined,
          isAllocated: base.traits.storage === "allocation",
          pointer: base.name,
          elementBytes,
          testedBytes,
          cast: spanAt(widening),
          typeText: widening.typeText,
          needBytes,
        }
      : undefined;
  return { base, needBytes, arms: run.arms, unchecked };
}

/** In a caller, it only matters which pointers get to the cast untested. */
function uncheckedAccessOf({ base, unchecked }: Access, holder: Routine): Found | undefined {
  if (!unchecked) return undefined;
  const isParameter = base.traits.isParameter === true;
  const test = unchecked.cast;
  return { ...unchecked, holder, isParameter, test, testText: "", origin: "", depth: 0, condition: undefined };
}

function promotionOf(
  { base, needBytes, arms, unchecked }: Access,
  all: readonly Access[],
  holder: Routine,
): Found | undefined {
  if (!unchecked) return undefined;
  const isParameter = base.traits.isParameter === true;
  const lengthTestIn = ({ branch }: Arm): Remainder | undefined => lengthTestOf(branch.condition);
  // With no narrower path for the same pointer, the test is a demand and no choice.
  const hasNarrowerArm = (arm: Arm): boolean =>
    all.some((other) => other.base === base && other.needBytes < needBytes && areExclusive([arm], other.arms));
  const arm = arms.findLast((each) => lengthTestIn(each) && hasNarrowerArm(each));
  const test = arm && lengthTestIn(arm);
  // A `void *` that is given its element type is not widened.
  const isUntyped = holder.formals.some(
    (formal) => formal.declarator?.name?.text === base.name && pointeeOfParameter(formal, holder)?.kind === "void",
  );
  if (isUntyped && needBytes < VECTOR_BYTES) return undefined;
  const isOnlyWideArm = (each: Arm): boolean =>
    hasNarrowerArm(each) &&
    !all.some((other) => other.base === base && other.needBytes >= needBytes && areExclusive([each], other.arms));
  if (arms.some((each) => asksCaller(each) && isOnlyWideArm(each))) return undefined;
  if (!arm || !test || needBytes <= (base.traits.alignBytes ?? needBytes)) return undefined;
  return {
    ...unchecked,
    holder,
    isParameter,
    test: spanAt(stackOf(test).at(-1) as Site),
    testText: test.frame.quote(test.node),
    origin: spanKey(spanAt(arm.branch.site ?? test)),
    depth: (arm.branch.site ?? test).frame.depth,
    condition: conditionOf(arm),
  };
}

function lengthTestOf({ remainders }: Value): Remainder | undefined {
  return remainders?.find(({ roots }) => roots.every(({ kind }) => kind === "count" || kind === "opaque"));
}

/** Whether a condition reads a parameter other than by its remainder. By that, the caller may vouch for the alignment. */
function asksCaller({ branch: { condition } }: Arm): boolean {
  const lengths = condition.remainders?.flatMap(({ roots }) => roots) ?? [];
  return rootsOf(condition.sum).some(
    (root) => root.traits.isParameter && root.kind === "count" && !lengths.includes(root),
  );
}

function conditionOf({ branch: { site }, index }: Arm): Promotion["condition"] {
  if (!site || site.frame.caller) return undefined;
  const { frame, node } = site;
  const isInMacro = [node.at - 1, node.end].some((at) => frame.parsed.code.tokens[at]?.site);
  const joins = node.kind === "binary" ? node.operator : "";
  const needsBrackets = node.kind === "choice" || node.kind === "assignment" || joins === (index === 0 ? "||" : "&&");
  return isInMacro ? undefined : { span: spanAt(site), holds: index === 0, needsBrackets };
}

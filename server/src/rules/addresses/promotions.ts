import { runRoutine } from "../../flow/calls";
import { spanAt, stackOf } from "../../flow/frame";
import { trialScope } from "../../flow/overloads";
import { type Routine, routinesNamed } from "../../flow/routines";
import { type Arm, areExclusive } from "../../flow/run";
import { baseOf, rootsOf, type Unknown } from "../../flow/sums";
import { pointeeOf, type Remainder, type Site, type Value } from "../../flow/values";
import { cached, groupBy, uniqueBy } from "../../model/collections";
import { type Span, spanKey } from "../../model/source";
import { withoutAliases } from "../../model/types";
import { wordsIn } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import type { Corpus } from "./corpus";
import { shortfallOf } from "./shortfall";
import { casts, isGpuCode, isHelper, STRINGS, wordsOf } from "./suspects";

/** A pointer that is widened because a length allows it, with no look at its address. */
export interface Promotion {
  readonly view: View;
  readonly holder: Routine;
  readonly pointer: string;
  readonly elementBytes: number;
  /** The address is known to be off the width. */
  readonly isOffset: boolean;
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

const TAKES_REMAINDER = /%|[\w)]\s*&\s*(\d|\(\s*\w+\s*-\s*1)/;
const TESTS_REMAINDER = /(%|&(?!&))[^;{}]{1,60}[=!]=\s*0|(if\s*\(|!\s*\()[^;{}]{0,80}(%|&\s*\d)/;
const ALLOCATES = /Malloc|MemAlloc|device_vector/;
const VECTOR_BYTES = 16;
const DEEPEST_CAST = 6;
const MOST_STEPS = 8000;

/** `suspects` limits the search to the functions with those keys. */
export function promotionsIn(corpus: Corpus, workspace: Workspace, suspects?: ReadonlySet<string>): Promotion[] {
  if (suspects?.size === 0) return [];
  const all = corpus.sources.flatMap((source) => corpus.routinesIn(source));
  const byName = groupBy(all, ({ name }) => name);
  const calleesOf = (routine: Routine): Routine[] =>
    [...wordsOf(routine)].flatMap((word) => (byName.has(word) ? routinesNamed(word, routine.view) : []));
  const codeOf = ({ text }: Routine): string => text.replace(STRINGS, "").replace(/assert\w*\s*\([^;]*;/gi, "");
  const widening = new Set(all.filter(casts).map(({ name }) => name));
  for (let round = 0; round < DEEPEST_CAST; round++)
    for (const routine of all)
      if (!widening.has(routine.name) && [...wordsOf(routine)].some((word) => widening.has(word)))
        widening.add(routine.name);

  const isCandidate = (routine: Routine): boolean =>
    (suspects?.has(routine.key) ?? true) &&
    widening.has(routine.name) &&
    !routine.runsOnDevice &&
    isGpuCode(routine) &&
    takesData(routine) &&
    (TAKES_REMAINDER.test(codeOf(routine)) ||
      calleesOf(routine).some((callee) => TESTS_REMAINDER.test(codeOf(callee))));
  return all.filter(isCandidate).flatMap((routine) => {
    const found = uncheckedIn(routine, [], widening)?.filter(({ isParameter }) => isParameter) ?? [];
    const stands = found.length > 0 && !isAlwaysGivenAligned(routine, [], { corpus, workspace, widening });
    return stands ? found : [];
  });
}

/** It has a pointer to numbers, or to a template's type. */
function takesData({ formals, view, scope }: Routine): boolean {
  return formals.some(({ declarator }) => {
    const pointee =
      declarator?.type.kind === "pointer"
        ? withoutAliases(view.semantics.typeOf(declarator.type.of, scope))
        : undefined;
    return pointee !== undefined && (pointee.kind !== "record" || pointee.span.file.builtIn);
  });
}

interface Surroundings {
  readonly corpus: Corpus;
  readonly workspace: Workspace;
  readonly widening: ReadonlySet<string>;
}

/** Whether every caller is in sight, and passes what it has allocated or tested. */
function isAlwaysGivenAligned(routine: Routine, chain: readonly Routine[], surroundings: Surroundings): boolean {
  const { corpus, workspace, widening } = surroundings;
  const { name, head, definition, view } = routine;
  const isStatic = head.some(({ text }) => text === "static");
  const isNamedElsewhere = (): boolean =>
    definition.name.span.file === view.recipe.main.file &&
    workspace.sources.some(
      (source) => source !== view.recipe.main && source.text.includes(name) && wordsIn(source).has(name),
    );
  const isInstantiated = new RegExp(`\\btemplate\\s+[^<;{]{1,80}\\b${name}\\b`).test(definition.name.span.file.text);
  const callers = corpus.callersOf(routine, chain.length);
  if (!callers?.length || isInstantiated || (!isStatic && isNamedElsewhere())) return false;
  const { main } = view.recipe;
  const isOwn = (chain.at(-1) ?? routine).definition.name.span.file === main.file && ALLOCATES.test(main.text);
  const longer = [routine, ...chain];
  return callers.every((caller) => {
    // A program's own pointers are taken for allocations, whereas a header's callers may pass anything.
    const isAllocated = ({ isParameter, isOffset, pointer }: Found): boolean =>
      !isParameter && !isOffset && (isOwn || /raw_pointer_cast|alloc/i.test(pointer));
    const found = uncheckedIn(caller, longer, widening)?.filter((each) => !isAllocated(each));
    return (
      found?.every(({ isParameter }) => isParameter) &&
      (found.length === 0 || isAlwaysGivenAligned(caller, longer, surroundings))
    );
  });
}

type Found = Promotion & { readonly isParameter: boolean };

const foundByRoutine = new WeakMap<Routine, Map<string, readonly Found[] | null>>();

/** Undefined if the run never gets to the last function of the chain. */
function uncheckedIn(
  routine: Routine,
  chain: readonly Routine[],
  widening: ReadonlySet<string>,
): readonly Found[] | undefined {
  const keys = chain.map(({ key }) => key);
  const find = (): Found[] | null => {
    const accesses: Access[] = [];
    let arrives = chain.length === 0;
    const used = (pointer: Value, site: Site): void => {
      const isBelow = chain.length === 0 || stackOf(site).some(({ frame }) => frame.routine.key === keys.at(-1));
      const access = isBelow ? accessOf(pointer, site) : undefined;
      if (access) accesses.push(access);
    };
    const follows = (callee: Routine, args: readonly Value[]): boolean => {
      arrives ||= callee.key === keys.at(-1);
      return isHelper(callee, args) || keys.includes(callee.key) || (widening.has(callee.name) && args.some(pointeeOf));
    };
    runRoutine(
      routine,
      {
        subject: "promotions",
        mostSteps: MOST_STEPS,
        follows,
        used,
        escaped: (value, call) => used({ ...value, widening: undefined }, call),
      },
      trialScope(routine),
    );
    // A caller's constant length settles the branch, and leaves no other arm to compare with.
    const found = accesses.flatMap((access) => promotionOf(access, accesses, routine, chain.length > 0) ?? []);
    return arrives
      ? uniqueBy(found, ({ pointer, needBytes, test }) => `${pointer} ${needBytes} ${spanKey(test)}`)
      : null;
  };
  return (
    cached(
      cached(foundByRoutine, routine, () => new Map()),
      keys.join(),
      find,
    ) ?? undefined
  );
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

function promotionOf(
  { base, needBytes, arms, unchecked }: Access,
  all: readonly Access[],
  holder: Routine,
  isCaller: boolean,
): Found | undefined {
  if (!unchecked) return undefined;
  const isParameter = base.traits.isParameter === true;
  if (isCaller)
    return {
      ...unchecked,
      holder,
      isParameter,
      test: unchecked.cast,
      testText: "",
      origin: "",
      depth: 0,
      condition: undefined,
    };
  const lengthTestIn = ({ branch }: Arm): Remainder | undefined =>
    branch.condition.remainders?.find(({ roots }) => roots.every(({ kind }) => kind === "count" || kind === "opaque"));
  // With no narrower path for the same pointer, the test is a demand and no choice.
  const hasNarrowerArm = (arm: Arm): boolean =>
    all.some((other) => other.base === base && other.needBytes < needBytes && areExclusive([arm], other.arms));
  const arm = arms.findLast((each) => lengthTestIn(each) && hasNarrowerArm(each));
  const test = arm && lengthTestIn(arm);
  // A `void *` that is given its element type is not widened.
  const isUntyped = holder.formals.some(
    ({ declarator, text }) => declarator?.name?.text === base.name && /\bvoid\b/.test(text),
  );
  if (isUntyped && needBytes < VECTOR_BYTES) return undefined;
  // The caller vouches for the alignment.
  if (arms.some(({ branch }) => rootsOf(branch.condition.sum).some(({ name }) => /align/i.test(name))))
    return undefined;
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

function conditionOf({ branch: { site }, index }: Arm): Promotion["condition"] {
  if (!site || site.frame.caller) return undefined;
  const { frame, node } = site;
  const isInMacro = [node.at - 1, node.end].some((at) => frame.parsed.code.tokens[at]?.site);
  const joins = node.kind === "binary" ? node.operator : "";
  const needsBrackets = node.kind === "choice" || node.kind === "assignment" || joins === (index === 0 ? "||" : "&&");
  return isInMacro ? undefined : { span: spanAt(site), holds: index === 0, needsBrackets };
}

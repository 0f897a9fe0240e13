import { COMPARISONS } from "../expressions/arithmetic";
import { ifCertain, mergeAssumptions } from "../model/certainty";
import { cached, groupBy, unique } from "../model/collections";
import { type Source, type Span, spanKey } from "../model/source";
import { listOf } from "../model/text";
import { closerOf, findOutsideBrackets, spell, type Token } from "../model/token";
import type { Entry } from "../model/unit";
import { cpuTargets } from "../targets/cpu";
import { defaultHosts } from "../targets/registry";
import type { Target } from "../targets/target";
import { buildableViews } from "../workspace/buildable";
import { isDoubtful } from "../workspace/doubt";
import { statesPlatform } from "../workspace/platforms/guards";
import { needsGnuCompiler } from "../workspace/platforms/obstacles";
import { stopIn } from "../workspace/settled-layout";
import type { View } from "../workspace/view";
import { ABOUT_LAYOUT, AssertionScan } from "./assertion-scan";
import { type InstanceAssertion, instanceAssertions } from "./instance-assertions";
import type { Rule, RuleContext } from "./rule";
import { webAssemblyViewOf } from "./web-assembly";

interface Failure {
  readonly span: Span;
  readonly text: string;
  readonly statesPlatform: boolean;
  readonly target: string;
  /** Such as "sizeof(T) is 12". */
  readonly actual: string | undefined;
  readonly instance: InstanceAssertion["instance"] | undefined;
}

type Stated = Omit<InstanceAssertion, "instance"> & Partial<InstanceAssertion>;

/** A header may read differently through each includer, but a few of them show nearly all the ways. */
const READERS_PER_HEADER = 8;
const TRIES_PER_CPP_ENTRY = 4;
const SMALL_HOSTS = cpuTargets.filter(({ pointerBits }) => pointerBits === 32);

/** A `static_assert` about layout is false on one of the targets. A compiler tries it only for the target being built. */
export const assertionFailed: Rule = {
  code: "assertion-failed",

  *check(context) {
    const { sources } = context.workspace;
    const scan = new AssertionScan(sources);
    const tries = new Map<Target, Map<Entry, number>>();
    const held = new Set<string>();
    const all = viewsOf(scan.holders, context).flatMap((view) => {
      const counts = cached(tries, view.target, () => new Map());
      // Views share an entry only where its header read alike, and C++ works each out anew.
      const isWanted = (entry: Entry): boolean =>
        view.unit.language !== "cpp" ||
        (counts.set(entry, (counts.get(entry) ?? 0) + 1).get(entry) ?? 0) <= TRIES_PER_CPP_ENTRY;
      const stated = [
        ...view.assertions(scan.assertsLayoutIn, isWanted),
        ...instanceAssertions(view, isAboutLayout, isWanted),
      ];
      return onlyCertain(failuresIn(view, stated, held, context), view, scan, context);
    });
    // A template that fails everywhere stands in for a specialisation that is out of sight.
    const failures = all.filter(({ span, instance }) => !instance || held.has(`${spanKey(span)} ${instance.key}`));
    const selected = new Set(sources.map(({ file }) => file));
    for (const group of groupBy(
      failures.filter(({ span }) => selected.has(span.file)),
      ({ span }) => spanKey(span),
    ).values()) {
      const [{ span, text }] = group;
      const clauses = Array.from(
        groupBy(
          group,
          ({ actual, instance }) => (instance ? ` for '${instance.name}'` : "") + (actual ? `, where ${actual}` : ""),
        ),
        ([detail, same]) => listOf(unique(same.map(({ target }) => target))) + detail,
      );
      const targets = unique(group.map(({ target }) => target));
      yield {
        severity: "error",
        span,
        targets,
        message: `'${text}' is false on ${clauses.join("; and on ")}.`,
        related: [],
      };
    }
  },
};

function viewsOf(holders: readonly Source[], { workspace, sides, boundary, progress }: RuleContext): View[] {
  const readers = unique(holders.flatMap((source) => workspace.readersOf(source).slice(0, READERS_PER_HEADER)));
  const hostViews = readers.flatMap((source, index) => {
    progress("Checking assertions", index, readers.length);
    return workspace.hasRole(source, "host") ? buildableViews(workspace, source, sides.hosts) : [];
  });
  const files = new Set(holders.map(({ file }) => file));
  const deviceViews = boundary.builds
    .map(({ view }) => view)
    .filter(({ unit }) => unit.sources.some(({ file }) => files.has(file)));
  return [...hostViews, ...deviceViews];
}

function isAboutLayout(condition: readonly Token[]): boolean {
  return condition.some(({ text }) => ABOUT_LAYOUT.test(text));
}

/** `held` gathers the assertions of instances that are true. */
function failuresIn(
  view: View,
  assertions: readonly Stated[],
  held: Set<string>,
  { workspace }: RuleContext,
): Failure[] {
  const { semantics, target } = view;
  return assertions.flatMap(({ assertion: { start, condition }, scope, instance }) => {
    if (!isAboutLayout(condition)) return [];
    // An assertion that cannot be evaluated is unknown, which is not false.
    const { value, assumed } = semantics.track(() => semantics.evaluate(condition, scope).value);
    if (instance && value === 1n) held.add(`${spanKey(start.span)} ${instance.key}`);
    const restsOn = mergeAssumptions(assumed, scope.assumed);
    if (value !== 0n || restsOn.some((each) => each.library || isDoubtful(each, view, workspace))) return [];
    const measured = measuredSide(condition);
    const actual = measured && ifCertain(() => semantics.evaluate(measured, scope).value);
    const text = readable(condition);
    return [
      {
        span: start.span,
        text,
        statesPlatform: target.side === "host" && !instance && statesPlatform(condition, scope, view),
        target: target.name,
        instance,
        actual: measured && typeof actual === "bigint" ? `${readable(measured)} is ${actual}` : undefined,
      },
    ];
  });
}

/** Leaves out what may hold in the builds that the file is really given. */
function onlyCertain(failures: Failure[], view: View, scan: AssertionScan, context: RuleContext): Failure[] {
  if (failures.length === 0) return failures;
  const { workspace, sides } = context;
  const { compileOptions, unit } = view;
  if (stopIn(view)) return [];
  const failing = new Map<View, Set<string>>();
  const failsIn = (other: View | undefined, { span }: Failure): boolean => {
    const find = (there: View): Set<string> => {
      const stated = [
        ...there.assertions(scan.assertsLayoutIn, () => true),
        ...instanceAssertions(there, isAboutLayout, () => true),
      ];
      return new Set(failuresIn(there, stated, new Set(), context).map((each) => spanKey(each.span)));
    };
    return !other || cached(failing, other, () => find(other)).has(spanKey(span));
  };
  const inEveryBuild = failures.filter((failure) => view.otherBuilds.every((other) => failsIn(other.view, failure)));
  if (!sides.hosts.areDefaults || compileOptions.language === "opencl") return inEveryBuild;
  if (workspace.platforms.isForeign(view) || needsGnuCompiler(view)) return [];

  const failsOn = (targets: readonly Target[], failure: Failure): boolean =>
    targets.every((target) => failsIn(workspace.view({ ...compileOptions, target }), failure));
  const webAssembly = view.target.side === "host" ? webAssemblyViewOf(compileOptions.main, workspace) : undefined;
  const lacksHeader = !compileOptions.dialect && unit.notes.some(({ kind }) => kind === "missing-include");
  return inEveryBuild.filter((failure) => {
    if (failure.statesPlatform) return failsOn(cpuTargets, failure);
    // No default host could ever have built it, so the header that is missing may be that of a small machine.
    if (lacksHeader && failsOn(defaultHosts, failure)) return failsOn(SMALL_HOSTS, failure);
    return failsIn(webAssembly, failure);
  });
}

/** The side of a comparison that asks about a layout. */
function measuredSide(condition: readonly Token[]): readonly Token[] | undefined {
  if (condition[0]?.text === "(" && closerOf(condition, 0) === condition.length - 1)
    return measuredSide(condition.slice(1, -1));
  const at = findOutsideBrackets(condition, 0, ({ text }) => COMPARISONS.has(text));
  const isCompound = findOutsideBrackets(condition, 0, ({ text }) => /^(&&|\|\||\?)$/.test(text)) < condition.length;
  if (at === condition.length || isCompound) return undefined;
  return [condition.slice(0, at), condition.slice(at + 1)].find((side) =>
    side.some(({ text }) => ABOUT_LAYOUT.test(text)),
  );
}

function readable(tokens: readonly Token[]): string {
  return spell(tokens).replaceAll("__builtin_offsetof", "offsetof");
}

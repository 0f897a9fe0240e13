import type { Build } from "../apis/opencl/builds";
import { type Assumption, Unresolved } from "../model/certainty";
import { uniqueBy } from "../model/collections";
import type { NamedRecord } from "../model/types";
import type { Define } from "../preprocessor/preprocessor";
import { isDoubtful, mayHaveAnyValue, valuesToTry, viewsWithHeaderFor, viewWith } from "../workspace/doubt";
import { stopIn } from "../workspace/settled-layout";
import { definedNamesIn } from "../workspace/text-scan";
import { unqualified, type View } from "../workspace/view";
import type { Workspace } from "../workspace/workspace";
import type { Divergence } from "./compare/compare";
import { fingerprintOf, type Shape } from "./compare/shape";
import { type Gap, unsettled } from "./pair";

/** One side of a pair, as it is under the usual assumptions. */
export interface Side {
  readonly view: View;
  readonly named: NamedRecord;
  readonly shape: Shape;
  /** For the device. */
  readonly build: Build | undefined;
  /** Whether a host that is not in C or C++ may pass a macro as an option. */
  readonly maySet?: (macro: string) => boolean;
}

/** A side with some doubtful macros set otherwise. */
interface Setting {
  readonly defines: readonly Define[];
  /** The first assumption that it goes against; undefined for the usual setting. */
  readonly against: Assumption | undefined;
  readonly view: View;
  readonly shape: Shape;
}

type Compare = (host: Shape, device: Shape) => Divergence | undefined;

/** Each doubtful macro is tried alone, and then this many views have several changed at once. */
const COMBINATIONS_TRIED = 96;
/** A macro that gives other layouts for these two is a length or an alignment, and not a switch. */
const LARGE_VALUES = ["64", "128"];
const SAMPLE_TYPES = ["char", "double"];

/** Why a mismatch proves nothing: some setting of the doubtful macros makes the pair agree, or may do so. */
export function excuseFor(host: Side, device: Side, compare: Compare, workspace: Workspace): Gap | undefined {
  const misread = tagForMacro(device, host) ?? tagForMacro(host, device);
  if (misread) return misread;
  const [hosts, devices] = [new Settings(host, workspace), new Settings(device, workspace)];
  for (const ours of hosts.all) {
    const theirs = devices.all.find(({ shape }) => !compare(ours.shape, shape));
    if (theirs) return ours.against ? gapOn(host, ours.against) : gapOn(device, theirs.against);
  }
  if (hosts.unknown) return gapOn(host, hosts.unknown);
  if (devices.unknown) return gapOn(device, devices.unknown);

  // Not every length or type can be tried. The mismatch stands if it is one that those tried leave as it is.
  const place = (ours: Shape, theirs: Shape): string => placeOf(compare(ours, theirs), ours, theirs);
  const movesHost = ({ samples }: FreeMacro): boolean =>
    devices.all.some(({ shape }) => new Set(samples.map((sample) => place(sample, shape))).size > 1);
  const movesDevice = ({ samples }: FreeMacro): boolean =>
    hosts.all.some(({ shape }) => new Set(samples.map((sample) => place(shape, sample))).size > 1);
  return gapOn(host, hosts.free.find(movesHost)?.against) ?? gapOn(device, devices.free.find(movesDevice)?.against);
}

/** The same for one side, against a twin whose layout is fixed. */
export function assumptionExcusing(
  side: Side,
  differs: (shape: Shape) => Divergence | undefined,
  twin: Shape,
  workspace: Workspace,
): Assumption | undefined {
  const { all, unknown, free } = new Settings(side, workspace);
  const moves = ({ samples }: FreeMacro): boolean =>
    new Set(samples.map((each) => placeOf(differs(each), twin, each))).size > 1;
  return all.find(({ shape }) => !differs(shape))?.against ?? unknown ?? free.find(moves)?.against;
}

/** In `typedef struct ALIGNED { ... } T`, a side that lacks the macro takes it for a tag. The other side shows what it is. */
function tagForMacro({ named, view: { target } }: Side, other: Side): Gap | undefined {
  const tag = unqualified(named.record.name);
  const isMacroThere =
    tag !== unqualified(named.name) &&
    tag !== unqualified(other.named.record.name) &&
    other.view.unit.sources.some((source) => definedNamesIn(source).macros.has(tag));
  if (!isMacroThere) return undefined;
  const why = new Unresolved(`'${tag}' is a macro where its twin is read, and nothing defines it here`, tag);
  return { why, side: target.side, target };
}

function gapOn({ view: { target } }: Side, assumption: Assumption | undefined): Gap | undefined {
  return assumption && { why: unsettled(assumption), side: target.side, target };
}

function placeOf(divergence: Divergence | undefined, host: Shape, device: Shape): string {
  if (!divergence) return "nowhere";
  if (divergence.kind === "size") return `${host.layout.sizeBits} ${device.layout.sizeBits}`;
  const members = [divergence.host, divergence.device];
  return members.map(({ name, offsetBits, sizeBits }) => `${name} ${offsetBits} ${sizeBits}`).join();
}

/** A macro that is a length, an alignment or a type, with the layouts that a few of its values give. */
interface FreeMacro {
  readonly against: Assumption;
  readonly samples: readonly Shape[];
}

/** The layouts that one side can have, as its doubtful macros are set. */
class Settings {
  /** One for each layout, the usual one first. */
  readonly all: readonly Setting[];
  readonly free: FreeMacro[] = [];
  /** An assumption whose alternatives could not all be worked out. */
  unknown: Assumption | undefined;

  constructor(
    private readonly side: Side,
    private readonly workspace: Workspace,
  ) {
    const usual = { defines: [], against: undefined, view: side.view, shape: side.shape };
    const singles = this.doubtsIn(usual).flatMap((assumption) => this.varied(usual, assumption));
    this.all = uniqueBy([usual, ...this.withCombinations(singles)], ({ shape }) => fingerprintOf(shape));
  }

  private withCombinations(singles: readonly Setting[]): Setting[] {
    const keyOf = (defines: readonly Define[]): string => String(defines.map(({ name }) => name).sort());
    const changesLayout = ({ shape }: Setting): boolean => fingerprintOf(shape) !== fingerprintOf(this.side.shape);
    // Values of one macro that give the same layout and the same doubts need not each be combined with the others.
    const distinct = (settings: readonly Setting[]): Setting[] =>
      uniqueBy(settings, ({ defines, shape }) => {
        const doubts = shape.layout.assumed.map(({ macro }) => macro);
        return `${keyOf(defines)} ${fingerprintOf(shape)} ${doubts}`;
      });
    const settings = distinct(singles);
    const seen = new Set<string>();
    let tried = 0;
    for (const setting of settings) {
      for (const assumption of this.doubtsIn(setting)) {
        const key = `${keyOf([...setting.defines, { name: assumption.macro, value: "" }])} ${fingerprintOf(setting.shape)}`;
        if (seen.has(key)) continue;
        seen.add(key);
        tried += valuesToTry(assumption, []).length;
        if (tried > COMBINATIONS_TRIED) {
          // With one macro that changes the layout, its values have all been tried.
          const changers = uniqueBy(settings.filter(changesLayout), ({ against }) => against?.macro);
          if (changers.length > 1) this.unknown ??= changers[0]?.against;
          return settings;
        }
        settings.push(...distinct(this.varied(setting, assumption)));
      }
    }
    return settings;
  }

  private doubtsIn({ defines, view, shape }: Setting): Assumption[] {
    return shape.layout.assumed.filter(
      (assumption) =>
        !defines.some(({ name }) => name === assumption.macro) &&
        !this.workspace.settles(assumption.macro, view) &&
        (this.hostMaySet(assumption.macro) || isDoubtful(assumption, view, this.workspace)),
    );
  }

  private hostMaySet(macro: string): boolean {
    const options = this.side.build?.options;
    if (this.side.maySet?.(macro) || options?.mayDefineAnything || options?.unsure.has(macro)) return true;
    return this.namesNotJoined().some(({ macros }) => macros.has(macro));
  }

  /** What is defined in the host's other sources, which it may put in front of the program. */
  private namesNotJoined(): ReturnType<typeof definedNamesIn>[] {
    const { build, view } = this.side;
    return (build?.companions ?? []).filter((source) => !view.unit.sources.includes(source)).map(definedNamesIn);
  }

  /** The settings that differ from one in a single macro. */
  private varied(from: Setting, assumption: Assumption): Setting[] {
    const { macro } = assumption;
    const against = from.against ?? assumption;
    const outcomes = viewsWithHeaderFor(macro, from.view, this.workspace).map((view) =>
      this.settingIn(view, [...from.defines, { name: macro, value: "" }], against),
    );
    if (outcomes.some((outcome) => outcome instanceof Unresolved)) this.unknown ??= against;
    const isFree = this.hostMaySet(macro) || mayHaveAnyValue(assumption, from.view, this.workspace);
    return [...outcomes.filter(isSetting), ...(isFree ? this.withOtherValues(from, assumption) : [])];
  }

  private withOtherValues(from: Setting, assumption: Assumption): Setting[] {
    const against = from.against ?? assumption;
    const withValue = (value: Define["value"]): Setting | Unresolved | undefined => {
      const define = { name: assumption.macro, value };
      return this.settingIn(viewWith([define], from.view, this.workspace), [...from.defines, define], against);
    };
    const alternatives = this.side.build?.options.unsure.get(assumption.macro) ?? [];
    const values = valuesToTry(assumption, alternatives);
    const outcomes = values.map(withValue);
    const settings = outcomes.filter(isSetting);
    // Without a definition that it needs the code would not build, whereas a default can be replaced by anything.
    if (assumption.value !== undefined) return settings;

    if (outcomes.some((outcome) => outcome instanceof Unresolved)) {
      const typed = SAMPLE_TYPES.map(withValue).filter(isSetting);
      if (layoutCount(typed) > 1) this.free.push({ against, samples: [from, ...typed].map(({ shape }) => shape) });
      else this.unknown ??= against;
    } else if (layoutCount(settings) > 1) {
      const large = LARGE_VALUES.map(withValue);
      const samples = [from, ...settings, ...large.filter(isSetting)].map(({ shape }) => shape);
      if (!large.every(isSetting) || layoutCount(large) > 1) this.free.push({ against, samples });
    }
    return settings;
  }

  /** Undefined if the file would not build so, or would not have the record. */
  private settingIn(
    view: View | undefined,
    defines: readonly Define[],
    against: Assumption,
  ): Setting | Unresolved | undefined {
    const counterpart = view?.counterpartOf(this.side.named);
    if (!view || !counterpart || stopIn(view)) return undefined;
    const layout = view.layoutOf(counterpart);
    if (layout instanceof Unresolved) return this.lacksType(view, layout) ? undefined : layout;
    return { defines, against, view, shape: { layout, measurer: view.engine } };
  }

  /** Whether a setting uses a name that nothing can supply, as a header's branch for another language does. */
  private lacksType({ unit, recipe }: View, { missingName }: Unresolved): boolean {
    const usual = this.side.view.unit;
    if (missingName === undefined || unit.missingHeaders.some((each) => !usual.missingHeaders.includes(each)))
      return false;
    if (usual.entriesNamed(missingName).length > 0) return true;
    // A host's system headers declare more than the built-in ones do.
    if (recipe.language !== "opencl" || unit.missingHeaders.length > 0) return false;
    const mayBeJoined = this.namesNotJoined().some(({ types }) => types.has(missingName));
    return (
      !mayBeJoined &&
      !this.hostMaySet(missingName) &&
      !isDoubtful({ macro: missingName }, this.side.view, this.workspace)
    );
  }
}

function isSetting(outcome: Setting | Unresolved | undefined): outcome is Setting {
  return outcome !== undefined && !(outcome instanceof Unresolved);
}

function layoutCount(settings: readonly Setting[]): number {
  return new Set(settings.map(({ shape }) => fingerprintOf(shape))).size;
}

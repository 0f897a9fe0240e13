import type { Build } from "../../link/build";
import { fingerprintOf, type Shape } from "../../link/compare/shape";
import type { FreeMacro, Variants } from "../../link/side";
import { type Assumption, Unresolved } from "../../model/certainty";
import { uniqueBy } from "../../model/collections";
import type { NamedRecord } from "../../model/types";
import type { Define } from "../../preprocessor/preprocessor";
import { isDoubtful, mayHaveAnyValue, valuesToTry, viewsWithHeaderFor, viewWith } from "../../workspace/doubt";
import { stopIn } from "../../workspace/settled-layout";
import { definedNamesIn } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";

/** A record, as it is under the usual assumptions. */
interface Subject {
  readonly view: View;
  readonly named: NamedRecord;
  readonly shape: Shape;
  /** For a device's program. */
  readonly build: Build | undefined;
}

/** The record with some doubtful macros set otherwise. */
interface Setting {
  readonly defines: readonly Define[];
  /** The first assumption that it goes against; undefined for the usual setting. */
  readonly against: Assumption | undefined;
  readonly view: View;
  readonly shape: Shape;
}

/** Each doubtful macro is tried alone, and then this many views have several changed at once. */
const COMBINATIONS_TRIED = 96;
/** A macro that gives other layouts for these two is a length or an alignment, and not a switch. */
const LARGE_VALUES = ["64", "128"];
const SAMPLE_TYPES = ["char", "double"];

/** Reads a view again with its doubtful macros set otherwise, to find the layouts that a record can have. */
export class MacroVariants implements Variants {
  readonly others: Variants["others"];
  readonly free: FreeMacro[] = [];
  unknown: Assumption | undefined;

  constructor(
    private readonly subject: Subject,
    private readonly workspace: Workspace,
  ) {
    const usual = { defines: [], against: undefined, view: subject.view, shape: subject.shape };
    const singles = this.doubtsIn(usual).flatMap((assumption) => this.varied(usual, assumption));
    const distinct = uniqueBy([usual, ...this.withCombinations(singles)], ({ shape }) => fingerprintOf(shape));
    this.others = distinct.flatMap(({ shape, against }) => (against ? { shape, against } : []));
  }

  private withCombinations(singles: readonly Setting[]): Setting[] {
    const keyOf = (defines: readonly Define[]): string => String(defines.map(({ name }) => name).sort());
    const changesLayout = ({ shape }: Setting): boolean => fingerprintOf(shape) !== fingerprintOf(this.subject.shape);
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
        !assumption.library &&
        !defines.some(({ name }) => name === assumption.macro) &&
        !this.workspace.settles(assumption.macro, view) &&
        (this.hostMaySet(assumption.macro) || isDoubtful(assumption, view, this.workspace)),
    );
  }

  private hostMaySet(macro: string): boolean {
    const options = this.subject.build?.options;
    if (options?.mayDefineAnything || options?.unsure.has(macro)) return true;
    return this.namesNotJoined().some(({ macros }) => macros.has(macro));
  }

  /** What is defined in the host's other sources, which it may put in front of the program. */
  private namesNotJoined(): ReturnType<typeof definedNamesIn>[] {
    const { build, view } = this.subject;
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
    const alternatives = this.subject.build?.options.unsure.get(assumption.macro) ?? [];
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
    const counterpart = view?.counterpartOf(this.subject.named);
    if (!view || !counterpart || stopIn(view)) return undefined;
    const layout = view.layoutOf(counterpart);
    if (layout instanceof Unresolved) return this.lacksType(view, layout) ? undefined : layout;
    return { defines, against, view, shape: { layout, measurer: view.engine } };
  }

  /** Whether a setting uses a name that nothing can supply, as a header's branch for another language does. */
  private lacksType({ unit, compileOptions }: View, { missingName }: Unresolved): boolean {
    const usual = this.subject.view.unit;
    if (missingName === undefined || unit.missingHeaders.some((each) => !usual.missingHeaders.includes(each)))
      return false;
    if (usual.entriesNamed(missingName).length > 0) return true;
    // A host's system headers declare more than the built-in ones do.
    if (compileOptions.language !== "opencl" || unit.missingHeaders.length > 0) return false;
    const mayBeJoined = this.namesNotJoined().some(({ types }) => types.has(missingName));
    return (
      !mayBeJoined &&
      !this.hostMaySet(missingName) &&
      !isDoubtful({ macro: missingName }, this.subject.view, this.workspace)
    );
  }
}

function isSetting(outcome: Setting | Unresolved | undefined): outcome is Setting {
  return outcome !== undefined && !(outcome instanceof Unresolved);
}

function layoutCount(settings: readonly Setting[]): number {
  return new Set(settings.map(({ shape }) => fingerprintOf(shape))).size;
}

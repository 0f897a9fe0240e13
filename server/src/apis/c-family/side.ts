import type { Build } from "../../link/build";
import type { Shape } from "../../link/compare/shape";
import type { Side, Variants } from "../../link/side";
import { Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Measurer, RecordLayout } from "../../model/layout";
import type { Source } from "../../model/source";
import type { NamedRecord, RecordBody, RecordType } from "../../model/types";
import { bodyWithUnknownsOf } from "../../semantics/unknown-members";
import type { Target } from "../../targets/target";
import { viewIfBuiltFor } from "../../workspace/buildable";
import { settledLayoutOf, stopIn } from "../../workspace/settled-layout";
import { definedNamesIn } from "../../workspace/text-scan";
import { unqualified, type View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import { MacroVariants } from "./macro-variants";

/** A view of C, C++ or a kernel language, as one side of its pairs. */
export class ViewSide implements Side {
  readonly target: Target;
  readonly measurer: Measurer;
  /** Set for a device's program, whose host may define macros for it. */
  protected builtAs: Build | undefined;

  constructor(
    readonly view: View,
    protected readonly workspace: Workspace,
  ) {
    this.target = view.target;
    this.measurer = view.engine;
  }

  layoutOf(named: NamedRecord): RecordLayout | Unresolved {
    return stopIn(this.view) ?? this.view.layoutOf(named);
  }

  variantsOf(named: NamedRecord, shape: Shape): Variants {
    return new MacroVariants({ view: this.view, named, shape, build: this.builtAs }, this.workspace);
  }

  guessIn(named: NamedRecord): Unresolved | undefined {
    const layout = settledLayoutOf(this.view, named, this.workspace);
    return layout instanceof Unresolved ? layout : undefined;
  }

  bodyWithUnknownsOf({ record }: NamedRecord): RecordBody | undefined {
    return stopIn(this.view) ? undefined : bodyWithUnknownsOf(record, this.view.semantics);
  }

  definesMacro(name: string): boolean {
    return this.view.unit.sources.some((source) => definedNamesIn(source).macros.has(name));
  }

  onHost(host: Target, named: NamedRecord): { side: Side; named: NamedRecord } | undefined {
    // The compilers of CUDA and HIP have no hosts but their own.
    if (this.view.compileOptions.dialect) return undefined;
    if (this.target.side === "device") return { side: this, named };
    const view = viewIfBuiltFor(this.workspace, this.view, host);
    const counterpart = view?.counterpartOf(named);
    return view && counterpart && { side: new ViewSide(view, this.workspace), named: counterpart };
  }

  /** Its view under the same options, in a later state of the files. Code in the strings of an edited file has none. */
  protected viewAfter(later: Workspace): View | undefined {
    const current = (source: Source): Source | undefined => {
      const { file } = source;
      const now = later.files.source(file.path);
      if (file.builtIn || now?.file === file) return source;
      return this.workspace.files.source(file.path) === source ? now : undefined;
    };
    const { compileOptions } = this.view;
    const main = current(compileOptions.main);
    const prefix = (compileOptions.prefix ?? []).map(current);
    return main && prefix.every((each) => each !== undefined)
      ? later.view({ ...compileOptions, main, prefix })
      : undefined;
  }

  namesOf(named: NamedRecord): readonly string[] {
    return namesOf(named, this.view);
  }

  recordsNamed(name: string): readonly NamedRecord[] {
    return this.view.recordsNamed(name);
  }
}

const namesByRecord = new WeakMap<RecordType, Map<string, readonly string[]>>();

/** A record's tag and the typedefs that are declared with it or that it was found by. */
export function namesOf({ name, record }: NamedRecord, view: View): readonly string[] {
  return cached(
    cached(namesByRecord, record, () => new Map()),
    name,
    () => findNames(name, record, view),
  );
}

function findNames(name: string, record: RecordType, view: View): string[] {
  const found = [name, record.name].map((each) => unqualified(each).replace(/<.*/s, "")).filter((each) => each !== "");
  const entries = found.flatMap((each) =>
    view.unit.entriesNamed(each).filter(({ item }) => item.tokens.some(({ text }) => text === "{")),
  );
  const aliases = entries.flatMap((entry) => view.recordsOf(entry)).filter((each) => each.record === record);
  return [...new Set([...found, ...aliases.map((alias) => unqualified(alias.name))])];
}

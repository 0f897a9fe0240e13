import { blockText } from "../languages/c-family/translation-unit";
import type { Unresolved } from "../model/certainty";
import type { Measurer, Member, RecordLayout } from "../model/layout";
import type { SourceFile, Span } from "../model/source";
import type { NamedRecord } from "../model/types";
import { definesType, type Entry } from "../model/unit";
import { recordsIn } from "../semantics/survey";
import type { Target } from "../targets/target";
import { covers, entriesAt } from "./entry-places";
import type { InspectedKernel, Inspector, Subject } from "./inspector";
import { blockOf, parametersOf } from "./kernel-parameters";
import { certainMembersOf, settledLayoutOf } from "./settled-layout";
import type { View } from "./view";
import { subjectIn } from "./view-subjects";
import type { Workspace } from "./workspace";

const MAY_DEFINE_RECORD = /\b(struct|union|class)\b[^;{]{0,400}\{/;

/** A view of a file in one of the C languages, for the editor. */
export class ViewInspector implements Inspector {
  readonly target: Target;
  readonly measurer: Measurer;

  constructor(
    readonly view: View,
    private readonly workspace?: Workspace,
  ) {
    this.target = view.target;
    this.measurer = view.engine;
  }

  recordsIn(stretch: Span): NamedRecord[] {
    return entriesAt(this.view, stretch).flatMap((entry) =>
      definesType(entry) ? this.view.recordsOf(entry) : this.localRecordsOf(entry),
    );
  }

  layoutOf(named: NamedRecord): RecordLayout | Unresolved {
    return this.workspace ? settledLayoutOf(this.view, named, this.workspace) : this.view.layoutOf(named);
  }

  certainMembersOf(named: NamedRecord): readonly Member[] {
    return this.workspace ? certainMembersOf(this.view, named, this.workspace) : [];
  }

  subjectAt(file: SourceFile, offset: number): Subject | undefined {
    return subjectIn(this.view, { file, offset, length: 0 });
  }

  kernelAt(at: Span): InspectedKernel | undefined {
    const { view } = this;
    const kernel = entriesAt(view, at)
      .map((entry) => view.unit.functionOf(entry))
      .find((each) => each?.isKernel && covers(each.name.span, at));
    if (!kernel) return undefined;
    const taken = parametersOf(kernel, view, view.scopeAround(kernel));
    // OpenCL leaves the places of the parameters to the driver.
    const block = view.unit.language === "opencl" ? undefined : blockOf(kernel, taken);
    return { name: kernel.name.text, span: kernel.name.span, ...taken, block };
  }

  private localRecordsOf(entry: Entry): NamedRecord[] {
    const { view } = this;
    const definition = view.unit.functionOf(entry);
    const body = definition && MAY_DEFINE_RECORD.test(blockText(definition.block)) && view.bodyOf(definition);
    if (!body) return [];
    return body.locals.flatMap(({ chunk, from }) =>
      recordsIn(chunk.declaration, view.scopeIn(body, from), view.semantics),
    );
  }
}

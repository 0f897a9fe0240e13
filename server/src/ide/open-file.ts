import type { Answer } from "../display/columns";
import type { Pair } from "../link/pair";
import { groupBy, uniqueBy } from "../model/collections";
import { type Source, type SourceFile, type Span, spanKey } from "../model/source";
import type { NamedRecord, RecordType } from "../model/types";
import type { Inspector, Subject } from "../workspace/inspector";
import { targetsOf } from "../workspace/languages/registry";
import { buildsReading } from "./known-builds";
import { byStatus, PairIndex, type Pairing, recordNameOf } from "./pair-index";
import type { Project } from "./project";
import type { Settings } from "./settings";
import { shifted } from "./shift";

/** One definition, on each target that reads it. */
export interface Defined extends NamedRecord {
  readonly answers: readonly Answer[];
}

/** A file in the state that the editor has it in, for the length of one question. */
export class OpenFile {
  readonly file: SourceFile;

  constructor(
    readonly source: Source,
    readonly project: Project,
    readonly settings: Settings,
  ) {
    this.file = source.file;
  }

  /** From the last analysis, which may be of an earlier state. */
  get pairs(): PairIndex {
    return PairIndex.of(this.project.boundary);
  }

  /** As `pairs`, with those that typing has hidden. They are for what stays on the screen, and never for an edit. */
  get shownPairs(): PairIndex {
    return PairIndex.of(this.project.verdicts?.boundary);
  }

  isStale(pair: Pair): boolean {
    return this.project.verdicts?.stale.has(pair) ?? false;
  }

  /** A stretch of the file on each target that reads it. A header may be read by several families of languages. */
  inspectors(stretch: Span, throughEveryReader = false): Inspector[] {
    const { source, project } = this;
    const { workspace, sides, namedTargets } = project;
    const { hosts } = sides;
    const devices = sides.devicesAreDefaults ? undefined : sides.devices;
    const builds = buildsReading(source.file.path, project);
    return [...workspace.byFamily(project.readersOf(source))].flatMap(([family, readers]) => {
      const targets = targetsOf(family, namedTargets);
      return family.inspect(
        { source, readers, targets, stretch, hosts, devices, builds, throughEveryReader },
        workspace,
      );
    });
  }

  subjectsAt(offset: number, throughEveryReader = false): { inspector: Inspector; subject: Subject }[] {
    const { file } = this;
    // A cursor at the end of a word means that word.
    const at = /^\w(?!\w)/.test(file.text.slice(offset - 1, offset + 1)) ? offset - 1 : offset;
    return this.inspectors({ file, offset: at, length: 0 }, throughEveryReader).flatMap((inspector) => {
      const subject = inspector.subjectAt(file, at);
      return subject ? { inspector, subject } : [];
    });
  }

  /** The records that are defined in a stretch of the file, each under its last name, which is its typedef. */
  definedIn(stretch: Span): Defined[] {
    const found = this.inspectors(stretch).flatMap((inspector) => {
      const own = inspector.recordsIn(stretch).filter(({ span, record }) => spanKey(span) === spanKey(record.span));
      const records = uniqueBy(own.toReversed(), ({ record }) => record).reverse();
      return records.map((named) => ({ named, answer: answerFor(named, inspector) }));
    });
    const groups = groupBy(found, ({ named: { record } }) => spanKey(record.span) + record.name);
    return Array.from(groups.values(), (group) => ({
      ...group[0].named,
      answers: group.map(({ answer }) => answer),
    }));
  }

  /** The innermost record whose definition holds a place; failing that, the one that its declaration defines. */
  definedAround(offset: number): Defined | undefined {
    const all = this.definedIn({ file: this.file, offset, length: 0 });
    return all.findLast(({ record }) => record.span.offset <= offset && offset <= record.end.offset) ?? all[0];
  }

  shownPairingsOf(record: RecordType): Pairing[] {
    return this.pairingsOf(record, this.shownPairs);
  }

  pairingsOf({ span, name }: RecordType, pairs = this.pairs): Pairing[] {
    const here = pairs.inFile(span.file.path).filter(({ pair, side }) => {
      return shifted(pair[side].span, span.file)?.offset === span.offset;
    });
    const named = here.filter((each) => (recordNameOf(each) ?? name) === name);
    return uniqueBy(named, ({ pair }) => pair).sort(byStatus);
  }

  /** Where a place that the last analysis found is now. */
  now(span: Span): Span | undefined {
    const file = span.file.builtIn ? undefined : this.project.workspace.files.source(span.file.path)?.file;
    return file && shifted(span, file);
  }
}

export function answerFor(named: NamedRecord, inspector: Inspector): Answer {
  return { target: inspector.target, measurer: inspector.measurer, layout: inspector.layoutOf(named) };
}

import type { EntryIndex } from "../../../languages/c-family/shared-entries";
import type { Cut, HostUse } from "../../../link/harm";
import { definitionKey } from "../../../link/pair";
import { type Argument, type Crossing, isIndirect } from "../../../link/ports";
import type { Device, Host } from "../../../link/side";
import { holds } from "../../../link/twins/choose";
import { nearName } from "../../../link/twins/likeness";
import { hasPairComment } from "../../../link/twins/stated";
import { Unresolved } from "../../../model/certainty";
import { cached, unique } from "../../../model/collections";
import type { Source, SourceFile } from "../../../model/source";
import { type NamedRecord, type RecordType, recordIn } from "../../../model/types";
import { definesType, type Entry, INDEX_KEYS } from "../../../model/unit";
import { scanText, wordsIn } from "../../../workspace/text-scan";
import { unqualified, type View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import { ViewSide } from "../side";
import { SlotUses } from "../slot-uses";
import { mayEscape } from "./escapes";
import type { HostFile } from "./host-file";
import { mentionsIn } from "./host-use";
import { onlySizesDeviceMemory } from "./scratch";
import { recordsMeasuredBy, recordsUploadedBy, sizesBuffers } from "./uploads";

/** How many other host files are read to learn how a record or a member is filled. */
const HOSTS_SEARCHED = 8;
/** How many files may see a type for all its uses to be followed. */
const READERS_FOLLOWED = 16;
/** These take one stride for the source and another for the destination. */
const COPIES_ROWS = /^((cu|cuda|hip)Memcpy(Param)?2D\w*|(clE|e)nqueue(Write|Read)BufferRect)$/;
const MAKE_BUFFERS = ["clCreateBuffer", "Buffer", "cuMemAlloc", "hipMalloc"];
const PASS_ARGUMENTS = ["clSetKernelArg", "setArg", "cuLaunchKernel", "hipModuleLaunchKernel"];

/** A C or C++ host file on one target. All of it is found on demand. */
export class HostSide extends ViewSide implements Host {
  private uploadedRecords: readonly NamedRecord[] | undefined;
  private measuredRecords: readonly RecordType[] | undefined;
  private namedRecords: readonly NamedRecord[] | undefined;
  private commentedRecords: readonly NamedRecord[] | undefined;
  private readonly measured = new Map<RecordType, boolean>();

  constructor(
    private readonly file: HostFile,
    view: View,
    workspace: Workspace,
  ) {
    super(view, workspace);
  }

  get passed(): readonly Argument[] {
    return this.file.passed;
  }

  get uploaded(): readonly NamedRecord[] {
    this.uploadedRecords ??= recordsUploadedBy(this.file.source, this.view);
    return this.uploadedRecords;
  }

  get ownRecords(): readonly NamedRecord[] {
    if (!this.namedRecords) {
      const words = wordsIn(this.file.source);
      const entries = unique([...words].flatMap((word) => this.view.unit.entriesNamed(word))).filter(definesType);
      this.namedRecords = this.recordsOf(entries).filter(({ name }) => words.has(unqualified(name)));
    }
    return this.namedRecords;
  }

  get commented(): readonly NamedRecord[] {
    this.commentedRecords ??= this.file.reached.some(({ file }) => hasPairComment(file))
      ? this.view.recordsWritten(() => true)
      : [];
    return this.commentedRecords;
  }

  recordsNear(near: string): readonly NamedRecord[] {
    const entries = this.view.unit.indexes.flatMap((index) => entriesByNearName(index).get(near) ?? []);
    return this.recordsOf(entries).filter(({ name }) => nearName(unqualified(name)) === near);
  }

  usedBeside({ record }: NamedRecord): readonly NamedRecord[] {
    const isUsed = (each: NamedRecord): boolean => mentionsIn(this.file.reached, this.namesOf(each)).other > 0;
    return this.view.recordsWritten((path) => path === record.span.file.path).filter(isUsed);
  }

  after(later: Workspace): HostSide | undefined {
    const view = this.viewAfter(later);
    return view && new HostSide(this.file.after(view.compileOptions.main, later), view, later);
  }

  counterpartOf(named: NamedRecord): NamedRecord | undefined {
    return this.view.counterpartOf(named);
  }

  /** A header counts too, though it names many types that this host never passes. */
  measures(named: NamedRecord): boolean {
    return cached(this.measured, named.record, () => {
      const { measured, templates } = mentionsIn(this.file.reached, this.namesOf(named));
      if (measured > 0 || templates.some((name) => sizesBuffers(name, this.view))) return true;
      this.measuredRecords ??= recordsMeasuredBy(this.file.source, this.view);
      return this.measuredRecords.some((each) => holds(each, named.record));
    });
  }

  mentions(named: NamedRecord): boolean {
    const { measured, other } = mentionsIn([this.file.source], this.namesOf(named));
    return measured + other > 0;
  }

  isBoundToHost({ record }: NamedRecord): boolean {
    const body = record.body();
    if (body instanceof Unresolved) return false;
    const ownsMemory = body.fields.some(({ type }) => /^std::(vector|\w+_ptr)</.test(recordIn(type)?.name ?? ""));
    return ownsMemory || body.cpp?.isPolymorphic === true;
  }

  reads(file: SourceFile): boolean {
    return this.view.unit.sources.some((source) => source.file === file);
  }

  isUsedThrough(file: SourceFile, names: readonly string[]): boolean {
    const { workspace } = this;
    const header = workspace.files.source(file.path);
    // A GPU file that launches nothing names the type for its kernels alone.
    const mayFill = (source: Source): boolean =>
      !workspace.isHeader(source) && (!workspace.dialectOf(source) || scanText(source).code.includes("<<<"));
    const sharers = header ? this.hostsReading(header).filter(mayFill) : [];
    const { measured, other } = mentionsIn(sharers, names);
    return measured + other > 0;
  }

  useOf(named: NamedRecord, crossing: Crossing, device: Device, isProven: boolean): HostUse {
    const readers = this.readersOf(named);
    const names = this.namesOf(named);
    const { measured, other } = mentionsIn(readers, names);
    // Kernels in the host's own file name the type too, so there only a `sizeof` shows that the host deals in it.
    const isSameFile = device instanceof ViewSide && device.view.compileOptions.main === this.view.compileOptions.main;
    if (isSameFile && isIndirect(crossing) && measured === 0) return "ignores";
    const isLookAlike = !isProven && definitionKey(named) !== definitionKey(crossing.named);
    if (other > 0 && isLookAlike && crossing.holders.length === 0 && this.keepsToItself(names, readers)) return "keeps";
    if (isLookAlike && crossing.holders.length > 0 && measured === 0 && !this.measures(named)) return "names";
    if (other > 0 || crossing.holders.length > 0) return "fills";
    if (measured === 0) {
      // A file that measures nothing at all is a sketch, and says nothing of how the type will be used.
      return !isProven && wordsIn(this.file.source).has("sizeof") ? "ignores" : "fills";
    }
    const measurers = readers.filter((source) => mentionsIn([source], names).measured > 0);
    const onlySizes = (source: Source): boolean => {
      const view = this.viewOf(source);
      return view !== undefined && onlySizesDeviceMemory(source, view, names);
    };
    return measurers.every(onlySizes) ? "measures" : "fills";
  }

  cutOf(named: NamedRecord, member: string): Cut | undefined {
    const readers = this.readersOf(named);
    const { measured, cutAt } = mentionsIn(readers, this.namesOf(named));
    if (cutAt.includes(member)) return measured > 0 || this.measures(named) ? "possible" : "sure";
    const copiesRows = (source: Source): boolean => [...wordsIn(source)].some((word) => COPIES_ROWS.test(word));
    return readers.some((source) => mentionsIn([source], this.namesOf(named)).measured > 0 && copiesRows(source))
      ? "possible"
      : undefined;
  }

  memberUsesOf(named: NamedRecord): SlotUses {
    return new SlotUses((word) => {
      const others = this.readersOf(named).filter(
        (source) => source !== this.file.source && !this.workspace.isHeader(source) && wordsIn(source).has(word),
      );
      return [this.view, ...others.slice(0, HOSTS_SEARCHED).flatMap((source) => this.viewOf(source) ?? [])];
    });
  }

  /** Whether a type is the host's own, beside buffers that are made otherwise. */
  private keepsToItself(names: readonly string[], readers: readonly Source[]): boolean {
    const words = wordsIn(this.file.source);
    // A file that makes no buffer, or passes none, is a sketch or leaves that to code that is not in sight.
    const isComplete = [MAKE_BUFFERS, PASS_ARGUMENTS].every((calls) => calls.some((name) => words.has(name)));
    if (!isComplete || readers.length > READERS_FOLLOWED) return false;
    const views = readers.flatMap((source) => (this.workspace.isHeader(source) ? [] : (this.viewOf(source) ?? [])));
    const texts = readers.flatMap((source) => {
      const view = views.find(({ unit }) => unit.sources.includes(source));
      return view ? { source, view } : [];
    });
    return texts.length === readers.length && !mayEscape(names, texts);
  }

  private viewOf(source: Source): View | undefined {
    if (this.view.unit.sources.includes(source)) return this.view;
    return this.workspace.hostView(source, this.target, this.view.compileOptions.defines);
  }

  /** Any host file that sees a record's definition may be the one that fills the buffer. */
  private readersOf({ record }: NamedRecord): Source[] {
    const { source, reached } = this.file;
    return unique([source, ...this.hostsReading(reached.find(({ file }) => file === record.span.file) ?? source)]);
  }

  private hostsReading(header: Source): Source[] {
    return [...this.workspace.graph.reaching(header)].filter((source) => this.workspace.hasRole(source, "host"));
  }

  /** With those that the file's functions define. */
  private recordsOf(entries: readonly Entry[]): NamedRecord[] {
    const records = [...entries.flatMap((entry) => this.view.recordsOf(entry)), ...this.view.localRecords()];
    return records.filter(({ span }) => !span.file.builtIn);
  }
}

const nearIndexes = new WeakMap<EntryIndex, EntryIndex>();

function entriesByNearName(index: EntryIndex): EntryIndex {
  return cached(nearIndexes, index, () => {
    const near = new Map<string, Entry[]>();
    for (const entry of index.get(INDEX_KEYS.definesType) ?? []) {
      for (const name of unique(entry.item.names.map(nearName))) cached(near, name, () => []).push(entry);
    }
    return near;
  });
}

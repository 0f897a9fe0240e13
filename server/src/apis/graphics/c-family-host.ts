import { CFamilyFacts } from "../../extract/c-family/facts";
import type { ClassType } from "../../index/types";
import type { HostRecord } from "../../link/blocks/block";
import { FunctionCode } from "../../link/blocks/function-code";
import { Classes } from "../../link/calls/classes";
import { definitionKey } from "../../link/pair";
import { NO_ASSUMPTIONS } from "../../model/certainty";
import { cached, passingFirst } from "../../model/collections";
import { LIMITS } from "../../model/limits";
import type { Source } from "../../model/source";
import type { Token } from "../../model/token";
import { type NamedRecord, namedRecordIn } from "../../model/types";
import type { Target } from "../../targets/target";
import { visualStudioProjectsOf } from "../../workspace/build/visual-studio";
import type { Hosts } from "../../workspace/buildable";
import { dirname, stemOf } from "../../workspace/paths";
import { mayMatter } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import { HostFile } from "../c-family/host/host-file";
import type { HostSide } from "../c-family/host/host-side";
import { passagesIn } from "../c-family/host/passages";
import { sourceOfString } from "../c-family/host/string-source";
import { composedStringsIn } from "../c-family/host/strings";
import { describedIn } from "../direct3d/c-family-descriptions";
import type { Described } from "../direct3d/descriptions";
import { type PushRange, RANGE_TYPE, rangesIn } from "../vulkan/ranges";
import { recordDefinedLike, recordsDefinedIn } from "./c-family-records";
import { GraphicsHost } from "./host";
import { DECLARES_FOR_SHADER, mayHoldBlock } from "./host-text";
import { rendererSwitchesOf } from "./switches";

/** How many of a header's includers are tried for one that reads it. */
const READERS_TRIED = 4;

/** The C and C++ files of a workspace, each as a host of shaders. */
export class CFamilyHosts {
  readonly facts: CFamilyFacts;
  readonly classes: Classes;
  private readonly files = new Map<Source, HostFile>();
  private readonly hosts = new Map<Source, CFamilyHost>();

  constructor(
    readonly workspace: Workspace,
    private readonly targets: Hosts,
  ) {
    this.facts = new CFamilyFacts(workspace, (main) => this.fileOf(main).views[0]);
    this.classes = new Classes(this.facts);
  }

  /** Headers too, unless only shaders include them. */
  get all(): GraphicsHost[] {
    const { workspace } = this;
    const isRead = (source: Source): boolean =>
      workspace.isHeader(source) ? this.readersOf(source).length > 0 : workspace.hasRole(source, "host");
    return workspace.sources.filter(isRead).map((source) => this.at(source));
  }

  at(source: Source): CFamilyHost {
    return cached(this.hosts, source, () => new CFamilyHost(source, this));
  }

  fileOf(main: Source): HostFile {
    const { workspace, targets } = this;
    const switchesOf = (source: Source): string[] => rendererSwitchesOf(source, workspace);
    return cached(this.files, main, () => new HostFile(main, workspace, { ...targets, switchesOf }));
  }

  /** The file that implements a header comes first. */
  readersOf(source: Source): Source[] {
    const { workspace } = this;
    const readers = workspace.readersOf(source).filter((reader) => workspace.hasRole(reader, "host"));
    return passingFirst(readers, ({ file }) => stemOf(file.path) === stemOf(source.file.path));
  }
}

class CFamilyHost extends GraphicsHost {
  private ownProject: string | undefined;
  private ownSides: readonly HostSide[] | undefined;
  private ownRanges: { readonly all: readonly PushRange[] | undefined } | undefined;
  private seen: ReadonlySet<Source> | undefined;

  constructor(
    source: Source,
    private readonly hosts: CFamilyHosts,
  ) {
    super(source, hosts.workspace);
  }

  get target(): Target | undefined {
    return this.sides[0]?.target;
  }

  override get ranges(): readonly PushRange[] | undefined {
    const view = mayMatter(() => RANGE_TYPE.test(this.code)) ? this.sides[0]?.view : undefined;
    this.ownRanges ??= { all: view ? rangesIn(this.source, view) : [] };
    return this.ownRanges.all;
  }

  get shaderTexts(): readonly Source[] {
    const view = mayMatter(() => mayHoldBlock(this)) ? this.sides[0]?.view : undefined;
    if (!view) return [];
    const refuse = ({ span: { file, offset } }: Token): void => {
      const reason = `a string has more than ${LIMITS.blockCharacters} characters`;
      this.hosts.workspace.files.report(file.path, `line ${file.positionAt(offset).line}: ${reason}`);
    };
    return passagesIn(view, this.source, (text) => mayMatter(() => /uniform|[bB]uffer|struct|define/.test(text)))
      .flatMap((passage) => composedStringsIn(passage, view, refuse))
      .filter(({ text }) => DECLARES_FOR_SHADER.test(text))
      .map(sourceOfString);
  }

  sees(other: Source): boolean {
    const { hosts, source } = this;
    const { graph } = hosts.workspace;
    // A header sees what it includes, and what the file that implements it does.
    const own = (): Source[] =>
      hosts.readersOf(source).filter(({ file }) => stemOf(file.path) === stemOf(source.file.path));
    this.seen ??= new Set([source, ...own()].flatMap((each) => [...graph.reachedFrom(each)]));
    return this.seen.has(other);
  }

  /** Two of Visual Studio's projects share only what one includes of the other. */
  override mayRunWith(other: GraphicsHost): boolean {
    return !(other instanceof CFamilyHost) || !this.project || !other.project || this.project === other.project;
  }

  private get project(): string {
    this.ownProject ??= visualStudioProjectsOf(dirname(this.source.file.path), this.workspace.files)[0] ?? "";
    return this.ownProject;
  }

  override mayUse(other: Source): boolean {
    const readers = (): Source[] => this.hosts.readersOf(this.source).slice(0, READERS_TRIED);
    return this.sees(other) || readers().some((reader) => this.hosts.at(reader).sees(other));
  }

  protected functionsWith(words: RegExp): FunctionCode[] {
    const { facts, classes } = this.hosts;
    const main = mayMatter(() => words.test(this.code)) ? this.sides[0]?.view.compileOptions.main : undefined;
    const unit = main && facts.unitAt(main.file.path);
    const functions = unit?.functionsWrittenIn(this.source, ({ text }) => mayMatter(() => words.test(text))) ?? [];
    return functions.flatMap((fn) => {
      const body = facts.bodyOf(fn);
      return body ? new FunctionCode(fn, body, facts, classes) : [];
    });
  }

  recordBehind(type: ClassType): HostRecord | undefined {
    const behind = this.hosts.facts.unitAt(type.unit)?.typeBehind(type);
    const named = behind && namedRecordIn(behind, NO_ASSUMPTIONS);
    const file = named?.record.span.file;
    const view = this.sides[0]?.view;
    const source = view?.unit.sources.find((each) => each.file === file);
    if (!named || !view || !source || source.file.builtIn) return undefined;
    return this.recordFor(recordDefinedLike(named, source, view) ?? named, source);
  }

  protected findDescribed(): Described[] {
    const [side] = this.sides;
    return side ? describedIn(this.source, side.view) : [];
  }

  protected findRecords(): HostRecord[] {
    const [side] = this.sides;
    return (side ? recordsDefinedIn(this.source, side.view) : []).map((named) => this.recordFor(named, this.source));
  }

  /** Those of the first file through which it is read. */
  private get sides(): readonly HostSide[] {
    const { hosts, source } = this;
    const reads = (reader: Source): boolean => hosts.fileOf(reader).views[0]?.unit.sources.includes(source) === true;
    if (!this.ownSides) {
      const reader = hosts.readersOf(source).slice(0, READERS_TRIED).find(reads);
      this.ownSides = reader ? hosts.fileOf(reader).sides : [];
    }
    return this.ownSides;
  }

  private recordFor(named: NamedRecord, source: Source): HostRecord {
    const { sides } = this;
    const everywhere = () =>
      sides.flatMap((side, index) => {
        const own = index === 0 ? named : (recordDefinedLike(named, source, side.view) ?? side.counterpartOf(named));
        return own ? { side, named: own } : [];
      });
    return { key: definitionKey(named), named, side: sides[0] as HostSide, everywhere };
  }
}

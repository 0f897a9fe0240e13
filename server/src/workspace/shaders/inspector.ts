import type { Unresolved } from "../../model/certainty";
import { unique } from "../../model/collections";
import type { Measurer, RecordLayout } from "../../model/layout";
import type { ShaderBlock, ShaderStruct } from "../../model/shader";
import type { Source, SourceFile, Span } from "../../model/source";
import type { NamedRecord } from "../../model/types";
import { packingTargetsOf } from "../../targets/shaders";
import type { Target } from "../../targets/target";
import type { Inspector, Subject } from "../inspector";
import type { InspectRequest, ListRequest } from "../languages/language";
import type { Listed } from "../listing";
import { scanText } from "../text-scan";
import type { Workspace } from "../workspace";
import { apisAccepting } from "./glsl-text";
import type { ShaderView } from "./shader-view";
import { shadingLanguageOf } from "./shading-languages";

/** How many of a header's includers are asked how they pack its structs. */
const READERS_TRIED = 12;

type Declared = ShaderBlock | ShaderStruct;

/** A shader on one target, with those of its blocks or structs that are shown there. */
export class ShaderInspector implements Inspector {
  readonly target: Target;
  readonly measurer: Measurer;

  constructor(
    private readonly view: ShaderView,
    readonly shown: readonly Declared[],
  ) {
    this.target = view.target;
    this.measurer = view.engine;
  }

  recordsIn({ file, offset, length }: Span): NamedRecord[] {
    const overlaps = ({ span, end }: Declared): boolean =>
      span.file === file && lineStartOf(span) <= offset + length && offset <= end.offset + end.length;
    return this.shown.filter(overlaps).map((each) => this.view.recordOf(each));
  }

  recordsWritten(inFile: (path: string) => boolean): NamedRecord[] {
    return this.shown.filter(({ span }) => inFile(span.file.path)).map((each) => this.view.recordOf(each));
  }

  layoutOf(named: NamedRecord): RecordLayout | Unresolved {
    return this.view.layoutOf(named);
  }

  subjectAt(file: SourceFile, offset: number): Subject | undefined {
    const span = wordAt(file, offset);
    if (!span) return undefined;
    const word = file.text.slice(span.offset, span.offset + span.length);
    const isHere = (at: Span): boolean => at.file === file && at.offset === span.offset;
    const asMember = (holder: Declared | undefined): Subject | undefined =>
      holder && { kind: "member", span, record: this.view.recordOf(holder).record, name: word };
    const { blocks, structs } = this.view.unit;
    const all = [...blocks, ...structs];
    const declaring = all.find(({ memberNames }) =>
      memberNames.some((each) => each.name === word && isHere(each.span)),
    );
    if (declaring) return asMember(this.shown.find((each) => each === declaring));

    const before = /(\w*)(\[[^\]]*\])?\s*\.\s*$/.exec(file.text.slice(Math.max(span.offset - 200, 0), span.offset));
    if (before) {
      const hasMember = ({ memberNames }: Declared): boolean => memberNames.some(({ name }) => name === word);
      const block = blocks.find(({ instance }) => instance === before[1]);
      // The types of expressions are not worked out, so a name that several structs have shows nothing.
      const holders = (block ? [block] : structs).filter(hasMember);
      return holders.length === 1 ? asMember(this.shown.find((each) => each === holders[0])) : undefined;
    }
    const named = this.shown.filter((each) => each.name === word || (each.kind === "block" && each.instance === word));
    const declared = named.find((each) => isHere(each.span)) ?? named[0];
    return declared && { kind: "type", span, type: this.view.recordOf(declared).record, typeText: declared.name };
  }
}

/** The blocks and structs of a file, for `layout`. */
export function listShaderRecords(request: ListRequest, workspace: Workspace): Listed[] {
  const { source, readers, targets, areTargetsNamed, withIncluded } = request;
  const isWanted = (path: string): boolean => withIncluded || path === source.file.path;
  const inspectors = areTargetsNamed
    ? targets.flatMap((target) => inspectorOn(target, readers, isWanted, workspace, () => true) ?? [])
    : usualInspectors(readers, targets, isWanted, workspace);
  return inspectors.flatMap((inspector) =>
    inspector.recordsWritten(isWanted).map((named) => {
      const { target, measurer } = inspector;
      const layout = inspector.layoutOf(named);
      return { named, target, measurer, layout, members: "reason" in layout ? [] : measurer.membersOf(named.record) };
    }),
  );
}

/** A shader's file on each target that reads it, for the editor. */
export function inspectShaders({ source, readers, targets }: InspectRequest, workspace: Workspace): Inspector[] {
  // A host's header shows the shaders' view of its own structs alone.
  const isOwn = (path: string): boolean => path === source.file.path;
  const isWanted = workspace.hasRole(source, "host") || readers[0] !== source ? isOwn : () => true;
  return usualInspectors(readers, targets, isWanted, workspace);
}

/** Blocks under the APIs that accept the shader. A struct under the packings of the blocks that hold it, or else under all. */
export function usualInspectors(
  readers: readonly Source[],
  chosen: readonly Target[],
  isWanted: (path: string) => boolean,
  workspace: Workspace,
): ShaderInspector[] {
  const mains = readers.slice(0, READERS_TRIED);
  const apisOf = (main: Source): readonly Target[] => {
    const language = shadingLanguageOf(main, workspace);
    const chosenApis = language.apis.filter((target) => chosen.includes(target));
    return chosenApis.length > 0 ? chosenApis : language.apisShownBy(main, workspace);
  };
  const views = mains.flatMap((main) => apisOf(main).flatMap((target) => workspace.shaders.of({ main, target }) ?? []));
  const isShownOn = (target: Target, declared: Declared): boolean => {
    const { packing } = target;
    if (!packing || declared.kind === "block") return true;
    const holding = views.filter((view) => view.packingsOf(declared).length > 0);
    if (holding.length === 0) return !declared.hasSemantics;
    const isOfApi = (view: ShaderView): boolean => packingTargetsOf(view.target).includes(target);
    return holding.some((view) => isOfApi(view) && view.packingsOf(declared).includes(view.unit.packingFor(packing)));
  };
  const apis = unique(mains.flatMap(apisOf));
  return [...apis, ...unique(apis.flatMap(packingTargetsOf))].flatMap(
    (target) => inspectorOn(target, mains, isWanted, workspace, (each) => isShownOn(target, each)) ?? [],
  );
}

/** Through the first reader that has anything to show. */
function inspectorOn(
  target: Target,
  readers: readonly Source[],
  isWanted: (path: string) => boolean,
  workspace: Workspace,
  isShown: (declared: Declared) => boolean,
): ShaderInspector | undefined {
  for (const main of readers.slice(0, READERS_TRIED)) {
    const isOpenglOnly = (): boolean =>
      !apisAccepting(workspace.graph.reachedFrom(main)).some(({ macros }) => "VULKAN" in macros);
    const defines =
      target.packing && "VULKAN" in target.macros && isOpenglOnly() ? [{ name: "VULKAN", value: undefined }] : [];
    const view = workspace.shaders.of({ main, target, defines });
    const shown = view?.declared.filter((each) => isWanted(each.span.file.path) && isShown(each)) ?? [];
    if (view && shown.length > 0) return new ShaderInspector(view, shown);
  }
  return undefined;
}

function lineStartOf({ file, offset }: Span): number {
  return file.offsetAt(file.positionAt(offset).line, 1);
}

function wordAt(file: SourceFile, offset: number): Span | undefined {
  const start = lineStartOf({ file, offset, length: 0 });
  const line = file.text.slice(start, offset + 200);
  const { code } = scanText({ file, text: line, spanAt: (at, length) => ({ file, offset: start + at, length }) });
  const before = /\w*$/.exec(code.slice(Math.max(offset - start - 200, 0), offset - start))?.[0] ?? "";
  const rest = /^\w+/.exec(code.slice(offset - start))?.[0];
  return rest === undefined ? undefined : { file, offset: offset - before.length, length: before.length + rest.length };
}

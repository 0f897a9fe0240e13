import { interfaceOf } from "../apis/c-family/device/crossings";
import type { Boundary, Sides } from "../link/boundary";
import { addTo, cached } from "../model/collections";
import type { Fix } from "../model/edit";
import { type Span, spanKey } from "../model/source";
import type { RecordType } from "../model/types";
import { isShaderTarget } from "../targets/shaders";
import { basename, displayPath } from "../workspace/paths";
import { unqualified } from "../workspace/view";
import type { Workspace } from "../workspace/workspace";
import { ProjectSources } from "./project-sources";
import { hostNaming } from "./text-readers";
import type { LayoutChange } from "./uses/change";
import { dependenceOn } from "./uses/dependence";
import { strictFile } from "./warnings";

/** Why an edit to a C or C++ record may change what the rest of the project does. */

export interface Analysed {
  readonly workspace: Workspace;
  readonly sides: Sides;
  readonly boundary: Boundary;
}

type MemberChanges = Pick<LayoutChange, "members" | "retyped" | "cast" | "alignBytes" | "addsUnsetMember">;

/** A fix to a record's members, with what it does to them. */
export type MemberFix = Fix & MemberChanges;

export function withRisk({ title, edits, ...changes }: MemberFix, record: RecordType, subject: Analysed): Fix {
  return { title, edits, risk: riskOf(changes, record, subject) };
}

export function riskOf(
  changes: MemberChanges & Partial<Pick<LayoutChange, "twins">>,
  record: RecordType,
  { workspace, sides, boundary }: Analysed,
): string | undefined {
  const project = ProjectSources.of(workspace);
  const name = unqualified(record.name).replace(/<.*/, "");
  const pairs = boundary.pairs.filter(({ host }) => spanKey(host.span) === spanKey(record.span));
  // The C libraries of 32-bit systems promise 8 bytes, and those of 64-bit ones 16.
  const heapAlignBytes = Math.min(16, ...sides.hosts.targets.map(({ pointerBits }) => pointerBits / 4));
  const twins = pairs.map(({ device }) => device.span);
  const isForShader = pairs.some(({ targets }) => [...targets].some(isShaderTarget));
  const found = dependenceOn(
    {
      name,
      span: record.span,
      twins,
      isForShader,
      heapAlignBytes,
      recordParameters: recordParametersOf(boundary),
      ...changes,
    },
    project,
  );
  if (!found) return buildRisk(record, twins, Boolean(changes.addsUnsetMember), project);
  const subject = found.type === name ? `'${name}'` : `'${found.type}', which shares its bytes with '${name}',`;
  return `${subject} ${found.use}, at ${placeOf(found.span, workspace)}`;
}

/** What stands in the way outside the code that uses a record. */
function buildRisk(
  { span: { file } }: RecordType,
  twins: readonly Span[],
  addsUnsetMember: boolean,
  project: ProjectSources,
): string | undefined {
  const strict = strictFile(project, addsUnsetMember);
  if (strict) return `${basename(strict.file.path)} may make an error of a warning about padding or size`;
  // A host opens the files of its kernels in order to compile them.
  const source = project.workspace.files.source(file.path);
  const readers = source ? project.unitsReading(source) : [];
  const isOfKernel =
    twins.some((twin) => twin.file.path === file.path) ||
    readers.some((unit) => project.workspace.languageOf(unit).id === "opencl" || project.workspace.dialectOf(unit));
  const opener = isOfKernel ? undefined : hostNaming(file, project);
  return opener && `${basename(file.path)} may be read as text by ${basename(opener.file.path)}`;
}

function recordParametersOf({ builds }: Boundary): Map<string, number[]> {
  const indices = new Map<string, number[]>();
  for (const { view } of builds) {
    const { kernels, crossings } = interfaceOf(view);
    for (const { name } of kernels) cached(indices, name.text, () => []);
    for (const { parameter } of crossings.flatMap(({ ports }) => ports))
      addTo(indices, parameter.kernel.name.text, parameter.index);
  }
  return indices;
}

/** A file and a line, from the top of the project. */
export function placeOf({ file, offset }: Span, { files }: Workspace): string {
  return `${displayPath(file.path, files.roots[0] ?? "/")}:${file.positionAt(offset).line}`;
}

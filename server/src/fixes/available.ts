import type { Source } from "../model/source";
import type { RecordType } from "../model/types";
import { continuesConditional, opensConditional, outlineOf } from "../preprocessor/outline";
import type { Workspace } from "../workspace/workspace";

/** Which names an edit to a record can use, in every build, with no new include. */

export function hasOpenclTypes(record: RecordType, workspace: Workspace): boolean {
  return /\bcl_[a-z]/.test(textOf(record)) || isIncluded(/^[<"](Open)?CL\//, record, workspace);
}

/** The name of a 64-bit integer. */
export function wideIntegerName(
  signed: boolean,
  record: RecordType,
  source: Source,
  workspace: Workspace,
): string | undefined {
  const sign = signed ? "" : "u";
  if (hasOpenclTypes(record, workspace)) return `cl_${sign}long`;
  if (
    /(?<!::)\bu?int\d+_t\b/.test(textOf(record)) ||
    isIncluded(/^<(stdint\.h|inttypes\.h|cstdint)>/, record, workspace)
  )
    return `${sign}int64_t`;
  // Every C++ compiler, nvcc's device pass too, has 64 bits in this. OpenCL C does not.
  const isOnlyCpp = workspace.readersOf(source).every((reader) => workspace.languageOf(reader).syntax === "cpp");
  return isOnlyCpp ? `${signed ? "" : "unsigned "}long long` : undefined;
}

/** Its members up to the first directive, without comments. */
function textOf({ span, end }: RecordType): string {
  return span.file.text.slice(span.offset, end.offset).replace(/\/\/.*|\/\*[\s\S]*?\*\/|#[\s\S]*/g, "");
}

function isIncluded(header: RegExp, { span }: RecordType, workspace: Workspace): boolean {
  const underWay = new Set<Source>();
  const includes = (source: Source | undefined, before: number): boolean => {
    if (!source || underWay.has(source)) return false;
    underWay.add(source);
    const { directives, guard } = outlineOf(source);
    /** For each open conditional: whether its branch has the header so far, and whether all the earlier ones had. */
    const open = [{ has: false, earlierHad: true, isComplete: false }];
    for (const directive of guard === undefined ? directives : directives.slice(1, -1)) {
      const { name, operandText, start } = directive;
      const top = open.at(-1);
      if (!top || source.spanAt(start, 0).offset > before) break;
      if (opensConditional(name)) open.push({ has: false, earlierHad: true, isComplete: false });
      else if (continuesConditional(name))
        Object.assign(top, { earlierHad: top.earlierHad && top.has, has: false, isComplete: name === "else" });
      else if (name === "endif" && open.length > 1) {
        open.pop();
        (open.at(-1) ?? top).has ||= top.has && top.earlierHad && top.isComplete;
      } else if (name === "include")
        top.has ||=
          header.test(operandText) || includes(workspace.graph.includedAt(directive), Number.POSITIVE_INFINITY);
    }
    return open.some(({ has }) => has);
  };
  return includes(workspace.files.source(span.file.path), span.offset);
}

import { cached, groupBy } from "../../model/collections";
import type { Source } from "../../model/source";
import { nearest, stemOf } from "../../workspace/paths";
import { mayMatter, scanText } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import { type HostFile, traitsOf } from "../c-family/host/host-file";
import type { OpenclProgram } from "./programs";

/** A build may turn each kernel file into a string, which the host then joins: `Source_types << Source_trace`. */
export interface Chain {
  readonly host: HostFile;
  readonly program: OpenclProgram;
  /** The files that come before the program's. */
  readonly prefix: readonly Source[];
}

/** A generator makes the variable, so its name is all that leads to the file: the stem, with a word for program text. */
const MARK = "(?:(?:kernels?|program|o?cl|opencl)_?)?(?:sources?|src)";
const MARKED_STEM = new RegExp(`^${MARK}_?(\\w+)$|^(\\w+?)_?(?:${MARK}|cl)$`, "i");
const MAY_JOIN = /(?:<<|\+=?)\s*[\w:]*(?:source|src|cl\b)/i;
const DECLARES_TEXT = /(?:string|stream)\s+(\w+)\s*(?:=|$)/i;
const APPENDS = /^\s*(\w+)\s*(?:<<|\+=)/;

export function chainsIn(hosts: readonly HostFile[], files: readonly OpenclProgram[], workspace: Workspace): Chain[] {
  const holdsKernel = ({ source }: OpenclProgram): boolean => traitsOf(source).holdsKernelText;
  const isLoose = (program: OpenclProgram): boolean =>
    workspace.graph.includersOf(program.source).every((each) => workspace.hasRole(each, "host")) &&
    !holdsKernel(program);
  if (!files.some(isLoose)) return [];
  const byStem = groupBy(files, ({ path }) => stemOf(path).toLowerCase());
  return hosts.flatMap((host) =>
    (mayMatter(() => MAY_JOIN.test(scanText(host.source).code)) ? joinedWordsIn(host.source) : []).flatMap((words) => {
      const named = words.map((word) => {
        const [, after, before] = MARKED_STEM.exec(word) ?? [];
        return nearest(host.path, byStem.get((after ?? before ?? "").toLowerCase()) ?? [], ({ path }) => path);
      });
      // Where a name fits two files, what is joined is not known.
      const links = named.some(({ length }) => length > 1) ? [] : named.flat();
      return links.flatMap((program, at) =>
        at > 0 && holdsKernel(program) ? { host, program, prefix: links.slice(0, at).map(({ source }) => source) } : [],
      );
    }),
  );
}

/** The words of each statement that joins, with those of the later ones that append to the same variable. */
function joinedWordsIn(source: Source): string[][] {
  const lists: string[][] = [];
  const byVariable = new Map<string, string[]>();
  for (const statement of scanText(source).code.split(";")) {
    const declared = DECLARES_TEXT.exec(statement)?.[1];
    if (declared) byVariable.delete(declared);
    if (!/<<|\+/.test(statement)) continue;
    const variable = declared ?? APPENDS.exec(statement)?.[1];
    const fresh = (): string[] => lists[lists.push([]) - 1] as string[];
    const list = variable ? cached(byVariable, variable, fresh) : fresh();
    for (const word of statement.match(/\w+/g) ?? []) list.push(word);
  }
  return lists;
}

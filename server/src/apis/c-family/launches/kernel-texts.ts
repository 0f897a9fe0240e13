import { isSwitchedOff, withBlankComments } from "../../../link/coverage/unseen";
import { cached, groupBy } from "../../../model/collections";
import type { Source } from "../../../model/source";
import { scanText } from "../../../workspace/text-scan";
import type { Workspace } from "../../../workspace/workspace";

/**
 * A kernel that is in no build of a program still has a head, in a string, a macro's argument or a branch that is not
 * taken. Read by itself, that tells how many parameters it has, and the types of those that are built in.
 */

/** The gaps are where a string is cut, or has an escape. */
const GAP = String.raw`(?:[\s"]|\\[nrt])`;
const ATTRIBUTE = String.raw`__attribute__\s*\(\([^;{}]{0,200}?\)\)`;
const HEAD = new RegExp(
  String.raw`(?:\b|(?<=\\[nt]))(?:__kernel|kernel|KERNEL\w*)(?:${GAP}|${ATTRIBUTE})+void(?:${GAP}|${ATTRIBUTE})+(\w+)${GAP}*(\([^;{}]{0,8000})\{`,
  "g",
);
/** A list that is only words, stars and commas. Anything else may be a macro's call, a directive or a run-time piece. */
const PLAIN_LIST = /^\s*\w+\s*\([\w\s*,]*\)\s*$/;
const START = "kernel void ";

interface Head {
  readonly name: string;
  readonly source: Source;
  /** Where the name starts, and where the body does. */
  readonly start: number;
  readonly end: number;
}

const byWorkspace = new WeakMap<Workspace, ReadonlyMap<string, readonly Head[]>>();
const texts = new WeakMap<Head, Source>();

/** A program for each place where an OpenCL kernel of a name is written. One that cannot be read holds no kernel. */
export function textsOfKernel(name: string, workspace: Workspace): Source[] {
  const heads = cached(byWorkspace, workspace, () =>
    groupBy(workspace.allSources.flatMap(headsIn), (each) => each.name),
  );
  return (heads.get(name) ?? []).map((head) => cached(texts, head, () => programOf(head)));
}

function headsIn(source: Source): Head[] {
  if (source.text.search(HEAD) < 0) return [];
  return Array.from(withBlankComments(source).matchAll(HEAD)).flatMap(
    ({ 0: match, 1: name = "", 2: list = "", index }) => {
      const start = index + match.lastIndexOf(name, match.length - list.length - name.length - 1);
      return isSwitchedOff(index, source) ? [] : { name, source, start, end: index + match.length - 1 };
    },
  );
}

function programOf({ source, start, end }: Head): Source {
  const blank = (text: string): string => " ".repeat(text.length);
  const written = source.text.slice(start, end);
  const isInString = scanText(source).code[start] === " ";
  const head = written.replace(/\/\/.*|\/\*[\s\S]*?\*\//g, blank).replace(/\\[nrt]|"/g, blank);
  // The pieces of a string may be the entries of an array, with commas between them.
  const isPlain = PLAIN_LIST.test(head) && !(isInString && /"\s*,\s*"/.test(written));
  return {
    file: source.file,
    text: isPlain ? `${START}${head}{}` : "",
    spanAt: (offset, length) => source.spanAt(start + Math.max(offset - START.length, 0), length),
  };
}

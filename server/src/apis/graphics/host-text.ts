import { namesWithin } from "../../link/blocks/likeness";
import { isPadding } from "../../link/compare/leaves";
import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { BLOCK_HEAD } from "../../workspace/shaders/glsl-text";
import { BUFFER_HEAD } from "../../workspace/shaders/hlsl-text";
import type { GraphicsHost } from "./host";

/** What the text of a host's file shows. It finds the files that are worth reading. */

/** A block, or what a block in another string may need. */
export const DECLARES_FOR_SHADER = new RegExp(
  `${BLOCK_HEAD.source}|${BUFFER_HEAD.source}|\\bstruct\\s+\\w+\\s*\\{|#\\s*define\\s|\\bconst\\s+u?int\\s`,
);

const RECORD_HEAD = /\b(?:struct|class|\w+_STRUCT)\b[^;{}=]{0,200}\{/g;
/** A brace, or a name where a member's would stand. */
const BRACE_OR_MEMBER = /[{}]|\b([A-Za-z_]\w*)\s*(?=[;,[={])/g;

const memberLists = new WeakMap<Source, readonly (readonly string[])[]>();

/** Whether its strings, or the argument of a macro that makes a string, may hold a block. */
export function mayHoldBlock(host: GraphicsHost): boolean {
  if (!/\b(uniform|[ct]?buffer)\s|Buffer\s*</.test(host.source.text)) return false;
  const strings = host.strings.join("").replace(/\\[nrt]/g, " ");
  return (
    BLOCK_HEAD.test(strings) ||
    BUFFER_HEAD.test(strings) ||
    /\blayout\s*\([^()]{0,200}\)\s*(\w+\s+){0,3}(uniform|buffer)\s+\w+\s*\{/.test(host.code)
  );
}

/** For each record that a file seems to define, the names of its members, in the form in which they are compared. */
export function memberListsIn(host: GraphicsHost): readonly (readonly string[])[] {
  return cached(memberLists, host.source, () => {
    const { code } = host;
    const starts = new Set(Array.from(code.matchAll(RECORD_HEAD), (head) => head.index + head[0].length - 1));
    const lists: string[][] = [];
    const open: (string[] | undefined)[] = [];
    for (const { 0: text, 1: name, index } of starts.size > 0 ? code.matchAll(BRACE_OR_MEMBER) : []) {
      if (text === "{") open.push(starts.has(index) ? [] : undefined);
      else if (text === "}") lists.push(open.pop() ?? []);
      else if (name && !isPadding(name)) open.at(-1)?.push(...namesWithin(name));
    }
    return lists.filter(({ length }) => length > 0);
  });
}

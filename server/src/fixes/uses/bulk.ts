import { evaluate } from "./expressions";
import type { Frame } from "./search";
import { type Declared, has, isData } from "./syntax";

/** So many records, a few bytes larger each, may no longer fit a thread's stack, or a program's static data. */
const MOST_ON_STACK = 4096;
const MOST_STATIC = 2 ** 24;

export function checkBulk(variable: Declared, type: string, frame: Frame): void {
  const isOnStack = variable.scope.within !== undefined && !has(variable, /^(static|extern)$/);
  if (copiesIn(variable, frame, 0) > (isOnStack ? MOST_ON_STACK : MOST_STATIC))
    frame.search.depends(
      type,
      `is also kept in an array that may outgrow ${isOnStack ? "the stack" : "its segment"}`,
      variable.name,
    );
}

/** How many of the edited record lie in a variable's own bytes, as far as constants tell. */
function copiesIn(declared: Declared, frame: Frame, depth: number): number {
  const { types, program } = frame.search;
  const { isByValue, records } = types.meaningOf(declared);
  if (!isByValue || depth > 8) return 0;
  const home = { ...frame, scope: declared.scope, file: declared.file };
  // The length of a `std::array` is the last of its words.
  const last = has(declared, /^array$/) ? (declared.words.at(-2)?.text ?? "") : "";
  const named = program
    .lookup(last, declared.scope, declared.file, false)
    .map(({ constant, file }) => ({ node: constant, file }));
  const lengths = [...declared.bounds.map((node) => ({ node, file: declared.file })), ...named].map(
    ({ node, file }) => {
      const length = node && evaluate(node, { ...home, file });
      return length?.kind === "number" ? length.most : 1;
    },
  );
  const members = records.slice(0, 1).flatMap((record) => record.members.filter(isData));
  const inEach = members.reduce((sum, member) => sum + copiesIn(member, frame, depth + 1), 0);
  return lengths.reduce((product, length) => product * length, (Number(last) || 1) * Math.max(1, inEach));
}

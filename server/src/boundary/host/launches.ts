import { stringValue } from "../../expressions/literals";
import { plainName } from "../../expressions/names";
import { ifCertain, NO_ASSUMPTIONS } from "../../model/certainty";
import { cached } from "../../model/collections";
import {
  closerOf,
  findOutsideBrackets,
  insideBrackets,
  isCloser,
  openerBefore,
  splitAtCommas,
  type Token,
} from "../../model/token";
import { type NamedRecord, namedRecordIn } from "../../model/types";
import { LocalScope } from "../../semantics/scopes";
import type { View } from "../../workspace/view";
import type { Passage } from "./passages";

/** A record that the host passes, by value or in a buffer, as a kernel's argument. */
export interface PassedRecord {
  readonly kernel: string;
  readonly index: number;
  readonly named: NamedRecord;
}

/** Tokens, with the place where they stand. */
interface Placed {
  readonly passage: Passage;
  readonly at: number;
  readonly tokens: readonly Token[];
}

/** Follows `clSetKernelArg` back to the kernel's name and to the `sizeof` that measures what is passed. */
export function passedRecords(passages: readonly Passage[], view: View): PassedRecord[] {
  const handles = new Handles(passages, view);
  const passed: PassedRecord[] = [];
  for (const passage of passages) {
    passage.tokens.forEach(({ text }, at) => {
      if (text !== "clSetKernelArg" || passage.tokens[at + 1]?.text !== "(") return;
      const placed = (tokens: readonly Token[] = []): Placed => ({ passage, at, tokens });
      const [handle, position = [], size, address = []] = splitAtCommas(insideBrackets(passage.tokens, at + 1));
      const [name] = handles.madeBy("clCreateKernel", placed(handle), 1)?.tokens ?? [];
      const index = ifCertain(() => view.semantics.count(position, passage.scopeAt(at)));
      if (name?.kind !== "string" || index === undefined) return;
      const variable = address.slice(address.findIndex((token) => token.text === "&") + 1);
      const named = measuredRecord(handles.madeBy("clCreateBuffer", placed(variable), 2) ?? placed(size), view);
      if (named) passed.push({ kernel: stringValue(name), index, named });
    });
  }
  return passed;
}

/** The record in `n * sizeof(T)`. A sum may describe a header and a payload, so it names none. */
function measuredRecord({ passage, at, tokens }: Placed, view: View): NamedRecord | undefined {
  const start = tokens.findIndex(({ text }) => text === "sizeof");
  if (start < 0 || tokens.findLastIndex(({ text }) => text === "sizeof") !== start) return undefined;
  if (findOutsideBrackets(tokens, 0, ({ text }) => text === "+" || text === "/") < tokens.length) return undefined;
  const end = findOutsideBrackets(tokens, start + 2, (token) => token.text === "*" || isCloser(token));
  const operand = tokens[start + 1]?.text === "(" ? insideBrackets(tokens, start + 1) : tokens.slice(start + 1, end);
  const named = namedRecordIn(view.semantics.typeOf({ kind: "typeof", operand }, passage.scopeAt(at)), NO_ASSUMPTIONS);
  return named?.span.file.builtIn ? undefined : named;
}

/** The assignments of a file, for telling what a handle holds at a place. */
class Handles {
  private readonly assignments = new Map<string, Placed[]>();

  constructor(
    passages: readonly Passage[],
    private readonly view: View,
  ) {
    for (const passage of passages) {
      const { tokens } = passage;
      tokens.forEach(({ text }, at) => {
        if (text !== "=") return;
        const value = tokens.slice(
          at + 1,
          findOutsideBrackets(tokens, at + 1, (token) => /^[;,]$/.test(token.text) || isCloser(token)),
        );
        if (value.some((token) => token.kind === "word" && !/^(void|NULL|nullptr)$/.test(token.text))) {
          cached(this.assignments, assignedAt(tokens, at), () => []).push({ passage, at, tokens: value });
        }
      });
    }
  }

  /** One argument of the call that made a handle, if that is certain. */
  madeBy(call: string, handle: Placed, argument: number): Placed | undefined {
    const assignment = this.reaching(handle);
    if (assignment?.tokens[0]?.text !== call) return undefined;
    return { ...assignment, tokens: splitAtCommas(insideBrackets(assignment.tokens, 1))[argument] ?? [] };
  }

  private reaching({ passage, at, tokens }: Placed): Placed | undefined {
    const all = this.assignments.get(tokens.map(({ text }) => text).join("")) ?? [];
    const earlier = all.filter((assignment) => assignment.passage === passage && assignment.at < at);
    const latest = earlier.at(-1);
    if (latest) {
      const open = openerBefore(passage.tokens, latest.at);
      const before = passage.tokens[latest.at - tokens.length - 1]?.text;
      const alwaysRuns = (open < 0 || closerOf(passage.tokens, open) > at) && before !== "else" && before !== ")";
      return alwaysRuns || earlier.length === 1 ? latest : undefined;
    }
    // Another function's assignment counts for a global or a member, not for a local of the same name.
    const isLocal = (place: Placed): boolean =>
      tokens.length === 1 &&
      this.view.semantics.lookup(plainName(tokens[0]?.text ?? ""), "ordinary", place.passage.scopeAt(place.at))[0]
        ?.scope instanceof LocalScope;
    const shared = isLocal({ passage, at, tokens }) ? [] : all.filter((assignment) => !isLocal(assignment));
    return shared.length === 1 ? shared[0] : undefined;
  }
}

/** The `a`, `a.b` or `a->b[i]` in front of an `=`. */
function assignedAt(tokens: readonly Token[], equals: number): string {
  let start = equals;
  for (;;) {
    while (tokens[start - 1]?.text === "]") start = Math.max(openerBefore(tokens, start - 1), 0);
    if (tokens[start - 1]?.kind !== "word") break;
    start--;
    if (tokens[start - 1]?.text !== "." && tokens[start - 1]?.text !== "->") break;
    start--;
  }
  return tokens
    .slice(start, equals)
    .map(({ text }) => text)
    .join("");
}

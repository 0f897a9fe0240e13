import { unique } from "../../../model/collections";
import type { FunctionBody, FunctionDefinition } from "../../../model/unit";
import type { View } from "../../../workspace/view";
import { parameterTaking } from "./casts";
import type { OtherWay, Use } from "./crossings";

/** How far into a buffer the kernels go, in rising order. `unclear` is a pointer that we lost track of. */
const REACHES = ["never", "first-record", "unclear", "array"] as const;
export type Reach = (typeof REACHES)[number];

export interface KernelUse {
  readonly reach: Reach;
  /** Every word after a `.` or `->` in the functions that were followed. */
  readonly memberWords: ReadonlySet<string>;
  /** A whole record is stored through the pointer, tail and all. */
  readonly storesWhole: boolean;
}

const REACH_BY_WAY: Readonly<Record<OtherWay, Reach>> = {
  symbol: "first-record",
  "array symbol": "array",
  pointer: "unclear",
};

const furthest = (reaches: readonly Reach[]): Reach =>
  REACHES[Math.max(0, ...reaches.map((reach) => REACHES.indexOf(reach)))] ?? "never";

/** Follows the parameters through local copies and into the functions that they are passed to. */
export function kernelUseOf(uses: readonly Use[], view: View, otherWays: readonly OtherWay[] = []): KernelUse {
  const tracer = new Tracer(view);
  const reaches = uses.map(({ parameter: { kernel, name }, cast }) => {
    const body = view.bodyOf(kernel);
    // An empty kernel is one that is still to be written.
    if (body?.tokens.length === 0) return "array";
    return cast ? tracer.expression(cast.body, cast.start, cast.end) : tracer.variable(kernel, name);
  });
  return {
    reach: furthest([...reaches, ...otherWays.map((way) => REACH_BY_WAY[way])]),
    memberWords: tracer.memberWords,
    storesWhole: tracer.storesWhole,
  };
}

class Tracer {
  readonly memberWords = new Set<string>();
  storesWhole = false;
  private readonly followed = new Map<FunctionDefinition, Set<string>>();

  constructor(private readonly view: View) {}

  variable(holder: FunctionDefinition, name: string): Reach {
    const followed = this.followed.get(holder) ?? new Set();
    if (followed.has(name)) return "never";
    this.followed.set(holder, followed.add(name));
    const body = this.view.bodyOf(holder);
    if (!body) return "unclear";
    const isMember = (at: number): boolean => /^(\.|->)$/.test(body.tokens[at - 1]?.text ?? "");
    const reaches = body.tokens.flatMap(({ text }, at) => {
      if (isMember(at)) this.memberWords.add(text);
      return text === name && !isMember(at) ? this.expression(body, at, at + 1) : [];
    });
    return furthest(unique(reaches));
  }

  /** What is done with the pointer that the tokens from `start` up to `end` give. */
  expression(body: FunctionBody, start: number, end: number): Reach {
    const { tokens } = body;
    const [before, after] = [tokens[start - 1]?.text ?? "", tokens[end]?.text ?? ""];
    const isDereferenced = before === "*" && tokens[start - 2]?.kind !== "word";
    this.storesWhole ||= isDereferenced ? after === "=" : after === "[" && tokens[end + 3]?.text === "=";
    if (after === "[") return tokens[end + 1]?.text === "0" && tokens[end + 2]?.text === "]" ? "first-record" : "array";
    if (/^(\+|\+\+|\+=|-|--|-=)$/.test(after) || /^(\+|\+\+|--)$/.test(before)) return "array";
    if (after === "=") return isDereferenced ? "first-record" : "never";
    if (after === "->" || after === "." || before === "*") return "first-record";
    if (before === "=" && tokens[start - 2]?.kind === "word") {
      const copied = this.variable(body.definition, tokens[start - 2]?.text ?? "");
      return copied === "never" ? "first-record" : copied;
    }
    if (before === ")") return tokens[start - 2]?.text === "void" ? "never" : "unclear";
    if (before === "(" && after === ")" && tokens[start - 2]?.kind !== "word")
      return this.expression(body, start - 1, end + 1);
    const receiver = parameterTaking(tokens, start, this.view);
    return receiver ? this.variable(receiver.callee, receiver.name) : "unclear";
  }
}

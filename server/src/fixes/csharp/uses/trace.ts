import { attempt, Unresolved } from "../../../model/certainty";
import { cached } from "../../../model/collections";
import type { Span } from "../../../model/source";
import type { Definition } from "../../../semantics/csharp/types";
import type { Code, Place, Stretch } from "./code";
import type { Codebase } from "./codebase";
import { tokenAt } from "./declarations";
import type { NativeSide } from "./native-side";

/**
 * What an expression has to do with the edited struct. A `value` is one, or holds, lists or points to some; a `size` is
 * measured from it; an `address` is an untyped pointer to it.
 */
export type Role = "value" | "size" | "address";

/** A use that is not known to outlive a change. */
export interface Dependence {
  /** Completes "'Light' is also ...". */
  readonly how: string;
  readonly span: Span;
  /** What it rests on: the whole layout, the set of fields, or the fields that equality compares. */
  readonly on: "layout" | "fields" | "equality";
}

/** Each stage waits for those before it, so a verdict knows of every expression that has a role. */
const STAGES = ["types", "values", "sources", "verdicts"] as const;
const MOST_STEPS = 100_000;

/** The state of one search through the uses of a struct. */
export class Trace {
  readonly dependences: Dependence[] = [];
  /** The edited struct, and the types that hold it. */
  readonly types = new Set<Definition>();
  /** The members of the project's types that a value may be asked for. The code behind each is searched by itself. */
  readonly memberNames = new Set<string>();
  /** The fields and properties of `types`. */
  readonly fieldNames = new Set<string>();
  /** The members and variables that hold values. */
  readonly valueNames = new Set<string>();
  /** The arguments of each call that hands a value or an address to native code. */
  readonly nativeCalls: (readonly Stretch[])[] = [];
  private readonly tasks = STAGES.map((): (() => unknown)[] => []);
  private readonly seen = new Map<Code, Set<string>>();

  constructor(
    readonly codebase: Codebase,
    readonly native: NativeSide,
  ) {}

  schedule(stage: (typeof STAGES)[number], task: () => unknown): void {
    this.tasks[STAGES.indexOf(stage)]?.push(task);
  }

  /** Works until nothing is left, or a use is found that rests on the layout. `start` is named if there are too many. */
  run(start: Place): void {
    for (let steps = 0; this.dependences.at(-1)?.on !== "layout"; steps++) {
      const task = this.tasks.find((each) => each.length > 0)?.shift();
      if (!task) return;
      if (steps >= MOST_STEPS) this.depends(start, "used in more places than can be followed");
      else if (attempt(task) instanceof Unresolved) this.unreadable(start);
    }
  }

  depends(where: Place | Stretch | Span, how: string, on: Dependence["on"] = "layout"): void {
    if (this.dependences.at(-1)?.on === "layout") return;
    this.dependences.push({ how, on, span: spanOf(where) });
  }

  unreadable(where: Place | Stretch): void {
    this.depends(where, "used in a way that cannot be followed");
  }

  /** True only the first time that it is asked about a place and a purpose. */
  isFirst({ code, at }: Place, purpose: string): boolean {
    const seen = cached(this.seen, code, () => new Set<string>());
    const key = `${at} ${purpose}`;
    return !seen.has(key) && Boolean(seen.add(key));
  }

  /** Gives an expression a role. False if it had it already. */
  mark({ code, from, to }: Stretch, role: Role): boolean {
    this.isFirst({ code, at: to }, `ends ${role}`);
    return this.isFirst({ code, at: to }, `${role} from ${from}`);
  }

  has({ code, from, to }: Stretch, role: Role): boolean {
    return this.seen.get(code)?.has(`${to} ${role} from ${from}`) === true;
  }

  /** Whether some expression with the role ends just before a place. */
  endsBefore({ code, at }: Place, role: Role): boolean {
    return this.seen.get(code)?.has(`${at} ends ${role}`) === true;
  }

  /** Whether a number is 0, or grows with the size of the struct. */
  isMeasured({ code, from, to }: Stretch): boolean {
    for (let end = from + 1; end <= to; end++) if (this.endsBefore({ code, at: end }, "size")) return true;
    return to === from + 1 && code.text(from) === "0";
  }
}

export function spanOf(where: Place | Stretch | Span): Span {
  if ("file" in where) return where;
  return tokenAt("at" in where ? where : { code: where.code, at: where.from }).span;
}

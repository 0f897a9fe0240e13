import { runRoutine } from "../../flow/calls";
import { spanAt, stackOf } from "../../flow/frame";
import type { Routine } from "../../flow/routines";
import { baseOf, rootsOf, type Storage, type Sum } from "../../flow/sums";
import type { Holder, Site, Value, Widening } from "../../flow/values";
import type { Span } from "../../model/source";
import { type Type, withoutAliases } from "../../model/types";
import type { View } from "../../workspace/view";
import { looseVariableIn } from "./declared";
import { Helpers } from "./helpers";
import { Rows } from "./rows";
import { describeAddress, type Shortfall, shortfallOf } from "./shortfall";

/** One run of a function, and what it shows of the accesses through some casts. */

/** A pointer that is used, on one target, with an alignment that its address lacks. */
export interface Misalignment extends Shortfall {
  readonly view: View;
  readonly span: Span;
  /** The function in which the run began. */
  readonly root: Routine;
  readonly type: Type;
  readonly typeText: string;
  readonly needBytes: number;
  readonly isPackedMember: boolean;
  readonly address: string;
  readonly storage: Storage | undefined;
  readonly holder: Holder | undefined;
  /** What was last added to the pointer, unless a macro wrote it. */
  readonly advance: { readonly span: Span; readonly elementBytes: number } | undefined;
  /** The outermost call, where the address comes from another function. */
  readonly call: Span | undefined;
}

/** The accesses through one cast, in one run. */
export interface Outcome {
  fault: Misalignment | undefined;
  /** The address depends on what the function that was run is given. */
  dependsOnCaller: boolean;
}

/** Tells apart the casts of one function: the index of its first token. */
export type CastId = number;

export interface ChainRun {
  readonly outcomes: Map<CastId, Outcome>;
  readonly steps: number;
  /** It entered the second function of the chain. */
  readonly hasEntered: boolean;
  readonly isCutShort: boolean;
}

/** A host's processor reads up to this many bytes at any address. */
const HOST_WORD_BYTES = 8;

/** Runs the first function of a chain of calls. The casts that are judged are those written in the last. */
export function runChain(chain: readonly Routine[], mostSteps: number): ChainRun {
  const keys = chain.map(({ key }) => key);
  const outcomes = new Map<CastId, Outcome>();
  const helpers = new Helpers();
  const rows = new Rows<{ outcome: Outcome; faultOf(shortfall: Shortfall): Misalignment }>();

  let hasEntered = false;
  let isCutShort = false;

  const used = (pointer: Value, site: Site): void => {
    const { widening, sum, holder } = pointer;
    const { run } = site.frame;
    if (!sum) return;
    rows.noteAccess(sum, widening?.needBytes ?? 0, run);
    if (!widening || widening.frame.routine.key !== keys.at(-1)) return;
    if (isRetyping(widening) || isPassedOn(widening)) return;
    const outcome = outcomes.get(widening.node.at) ?? { fault: undefined, dependsOnCaller: false };
    outcomes.set(widening.node.at, outcome);
    const isPlainOnHost = isHostWord(widening, site) && sum.constant === 0 && sum.terms.size === 1;
    outcome.dependsOnCaller ||=
      !isPlainOnHost && [...rootsOf(sum), run.picker].some((root) => root?.traits.isParameter);
    if (outcome.fault || isHostData(pointer, widening, site)) return;
    const faultOf = (shortfall: Shortfall): Misalignment => misalignmentOf(shortfall, widening, sum, holder, site);
    const shortfall = shortfallOf(sum, widening.needBytes, run, holder) ?? looseVariableIn(sum, widening, run);
    if (shortfall) outcome.fault = faultOf(shortfall);
    else rows.noteWideAccess(sum, widening.needBytes, run, { outcome, faultOf });
  };

  const steps = runRoutine(chain[0] as Routine, {
    subject: "casts",
    mostSteps,
    follows: (callee, args) => {
      hasEntered ||= callee.key === keys[1];
      return keys.includes(callee.key) || helpers.follows(callee, args);
    },
    used,
    stopped: () => {
      isCutShort = true;
    },
  });
  for (const { length, subject } of rows.ofOddLength())
    subject.outcome.fault ??= subject.faultOf({ kind: "row", witness: length });
  return { outcomes, steps, hasEntered, isCutShort };
}

/** Whether a host only gives a pointer its type: `T *p = allocate(n)` in C, `(void **)&p`, or `(const char **)argv`. */
function isRetyping({ frame, node, type, isPackedMember }: Widening): boolean {
  if (frame.routine.runsOnDevice || isPackedMember) return false;
  if (node.kind !== "cast") return frame.view.unit.language === "c" && node.kind !== "binary";
  const { operand } = node;
  const isPlain = operand.kind === "name" || (operand.kind === "unary" && operand.operator === "&");
  return isPlain && withoutAliases(type).kind === "pointer";
}

/** Whether a C function only hands its `void *` parameter to another, which converts it. */
function isPassedOn({ frame, node }: Widening): boolean {
  if (node.kind !== "name" || !/^[(,]$/.test(frame.parsed.code.tokens[node.at - 1]?.text ?? "")) return false;
  return frame.routine.formals.some(({ declarator }) => declarator?.name?.text === node.name.name);
}

/** Whether an access is made by a host's processor, which puts up with any address for it. */
function isHostWord({ needBytes }: Widening, site: Site): boolean {
  return needBytes <= HOST_WORD_BYTES && !stackOf(site).some(({ frame }) => frame.routine.runsOnDevice);
}

/** A host reads files and packets at any offset, and nothing says where they start. */
function isHostData({ sum, holder }: Value, widening: Widening, site: Site): boolean {
  const storage = baseOf(sum)?.traits.storage;
  const isPlainBytes = storage === "unknown" || (storage === "object" && !holder);
  return isPlainBytes && !widening.isPackedMember && isHostWord(widening, site);
}

function misalignmentOf(
  shortfall: Shortfall,
  widening: Widening,
  address: Sum,
  holder: Holder | undefined,
  { frame }: Site,
): Misalignment {
  const { type, typeText, needBytes, advance, isPackedMember = false } = widening;
  const outermost = stackOf(widening).slice(1).at(-1);
  const ends = advance ? [advance.node.at - 1, advance.node.end].map((at) => advance.frame.parsed.code.tokens[at]) : [];
  const isWrittenOut = advance && ends.every((token) => token && !token.site);
  return {
    ...shortfall,
    view: frame.view,
    root: (outermost ?? widening).frame.routine,
    span: spanAt(widening),
    type,
    typeText,
    needBytes,
    isPackedMember,
    address: describeAddress(address),
    storage: baseOf(address)?.traits.storage,
    holder,
    advance: isWrittenOut ? { span: spanAt(advance), elementBytes: advance.elementBytes } : undefined,
    call: outermost && spanAt(outermost),
  };
}

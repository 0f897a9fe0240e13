import { readNumber } from "../expressions/literals";
import { type Assumption, ifCertain, mergeAssumptions } from "../model/certainty";
import { type Packing, spell, type Token } from "../model/token";

/** The packing in force, over the stack of those that were pushed. Immutable. */
export interface PackState {
  readonly packing: Packing;
  readonly pushed?: { readonly label: string | undefined; readonly state: PackState };
}

const NATURAL: PackState = { packing: {} };
const VALID_BYTES = new Set([0, 1, 2, 4, 8, 16]);

const AGREED_FORM = /^(\w+|(push|pop)(,[A-Za-z_]\w*)?(,\w+)?)?$/;

/** The state after `#pragma pack(...)`. A form that compilers reject changes nothing. `hasMore` is for text after the bracket. */
export function afterPackPragma(
  before: PackState = NATURAL,
  operands: readonly Token[],
  hasMore: boolean,
): PackState | undefined {
  const [first, ...more] = operands.filter((token) => token.kind !== "punctuation");
  const action = first?.kind === "word" ? first.text : undefined;
  const label = more.find((token) => token.kind === "word")?.text;
  const number = operands.find((token) => token.kind === "number");
  const bytes = number ? Number(ifCertain(() => readNumber(number.text).value)) : undefined;
  if (action === "show" || (bytes !== undefined && !VALID_BYTES.has(bytes))) return simplified(before);

  let state = before;
  if (action === "push") state = { packing: before.packing, pushed: { label, state: before } };
  if (action === "pop") state = popped(before, label);
  const isAgreed = !hasMore && AGREED_FORM.test(spell(operands).replace(/ ?, ?/g, ","));
  if (number && !isAgreed)
    return withPacking(state, {
      maxAlignBits: undefined,
      doubt: "only some compilers obey its #pragma pack, as that is written",
    });
  // A word where the number belongs is a macro that we do not have. After `push`, only its look tells it from a label.
  const isValue = action !== "push" && action !== "pop";
  const unknown = isValue
    ? action
    : action === "push" && !number && /^[A-Z_]*(PACK|ALIGN)[A-Z_]*$/.test(label ?? "") && label;
  if (unknown)
    return withPacking(state, {
      maxAlignBits: undefined,
      doubt: `'${unknown}' may set its packing, and nothing defines it`,
    });
  if (bytes === undefined && action) return simplified(state);
  return withPacking(state, { maxAlignBits: bytes ? bytes * 8 : undefined, doubt: undefined, underGcc: undefined });
}

/** Notes gcc's packing where it parts from the others': at a macro, at `pop` with a number, and at an unknown label. */
export function withGccReading(
  before: PackState = NATURAL,
  after: PackState | undefined,
  written: readonly Token[],
  expanded: readonly Token[],
): PackState | undefined {
  const hasNumber = (tokens: readonly Token[]): boolean => tokens.some(({ kind }) => kind === "number");
  const keeping = ({ packing }: PackState): PackState | undefined =>
    withPacking(after, { underGcc: packing.underGcc ?? { maxAlignBits: packing.maxAlignBits } });
  const isPop = written[0]?.text === "pop";
  if (hasNumber(expanded) && (isPop || !hasNumber(written))) return keeping(before);
  const missesLabel = isPop && before.pushed !== undefined && popped(before, written[2]?.text) === before;
  return missesLabel ? keeping(popped(before, undefined)) : after;
}

/** Starts or ends a stretch whose packing is set by something that we cannot read. */
export function withUnknownPacking(state: PackState = NATURAL, doubt: string | undefined): PackState | undefined {
  if (doubt === undefined) return state.packing.doubt ? simplified(popped(state, undefined)) : simplified(state);
  return { packing: { ...state.packing, doubt }, pushed: { label: undefined, state } };
}

function popped(state: PackState, label: string | undefined): PackState {
  for (let { pushed } = state; pushed; pushed = pushed.state.pushed) {
    if (label === undefined || pushed.label === label) return pushed.state;
  }
  return state;
}

export function withPacking(state: PackState = NATURAL, change: Packing): PackState | undefined {
  return simplified({ ...state, packing: { ...state.packing, ...change } });
}

export function withAssumptions(state: PackState | undefined, assumed: readonly Assumption[]): PackState | undefined {
  if (assumed.length === 0) return state;
  return withPacking(state, { assumed: mergeAssumptions(state?.packing.assumed ?? [], assumed) });
}

/** The natural state is always `undefined`, so that files read under it share their results. */
function simplified(state: PackState): PackState | undefined {
  return state.pushed || Object.values(state.packing).some((value) => value !== undefined) ? state : undefined;
}

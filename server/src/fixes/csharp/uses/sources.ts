import { CallSite } from "./call-sites";
import { type Stretch, textOf } from "./code";
import { declaredType } from "./declarations";
import { bare, isPrefix, operandEnd, operationAround, termsOf } from "./extents";
import { ADDRESS_TYPE } from "./library";
import type { Trace } from "./trace";
import { track } from "./variables";

/** Where the sizes and the addresses that meet the struct come from. */

const NULL = /^(null|default|0|(System\.)?(U?IntPtr|nu?int)\.Zero)$/;

export function requireSize(trace: Trace, size: Stretch): void {
  trace.schedule("verdicts", () => {
    if (!trace.isMeasured(size)) trace.depends(size, `given a size or an offset of '${textOf(size)}' bytes`);
  });
}

/** The struct may lie only where another one does, in room that was measured for it, or where native code put its twin. */
export function requireAddress(trace: Trace, written: Stretch): void {
  trace.schedule("sources", () => {
    const address = bare(written);
    const { code, from, to } = address;
    if (NULL.test(textOf(address)) || /^(out|ref)$/.test(code.text(from))) return;
    if (trace.has(address, "value") || trace.has(address, "address")) return;
    const first = { code, from, to: operandEnd(code, from) };
    if (first.to < to) requireSum(trace, first, to);
    else if (code.text(to - 1) === ")") requireCall(trace, new CallSite(code, code.partner(to - 1)));
    else if (code.text(from) === "stackalloc") requireSize(trace, code.items(code.partner(to - 1))[0] ?? address);
    else requireVariable(trace, address);
  });
}

function rejectAddress(trace: Trace, address: Stretch): void {
  trace.depends(address, "read from or written to bytes that are laid out elsewhere");
}

function requireVariable(trace: Trace, address: Stretch): void {
  const { code, from, to } = address;
  const isVariable = code.isName(to - 1) && !isPrefix(code, from);
  const declaration = isVariable ? trace.codebase.declarationOf({ code, at: to - 1 }) : undefined;
  const type = declaration && declaredType(declaration);
  // An array or a span brings its own bytes.
  if (type && !/[[<]/.test(textOf(type))) track(trace, declaration, "address");
  else rejectAddress(trace, address);
}

function requireSum(trace: Trace, first: Stretch, end: number): void {
  const operation = operationAround(first);
  const [base, ...offsets] = termsOf(operation) ?? [];
  if (base?.to === first.to && operation.whole.to === end) requireAddress(trace, base);
  else rejectAddress(trace, first);
  for (const offset of offsets) requireSize(trace, offset);
}

function requireCall(trace: Trace, call: CallSite): void {
  const { args, effect, receiver, name, whole } = call;
  const [first, second] = args;
  if (effect === "allocates") {
    const size = args.find((each) => trace.isMeasured(each)) ?? first;
    if (size) requireSize(trace, size);
  } else if (effect === "moves" && first && second) {
    requireAddress(trace, first);
    requireSize(trace, second);
  } else if (receiver && /^To(Int64|Pointer)$/.test(name)) requireAddress(trace, receiver);
  else if (first && call.isCreation && ADDRESS_TYPE.test(name)) requireAddress(trace, first);
  else {
    const { callees, isSure } = call.callees(trace.codebase);
    if (!isSure || callees.length === 0) rejectAddress(trace, whole);
    for (const callee of callees) track(trace, callee, "address");
  }
}

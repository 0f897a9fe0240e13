import { stackOf } from "../../flow/frame";
import type { Run } from "../../flow/run";
import { baseOf, type Declared, modulo, type Sum } from "../../flow/sums";
import type { Widening } from "../../flow/values";
import { memoryOfLocal } from "../../flow/variables";
import { contentsOf } from "../../flow/walk";
import { recordIn, withoutAliases } from "../../model/types";
import { looseTermsOf, type Shortfall } from "./shortfall";

/** Code that keeps words in an array of bytes or of shorts is common, and works. */
const LEAST_RISKY_BYTES = 8;
const ALWAYS_INLINED = /^(__forceinline(__)?|(__)?always_inline(__)?)$/;

/** An access that is aligned only if a variable lies on a stricter boundary than its declaration asks for. */
export function looseVariableIn(address: Sum, widening: Widening, run: Run): Shortfall | undefined {
  const { needBytes } = widening;
  const base = baseOf(address);
  const declared = base?.traits.declared;
  if (!base || !declared || run.isGuarded(base, 2) || modulo(address.constant, needBytes) !== 0) return undefined;
  const [only, other] = looseTermsOf(address, needBytes);
  const isOnDevice = stackOf(widening).some(({ frame }) => frame.routine.runsOnDevice);
  if (only?.[0] !== base || other || !isOnDevice || !mayLieOffBoundary(declared, widening)) return undefined;
  return { kind: "declared", declaration: declared.name.span };
}

/** Much working code widens a variable that compilers always happen to align. These are the kinds that they do not. */
function mayLieOffBoundary(declared: Declared, widening: Widening): boolean {
  const { kind } = withoutAliases(widening.type);
  const isVector = kind === "vector" || kind === "record";
  if (widening.needBytes < LEAST_RISKY_BYTES) return false;
  switch (declared.memory) {
    case "shared":
      // An OpenCL runtime may put data of its own in front. In CUDA, only the kernel's other variables lie there.
      return declared.frame.view.unit.language === "opencl" || hasUnevenNeighbour(declared, widening.needBytes);
    case "private":
      // A compiler that sees the variable and the access together keeps it in registers, or raises its alignment.
      // Code that widens a private array in a helper is common too, and works.
      return isVector && isOwnRecord(declared) && crossesCall(declared, widening);
    case "static":
      return isVector;
    case "dynamic shared":
    case "elsewhere":
      return false;
  }
}

function isOwnRecord({ type }: Declared): boolean {
  const record = type && recordIn(type);
  return record !== undefined && !record.span.file.builtIn;
}

/** Whether a call that need not be inlined lies between a variable and its cast. */
function crossesCall({ frame: home }: Declared, widening: Widening): boolean {
  return stackOf(widening)
    .filter(({ frame }) => frame.depth > home.depth && !frame.isLambda)
    .some(({ frame }) => !frame.routine.head.some(({ text }) => ALWAYS_INLINED.test(text)));
}

/** Whether a function has another `__shared__` variable whose size would push this one off a boundary. */
function hasUnevenNeighbour({ name, frame }: Declared, needBytes: number): boolean {
  const { statements } = contentsOf(frame.parsed.code);
  const locals = statements.flatMap((statement) => (statement.kind === "declaration" ? statement.locals : []));
  return locals.some((local) => {
    if (!local.isShared || local.declarator.name === name) return false;
    const typed = frame.typed(local.declarator, frame.scopeAt(local.at));
    const bytes = memoryOfLocal(local, typed, frame) === "shared" ? frame.bytesOf(typed.type) : undefined;
    return bytes !== undefined && bytes % needBytes !== 0;
  });
}

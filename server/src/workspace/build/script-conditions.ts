import type { Target } from "../../targets/target";
import { architectureOf } from "./cpu-features";

/** Undefined where it depends on more than the platform. */
type Truth = boolean | undefined;

/** The test of an `if` in a build script, and the outcome that leads to a statement. */
export interface Condition {
  /** With the operators of CMake or meson. An empty one is never known. */
  readonly test: string;
  readonly outcome: boolean;
}

export function holdsOn(conditions: readonly Condition[], target: Target): Truth {
  return all(
    conditions.map(({ test, outcome }) => {
      const truth = evaluate(test, target);
      return outcome ? truth : not(truth);
    }),
  );
}

const not = (truth: Truth): Truth => (truth === undefined ? undefined : !truth);

function all(truths: readonly Truth[]): Truth {
  if (truths.includes(false)) return false;
  return truths.includes(undefined) ? undefined : true;
}

const MOST_BRACKETS = 32;
const SPELLED = { true: " TRUE ", false: " FALSE ", undefined: " UNKNOWN " };

function evaluate(test: string, target: Target): Truth {
  let flat = test.replace(/"[^"]*"|'[^']*'/g, (quoted) => quoted.replace(/[()\s]/g, "|")).replaceAll("()", "");
  for (let count = 0; count < MOST_BRACKETS && flat.includes("("); count++)
    flat = flat.replace(/\(([^()]*)\)/, (_, inner: string) => SPELLED[`${evaluateFlat(inner, target)}`]);
  return flat.includes("(") ? undefined : evaluateFlat(flat, target);
}

function evaluateFlat(test: string, target: Target): Truth {
  const alternatives = test
    .split(/\sor\s/i)
    .map((each) => all(each.split(/\sand\s/i).map((term) => evaluateTerm(term.trim(), target))));
  return not(all(alternatives.map(not)));
}

function evaluateTerm(term: string, target: Target): Truth {
  const negated = /^not\s+(.*)/is.exec(term)?.[1];
  if (negated) return not(evaluateFlat(negated.replace(/^not\s+/i, "UNKNOWN "), target));
  const [, left, operator, right] = /^(.+?)\s*(\bSTREQUAL\b|\bMATCHES\b|\bEQUAL\b|==|!=)\s*(.+)$/s.exec(term) ?? [];
  if (!left || !right) return variableOn(term.replace(/^\$\{(\w+)\}$/, "$1").replace(/^CMAKE_HOST_/, ""), target);
  const isEqual = equalsOn(left, right, target) ?? equalsOn(right, left, target);
  return operator === "!=" ? not(isEqual) : isEqual;
}

function variableOn(name: string, { system, family }: Target): Truth {
  const known: Record<string, boolean> = {
    TRUE: true,
    FALSE: false,
    WIN32: system === "windows",
    MSVC: family === "microsoft",
    MINGW: system === "windows" && family !== "microsoft",
    UNIX: system === "linux" || system === "macos",
    APPLE: system === "macos",
    LINUX: system === "linux",
    CYGWIN: false,
    IOS: false,
    EMSCRIPTEN: system === "wasm",
  };
  return Object.hasOwn(known, name) ? known[name] : undefined;
}

/** Whether a variable is one of some values, where those values show that it holds a fact about the platform. */
function equalsOn(variable: string, values: string, target: Target): Truth {
  if (variable.includes("CMAKE_SIZEOF_VOID_P")) return Number(values.replace(/\W/g, "")) * 8 === target.pointerBits;
  if (!/^["']?[\w^$|.*-]+["']?$/.test(values)) return undefined;
  const truths = (values.toLowerCase().match(/[\w-]+/g) ?? []).map((value) => describes(value, target));
  return truths.length > 0 ? not(all(truths.map(not))) : undefined;
}

function describes(value: string, target: Target): Truth {
  const { system, pointerBits } = target;
  if (value === "linux") return system === "linux";
  if (value === "darwin") return system === "macos";
  if (/^windows(_nt)?$/.test(value)) return system === "windows";
  if (value === "msvc") return target.family === "microsoft";
  if (/^(x86_64|amd64)$/.test(value)) return architectureOf(target) === "x86" && pointerBits === 64;
  if (/^(aarch64|arm64)$/.test(value)) return architectureOf(target) === "arm" && pointerBits === 64;
  return /^((free|open|net)bsd|sunos|aix|cygwin)$/.test(value) ? false : undefined;
}

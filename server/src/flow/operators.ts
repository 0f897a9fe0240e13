import { COMPARISONS, wrap } from "../expressions/arithmetic";
import { ifCertain } from "../model/certainty";
import { type IntegerType, integer, type Type, withoutAliases } from "../model/types";
import { commonType, formatOf, promoted } from "../semantics/conversions";
import { spellArgument } from "../semantics/templates/argument";
import type { Node } from "./code";
import { unknownValue } from "./places";
import {
  add,
  baseOf,
  constantIn,
  derived,
  divide,
  exactly,
  lowestBit,
  mask,
  multiply,
  remainder,
  rootsOf,
  type Sum,
} from "./sums";
import {
  amended,
  bareTypeOf,
  pointeeOf,
  type Remainder,
  remaindersOf,
  type Site,
  type Typed,
  truthOf,
  type Value,
} from "./values";

const BITWISE = new Map<string, (left: bigint, right: bigint) => bigint>([
  ["&", (left, right) => left & right],
  ["|", (left, right) => left | right],
  ["^", (left, right) => left ^ right],
]);

export function truthValue(holds: boolean | undefined, operands: readonly Value[], { frame }: Site): Value {
  const type = frame.view.unit.language === "cpp" ? integer("bool", false) : integer("int", true);
  const sum =
    holds === undefined
      ? derived(
          "opaque",
          operands.map((operand) => operand.sum),
        )
      : exactly(Number(holds));
  return { type, sum, remainders: remaindersOf(...operands) };
}

export function unaryValue(operator: string, operand: Value, site: Site): Value {
  if (operator === "!") {
    site.frame.run.single(operand);
    site.frame.run.pick(operand);
    const holds = truthOf(operand);
    return truthValue(holds === undefined ? undefined : !holds, [operand], site);
  }
  const { type, sum, remainders } = operand;
  const result = sum && operator !== "+" ? add(exactly(operator === "~" ? -1 : 0), sum, -1) : sum;
  return { type: type && ifCertain(() => promoted(type)), sum: result, remainders };
}

export function binaryValue(operator: string, left: Value, right: Value, site: Site): Value {
  const { frame } = site;
  const [a, b] = [constantIn(left.sum), constantIn(right.sum)];
  const compare = COMPARISONS.get(operator);
  if (compare) {
    if (operator === "==" || operator === "!=" || a === 0 || a === 1 || b === 0 || b === 1)
      frame.run.single(left, right);
    const isEquality = operator === "==" || operator === "!=";
    if (isEquality) frame.run.pick(left, right);
    if (isEquality && (b ?? 0) > 1) frame.run.pin(left);
    // Signs are not tracked, and a negative number may stand for a large one.
    return truthValue(
      a !== undefined && b !== undefined && a >= 0 && b >= 0 ? compare(a, b) : undefined,
      [left, right],
      site,
    );
  }
  const [isPointer, isOtherPointer] = [left, right].map((value) => pointeeOf(value) !== undefined);
  if (isPointer !== isOtherPointer && /^[-+]$/.test(operator))
    return isPointer ? advanced(left, right, operator === "+" ? 1 : -1, site) : advanced(right, left, 1, site);

  const type = isPointer ? undefined : resultType(operator, left, right, site);
  const isFloat = [left, right].some((value) => bareTypeOf(value)?.kind === "float");
  const name = frame.quote(site.node);
  const known =
    left.sum && right.sum && !isFloat && !isPointer ? calculate(operator, left.sum, right.sum, name) : undefined;
  const taken = remainderTaken(operator, left, right, site);
  // An address is rounded or split only by code that minds its alignment.
  if (taken)
    frame.run.guard(
      taken.roots.filter(({ kind }) => kind === "base"),
      taken.modulus,
    );
  if (operator === "/" || operator === ">>") frame.run.guard(rootsOf(left.sum).filter(({ kind }) => kind === "base"));
  return {
    type,
    sum: known ?? derived("opaque", [left.sum, right.sum], name),
    remainders: remaindersOf(left, right, { remainders: taken && [taken] }),
    holder: /^[-+]$/.test(operator) ? left.holder : undefined,
  };
}

function resultType(
  operator: string,
  { type: left }: Value,
  { type: right }: Value,
  { frame }: Site,
): Type | undefined {
  const isNumber = (type: Type | undefined): type is Type =>
    type !== undefined && /^(integer|float)$/.test(withoutAliases(type).kind);
  if (!isNumber(left) || !isNumber(right)) return undefined;
  return ifCertain(() =>
    operator === "<<" || operator === ">>" ? promoted(left) : commonType(left, right, frame.view.semantics),
  );
}

function calculate(operator: string, left: Sum, right: Sum, name: string): Sum | undefined {
  const [a, b] = [constantIn(left), constantIn(right)];
  const bitwise = BITWISE.get(operator);
  if (bitwise && a !== undefined && b !== undefined) return exactly(Number(bitwise(BigInt(a), BigInt(b))));
  if (operator === "+" || operator === "-") return add(left, right, operator === "+" ? 1 : -1);
  if (operator === "*") return multiply(left, right, name);
  if (operator === "&" && b !== undefined) return mask(left, b, name);
  if (operator === "&" && a !== undefined) return mask(right, a, name);
  if (b === undefined || b < 0) return undefined;
  if (operator === "<<" && b < 48) return multiply(left, exactly(2 ** b), name);
  if (operator === ">>" && b < 48 && (a ?? 0) >= 0) return divide(left, 2 ** b, name);
  if (operator === "/" && b > 0) return divide(left, b, name);
  return operator === "%" && b > 0 ? remainder(left, b, name) : undefined;
}

function remainderTaken(operator: string, left: Value, right: Value, site: Site): Remainder | undefined {
  if (operator !== "%" && operator !== "&") return undefined;
  const [subject, by] = operator === "&" && constantIn(left.sum) !== undefined ? [right, left] : [left, right];
  const modulus = modulusOf(operator, constantIn(by.sum));
  // That an allocation is aligned is no news, and says nothing of what is later added to it.
  const isKnown =
    subject.sum?.constant === 0 &&
    subject.sum.terms.size === 1 &&
    (baseOf(subject.sum)?.traits.alignBytes ?? 1) >= modulus;
  const roots = isKnown && baseOf(subject.sum)?.traits.storage === "allocation" ? [] : rootsOf(subject.sum);
  return roots.length > 0 ? { frame: site.frame, node: site.node, roots, modulus } : undefined;
}

function modulusOf(operator: "%" | "&", constant: number | undefined): number {
  if (constant === undefined) return Number.POSITIVE_INFINITY;
  return operator === "%" ? constant : Math.max(lowestBit(constant + 1), lowestBit(constant));
}

function amountIn(node: Node): Node | undefined {
  if (node.kind === "binary") return node.right;
  return node.kind === "assignment" ? node.value : undefined;
}

function advanced(pointer: Value, amount: Value, sign: number, { frame, node }: Site): Value {
  const pointee = pointeeOf(pointer);
  const elementBytes = pointee && withoutAliases(pointee).kind === "void" ? 1 : frame.bytesOf(pointee);
  const count = elementBytes && amount.sum ? amount.sum : derived("opaque", [amount.sum]);
  const added = amountIn(node);
  const { type, typeName, widening, holder } = pointer;
  return {
    type,
    typeName,
    widening,
    holder,
    sum: pointer.sum && add(pointer.sum, count, sign * (elementBytes ?? 1)),
    advance: added && elementBytes && sign > 0 ? { frame, node: added, elementBytes } : undefined,
  };
}

/** A value as another type. `typeText` gives that type as it is written. */
export function converted(value: Value, typed: Typed, typeText: () => string, site: Site, isCast = false): Value {
  const { type, typeName } = typed;
  const { frame } = site;
  const bare = type && withoutAliases(type);
  if (bare?.kind === "float") return { type, typeName };
  if (bare?.kind === "integer") {
    if (bare.name === "bool" && value.type && bareTypeOf(value)?.kind !== "pointer")
      return amended(truthValue(truthOf(value), [value], site), { type, typeName });
    return amended(value, {
      type,
      typeName,
      sum: wrapped(value.sum, bare, site),
      widening: undefined,
      place: undefined,
    });
  }
  if (bare?.kind !== "pointer") return amended(value, { type, typeName, widening: type ? undefined : value.widening });

  const pointee = pointeeOf({ type }) as Type;
  const needBytes = frame.alignBytesOf(pointee);
  const { widening } = value;
  if (!value.sum) return amended(value, { type, typeName, sum: unknownValue(frame, { type }, "").sum });
  if (withoutAliases(pointee).kind === "void") return amended(value, { type, typeName, widening: undefined });
  // With no cast, only a `void *` can become a pointer to another type.
  const isRetyped = isCast || bareTypeOf({ type: pointeeOf(value) })?.kind === "void";
  if (!isRetyped || widening?.needBytes === needBytes) return amended(value, { type, typeName });
  const widens = needBytes > (widening ? 1 : frame.alignBytesOf(pointeeOf(value)));
  return amended(value, {
    type,
    typeName,
    widening: widens
      ? {
          frame,
          node: site.node,
          type: pointee,
          typeText: pointeeText(typeText(), pointee),
          needBytes,
          advance: value.advance,
        }
      : undefined,
  });
}

/** Only a `char` or a `short` is narrow enough for real code to count on its wrapping. */
function wrapped(sum: Sum | undefined, type: IntegerType, { frame }: Site): Sum | undefined {
  const constant = type.name === "char" || type.name === "short" ? constantIn(sum) : undefined;
  return constant === undefined ? sum : exactly(Number(wrap(BigInt(constant), formatOf(type, frame.view.semantics))));
}

const QUALIFIERS = /\b(const|volatile|typename|(__)?(restrict|global|local|constant|private|generic)(__)?)\b/g;

/** For a message: `float4` for `const __global float4 *`, and for a typedef of that. */
function pointeeText(pointerText: string, pointee: Type): string {
  const written = /^(.*)[*&]\s*$/s.exec(pointerText.replace(QUALIFIERS, ""))?.[1];
  if (written) return written.replace(/\s+/g, " ").trim();
  return pointee.kind === "alias" ? pointee.name : spellArgument({ kind: "type", type: pointee, text: "" });
}

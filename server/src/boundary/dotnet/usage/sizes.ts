import { declarationAt } from "../../../languages/csharp/places";
import { nameOf } from "../../../languages/csharp/syntax";
import { afterTypeArguments, isIdentifier, TYPE_KEYWORDS } from "../../../languages/csharp/words";
import { ifCertain } from "../../../model/certainty";
import { cached } from "../../../model/collections";
import { closerOf, insideBrackets, openerBefore, type Token } from "../../../model/token";
import type { Expressions } from "../../../semantics/csharp/expressions";
import { storageOf } from "../../../semantics/csharp/storage";
import { type CsType, type Instance, structIn } from "../../../semantics/csharp/types";
import type { Solution } from "../../../workspace/dotnet/solution";
import type { Workspace } from "../../../workspace/workspace";
import { declaredAs, usesOf } from "./declared";
import { memberAround, mentionsOf, readerOf } from "./references";

/** Where the size of each struct goes. One that tells native code its size may be an older or a newer version of it. */

/** A stretch of tokens, by the indices of its first and its last. */
interface Operand {
  readonly expressions: Expressions;
  readonly first: number;
  readonly last: number;
}

interface Destinations {
  /** The variables and members that are set to the size, and the functions that are given it. */
  readonly assigned: Set<string>;
  readonly called: Set<string>;
}

const CONVERSION = /^(checked|unchecked|To(U?Int\d\d|Byte)|U?IntPtr|CU?Long)$/;

const known = new WeakMap<Solution, ReadonlyMap<string, Destinations>>();

export interface SizeUses {
  /** One of its own members is set to its size, or its constructor is given that. */
  readonly isInMember: boolean;
  /** The names of the functions that are given its size. */
  readonly callees: ReadonlySet<string>;
}

export function sizeUsesOf(type: Instance, solution: Solution, workspace: Workspace): SizeUses {
  const found = cached(known, solution, () => destinationsIn(solution, workspace)).get(type.fullName);
  if (!found) return { isInMember: false, callees: new Set() };
  const { assigned, called } = found;
  const isInMember =
    called.has(nameOf(type.definition.parts[0].name)) || leadingNames(type).some((name) => assigned.has(name));
  return { isInMember, callees: called };
}

/** Its members, and those of a header that it starts with. */
function leadingNames(type: Instance, depth = 0): string[] {
  const fields = ifCertain(() => storageOf(type).fields) ?? [];
  const header = depth < 4 ? structIn(fields[0]?.type) : undefined;
  return [...fields.map(({ name }) => name), ...(header ? leadingNames(header, depth + 1) : [])];
}

function destinationsIn(solution: Solution, workspace: Workspace): Map<string, Destinations> {
  const all = new Map<string, Destinations>();
  const mentions = (name: string) => mentionsOf(name, workspace, (file) => readerOf(file, solution));
  const measurers = new Set(["sizeof", "SizeOf"]);
  const places = [...measurers].flatMap((name) => [...mentions(name)]);
  for (const place of places) {
    const { expressions, at } = place;
    const measure = ifCertain(() => measureAt(expressions, at));
    // A generic helper that gives the size of its type argument is a way to measure too.
    const helper = measure?.type?.kind === "unknown" && measure.type.isParameter ? memberAround(place) : undefined;
    if (
      helper?.kind === "method" &&
      /^n?u?(int|long|short)$/.test(helper.typeText) &&
      !measurers.has(nameOf(helper.name))
    ) {
      measurers.add(nameOf(helper.name));
      for (const use of mentions(nameOf(helper.name))) places.push(use);
    }
    if (measure?.type?.kind !== "named") continue;
    const found = cached(all, measure.type.fullName, () => ({
      assigned: new Set<string>(),
      called: new Set<string>(),
    }));
    const holder = follow(measure, found);
    if (!holder) continue;
    // The size is often kept in a constant or a local first.
    const owner = declarationAt(expressions.file, holder.offset);
    const isMember = declaredAs([holder], expressions)?.member !== undefined;
    const qualified = (owner && isMember ? [...mentions(nameOf(owner.name))] : []).flatMap((each) => {
      const [dot, name] = each.expressions.tokens.slice(each.at + 1, each.at + 3);
      return dot?.text === "." && name?.text === holder.text ? { ...each, at: each.at + 2 } : [];
    });
    const declared = declaredAs([holder], expressions);
    const plain = declared ? usesOf(declared).map((at) => ({ expressions: declared.expressions, at })) : [];
    for (const use of [...plain, ...qualified])
      follow({ expressions: use.expressions, first: use.at, last: use.at }, found);
  }
  return all;
}

/** `sizeof(T)`, `SizeOf<T>()`, `SizeOf(typeof(T))` or `SizeOf(value)`. */
function measureAt(expressions: Expressions, at: number): (Operand & { type: CsType | undefined }) | undefined {
  const { tokens } = expressions;
  const open = afterTypeArguments(tokens, at + 1) ?? at + 1;
  if (tokens[open]?.text !== "(") return undefined;
  const inside = insideBrackets(tokens, open);
  const operand = { expressions, first: at, last: closerOf(tokens, open) };
  if (open > at + 1) return { ...operand, type: expressions.typeNamed(tokens.slice(at + 2, open - 1)) };
  if (tokens[at]?.text === "sizeof") return { ...operand, type: expressions.typeNamed(inside) };
  const isType = inside[0]?.text === "typeof";
  return { ...operand, type: isType ? expressions.typeNamed(insideBrackets(inside, 1)) : expressions.typeOf(inside) };
}

/** Notes where a size goes unchanged, and gives the name that is set to it, if any. */
function follow(operand: Operand, { assigned, called }: Destinations): Token | undefined {
  const { first, last, expressions } = withConversions(operand);
  const { tokens } = expressions;
  const before = tokens[first - 1]?.text ?? "";
  // A version is often kept in the upper bits.
  if (!/^[;,)}|]$/.test(tokens[last + 1]?.text ?? "")) return undefined;
  if (before === "=" || before === "=>") {
    // A property's initialiser follows its accessors.
    const name = tokens[tokens[first - 2]?.text === "}" ? openerBefore(tokens, first - 2) - 1 : first - 2];
    if (name && isIdentifier(name)) assigned.add(nameOf(name));
    return isIdentifier(name) ? name : undefined;
  }
  const callee = /^([(,:&]|ref|in)$/.test(before) ? tokens[openerBefore(tokens, first) - 1] : undefined;
  if (callee) called.add(nameOf(callee));
  return undefined;
}

/** The operand with the qualifiers, casts and brackets around it. */
function withConversions({ expressions, first, last }: Operand): Operand {
  const { tokens } = expressions;
  const textAt = (at: number): string => tokens[at]?.text ?? "";
  const wider = (by: number, after = 0): Operand =>
    withConversions({ expressions, first: first - by, last: last + after });
  if (/^(\.|::)$/.test(textAt(first - 1))) return wider(2);
  if (textAt(first - 1) === "new") return wider(1);
  const isType = isIdentifier(tokens[first - 2]) || TYPE_KEYWORDS.has(textAt(first - 2));
  if (textAt(first - 1) === ")" && isType && textAt(first - 3) === "(") return wider(3);
  if (textAt(first - 1) !== "(" || textAt(last + 1) !== ")") return { expressions, first, last };
  if (CONVERSION.test(textAt(first - 2))) return wider(2, 1);
  return tokens[first - 2]?.kind === "word" ? { expressions, first, last } : wider(1, 1);
}

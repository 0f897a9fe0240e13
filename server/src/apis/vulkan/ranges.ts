import { type Routine, routinesIn, routinesNamed } from "../../flow/routines";
import { ifCertain } from "../../model/certainty";
import type { Source, Span } from "../../model/source";
import { closerOf, findOutsideBrackets, insideBrackets, spell, splitAtCommas, type Token } from "../../model/token";
import { LocalScope } from "../../semantics/scopes";
import { scanText } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";

/** The push-constant ranges that C and C++ code gives its pipeline layouts. Summaries have no designators, so tokens are read. */

export interface PushRange {
  /** No byte past this is in it. */
  readonly end: number;
  /** Where its size is written. */
  readonly span: Span;
}

/** The expressions for one range's members. A member may be set in several branches. */
interface Written {
  readonly offset: (readonly Token[])[];
  readonly size: (readonly Token[])[];
}

export const RANGE_TYPE = /\b(?:Vk)?PushConstantRange\b/;
/** A pointer or a reference only hands on a range that is made elsewhere. */
const MAKES_RANGE = /\b(?:Vk)?PushConstantRange\b(?!(?: const)?[ >]{0,4}[*&])/;
const SETTERS = { offset: "setOffset", size: "setSize" } as const;

/** Undefined if any of a file's ranges cannot be worked out. A function that returns one counts where it is called. */
export function rangesIn(source: Source, view: View): PushRange[] | undefined {
  const countIn = (text: string): number => text.split(MAKES_RANGE).length - 1;
  const routines = routinesIn(source, view);
  const inHeads = routines.flatMap(({ result, formals }) =>
    [spell(result), ...formals.map(({ text }) => text)].filter((text) => MAKES_RANGE.test(text)),
  );
  const makers = routines.filter(({ text }) => MAKES_RANGE.test(text));
  const inBodies = makers.reduce((sum, { text }) => sum + countIn(text), 0);
  // One that is declared outside a function may be given its size anywhere.
  if (countIn(scanText(source).code) > inBodies + inHeads.length) return undefined;
  const ranges = makers.filter((routine) => !returnsRange(routine)).flatMap(rangesOf);
  return ranges.every((range) => range !== undefined) ? ranges : undefined;
}

function returnsRange({ result }: Routine): boolean {
  return RANGE_TYPE.test(result.at(-1)?.text ?? "");
}

function rangesOf(routine: Routine): (PushRange | undefined)[] {
  const { parsed, view, scope } = routine;
  if (!parsed) return [undefined];
  const { body } = parsed;
  const numberOf = (tokens: readonly Token[]): number => {
    const at = Math.max(body.tokens.indexOf(tokens[0] as Token), 0);
    return ifCertain(() => view.semantics.count(tokens, new LocalScope(scope, body, at))) ?? Number.NaN;
  };
  return writtenIn(body.tokens, view).map(({ offset, size }) => {
    const end = Math.max(0, ...offset.map(numberOf)) + Math.max(...size.map(numberOf));
    const span = size.at(-1)?.[0]?.span;
    return span && Number.isFinite(end) ? { end, span } : undefined;
  });
}

/** With no view, calls are not followed. */
function writtenIn(tokens: readonly Token[], view: View | undefined): Written[] {
  return tokens.flatMap(({ text }, at) => {
    if (!RANGE_TYPE.test(text) || !MAKES_RANGE.test(spell(tokens.slice(at, at + 3)))) return [];
    // `std::array<VkPushConstantRange, 2> name` and `VkPushConstantRange name[]`
    const isInList = /^[>,]$/.test(tokens[at + 1]?.text ?? "");
    const next = isInList ? tokens.findIndex((each, index) => index > at && each.text === ">") + 1 : at + 1;
    const name = tokens[next]?.kind === "word" ? tokens[next] : undefined;
    let start = name ? next + 1 : next;
    const isArray = tokens[start]?.text === "[";
    if (isArray) start = closerOf(tokens, start) + 1;
    if (tokens[start]?.text === "=") start++;
    const end = findOutsideBrackets(tokens, start, (each) => /^[;,)}]$/.test(each.text));
    const value = tokens.slice(start, end);
    const made = isInList || isArray ? elementsIn(value, view) : initialised(value, view);
    const later = name ? assignedTo(name.text, tokens, end) : { offset: [], size: [] };
    if (made.length === 0) return isInList && value.length > 2 && namesType(value) ? [] : [later];
    return made.map((each) => ({ offset: [...each.offset, ...later.offset], size: [...each.size, ...later.size] }));
  });
}

function namesType(tokens: readonly Token[]): boolean {
  return tokens.some(({ text }) => RANGE_TYPE.test(text));
}

/** An element that names the type is read where it does so. */
function elementsIn(value: readonly Token[], view: View | undefined): Written[] {
  if (value[0]?.text !== "{") return [];
  const items = splitAtCommas(insideBrackets(value, 0));
  const [only] = items;
  if (only && items.length === 1 && only[0]?.text === "{" && only[1]?.text === "{") return elementsIn(only, view);
  return items.filter((item) => !namesType(item)).flatMap((item) => initialised(item, view));
}

function initialised(value: readonly Token[], view: View | undefined): Written[] {
  const own: Written = { offset: [], size: [] };
  const open = value.findIndex(({ text }) => text === "{" || text === "(");
  const items = open < 0 ? [] : splitAtCommas(insideBrackets(value, open));
  const callee = value[open - 1]?.text;
  if (value.length > 0 && (open < 0 || (callee !== undefined && !RANGE_TYPE.test(callee))))
    return [(view && callee && returnedBy(callee, items, view)) || { offset: [], size: [[]] }];
  for (const member of ["offset", "size"] as const) {
    const designated = items.filter(([dot, name]) => dot?.text === "." && name?.text === member);
    const set = value.flatMap(({ text }, at) => (text === SETTERS[member] ? [insideBrackets(value, at + 1)] : []));
    const placed = items.length === 3 && items[0]?.[0]?.text !== "." ? [items[member === "size" ? 2 : 1] ?? []] : [];
    own[member].push(...designated.map((item) => item.slice(item[2]?.text === "=" ? 3 : 2)), ...set, ...placed);
  }
  return [own];
}

/** The range that a function of the project's makes out of its arguments. */
function returnedBy(callee: string, args: readonly Token[][], view: View): Written | undefined {
  const [routine, other] = routinesNamed(callee, view).filter(returnsRange);
  const tokens = routine && !other ? routine.parsed?.body.tokens : undefined;
  const [written, more] = tokens ? writtenIn(tokens, undefined) : [];
  if (!routine || !written || more) return undefined;
  const argumentFor = (expression: readonly Token[]): readonly Token[] => {
    const index = routine.formals.findIndex(({ declarator }) => declarator?.name?.text === expression[0]?.text);
    if (expression.length !== 1) return [];
    return index < 0
      ? expression.filter(({ kind }) => kind === "number")
      : (args[index] ?? routine.formals[index]?.fallback ?? []);
  };
  return { offset: written.offset.map(argumentFor), size: written.size.map(argumentFor) };
}

/** What later code gives a variable's members. Any use that may change it in another way makes its size unknown. */
function assignedTo(variable: string, tokens: readonly Token[], from: number): Written {
  const own: Written = { offset: [], size: [] };
  for (let at = from; at < tokens.length; at++) {
    if (tokens[at]?.text !== variable || /^(\.|->|::)$/.test(tokens[at - 1]?.text ?? "")) continue;
    // Another variable of this name starts here.
    if (RANGE_TYPE.test(tokens[at - 1]?.text ?? "")) break;
    const start = tokens[at + 1]?.text === "[" ? closerOf(tokens, at + 1) + 1 : at + 1;
    const rest = tokens.slice(
      start,
      findOutsideBrackets(tokens, start, ({ text }) => /^[;,)}]$/.test(text)),
    );
    const [first, member, operator] = rest.map(({ text }) => text);
    if (first === "=" || /^(push|emplace)/.test(member ?? "") || /^[-+*|]=$/.test(operator ?? "")) {
      if (member !== "stageFlags") own.size.push([]);
    } else if ((member === "offset" || member === "size") && operator === "=") own[member].push(rest.slice(3));
    for (const each of ["offset", "size"] as const)
      own[each].push(
        ...rest.flatMap(({ text }, index) => (text === SETTERS[each] ? [insideBrackets(rest, index + 1)] : [])),
      );
  }
  return own;
}

import { cached, unique } from "../model/collections";
import type { Source, Span } from "../model/source";
import { closerOf, findOutsideBrackets, insideBrackets, openerBefore, splitAtCommas, type Token } from "../model/token";
import type { RecordType } from "../model/types";
import type { Workspace } from "../workspace/workspace";
import { codeOf, mentionsAny, namesHolding } from "./holders";

export interface InitialiserSearch {
  /** Whether C++'s designators count too, as they must come in the members' order. */
  readonly byName?: boolean;
  /** Sources that see the record and do not include it: kernels in strings, and files that are joined at run time. */
  readonly joined?: readonly Source[];
}

const OPENS_NO_LIST = /^(struct|union|class|enum|namespace|extern|else|do|try|const|noexcept|override|final|mutable)$/;
const STARTS_NO_DECLARATION = /^(return|co_return|co_yield|throw|else|do|case|default|new)$/;
const HIDES_TYPE = /^(auto|decltype|typeof|__typeof__|__auto_type)$/;
const FORWARDS_VALUES = /^(emplace\w*|try_emplace|make_(unique|shared|optional)|construct_at)$/;

const found = new WeakMap<Workspace, WeakMap<RecordType, Map<string, Span | null>>>();

/**
 * A place where a record may get its values by position, which a new or a moved member would shift. It reads the text of
 * every branch, and errs towards finding one: a list is harmless only if its own statement shows another type.
 */
export function positionalInitialiser(
  record: RecordType,
  workspace: Workspace,
  search: InitialiserSearch = {},
): Span | undefined {
  const known = cached(
    cached(found, workspace, () => new WeakMap()),
    record,
    () => new Map(),
  );
  return (
    cached(known, `${search.byName} ${search.joined?.length}`, () => find(record, workspace, search) ?? null) ??
    undefined
  );
}

function find(
  record: RecordType,
  workspace: Workspace,
  { byName = false, joined = [] }: InitialiserSearch,
): Span | undefined {
  const definer = workspace.files.source(record.span.file.path);
  const readers = new Set([...(definer ? workspace.graph.reaching(definer) : []), ...joined]);
  // A reader's other headers may hold the record by value too.
  const sources = unique([...readers].flatMap((reader) => [...workspace.graph.reachedFrom(reader)]));
  const names = namesHolding(record, sources);
  const isCpp = [...readers].some((reader) => workspace.languageOf(reader).syntax === "cpp");
  for (const source of sources.filter((each) => readers.has(each) || mentionsAny(each, names))) {
    const { code, macros } = codeOf(source);
    const lists = new Lists(names, isCpp, byName && isCpp);
    const place =
      lists.firstIn(code, false) ??
      macros.map(({ body }) => lists.firstIn(body, true)).find(Boolean) ??
      (isCpp && mentionsAny(source, names) ? code.find((_, at) => isConstructed(code, at, names, record)) : undefined);
    if (place) return place.span;
  }
  return undefined;
}

class Lists {
  constructor(
    private readonly names: ReadonlySet<string>,
    private readonly isCpp: boolean,
    private readonly countsDesignators: boolean,
  ) {}

  firstIn(tokens: readonly Token[], isMacro: boolean): Token | undefined {
    for (let open = 0; open < tokens.length; open++) {
      if (tokens[open]?.text !== "{" || !this.opensList(tokens, open)) continue;
      const close = closerOf(tokens, open);
      if (this.dependsOnOrder(tokens.slice(open, close + 1)) && this.mayBeOurs(tokens, open, isMacro))
        return tokens[open];
      open = close;
    }
    return undefined;
  }

  /** Whether a brace starts values, and not a block or a definition. */
  private opensList(tokens: readonly Token[], open: number): boolean {
    const before = tokens[open - 1];
    if (findOutsideBrackets(tokens, open + 1, ({ text }) => text === ";" || text === "}") < closerOf(tokens, open))
      return false;
    if (!before || /^(=|return|\(|,|\?)$/.test(before.text)) return true;
    if (before.text === ")") {
      const callee = tokens[openerBefore(tokens, open - 1) - 1];
      return callee?.kind !== "word" || STARTS_NO_DECLARATION.test(callee.text);
    }
    const isDefinition =
      OPENS_NO_LIST.test(before.text) ||
      statementBefore(tokens, open).some(({ text }) => /^(enum|namespace)$/.test(text));
    return this.isCpp && !isDefinition && (before.kind === "word" || /^(>+|\])$/.test(before.text));
  }

  /** `{}` and `{ 0 }` clear a record in any order, and so do designators. */
  private dependsOnOrder(list: readonly Token[]): boolean {
    const openers: string[] = [];
    return list.some(({ text }, index) => {
      if (/^[([{]$/.test(text)) openers.push(text);
      else if (/^[)\]}]$/.test(text)) openers.pop();
      const [next, after] = [list[index + 1]?.text ?? "", list[index + 2]?.text];
      const startsValue = text === "{" || (text === "," && openers.at(-1) === "{");
      if (!startsValue || (text === "{" && next === "0" && after === "}")) return false;
      // An inner list is looked at by itself, unless it comes second and so is placed by its position.
      if (next === "{") return text === "," && list[index - 1]?.text !== "}";
      return next !== "}" && next !== "[" && (next !== "." || this.countsDesignators);
    });
  }

  private mayBeOurs(tokens: readonly Token[], open: number, isMacro: boolean): boolean {
    const head = statementBefore(tokens, open);
    if (head.some(({ text }) => this.names.has(text) || HIDES_TYPE.test(text))) return true;
    // A compound literal names its type, and that was not ours.
    if (head.at(-1)?.text === ")") return isMacro;
    return isMacro || /^[(,]$/.test(head.at(-1)?.text ?? "") || !isDeclaration(head);
  }
}

/** `T name`, `ns::T<A> *name` or `T` right before the braces, as opposed to `name =` and `ns::name =`. */
function isDeclaration(head: readonly Token[]): boolean {
  const start = head.findLastIndex(({ text }) => text === ":") + 1;
  const [first] = head.slice(start);
  let next = start + 1;
  while (head[next]?.text === "::") next += 2;
  if (first?.kind !== "word" || STARTS_NO_DECLARATION.test(first.text)) return false;
  return next === head.length || head[next]?.kind === "word" || /^(\*|&|<)$/.test(head[next]?.text ?? "");
}

/** C++ also fills an aggregate from round brackets, and takes one apart by position in `auto [a, b]`. */
function isConstructed(tokens: readonly Token[], at: number, names: ReadonlySet<string>, record: RecordType): boolean {
  const text = tokens[at]?.text ?? "";
  const isMaker = FORWARDS_VALUES.test(text);
  if (text !== "auto" && !isMaker && !names.has(text)) return false;
  const isBefore = (token: Token): boolean =>
    text === "auto" ? /^(const|&+)$/.test(token.text) : isMaker && token.text !== "(" && token.text !== ";";
  let open = at + 1;
  while (tokens[open] && isBefore(tokens[open] as Token)) open++;
  if (names.has(text) && tokens[open]?.kind === "word") open++;
  if (tokens[open]?.text !== (text === "auto" ? "[" : "(")) return false;
  const parts = splitAtCommas(insideBrackets(tokens, open));
  if (text === "auto") return parts.length === record.memberNames().length;
  const isParameter = ([first, second]: readonly Token[]): boolean =>
    first?.kind === "word" &&
    (second?.kind === "word" ||
      /^(::|&|<)$/.test(second?.text ?? "") ||
      /^(void|int|float|double|char|bool|long)$/.test(first.text));
  return parts.length > 1 && !parts.some(isParameter);
}

/** The tokens from the start of the statement, over the braces of `struct S {...} s = {` and `T a = {...}, b = {`. */
function statementBefore(tokens: readonly Token[], end: number): readonly Token[] {
  let start = end;
  for (; start > 0; start--) {
    const text = tokens[start - 1]?.text;
    const open = text === "}" ? openerBefore(tokens, start - 1) : -1;
    const isBody = tokens.slice(Math.max(open - 2, 0), open).some((token) => /^(struct|union|class)$/.test(token.text));
    if (open >= 0 && (isBody || tokens[start]?.text === ",")) start = open + 1;
    else if (text === ";" || text === "{" || text === "}") break;
  }
  return tokens.slice(start, end);
}

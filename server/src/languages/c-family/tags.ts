import { readQualifiedName, spellName } from "../../expressions/names";
import type {
  Declaration,
  EnumSyntax,
  Language,
  Problem,
  RecordSyntax,
  TagKeyword,
  TypeSyntax,
} from "../../model/syntax";
import { closerOf, findOutsideBrackets, spell, splitAtCommas, type Token } from "../../model/token";
import { readAttributeRun } from "./attributes";
import { cannotRead, unknownMacro, unsupported } from "./problems";
import type { TagSpecifier } from "./specifiers";

export interface BodyReaders {
  readonly language: Language;
  members(tokens: readonly Token[], className: string | undefined): Declaration[];
  typeName(tokens: readonly Token[]): TypeSyntax;
}

const ENDS_HEAD = /^[{:=,*]$/;

/** Reads `struct`, `union`, `class` or `enum` with its tag, its attributes and its body, if it has one. */
export function readTag(tokens: readonly Token[], at: number, keyword: TagKeyword, readers: BodyReaders): TagSpecifier {
  const { language } = readers;
  const scoped = keyword === "enum" && /^(class|struct)$/.test(tokens[at + 1]?.text ?? "");
  const leading = readAttributeRun(tokens, at + (scoped ? 2 : 1), language);
  const named = readQualifiedName(tokens, leading.end);
  const afterName = named?.end ?? leading.end;
  const headEnd = findOutsideBrackets(tokens, afterName, ({ text }) => ENDS_HEAD.test(text));
  const open = findOutsideBrackets(tokens, headEnd, ({ text }) => text === "{" || text === "=");
  const hasBase = tokens[headEnd]?.text === ":";
  const hasBody = tokens[open]?.text === "{" && (open === headEnd || hasBase);
  // `enum E : short;` is complete without its enumerators, unlike the bit-field `enum E : 2;`.
  const isOpaqueEnum =
    keyword === "enum" &&
    hasBase &&
    headEnd === afterName &&
    language === "cpp" &&
    tokens[headEnd + 1]?.kind === "word";

  if (!hasBody && !isOpaqueEnum) {
    if (!named) throw cannotRead(tokens);
    const type: TypeSyntax = { kind: "tag", keyword, name: named.name, attributes: leading.attributes };
    return { type, text: `${keyword} ${spellName(named.name)}`, end: afterName };
  }

  const head = tokens.slice(leading.end, headEnd).filter(({ text }, index) => index === 0 || text !== "final");
  const last = head.at(-1);
  // `struct Outer::Inner {` does not declare a plain `Inner`.
  const tag = last?.kind !== "word" ? undefined : head[1]?.text === "::" ? last.copy("word", spell(head)) : last;
  const close = hasBody ? closerOf(tokens, open) : tokens.length;
  const trailing = readAttributeRun(tokens, close + 1, language);
  const trailingAreGnu = trailing.attributes.every(({ spelling }) => spelling === "gnu");
  const attributes = [...leading.attributes, ...(trailingAreGnu ? trailing.attributes : [])];
  const body = tokens.slice(open + 1, close);
  let problem = headProblem(head, tokens);
  if (hasBody && close === tokens.length) problem = { reason: "its closing brace is missing" };
  if (
    !trailingAreGnu &&
    trailing.attributes.some(({ name, spelling }) => name === "packed" || spelling === "standard")
  ) {
    problem ??= { reason: "compilers disagree on the attributes after its closing brace" };
  }

  let type: RecordSyntax | EnumSyntax;
  if (keyword === "enum") {
    const base = hasBase ? readers.typeName(tokens.slice(headEnd + 1, open)) : undefined;
    const { enumerators, unreadable } = readEnumerators(body, language);
    type = { kind: "enum", tag, scoped, base, attributes, enumerators, problem: problem ?? unreadable };
  } else {
    const packing = tokens[open]?.detail?.packing;
    if (hasBase) problem ??= unsupported("C++ classes with a base class").problem;
    if (packing?.maxAlignBits !== tokens[close]?.detail?.packing?.maxAlignBits) {
      problem ??= { reason: "#pragma pack changes inside it, and compilers disagree on which value counts" };
    }
    const members = readers.members(body, tag?.text);
    const start = tokens[at] as Token;
    type = {
      kind: "record",
      keyword,
      tag,
      start,
      end: tokens[close] ?? tokens.at(-1) ?? start,
      attributes,
      packing,
      members,
      problem,
      typedefName: undefined,
      doubtfulVariable: undefined,
    };
  }
  return { type, text: `${keyword} ${tag?.text ?? "{...}"}`, end: trailingAreGnu ? trailing.end : close + 1 };
}

function headProblem(head: readonly Token[], tokens: readonly Token[]): Problem | undefined {
  const [first, second] = head;
  if (!first || (!second && first.kind === "word")) return undefined;
  if (second?.text === "<") return unsupported("C++ templates").problem;
  if (second?.text === "::") return unsupported("a class that is defined outside its enclosing class").problem;
  return (first.kind === "word" ? unknownMacro(first) : cannotRead(tokens)).problem;
}

function readEnumerators(
  body: readonly Token[],
  language: Language,
): { enumerators: EnumSyntax["enumerators"]; unreadable?: Problem } {
  const enumerators: EnumSyntax["enumerators"][number][] = [];
  for (const item of splitAtCommas(body)) {
    const [name] = item;
    const { end } = readAttributeRun(item, 1, language);
    if (name?.kind !== "word" || (end < item.length && item[end]?.text !== "=")) {
      return { enumerators, unreadable: (name?.kind === "word" ? unknownMacro(name) : cannotRead(item)).problem };
    }
    enumerators.push({ name, value: end < item.length ? item.slice(end + 1) : undefined });
  }
  return { enumerators };
}

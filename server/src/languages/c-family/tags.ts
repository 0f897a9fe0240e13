import { splitList, stepOverAngles, stepOverInitialiser } from "../../expressions/angles";
import { ANY_TEMPLATE, readQualifiedName, spellName } from "../../expressions/names";
import type {
  Access,
  BaseSyntax,
  EnumSyntax,
  Language,
  Problem,
  QualifiedName,
  RecordSyntax,
  TagKeyword,
  TypeSyntax,
} from "../../model/syntax";
import { closerOf, spell, splitAtCommas, stepOver, type Token } from "../../model/token";
import { readAttributeRun } from "./attributes";
import { cannotRead, unknownMacro } from "./problems";
import type { TagSpecifier } from "./specifiers";

export type Members = Pick<RecordSyntax, "members" | "access">;

export interface BodyReaders {
  readonly language: Language;
  members(tokens: readonly Token[], className: string | undefined, initial: Access): Members;
  typeName(tokens: readonly Token[]): TypeSyntax;
}

const ENDS_HEAD = /^[{:=,*]$/;

/** Reads `struct`, `union`, `class` or `enum` with its tag, its attributes and its body, if it has one. */
export function readTag(tokens: readonly Token[], at: number, keyword: TagKeyword, readers: BodyReaders): TagSpecifier {
  const { language } = readers;
  const scoped = keyword === "enum" && /^(class|struct)$/.test(tokens[at + 1]?.text ?? "");
  const leading = readAttributeRun(tokens, at + (scoped ? 2 : 1), language);
  const cpp = language === "cpp";
  const find = (start: number, pattern: RegExp): number => {
    let index = start;
    while (index < tokens.length && !pattern.test(tokens[index]?.text ?? ""))
      index = (cpp ? stepOverAngles : stepOver)(tokens, index);
    return Math.min(index, tokens.length);
  };
  const named = readQualifiedName(tokens, leading.end, cpp ? ANY_TEMPLATE : undefined);
  const afterName = named?.end ?? leading.end;
  const headEnd = find(afterName, ENDS_HEAD);
  const open = find(headEnd, /^[{=]$/);
  const hasBase = tokens[headEnd]?.text === ":";
  const hasBody = tokens[open]?.text === "{" && (open === headEnd || hasBase);
  // `enum E : short;` is complete without its enumerators, unlike the bit-field `enum E : 2;`.
  const isOpaqueEnum =
    keyword === "enum" && hasBase && headEnd === afterName && cpp && tokens[headEnd + 1]?.kind === "word";

  if (!hasBody && !isOpaqueEnum && !(scoped && afterName === tokens.length)) {
    if (!named) throw cannotRead(tokens);
    const type: TypeSyntax = { kind: "tag", keyword, name: named.name, attributes: leading.attributes };
    return { type, text: `${keyword} ${spellName(named.name)}`, end: afterName };
  }

  const head = tokens.slice(leading.end, headEnd).filter(({ text }, index) => index === 0 || text !== "final");
  const { tag, name, start: nameStart } = nameIn(head);
  const close = hasBody ? closerOf(tokens, open) : tokens.length;
  const trailing = readAttributeRun(tokens, close + 1, language);
  const trailingAreGnu = trailing.attributes.every(({ spelling }) => spelling === "gnu");
  const attributes = [...leading.attributes, ...(trailingAreGnu ? trailing.attributes : [])];
  const body = tokens.slice(open + 1, close);
  let problem = headProblem(head.slice(0, nameStart), tokens);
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
    if (hasBase && !cpp) problem ??= { reason: "it has a base class, and is read as C" };
    if (packing?.maxAlignBits !== tokens[close]?.detail?.packing?.maxAlignBits) {
      problem ??= { reason: "#pragma pack changes inside it, and compilers disagree on which value counts" };
    }
    const { members, access } = readers.members(
      body,
      name?.name ?? tag?.text,
      keyword === "class" ? "private" : "public",
    );
    const start = tokens[at] as Token;
    type = {
      kind: "record",
      keyword,
      tag,
      start,
      end: tokens[close] ?? tokens.at(-1) ?? start,
      attributes,
      packing,
      head: name,
      isFinal: head.length < headEnd - leading.end,
      bases: hasBase && cpp ? splitList(tokens.slice(headEnd + 1, open)).map(readBase) : [],
      members,
      access,
      problem,
      typedefName: undefined,
      doubtfulVariable: undefined,
    };
  }
  return { type, text: `${keyword} ${tag?.text ?? "{...}"}`, end: trailingAreGnu ? trailing.end : close + 1 };
}

/** The name at the end of a heading. `struct Outer::Inner {` and `struct Box<int> {` declare no plain name. */
function nameIn(head: readonly Token[]): { tag?: Token; name?: QualifiedName; start: number } {
  for (let start = 0; start < head.length; start = stepOver(head, start)) {
    const read = readQualifiedName(head, start, ANY_TEMPLATE);
    if (read?.end !== head.length) continue;
    if (read.end === start + 1) return { tag: head[start], start };
    const word = head.slice(start).find(({ text }) => text === read.name.name);
    return { tag: word?.copy("word", spell(head.slice(start))), name: read.name, start };
  }
  return { start: head.length };
}

function headProblem([first]: readonly Token[], tokens: readonly Token[]): Problem | undefined {
  return first && (first.kind === "word" ? unknownMacro(first) : cannotRead(tokens)).problem;
}

function readBase(tokens: readonly Token[]): BaseSyntax {
  const start = tokens.findIndex(({ text }) => !/^(public|protected|private|virtual)$/.test(text));
  return { type: tokens.slice(start), isVirtual: tokens.slice(0, start).some(({ text }) => text === "virtual") };
}

function readEnumerators(
  body: readonly Token[],
  language: Language,
): { enumerators: EnumSyntax["enumerators"]; unreadable?: Problem } {
  const enumerators: EnumSyntax["enumerators"][number][] = [];
  for (const item of language === "cpp" ? splitList(body, stepOverInitialiser) : splitAtCommas(body)) {
    const [name] = item;
    const { end } = readAttributeRun(item, 1, language);
    if (name?.kind !== "word" || (end < item.length && item[end]?.text !== "=")) {
      return { enumerators, unreadable: (name?.kind === "word" ? unknownMacro(name) : cannotRead(item)).problem };
    }
    enumerators.push({ name, value: end < item.length ? item.slice(end + 1) : undefined });
  }
  return { enumerators };
}

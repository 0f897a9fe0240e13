import { Unresolved } from "../../model/certainty";
import { closerOf, findOutsideBrackets, insideBrackets, spell, splitAtCommas, type Token } from "../../model/token";
import { readBounds } from "../shader/bounds";

/** One entry of a `layout(...)`: `std140`, or `offset = 16`. */
export interface LayoutEntry {
  /** In lower case, since case does not count. */
  readonly id: string;
  readonly text: string;
  readonly value: readonly Token[] | undefined;
}

export interface Qualifiers {
  readonly words: ReadonlySet<string>;
  /** In order, from every `layout(...)`. */
  readonly layout: readonly LayoutEntry[];
}

/** One name of a declaration, with its type. */
export interface Variable {
  readonly qualifiers: Qualifiers;
  readonly typeName: Token;
  readonly name: Token;
  /** Outermost first. An empty one is left to the initialiser or the buffer. */
  readonly bounds: readonly (readonly Token[])[];
  readonly initialiser: readonly Token[] | undefined;
}

/** A struct or a block. */
export interface RecordSyntax {
  readonly kind: "struct" | "block";
  readonly qualifiers: Qualifiers;
  readonly name: Token;
  readonly end: Token;
  /** Those that could be read. */
  readonly members: readonly Variable[];
  readonly instance: Token | undefined;
  /** Set where something in it was not understood, and may be a member or a qualifier. */
  readonly problem: Unresolved | undefined;
}

export type Declaration =
  | RecordSyntax
  | { readonly kind: "variables"; readonly variables: readonly Variable[] }
  /** `layout(std140) uniform;`, or with a name the forward declaration of a buffer reference. */
  | { readonly kind: "qualifiers"; readonly qualifiers: Qualifiers; readonly name: Token | undefined }
  | { readonly kind: "other" };

const QUALIFIERS = new Set(
  `const uniform buffer in out inout attribute varying shared highp mediump lowp precise invariant readonly writeonly
  coherent volatile restrict devicecoherent queuefamilycoherent workgroupcoherent subgroupcoherent shadercallcoherent
  nonprivate nontemporal flat smooth noperspective centroid sample patch`.split(/\s+/),
);

/** Takes a statement's tokens, without its `;`. */
export function readDeclaration(tokens: readonly Token[]): Declaration {
  if (tokens.at(-1)?.kind === "block") return { kind: "other" };
  const brace = findOutsideBrackets(tokens, 0, ({ text }) => text === "{" || text === "=");
  if (tokens[brace]?.text === "{") return readRecord(tokens, brace) ?? { kind: "other" };
  const { qualifiers, end } = readQualifiers(tokens);
  if (tokens.length - end <= 1) return { kind: "qualifiers", qualifiers, name: tokens[end] };
  const variables = readVariables(tokens);
  return variables ? { kind: "variables", variables } : { kind: "other" };
}

function readRecord(tokens: readonly Token[], brace: number): RecordSyntax | undefined {
  const name = tokens[brace - 1];
  if (name?.kind !== "word" || name.text === "struct") return undefined;
  const isStruct = tokens[brace - 2]?.text === "struct";
  const head = tokens.slice(0, isStruct ? brace - 2 : brace - 1);
  const close = closerOf(tokens, brace);
  const { qualifiers, end } = readQualifiers(head);
  const members: Variable[] = [];
  // No qualifier moves a struct's members, but a word before a block may be a macro that packs it.
  let problem = isStruct || end === head.length ? undefined : unknownWord(head[end] as Token);
  const inside = tokens.slice(brace + 1, close);
  for (let start = 0; start < inside.length; ) {
    const stop = findOutsideBrackets(inside, start, ({ text }) => text === ";");
    const written = inside.slice(start, stop);
    const variables = stop < inside.length ? readVariables(written) : undefined;
    if (written.length > 0 && (!variables || variables.some(({ initialiser }) => initialiser)))
      problem ??= new Unresolved(`cannot read the member '${spell(written.slice(0, 24))}'`);
    for (const variable of variables ?? []) members.push(variable);
    start = stop + 1;
  }
  if (close === tokens.length) problem = new Unresolved("its '{' is never closed");
  if (members.length === 0) problem ??= new Unresolved("it has no members");
  const storage = head.slice(end).flatMap(({ text }) => (QUALIFIERS.has(text) ? text : []));
  return {
    kind: isStruct ? "struct" : "block",
    qualifiers: { ...qualifiers, words: new Set([...qualifiers.words, ...storage]) },
    name,
    end: tokens[close] ?? (tokens.at(-1) as Token),
    members,
    instance: tokens[close + 1],
    problem,
  };
}

function unknownWord({ text }: Token): Unresolved {
  return new Unresolved(`'${text}' is no qualifier, and no macro of that name is defined`, text);
}

function readQualifiers(tokens: readonly Token[]): { qualifiers: Qualifiers; end: number } {
  const words = new Set<string>();
  const layout: LayoutEntry[] = [];
  let end = 0;
  for (let token = tokens[end]; token; token = tokens[++end]) {
    if (token.text === "layout" && tokens[end + 1]?.text === "(") {
      for (const entry of splitAtCommas(insideBrackets(tokens, end + 1))) layout.push(layoutEntry(entry));
      end = closerOf(tokens, end + 1);
    } else if (QUALIFIERS.has(token.text)) words.add(token.text);
    else break;
  }
  return { qualifiers: { words, layout }, end: Math.min(end, tokens.length) };
}

function layoutEntry(tokens: readonly Token[]): LayoutEntry {
  const hasValue = tokens[1]?.text === "=";
  const text = spell(hasValue ? tokens.slice(0, 1) : tokens);
  return { id: text.toLowerCase(), text, value: hasValue ? tokens.slice(2) : undefined };
}

/** `const float[2] a[3] = ..., b`. Undefined for any other shape. */
function readVariables(tokens: readonly Token[]): Variable[] | undefined {
  const { qualifiers, end } = readQualifiers(tokens);
  const typeName = tokens[end];
  if (typeName?.kind !== "word") return undefined;
  const onType = readBounds(tokens, end + 1);
  const variables: Variable[] = [];
  for (const declarator of splitAtCommas(tokens.slice(onType.end))) {
    const [name] = declarator;
    const own = readBounds(declarator, 1);
    const next = declarator[own.end];
    if (name?.kind !== "word" || (next && next.text !== "=")) return undefined;
    const initialiser = next && declarator.slice(own.end + 1);
    variables.push({ qualifiers, typeName, name, bounds: [...own.bounds, ...onType.bounds], initialiser });
  }
  return variables.length > 0 ? variables : undefined;
}

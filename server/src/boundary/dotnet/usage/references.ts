import { membersOf } from "../../../languages/csharp/members";
import { declarationAt, memberAt } from "../../../languages/csharp/places";
import { type MemberSyntax, type MethodSyntax, nameOf } from "../../../languages/csharp/syntax";
import { afterTypeArguments, isIdentifier, splitList } from "../../../languages/csharp/words";
import { addTo, cached } from "../../../model/collections";
import type { SourceFile } from "../../../model/source";
import { insideBrackets, type Token } from "../../../model/token";
import { Expressions } from "../../../semantics/csharp/expressions";
import type { Instance } from "../../../semantics/csharp/types";
import type { Solution } from "../../../workspace/dotnet/solution";
import { csharpFilesAmong } from "../../../workspace/dotnet/sources";
import type { Workspace } from "../../../workspace/workspace";
import { occurrencesOf, ownersFor } from "./declared";

/** A place where a name is written. */
export interface Mention {
  readonly expressions: Expressions;
  /** The index of its token. */
  readonly at: number;
}

const indexes = new WeakMap<Workspace, ReadonlyMap<string, readonly SourceFile[]>>();

export function allCSharpFiles(workspace: Workspace): SourceFile[] {
  return csharpFilesAmong(workspace.files.project, workspace);
}

function filesMentioning(name: string, workspace: Workspace): readonly SourceFile[] {
  const index = cached(indexes, workspace, () => {
    const byWord = new Map<string, SourceFile[]>();
    for (const file of allCSharpFiles(workspace))
      for (const word of new Set(file.text.match(/[\p{L}_][\p{L}\p{N}_]*/gu))) addTo(byWord, word, file);
    return byWord;
  });
  return index.get(name) ?? [];
}

export function readerOf(file: SourceFile, solution: Solution): Expressions {
  const { compilation } = solution.assemblyOf(file);
  return new Expressions(compilation, compilation.outline(file));
}

/** Files are read only as far as the mentions are asked for. */
export function* mentionsOf(
  name: string,
  workspace: Workspace,
  read: (file: SourceFile) => Expressions,
): Iterable<Mention> {
  for (const file of filesMentioning(name, workspace)) {
    const expressions = read(file);
    for (const at of occurrencesOf(name, expressions.file)) yield { expressions, at };
  }
}

/** The arguments, where the name is called. */
export function argumentsAt({ expressions: { tokens }, at }: Mention): Token[][] | undefined {
  const open = afterTypeArguments(tokens, at + 1) ?? at + 1;
  return tokens[at]?.kind === "word" && tokens[open]?.text === "("
    ? splitList(insideBrackets(tokens, open))
    : undefined;
}

export function memberAround({ expressions: { file, tokens }, at }: Mention): MemberSyntax | undefined {
  const offset = tokens[at]?.offset ?? 0;
  const part = declarationAt(file, offset);
  return part && memberAt(membersOf(part), offset, (member) => member.tokens);
}

/** Whether a mention of a member's name may be a use of that member. With no owner, it is a local function. */
export function mayReferTo(
  mention: Mention,
  member: MemberSyntax & { name: Token },
  owner: Instance | undefined,
): boolean {
  const { expressions, at } = mention;
  const { tokens } = expressions;
  const word = tokens[at] as Token;
  const around = memberAround(mention);
  const isDeclaration = (around && "name" in around && around.name === word) || isSamePlace(word, member.name);
  if (isDeclaration || tokens[at - 2]?.text === "nameof") return false;
  const args = argumentsAt(mention);
  if (member.kind === "method" && args && !takes(member, args.length)) return false;
  if (!owner)
    return word.file === member.name.file && (!around || around.tokens.some((each) => isSamePlace(each, member.name)));
  if (word.kind !== "word") return true;
  let start = at;
  while (tokens[start - 1]?.text === "." && isIdentifier(tokens[start - 2])) start -= 2;
  const owners = tokens[start - 1]?.text === "." ? undefined : ownersFor(tokens.slice(start, at + 1), expressions);
  const found = owners?.find(({ definition }) => definition.membersNamed(nameOf(word)).length > 0);
  if (found && found.fullName !== owner.fullName) return false;
  return !isPrivate(member) || isWithin(expressions.scopeOf(word).type, owner);
}

export function isPrivate({ modifiers }: Pick<MemberSyntax, "modifiers">): boolean {
  return !["public", "internal", "protected"].some((word) => modifiers.has(word));
}

/** Each setting of the symbols has its own tokens. */
function isSamePlace(a: Token, b: Token): boolean {
  return a.offset === b.offset && a.file === b.file;
}

function isWithin(type: Instance | undefined, owner: Instance): boolean {
  return type !== undefined && (type.fullName === owner.fullName || isWithin(type.outer, owner));
}

function takes(method: MethodSyntax & MemberSyntax, count: number): boolean {
  const parameters = method.parameters();
  const isOpen = parameters.some((each) => !each || each.modifiers.has("params") || each.modifiers.has("this"));
  if (isOpen || count === parameters.length) return true;
  const last = parameters.at(-1)?.name;
  return (
    count < parameters.length && last !== undefined && method.tokens[method.tokens.indexOf(last) + 1]?.text === "="
  );
}

const pointedTo = new WeakMap<Instance, boolean>();

/** Whether code casts to a pointer to a type, and names the type in no other way than as a pointer. */
export function isOnlyPointedTo(type: Instance, solution: Solution, workspace: Workspace): boolean {
  return cached(pointedTo, type, () => {
    let isCastTo = false;
    const name = nameOf(type.definition.parts[0].name);
    for (const { expressions, at } of mentionsOf(name, workspace, (file) => readerOf(file, solution))) {
      const [before, next, after] = [-1, 1, 2].map((step) => expressions.tokens[at + step]?.text);
      if (next !== "*" && before !== "struct") return false;
      isCastTo ||= after === ")";
    }
    return isCastTo;
  });
}

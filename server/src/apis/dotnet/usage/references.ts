import { tokenIndexAt } from "../../../languages/csharp/places";
import { type MemberSyntax, type MethodSyntax, nameOf } from "../../../languages/csharp/syntax";
import { callOf, isInNameof, type Kind } from "../../../languages/csharp/tree";
import { cached } from "../../../model/collections";
import type { SourceFile } from "../../../model/source";
import type { Token } from "../../../model/token";
import type { Expressions } from "../../../semantics/csharp/expressions";
import { lineageOf } from "../../../semantics/csharp/names";
import type { Instance } from "../../../semantics/csharp/types";
import { filesMentioning, occurrencesOf, readerOf } from "../../../workspace/dotnet/mentions";
import type { Solution } from "../../../workspace/dotnet/solution";
import type { Workspace } from "../../../workspace/workspace";
import { ownerNamedBy } from "./declared";

/** A place where a name is written. */
export interface Mention {
  readonly expressions: Expressions;
  readonly word: Token;
}

/** Files are read only as far as the mentions are asked for. */
export function* mentionsOf(
  name: string,
  workspace: Workspace,
  read: (file: SourceFile) => Expressions,
): Iterable<Mention> {
  for (const file of filesMentioning(name, workspace)) {
    const expressions = read(file);
    for (const word of occurrencesOf(name, expressions.file)) yield { expressions, word };
  }
}

/** The call, where the name is called. */
export function callAt({ expressions, word }: Mention): Kind<"call"> | undefined {
  return callOf(expressions.nodeAt(word));
}

/** The token that many places after a mention. Types and heads are not in the trees of code, and are told by these. */
export function tokenBeside({ expressions: { file }, word }: Mention, step: number): Token | undefined {
  return file.tokens[tokenIndexAt(file, word.offset) + step];
}

/** Whether a mention of a member's name may be a use of that member. With no owner, it is a local function. */
export function mayReferTo(
  { expressions, word }: Mention,
  member: MemberSyntax & { name: Token },
  owner: Instance | undefined,
): boolean {
  const around = expressions.memberAt(word.offset);
  if ((around && "name" in around && around.name === word) || isSamePlace(word, member.name)) return false;
  if (owner ? isPrivate(member) && !isWithin(expressions.scopeOf(word).type, owner) : word.file !== member.name.file)
    return false;
  const code = expressions.nodeAt(word);
  // Code that cannot be read may use it.
  if (!code) return expressions.isUnread(word.offset);
  if (code.kind === "variable" || code.kind === "function" || isInNameof(code)) return false;
  const call = callOf(code);
  if (member.kind === "method" && call && !takes(member, call.args.length)) return false;
  const local = code.kind === "name" ? code.local?.word : undefined;
  if (local || !owner) return local !== undefined && isSamePlace(local, member.name);
  const found = ownerNamedBy(code, expressions);
  // An override or an implementation is reached through its base.
  return (
    !found || found.keyword === "interface" || lineageOf(owner).some(({ fullName }) => fullName === found.fullName)
  );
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
    for (const mention of mentionsOf(name, workspace, (file) => readerOf(file, solution))) {
      const [before, next, after] = [-1, 1, 2].map((step) => tokenBeside(mention, step)?.text);
      if (next !== "*" && before !== "struct") return false;
      isCastTo ||= after === ")";
    }
    return isCastTo;
  });
}

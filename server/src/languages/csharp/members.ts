import { cached } from "../../model/collections";
import { closerOf, insideBrackets, stepOver, type Token } from "../../model/token";
import { type Head, headOf } from "./heads";
import { readPrefix } from "./prefix";
import { type MemberSyntax, nameOf, type Prefix, type TypeDeclaration, type Typed } from "./syntax";
import { findAtTop, isIdentifier, splitList } from "./words";

const members = new WeakMap<TypeDeclaration, readonly MemberSyntax[]>();

export function membersOf(declaration: TypeDeclaration): readonly MemberSyntax[] {
  return cached(members, declaration, () =>
    declaration.keyword === "enum" ? [] : declaration.members.flatMap(readMember),
  );
}

/** The name that code in its type can use for it. What implements an interface explicitly has none. */
export function simpleNameOf(member: MemberSyntax): string | undefined {
  if (!("name" in member)) return undefined;
  const isExplicit = member.kind !== "field" && member.tokens[member.tokens.indexOf(member.name) - 1]?.text === ".";
  return isExplicit ? undefined : nameOf(member.name);
}

export function parametersIn(list: readonly Token[]): (Typed | undefined)[] {
  return splitList(list).map((tokens) => {
    if (tokens.length === 0) return undefined;
    const prefix = readPrefix(tokens);
    const end = findAtTop(tokens, prefix.end, (text) => text === "=");
    const head = headOf(tokens.slice(prefix.end, end), "field");
    return head && { ...prefix, ...head };
  });
}

/** One for each name that the tokens declare. Only known shapes are accepted; the rest is `unreadable`. */
export function readMember(tokens: readonly Token[]): MemberSyntax[] {
  const prefix = readPrefix(tokens);
  const { modifiers } = prefix;
  const rest = tokens.slice(prefix.end);
  const body = findAtTop(rest, 0, (text) => /^(=|=>|\{|;|:)$/.test(text));
  // `where T :` starts a constraint, though a field may be called `where` too.
  const end = rest[body]?.text === ":" && rest[body - 2]?.text === "where" ? body - 2 : body;
  const head = rest.slice(0, end);
  const plain = (kind: "constructor" | "other" | "unreadable"): MemberSyntax[] => [{ kind, tokens, modifiers }];
  if (end === rest.length) return plain("unreadable");
  if (head[0]?.text === "~" || (head[0]?.text === "extension" && !isIdentifier(head[1]))) return plain("other");
  if (findAtTop(head, 0, (text) => text === "operator" || text === "this") < end) return plain("other");
  if (isIdentifier(head[0]) && head[1]?.text === "(" && closerOf(head, 1) === end - 1) return plain("constructor");

  if (head.at(-1)?.text === ")") {
    let open = 0;
    while (stepOver(head, open) < end) open = stepOver(head, open);
    const method = headOf(head.slice(0, open), "method");
    if (!method) return plain("unreadable");
    const typeParameters = head
      .slice(head.indexOf(method.name) + 1, open)
      .filter(isIdentifier)
      .map(nameOf);
    let read: readonly (Typed | undefined)[] | undefined;
    const parameters = (): readonly (Typed | undefined)[] => (read ??= parametersIn(insideBrackets(head, open)));
    return [{ kind: "method", ...prefix, ...method, tokens, typeParameters, parameters }];
  }
  const ending = rest[end]?.text;
  if (ending === "=" || ending === ";") return fieldsIn(rest, prefix, tokens) ?? plain("unreadable");
  const property = headOf(head, "property");
  if (!property) return plain("unreadable");
  if (modifiers.has("event")) return plain("other");
  const accessors = ending === "{" ? insideBrackets(rest, end) : rest.slice(end);
  const isAutomatic = ending === "{" && hasBareAccessor(accessors);
  return [{ kind: "property", ...prefix, ...property, tokens, isAutomatic, accessors }];
}

function hasBareAccessor(accessors: readonly Token[]): boolean {
  for (let index = 0; index < accessors.length; index = stepOver(accessors, index)) {
    const text = accessors[index]?.text ?? "";
    if (/^(get|set|init)$/.test(text) && accessors[index + 1]?.text === ";") return true;
    if (text === "=>") index = findAtTop(accessors, index, (each) => each === ";");
  }
  return false;
}

function fieldsIn(rest: readonly Token[], prefix: Prefix, tokens: readonly Token[]): MemberSyntax[] | undefined {
  const declarators = rest.at(-1)?.text === ";" ? splitList(rest.slice(0, -1)) : [];
  const fields: MemberSyntax[] = [];
  let first: Head | undefined;
  for (const declarator of declarators) {
    const equals = findAtTop(declarator, 0, (text) => text === "=");
    const open = prefix.modifiers.has("fixed") ? findAtTop(declarator, 0, (text) => text === "[") : equals;
    const words = declarator.slice(0, open);
    const head = first ? words.length === 1 && words[0] && { ...first, name: words[0] } : headOf(words, "field");
    const initialiser = equals < declarator.length ? declarator.slice(equals + 1) : undefined;
    // An initialiser that lacks its semicolon would swallow the next member.
    const swallows = initialiser?.some(({ text }) => /^(public|private|internal|protected|readonly)$/.test(text));
    if (!head || !isIdentifier(head.name) || swallows || (open < equals && stepOver(declarator, open) < equals))
      return undefined;
    first ??= head;
    const bound = open < equals ? insideBrackets(declarator, open) : undefined;
    fields.push({ kind: "field", ...prefix, ...head, tokens, bound, initialiser, isShared: declarators.length > 1 });
  }
  return first && fields;
}

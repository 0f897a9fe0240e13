import type { Attribute, FileSyntax, Prefix, TypeDeclaration } from "../../languages/csharp/syntax";
import { splitList } from "../../languages/csharp/words";
import { type Edit, separatorBefore } from "../../model/edit";
import { insideBrackets, spell, type Token } from "../../model/token";
import { memberCalled } from "../../semantics/csharp/members";
import type { Scope } from "../../semantics/csharp/scope";

const INTEROP = "System.Runtime.InteropServices";

export function insertion({ source: { file } }: Token, offset: number, text: string): Edit {
  return { span: { file, offset, length: 0 }, text };
}

export function endOf({ offset, text }: Token): number {
  return offset + text.length;
}

export function replacement(tokens: readonly Token[], text: string): Edit {
  const { span } = tokens[0] as Token;
  return { span: { ...span, length: endOf(tokens.at(-1) as Token) - span.offset }, text };
}

/** Replaces the attribute of that name if there is one, and otherwise puts it in front of the modifiers. */
export function withAttribute({ attributes, start }: Prefix, text: string, target?: string): Edit {
  const known = attributes.find(
    (each) => text.startsWith(`${each.name}(`) && (each.target ?? target) === (target ?? each.target),
  );
  if (known) return replacement(known.tokens, text);
  return insertion(
    start,
    start.offset,
    `[${target ? `${target}: ` : ""}${text}]${target === "return" ? separatorBefore(start.span) : " "}`,
  );
}

/** Sets the kind and the named arguments of a type's `[StructLayout]`. An undefined value removes its argument. */
export function withStructLayout(
  parts: readonly TypeDeclaration[],
  holder: TypeDeclaration,
  kind: string | undefined,
  options: Readonly<Record<string, string | undefined>>,
): Edit {
  const known: Attribute | undefined = parts
    .flatMap(({ attributes }) => attributes)
    .find(({ name }) => name === "StructLayout");
  const open = known?.tokens.findIndex(({ text }) => text === "(") ?? -1;
  const [first, ...named] = known ? splitList(insideBrackets(known.tokens, open)) : [];
  const args = [
    kind ? `LayoutKind.${kind}` : first ? spell(first) : "LayoutKind.Sequential",
    ...named.filter(([name]) => !Object.hasOwn(options, name?.text ?? "")).map(spell),
    ...Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : `${name} = ${value}`)),
  ].join(", ");
  if (known) return replacement(known.tokens.slice(open), `(${args})`);
  return insertion(holder.start, holder.start.offset, `[StructLayout(${args})]${separatorBefore(holder.start.span)}`);
}

/** The edits with the `using` that they need, and with the full name of each enum that the project's own names hide. */
export function withInteropNames(edits: readonly Edit[], scope: Scope): Edit[] {
  const { compilation, type } = scope;
  const isHidden = (name: string): boolean =>
    [compilation, ...compilation.input.references()].some((each) => each.definitionsNamed(name).length > 0) ||
    (type !== undefined && memberCalled(name, type) !== undefined);
  const qualified = edits.map((edit) => ({
    ...edit,
    text: edit.text.replace(/(?<![\w.])(LayoutKind|CharSet|UnmanagedType)(?=\.)/g, (name) =>
      isHidden(name) ? `${INTEROP}.${name}` : name,
    ),
  }));
  const needsUsing = edits.some(({ text }) => /Layout|Marshal|FieldOffset|CharSet/.test(text));
  return needsUsing ? [...qualified, ...interopUsing(scope)] : qualified;
}

function interopUsing({ file, namespace, compilation }: Scope): Edit[] {
  const usings = compilation.input.nearness ? [] : compilation.globalUsings.map(({ using }) => using);
  for (let level: Scope["namespace"] | undefined = namespace; level; level = level.outer) usings.push(...level.usings);
  const isThere = usings.some(({ alias, target }) => !alias && spell(target).replace("global::", "") === INTEROP);
  return isThere ? [] : [usingEdit(file)];
}

function usingEdit({ file, tokens, namespaces, conditionals }: FileSyntax): Edit {
  const lineEnd = /\r\n|\n|\r/.exec(file.text)?.[0] ?? "\n";
  const isAlwaysRead = ({ offset }: Token): boolean =>
    !conditionals.some(({ from, to }) => from < offset && offset < to && to < (tokens.at(-1)?.offset ?? 0));
  const others = namespaces[0].usings.filter(({ target }) => target[0] && isAlwaysRead(target[0]));
  const sortsBefore = others.filter(
    ({ alias, isStatic, isGlobal, target }) =>
      isGlobal || (!alias && !isStatic && /^System\b/.test(spell(target)) && spell(target) < INTEROP),
  );
  const after = (sortsBefore.at(-1) ?? others.at(-1))?.target.at(-1);
  const first = tokens[0] as Token;
  if (after) {
    const rest = /^[ \t]*;([ \t]*\/\/[^\r\n]*)?/.exec(file.text.slice(endOf(after), endOf(after) + 400))?.[0] ?? "";
    return insertion(first, endOf(after) + rest.length, `${lineEnd}using ${INTEROP};`);
  }
  // A documentation comment belongs to the declaration that follows it.
  let start = isAlwaysRead(first) ? first.offset : (conditionals.find(({ to }) => to > first.offset)?.from ?? 0);
  for (const line of file.text
    .slice(0, start)
    .split(/(?<=\n)/)
    .reverse()) {
    if (!/^[ \t]*(\/\/\/|$)/.test(line)) break;
    start -= line.length;
  }
  return insertion(first, start, `using ${INTEROP};${lineEnd}${lineEnd}`);
}

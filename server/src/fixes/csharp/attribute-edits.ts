import type { Attribute, FileSyntax, Prefix, TypeDeclaration, Using } from "../../languages/csharp/syntax";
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
  const writtenKind = first ? spell(first) : "LayoutKind.Sequential";
  const args = [
    kind ? `LayoutKind.${kind}` : writtenKind,
    ...named.filter(([name]) => !Object.hasOwn(options, name?.text ?? "")).map(spell),
    ...Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : `${name} = ${value}`)),
  ].join(", ");
  if (known) return replacement(known.tokens.slice(open), `(${args})`);
  return insertion(holder.start, holder.start.offset, `[StructLayout(${args})]${separatorBefore(holder.start.span)}`);
}

/** The names in the interop namespace that other libraries, or a project, are likely to have too. */
const COMMON_NAME =
  /^(Architecture|CallingConvention|CharSet|LayoutKind|UnmanagedType|VarEnum|OSPlatform|Runtime(Information|Environment)|(Memory|Collections)?Marshal|Native(Library|Memory)|(Safe|Critical|GC)Handle|SafeBuffer|HandleRef|GCHandleType|CU?Long|NFloat|PosixSignal|\w+Wrapper|(External|COM)Exception|(In|Out|Optional|TypeMap|FieldOffset|MarshalAs|StructLayout)(Attribute)?)$/;

/** The edits with the `using` that they need. A name is written in full where another hides it, or a `using` might not compile. */
export function withInteropNames(edits: readonly Edit[], scope: Scope): Edit[] {
  const { compilation, type, file } = scope;
  if (!edits.some(({ text }) => /Layout|Marshal|FieldOffset|CharSet/.test(text))) return [...edits];
  const isHidden = (name: string): boolean =>
    [compilation, ...compilation.input.references()].some((each) =>
      [name, `${name}Attribute`].some((full) => each.definitionsNamed(full).length > 0),
    ) ||
    (type !== undefined && memberCalled(name, type) !== undefined);
  const known = interopUsings(scope);
  const isImported = known.some(({ target }) => target[0]?.file !== file.file || isAlwaysRead(target[0], file));
  // Without the `using`, such a name is another namespace's, and would become ambiguous.
  const wouldClash = (): boolean =>
    file.tokens.some(
      ({ text }, at) => COMMON_NAME.test(text) && !/^(\.|enum|class|struct)$/.test(file.tokens[at - 1]?.text ?? ""),
    );
  const addsUsing = known.length === 0 && !wouldClash();
  const qualified = edits.map((edit) => ({
    ...edit,
    text: edit.text.replace(
      /(?<![\w.])((LayoutKind|CharSet|UnmanagedType)(?=\.)|(StructLayout|MarshalAs|FieldOffset)(?=\())/g,
      (name) => (isHidden(name) || !(isImported || addsUsing) ? `${INTEROP}.${name}` : name),
    ),
  }));
  return addsUsing ? [...qualified, usingEdit(file)] : qualified;
}

function interopUsings({ namespace, compilation }: Scope): Using[] {
  const usings = compilation.input.nearness ? [] : compilation.globalUsings.map(({ using }) => using);
  for (let level: Scope["namespace"] | undefined = namespace; level; level = level.outer) usings.push(...level.usings);
  return usings.filter(({ alias, target }) => !alias && spell(target).replace("global::", "") === INTEROP);
}

/** Whether every build that reads the end of a file reads a token too. */
function isAlwaysRead({ offset }: Token, { tokens, conditionals }: FileSyntax): boolean {
  return !conditionals.some(({ from, to }) => from < offset && offset < to && to < (tokens.at(-1)?.offset ?? 0));
}

function usingEdit(syntax: FileSyntax): Edit {
  const { file, tokens, namespaces, conditionals } = syntax;
  const lineEnd = /\r\n|\n|\r/.exec(file.text)?.[0] ?? "\n";
  const others = namespaces[0].usings.filter(({ target }) => target[0] && isAlwaysRead(target[0], syntax));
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
  let start = isAlwaysRead(first, syntax)
    ? first.offset
    : (conditionals.find(({ to }) => to > first.offset)?.from ?? 0);
  for (const line of file.text
    .slice(0, start)
    .split(/(?<=\n)/)
    .reverse()) {
    if (!/^[ \t]*(\/\/\/|$)/.test(line)) break;
    start -= line.length;
  }
  return insertion(first, start, `using ${INTEROP};${lineEnd}${lineEnd}`);
}

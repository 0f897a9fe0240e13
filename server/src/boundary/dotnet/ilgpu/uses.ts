import { membersOf, parametersIn, readMember } from "../../../languages/csharp/members";
import { endOfDeclaration } from "../../../languages/csharp/outline";
import { type MemberSyntax, nameOf, type Typed } from "../../../languages/csharp/syntax";
import { afterTypeArguments, findAtTop, isIdentifier, splitList } from "../../../languages/csharp/words";
import type { Span } from "../../../model/source";
import { insideBrackets, stepOver, type Token } from "../../../model/token";
import type { Expressions } from "../../../semantics/csharp/expressions";
import { elementOf } from "../../../semantics/csharp/members";
import { lineageOf, staticImportsOf, typeOf } from "../../../semantics/csharp/names";
import { type Scope, scopeIn } from "../../../semantics/csharp/scope";
import { type CsType, describe, type Instance, isNamed } from "../../../semantics/csharp/types";

export interface KernelParameter {
  readonly name: string;
  readonly span: Span;
  readonly type: CsType;
  readonly typeText: string;
}

/** A method or a lambda that is handed to ILGPU. Its index, if it takes one, is among its parameters. */
export interface Kernel {
  readonly name: string;
  readonly span: Span;
  readonly loadedAt: Span;
  readonly parameters: readonly KernelParameter[];
}

export interface Allocation {
  readonly element: CsType;
  readonly span: Span;
}

const LOADER = /^(Load(AutoGrouped|ImplicitlyGrouped)?(Stream)?Kernel|Launch(AutoGrouped)?)$/;
const BUFFER = /^(Allocate[123]D\w*|MemoryBuffer[123]D)$/;

export const MAY_USE_ILGPU = /Load\w*Kernel|\.\s*Launch|Allocate[123]D|MemoryBuffer[123]D/;

/** The kernels that a file loads or launches, and the buffers that it allocates. */
export function ilgpuUsesIn(expressions: Expressions): { kernels: Kernel[]; allocations: Allocation[] } {
  const { tokens } = expressions;
  const kernels: Kernel[] = [];
  const allocations: Allocation[] = [];
  for (const [index, word] of tokens.entries()) {
    const isLoader = word.kind === "word" && LOADER.test(word.text) && tokens[index - 1]?.text === ".";
    if (!isLoader && !BUFFER.test(word.text)) continue;
    const open = afterTypeArguments(tokens, index + 1) ?? index + 1;
    const typeArguments = splitList(tokens.slice(index + 2, open - 1)).flatMap(
      (each) => expressions.typeNamed(each) ?? [],
    );
    const args = tokens[open]?.text === "(" ? splitList(insideBrackets(tokens, open)) : [];
    if (isLoader) {
      if (word.text === "Launch" && (args.length < 2 || !mayBeAccelerator(tokens[index - 2], expressions))) continue;
      const kernel = args[0] && kernelIn(args[0], typeArguments, word, expressions);
      if (kernel) kernels.push(kernel);
    } else {
      const data = args.flatMap((each) => expressions.typeOf(each) ?? []).find(({ kind }) => kind === "array");
      const element = typeArguments[0] ?? (tokens[index - 1]?.text === "." && data ? elementOf(data) : undefined);
      if (element) allocations.push({ element, span: word.span });
    }
  }
  return { kernels, allocations };
}

/** `Launch` is an everyday name for a method. */
function mayBeAccelerator(receiver: Token | undefined, expressions: Expressions): boolean {
  const type = receiver && isIdentifier(receiver) ? expressions.typeOf([receiver]) : undefined;
  return !type || /Accelerator|^ILGPU\./.test(describe(type));
}

function kernelIn(
  argument: readonly Token[],
  given: readonly CsType[],
  loader: Token,
  expressions: Expressions,
): Kernel | undefined {
  const { value, action } = withoutConversion(argument, expressions);
  // The one type argument may be the type of the launcher, where the kernel is given as a MethodInfo.
  const [launcher] = given;
  const isLauncher =
    given.length === 1 &&
    (launcher?.kind === "unknown" || (launcher?.kind === "named" && launcher.keyword === "delegate"));
  const stated = isLauncher ? launchedBy(launcher) : given;
  const delegate = action ?? expressions.typeOf(value);
  const types = stated?.length
    ? stated
    : delegate?.kind === "named" && isNamed(delegate, "System.Action")
      ? delegate.args
      : undefined;
  const candidates = declarationsOf(value, expressions).filter(
    ({ parameters }) => !types || parameters.length === types.length,
  );
  const [declared] = candidates.length === 1 ? candidates : [];
  const parameters = (types ?? declared?.parameters.map(({ type }) => type))?.map((type, index) => {
    const own = declared?.parameters[index];
    const typeText = own && own.type.kind !== "unknown" ? own.typeText : describe(type);
    return { name: own?.name ?? `#${index + 1}`, span: own?.span ?? loader.span, type, typeText };
  });
  const name = declared?.name ?? (value.length === 1 && isIdentifier(value[0]) ? value[0] : undefined);
  return (
    parameters && {
      name: name ? nameOf(name) : "(unnamed)",
      span: (name ?? loader).span,
      loadedAt: loader.span,
      parameters,
    }
  );
}

/** A launcher takes a stream, and for an explicitly grouped kernel its configuration, before the kernel's own parameters. */
function launchedBy(launcher: CsType): readonly CsType[] {
  if (launcher.kind !== "named") return [];
  const [part] = launcher.definition.parts;
  const own = declared(undefined, parametersIn(part.parameters), scopeIn(launcher, part))[0]?.parameters ?? [];
  const types = launcher.isBuiltIn ? launcher.args : own.map(({ type }) => type);
  return types.filter((type) => !/\b(AcceleratorStream|KernelConfig)$/.test(describe(type)));
}

/** Takes `(Action<...>)x` and `new Action<...>(x)` apart. */
function withoutConversion(
  tokens: readonly Token[],
  expressions: Expressions,
): { value: readonly Token[]; action?: CsType } {
  if (tokens[1]?.text === ":") return withoutConversion(tokens.slice(2), expressions);
  if (tokens[0]?.text === "new") {
    const open = findAtTop(tokens, 1, (text) => text === "(");
    return { value: insideBrackets(tokens, open), action: expressions.typeNamed(tokens.slice(1, open)) };
  }
  const after = tokens.slice(stepOver(tokens, 0));
  if (tokens[0]?.text !== "(" || after[0]?.text === "=>") return { value: tokens };
  if (after.length === 0) return withoutConversion(insideBrackets(tokens, 0), expressions);
  return {
    value: withoutConversion(after, expressions).value,
    action: expressions.typeNamed(insideBrackets(tokens, 0)),
  };
}

interface Declaration {
  readonly name: Token | undefined;
  readonly parameters: readonly KernelParameter[];
}

/** The lambda that an expression is, or the methods that it may name. */
function declarationsOf(value: readonly Token[], expressions: Expressions): Declaration[] {
  const [first] = value;
  if (!first) return [];
  const scope = expressions.scopeOf(first);
  const open = Number(first.text === "static");
  if (value[open]?.text === "(") return declared(undefined, parametersIn(insideBrackets(value, open)), scope);

  let nameAt = 0;
  const after = (index: number): number => afterTypeArguments(value, index + 1) ?? index + 1;
  while (value[after(nameAt)]?.text === ".") nameAt = after(nameAt) + 1;
  const name = value[nameAt];
  if (!name || after(nameAt) < value.length) return [];
  const typeArguments = splitList(value.slice(nameAt + 2, -1)).flatMap((each) => expressions.typeNamed(each) ?? []);
  const read = (method: MemberSyntax, at: Scope): Declaration[] =>
    method.kind === "method" && method.name.text === name.text
      ? declared(method.name, method.parameters(), {
          ...at,
          methodTypeParameters: method.typeParameters,
          methodTypeArguments: typeArguments,
        })
      : [];
  const qualifier = nameAt > 0 ? expressions.typeNamed(value.slice(0, nameAt - 1)) : undefined;
  const owners: Instance[] = qualifier?.kind === "named" ? [qualifier] : [];
  for (let type = qualifier ? undefined : scope.type; type; type = type.outer) owners.push(type);
  for (const owner of [...owners, ...(qualifier ? [] : staticImportsOf(scope))].flatMap(lineageOf)) {
    const found = owner.definition.parts.flatMap((part) =>
      membersOf(part).flatMap((each) => read(each, scopeIn(owner, part))),
    );
    if (found.length > 0) return found;
  }
  return qualifier ? [] : localFunctionsCalled(name, expressions).flatMap((each) => read(each, scope));
}

function localFunctionsCalled(name: Token, { tokens }: Expressions): MemberSyntax[] {
  return tokens.flatMap(({ text }, index) =>
    text === name.text && tokens[index - 1]?.text === "void"
      ? readMember(tokens.slice(index - 1, endOfDeclaration(tokens, index)))
      : [],
  );
}

function declared(name: Token | undefined, list: readonly (Typed | undefined)[], scope: Scope): Declaration[] {
  const parameters = list.flatMap((each) =>
    each
      ? { name: nameOf(each.name), span: each.name.span, type: typeOf(each.type, scope), typeText: each.typeText }
      : [],
  );
  return parameters.length === list.length ? [{ name, parameters }] : [];
}

import { parametersIn } from "../../languages/csharp/members";
import { nameOf, type Typed } from "../../languages/csharp/syntax";
import { type Code, callOf, type Routine } from "../../languages/csharp/tree";
import { afterTypeArguments, splitList } from "../../languages/csharp/words";
import type { Span } from "../../model/source";
import { spell, type Token } from "../../model/token";
import type { Expressions } from "../../semantics/csharp/expressions";
import { elementOf, scopeOfMethod } from "../../semantics/csharp/members";
import { typeNamed, typeOf } from "../../semantics/csharp/names";
import { type Scope, scopeIn } from "../../semantics/csharp/scope";
import { type CsType, describe, isNamed } from "../../semantics/csharp/types";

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
const ALLOCATOR = /^Allocate[123]D\w*$/;
const BUFFER_TYPE = /^MemoryBuffer[123]D$/;

export const MAY_USE_ILGPU = /Load\w*Kernel|\.\s*Launch|Allocate[123]D|MemoryBuffer[123]D/;

/** The kernels that a file loads or launches, and the buffers that it allocates or declares. */
export function ilgpuUsesIn(expressions: Expressions): { kernels: Kernel[]; allocations: Allocation[] } {
  const { tokens } = expressions.file;
  const kernels: Kernel[] = [];
  const allocations: Allocation[] = [];
  for (const [index, word] of tokens.entries()) {
    const kernel = LOADER.test(word.text) ? kernelLoadedBy(word, expressions) : undefined;
    if (kernel) kernels.push(kernel);
    let element = ALLOCATOR.test(word.text) ? elementAllocatedBy(word, expressions) : undefined;
    if (BUFFER_TYPE.test(word.text)) {
      const [written] = splitList(tokens.slice(index + 2, (afterTypeArguments(tokens, index + 1) ?? index + 1) - 1));
      element = expressions.typeNamed(written);
    }
    if (element) allocations.push({ element, span: word.span });
  }
  return { kernels, allocations };
}

function elementAllocatedBy(word: Token, expressions: Expressions): CsType | undefined {
  const callee = expressions.nodeAt(word);
  const [stated] = callee ? expressions.typeArgumentsOf(callee) : [];
  if (stated || callee?.kind !== "member") return stated;
  const data = callOf(callee)
    ?.args.map((each) => expressions.typeOf(each))
    .find((type) => type?.kind === "array");
  return data && elementOf(data);
}

function kernelLoadedBy(loader: Token, expressions: Expressions): Kernel | undefined {
  const callee = expressions.nodeAt(loader);
  const [first, second] = callOf(callee)?.args ?? [];
  if (callee?.kind !== "member" || !first) return undefined;
  // `Launch` is an everyday name for a method.
  if (loader.text === "Launch" && !(second && mayBeAccelerator(expressions.typeOf(callee.object)))) return undefined;

  const types = statedTypes(expressions.typeArgumentsOf(callee), expressions.typeOf(first));
  const value = withoutConversion(first.value);
  const candidates = declarationsOf(value, expressions).filter(
    ({ parameters }) => !types || parameters.length === types.length,
  );
  const [declared] = candidates.length === 1 ? candidates : [];
  const parameters = (types ?? declared?.parameters.map(({ type }) => type))?.map((type, index) => {
    const own = declared?.parameters[index];
    const typeText = own && own.type.kind !== "unknown" ? own.typeText : describe(type);
    return { name: own?.name ?? `#${index + 1}`, span: own?.span ?? loader.span, type, typeText };
  });
  if (!parameters) return undefined;
  const name = declared?.name ?? (value.kind === "name" ? value.word : undefined);
  return { name: name ? nameOf(name) : "(unnamed)", span: (name ?? loader).span, loadedAt: loader.span, parameters };
}

function mayBeAccelerator(type: CsType | undefined): boolean {
  return !type || /Accelerator|^ILGPU\./.test(describe(type));
}

/** The types of a kernel's parameters, from the loader's type arguments or else from the delegate that it is given. */
function statedTypes(given: readonly CsType[], delegate: CsType | undefined): readonly CsType[] | undefined {
  // The one type argument may be the type of the launcher, where the kernel is given as a MethodInfo.
  const [launcher] = given;
  const isLauncher =
    given.length === 1 &&
    (launcher?.kind === "unknown" || (launcher?.kind === "named" && launcher.keyword === "delegate"));
  const stated = isLauncher ? launchedBy(launcher) : given;
  if (stated.length > 0) return stated;
  return delegate?.kind === "named" && isNamed(delegate, "System.Action") ? delegate.args : undefined;
}

/** A launcher takes a stream, and for an explicitly grouped kernel its configuration, before the kernel's own parameters. */
function launchedBy(launcher: CsType): readonly CsType[] {
  if (launcher.kind !== "named") return [];
  const [part] = launcher.definition.parts;
  const own = declared(undefined, parametersIn(part.parameters), scopeIn(launcher, part))[0]?.parameters ?? [];
  const types = launcher.isBuiltIn ? launcher.args : own.map(({ type }) => type);
  return types.filter((type) => !/\b(AcceleratorStream|KernelConfig)$/.test(describe(type)));
}

/** The `x` of `(Action<...>)x` and `new Action<...>(x)`. */
function withoutConversion(code: Code): Code {
  if (code.kind === "cast") return withoutConversion(code.operand);
  return code.kind === "new" && code.args[0] ? code.args[0].value : code;
}

interface Declaration {
  readonly name: Token | undefined;
  readonly parameters: readonly KernelParameter[];
}

/** The lambda that an expression is, or the functions that it may name. */
function declarationsOf(value: Code, expressions: Expressions): Declaration[] {
  const typeArguments = expressions.typeArgumentsOf(value);
  const local = value.kind === "name" ? value.local : value;
  if (local?.kind === "function")
    return declaredInCode(local, { ...expressions.scopeAround(local), methodTypeArguments: typeArguments });
  return expressions
    .methodsOf(value)
    .flatMap((method) =>
      declared(method.member.name, method.member.parameters(), scopeOfMethod(method, typeArguments)),
    );
}

function declaredInCode({ word: name, parameters: list }: Routine, scope: Scope): Declaration[] {
  const parameters = list.flatMap(({ word, type }) =>
    type ? { name: nameOf(word), span: word.span, type: typeNamed(type, scope), typeText: spell(type) } : [],
  );
  return parameters.length === list.length ? [{ name, parameters }] : [];
}

function declared(name: Token | undefined, list: readonly (Typed | undefined)[], scope: Scope): Declaration[] {
  const parameters = list.flatMap((each) =>
    each
      ? { name: nameOf(each.name), span: each.name.span, type: typeOf(each.type, scope), typeText: each.typeText }
      : [],
  );
  return parameters.length === list.length ? [{ name, parameters }] : [];
}

import { readMember } from "../../languages/csharp/members";
import { endOfDeclaration } from "../../languages/csharp/outline";
import { conditionalsOfDeclaration } from "../../languages/csharp/places";
import {
  type FileSyntax,
  type MemberSyntax,
  type MethodSyntax,
  nameOf,
  type Typed,
} from "../../languages/csharp/syntax";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import { openerBefore, type Token } from "../../model/token";
import { assemblyAttribute, attributeCalled, defaultCharSetOf, optionOf } from "../../semantics/csharp/attributes";
import { evaluate } from "../../semantics/csharp/constants";
import { type Scope, scopeAt } from "../../semantics/csharp/scope";
import type { Instance } from "../../semantics/csharp/types";
import type { Target } from "../../targets/target";
import type { Assembly } from "../../workspace/dotnet/solution";

type Method = MethodSyntax & MemberSyntax;

/** A `DllImport` or `LibraryImport` declaration, or the delegate of a function that is loaded by its name. */
export interface Import {
  readonly method: Method;
  readonly scope: Scope;
  readonly assembly: Assembly;
  /** Empty where it is not a constant that can be worked out. */
  readonly library: string;
  readonly entryPoint: string;
  /** The runtime looks for no other spelling of it. */
  readonly isExact: boolean;
  /** `runtime` marshals structs. Under the other two they cross as they are, and `generated` code converts the rest. */
  readonly marshalling: "runtime" | "generated" | "none";
  /** Undefined where strings are converted in a way of the project's own. */
  readonly charSet: string | undefined;
  /** The result is an HRESULT, and the declared one a last parameter. */
  readonly hidesResult: boolean;
  /** For a function that is loaded by its name, where that name is written. */
  readonly loadedAt?: Token | undefined;
}

export const MAY_IMPORT = /DllImport|LibraryImport/;

const known = new WeakMap<Assembly, Map<FileSyntax, readonly Import[]>>();

export function importsIn(file: FileSyntax, assembly: Assembly): readonly Import[] {
  const byFile = cached(known, assembly, () => new Map());
  return cached(byFile, file, () => readImports(file, assembly));
}

function readImports(file: FileSyntax, assembly: Assembly): Import[] {
  const { tokens } = file;
  return tokens.flatMap(({ text }, index) => {
    if (!/^(Dll|Library)Import(Attribute)?$/.test(text) || tokens[index + 1]?.text !== "(") return [];
    let start = openerBefore(tokens, index);
    if (tokens[start]?.text !== "[") return [];
    while (tokens[start - 1]?.text === "]") start = openerBefore(tokens, start - 1);
    const [method] = readMember(tokens.slice(start, endOfDeclaration(tokens, start)));
    return (method?.kind === "method" && ifCertain(() => importOf(method, file, assembly))) || [];
  });
}

function importOf(written: Method, file: FileSyntax, assembly: Assembly): Import | undefined {
  const assumed = conditionalsOfDeclaration(file, written.tokens).flatMap((each) => each.assumed);
  const scope = { ...scopeAt(assembly.compilation, file, written.name.offset), assumed };
  const method = withOtherHalf(written, scope);
  const generated = attributeCalled("LibraryImport", method.attributes, scope);
  const attribute = generated ?? attributeCalled("DllImport", method.attributes, scope);
  if (!attribute) return undefined;
  const option = (name: string, enumName?: string) => {
    const value = attribute.named.get(name);
    return value && (enumName ? optionOf(value, enumName, scope) : evaluate(value, scope));
  };
  const strings =
    generated && { Utf8: "Ansi", Utf16: "Unicode" }[String(option("StringMarshalling", "StringMarshalling"))];
  const charSet = generated ? strings : String(option("CharSet", "CharSet") ?? defaultCharSetOf(scope));
  const entryPoint = String(option("EntryPoint") ?? nameOf(method.name));
  const isExact = generated !== undefined || option("ExactSpelling") === true;
  // The library's name is often chosen per platform, which has no bearing on the signature.
  const library = ifCertain(() => evaluate(attribute.positional[0] ?? [], { ...scope, assumed: [] }));
  return {
    method,
    scope,
    assembly,
    library: typeof library === "string" ? library : "",
    entryPoint,
    isExact,
    marshalling: generated ? "generated" : marshallingIn(scope),
    charSet,
    hidesResult: option("PreserveSig") === false,
  };
}

/** The two declarations of a partial method share their attributes, and so do their parameters. */
function withOtherHalf(method: Method, { type }: Scope): Method {
  if (!type || !method.modifiers.has("partial")) return method;
  const typesOf = (each: MethodSyntax): string =>
    each
      .parameters()
      .map((parameter) => parameter?.typeText)
      .join();
  const other = type.definition
    .membersNamed(nameOf(method.name))
    .flatMap(({ member }) => (member.kind === "method" && member.modifiers.has("partial") ? member : []))
    .find((each) => each.name !== method.name && typesOf(each) === typesOf(method));
  if (!other) return method;
  const joined = <Own extends Typed>(own: Own, half: Typed | undefined): Own => ({
    ...own,
    attributes: [...own.attributes, ...(half?.attributes ?? [])],
  });
  const parameters = method.parameters().map((own, index) => own && joined(own, other.parameters()[index]));
  return { ...joined(method, other), parameters: () => parameters };
}

/** The names that the runtime looks for, in order. Only on Windows does it try a suffix, and a `W` first. */
export function namesTriedOn({ system }: Target, { entryPoint, isExact, charSet }: Import): string[] {
  if (isExact || system !== "windows") return [entryPoint];
  return charSet === "Unicode" || charSet === "Auto" ? [`${entryPoint}W`, entryPoint] : [entryPoint, `${entryPoint}A`];
}

/** The type of which it is a member. Undefined for a local function. */
export function ownerOf({ method, scope: { type } }: Import): Instance | undefined {
  const namesakes = type?.definition.membersNamed(nameOf(method.name)) ?? [];
  return namesakes.some(({ member }) => "name" in member && member.name === method.name) ? type : undefined;
}

export function marshallingIn(scope: Scope): "none" | "runtime" {
  return assemblyAttribute("DisableRuntimeMarshalling", scope) ? "none" : "runtime";
}

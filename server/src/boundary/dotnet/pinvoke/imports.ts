import { readMember } from "../../../languages/csharp/members";
import { endOfDeclaration } from "../../../languages/csharp/outline";
import { conditionalsOfDeclaration, declarationAt } from "../../../languages/csharp/places";
import {
  type Attribute,
  type FileSyntax,
  type MethodSyntax,
  nameOf,
  type Typed,
} from "../../../languages/csharp/syntax";
import { ifCertain } from "../../../model/certainty";
import { cached } from "../../../model/collections";
import { openerBefore, spell, type Token } from "../../../model/token";
import { assemblyAttribute, attributeCalled, defaultCharSetOf, optionOf } from "../../../semantics/csharp/attributes";
import { evaluate } from "../../../semantics/csharp/constants";
import { type Scope, scopeAt } from "../../../semantics/csharp/scope";
import type { Assembly } from "../../../workspace/dotnet/solution";

/** A `DllImport` or `LibraryImport` declaration. */
export interface Import {
  readonly method: MethodSyntax;
  readonly scope: Scope;
  readonly assembly: Assembly;
  /** Empty where it is not a constant that can be worked out. */
  readonly library: string;
  /** The names that the runtime looks for, in order. */
  readonly entryPoints: readonly string[];
  /** `runtime` marshals structs. Under the other two they cross as they are, and `generated` code converts the rest. */
  readonly marshalling: "runtime" | "generated" | "none";
  /** Undefined where strings are converted in a way of the project's own. */
  readonly charSet: string | undefined;
  /** The result is an HRESULT, and the declared one a last parameter. */
  readonly hidesResult: boolean;
  /** The platforms that its attributes or its project limit it to. */
  readonly platforms: readonly string[];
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
    return (method?.kind === "method" && ifCertain(() => importOf(method, method.tokens, file, assembly))) || [];
  });
}

function importOf(
  written: MethodSyntax,
  tokens: readonly Token[],
  file: FileSyntax,
  assembly: Assembly,
): Import | undefined {
  const assumed = conditionalsOfDeclaration(file, tokens).flatMap((each) => each.assumed);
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
  const suffixed = charSet === "Unicode" || charSet === "Auto" ? "W" : "A";
  // The library's name is often chosen per platform, which has no bearing on the signature.
  const library = ifCertain(() => evaluate(attribute.positional[0] ?? [], { ...scope, assumed: [] }));
  return {
    method,
    scope,
    assembly,
    library: typeof library === "string" ? library : "",
    entryPoints: isExact ? [entryPoint] : [entryPoint, entryPoint + suffixed],
    marshalling: generated ? "generated" : assemblyAttribute("DisableRuntimeMarshalling", scope) ? "none" : "runtime",
    charSet,
    hidesResult: option("PreserveSig") === false,
    platforms: platformsOf(method, file, assembly, scope),
  };
}

/** The two declarations of a partial method share their attributes, and so do their parameters. */
function withOtherHalf(method: MethodSyntax, { type }: Scope): MethodSyntax {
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

function platformsOf(method: MethodSyntax, file: FileSyntax, { project }: Assembly, scope: Scope): readonly string[] {
  const levels: (readonly Attribute[])[] = [method.attributes];
  for (let part = declarationAt(file, method.name.offset); part; part = part.outer) levels.push(part.attributes);
  levels.push([assemblyAttribute("SupportedOSPlatform", scope)?.attribute ?? []].flat());
  const named = levels.map((attributes) =>
    attributes.filter(({ name }) => name === "SupportedOSPlatform").map(({ positional }) => spell(positional[0] ?? [])),
  );
  return named.find((platforms) => platforms.length > 0) ?? project?.platforms ?? [];
}

import { typeIn } from "../../languages/csharp/heads";
import { type NamePart, type NamespaceSyntax, nameOf, type TypeSyntax } from "../../languages/csharp/syntax";
import { attempt, Unresolved } from "../../model/certainty";
import { bestBy, cached, unique } from "../../model/collections";
import { spell, type Token } from "../../model/token";
import type { GlobalUsing } from "./compilation";
import { assumedBy, isAccessible, type Scope, scopeIn } from "./scope";
import {
  type CsType,
  type Definition,
  type Instance,
  isReference,
  type PrimitiveName,
  parameterCalled,
  primitive,
  unknown,
} from "./types";

export type Entity = CsType | { readonly kind: "namespace"; readonly name: string };

const PRIMITIVES: Readonly<Record<string, PrimitiveName>> = {
  "System.Boolean": "bool",
  "System.Char": "char",
  "System.SByte": "sbyte",
  "System.Byte": "byte",
  "System.Int16": "short",
  "System.UInt16": "ushort",
  "System.Int32": "int",
  "System.UInt32": "uint",
  "System.Int64": "long",
  "System.UInt64": "ulong",
  "System.Single": "float",
  "System.Double": "double",
  "System.IntPtr": "nint",
  "System.UIntPtr": "nuint",
  "System.Void": "void",
};

const CLASS_KEYWORDS: Readonly<Record<string, string>> = { decimal: "Decimal", string: "String", object: "Object" };

const findingBases = new Set<Definition>();
const lineages = new WeakMap<Instance, readonly Instance[]>();

export function typeOf(syntax: TypeSyntax, scope: Scope): CsType {
  const type = attempt(() => resolve(syntax, scope));
  return type instanceof Unresolved ? { kind: "unknown", why: type } : type;
}

export function typeNamed(tokens: readonly Token[], scope: Scope): CsType {
  const syntax = typeIn(tokens);
  return syntax ? typeOf(syntax, scope) : unknown(`cannot read the type '${spell(tokens)}'`);
}

/** The first type after the colon: a class's base or interface, or an enum's underlying type. */
export function baseOf(type: Instance): CsType | undefined {
  const { definition } = type;
  if (findingBases.has(definition)) return undefined;
  findingBases.add(definition);
  try {
    const bases = definition.partsWithBase.map((part) => typeNamed(part.base ?? [], scopeIn(type, part)));
    return bases.find((base) => base.kind === "named" && base.keyword === "class") ?? bases[0];
  } finally {
    findingBases.delete(definition);
  }
}

/** A type and its base classes, or an interface and its first bases, as far as they are known. */
export function lineageOf(type: Instance): readonly Instance[] {
  // While a base is being looked up, the lineages that pass through it are cut short.
  return findingBases.size > 0
    ? (lineages.get(type) ?? findLineage(type))
    : cached(lineages, type, () => findLineage(type));
}

function findLineage(type: Instance): Instance[] {
  const lineage = [type];
  for (const each of lineage) {
    const base = each.keyword === "class" || each.keyword === "interface" ? baseOf(each) : undefined;
    if (base?.kind !== "named" || base.keyword !== each.keyword) continue;
    if (!lineage.some(({ definition }) => definition === base.definition)) lineage.push(base);
  }
  return lineage;
}

/** An enum's underlying type; any other type itself. */
export function withoutEnum(type: CsType): CsType {
  return type.kind === "named" && type.keyword === "enum" ? (baseOf(type) ?? primitive("int")) : type;
}

function resolve(syntax: TypeSyntax, scope: Scope): CsType {
  switch (syntax.kind) {
    case "keyword": {
      const name = CLASS_KEYWORDS[syntax.name];
      return name ? systemType(name, [], scope) : primitive(syntax.name as PrimitiveName);
    }
    case "function-pointer":
      return { kind: "pointer", to: () => primitive("void"), function: { syntax, scope } };
    case "pointer":
      return { kind: "pointer", to: () => typeOf(syntax.of, scope) };
    case "array":
      return { kind: "array", element: typeOf(syntax.of, scope) };
    case "tuple":
      return tupleOf(
        syntax.elements.map((element) => typeOf(element, scope)),
        scope,
      );
    case "nullable": {
      const type = typeOf(syntax.of, scope);
      const isAnnotation = isReference(type) || type.kind === "unknown" || isOpenParameter(syntax.of, scope);
      return isAnnotation ? type : systemType("Nullable", [type], scope);
    }
    case "name": {
      const entity = entityNamed(syntax.parts, syntax.rooted, scope);
      if (entity && entity.kind !== "namespace") return entity;
      const name = syntax.parts.map((part) => part.name).join(".");
      if (name === "nint" || name === "nuint") return primitive(name);
      if (name === "dynamic") return systemType("Object", [], scope);
      throw new Unresolved(`unknown type '${name}' (its source is not in the project)`, name);
    }
  }
}

/** `T?` is plain `T` unless `T` is constrained to value types. */
function isOpenParameter(syntax: TypeSyntax, scope: Scope): boolean {
  const name = syntax.kind === "name" && syntax.parts.length === 1 ? (syntax.parts[0]?.name ?? "") : "";
  for (let type = scope.type; type; type = type.outer) {
    const { typeParameters, parts } = type.definition;
    if (typeParameters.includes(name)) return !parts.some(({ valueParameters }) => valueParameters.includes(name));
  }
  return false;
}

function tupleOf(elements: readonly CsType[], scope: Scope): CsType {
  const args = elements.length > 7 ? [...elements.slice(0, 7), tupleOf(elements.slice(7), scope)] : elements;
  return systemType("ValueTuple", args, scope);
}

function systemType(name: string, args: readonly CsType[], { compilation, file }: Scope): CsType {
  return (compilation.library.find("System", name, args.length, file.file) as Definition).instance(undefined, args);
}

export function entityNamed(parts: readonly NamePart[], rooted: boolean, scope: Scope): Entity | undefined {
  let entity: Entity | undefined = rooted ? { kind: "namespace", name: "" } : undefined;
  for (const [index, { name, args }] of parts.entries()) {
    const types = args.map((arg) => typeOf(arg, scope));
    entity = index === 0 && !rooted ? lookUp(name, types, scope) : entity && memberOf(entity, name, types, scope);
  }
  return entity;
}

function memberOf(container: Entity, name: string, args: readonly CsType[], scope: Scope): Entity | undefined {
  const { compilation, file } = scope;
  if (container.kind === "namespace") {
    const definition = compilation.find(container.name, name, args.length, file.file);
    if (definition) return instantiate(definition, undefined, args, scope);
    const inner = container.name ? `${container.name}.${name}` : name;
    return args.length === 0 && compilation.hasNamespace(inner) ? { kind: "namespace", name: inner } : undefined;
  }
  for (const outer of container.kind === "named" ? lineageOf(container) : []) {
    const definition = outer.definition.compilation.nestedIn(outer.definition, name, args.length);
    if (definition?.parts.some((part) => isAccessible(part, outer, scope)))
      return instantiate(definition, outer, args, scope);
  }
  return undefined;
}

function instantiate(found: Definition, outer: Instance | undefined, args: readonly CsType[], scope: Scope): CsType {
  const name = PRIMITIVES[found.fullName];
  if (name) return primitive(name);
  if (found.problem) return unknown(found.problem);
  const [{ tokens, file, name: word, base = [] }] = found.parts;
  if (found.keyword === "enum") scope.assumed.push(...assumedBy([tokens[0] ?? word, word, ...base], file));
  return found.instance(outer, args);
}

function lookUp(name: string, args: readonly CsType[], scope: Scope): Entity | undefined {
  const position = args.length === 0 ? (scope.methodTypeParameters?.indexOf(name) ?? -1) : -1;
  if (position >= 0) return scope.methodTypeArguments?.[position] ?? parameterCalled(name);
  for (let type = scope.type; type; type = type.outer) {
    const argument = args.length === 0 ? type.args[type.definition.typeParameters.indexOf(name)] : undefined;
    const found = argument ?? memberOf(type, name, args, scope);
    if (found) return found;
  }
  for (let level: NamespaceSyntax | undefined = scope.namespace; level; level = level.outer) {
    const usings = scope.isInUsing && level === scope.namespace ? [] : usingsAt(level, scope);
    const alias = usings.find(({ using }) => args.length === 0 && using.alias && nameOf(using.alias) === name);
    if (alias) {
      scope.assumed.push(...assumedBy(alias.using.target, alias.file));
      return targetOf(alias, level, scope) ?? unknown(`unknown type '${spell(alias.using.target)}'`);
    }
    const own = memberOf({ kind: "namespace", name: level.name }, name, args, scope);
    if (own) return own;
    const imported = unique(
      importsAt(level, usings, scope).flatMap((container) => memberOf(container, name, args, scope) ?? []),
    ).filter(({ kind }) => kind !== "namespace");
    const [best, rival] = bestBy(imported, certaintyOf);
    if (rival?.kind === "named") return unknown(`'${name}' is ambiguous between several using directives`);
    if (best) return best;
  }
  return undefined;
}

/** Code that compiles has no ambiguity, so the type that is less sure to exist, or to be imported, is not meant. */
function certaintyOf(entity: Entity): number {
  if (entity.kind !== "named") return 0;
  if (!entity.isBuiltIn) return 3;
  if (entity.fullName.startsWith("System.")) return 0;
  // OpenTK 4 still has the namespaces that held these types in OpenTK 3.
  return /^OpenTK\.(?!Mathematics)/.test(entity.fullName) ? 1 : 2;
}

/** The types whose constants a scope can name alone, through `using static`. */
export function staticImportsOf(scope: Scope): Instance[] {
  const types: Instance[] = [];
  for (let level: NamespaceSyntax | undefined = scope.namespace; level; level = level.outer)
    types.push(...importsAt(level, usingsAt(level, scope), scope).filter((entity) => entity.kind === "named"));
  return types;
}

const usingLists = new WeakMap<object, WeakMap<NamespaceSyntax, readonly GlobalUsing[]>>();

function usingsAt(level: NamespaceSyntax, scope: Scope): readonly GlobalUsing[] {
  const known = cached(usingLists, scope.compilation, () => new WeakMap());
  return cached(known, level, () => gatherUsings(level, scope));
}

function gatherUsings(level: NamespaceSyntax, { file, compilation }: Scope): GlobalUsing[] {
  const own = level.usings.map((using) => ({ using, file }));
  if (level.outer) return own;
  const { nearness } = compilation.input;
  const others = compilation.globalUsings.filter((each) => each.file !== file);
  if (!nearness) return [...own, ...others];
  // With no project file, the SDK's implicit usings are a guess, and an unknown namespace may hold the name instead.
  const isKnown = ({ using }: GlobalUsing): boolean =>
    using.alias !== undefined ||
    using.isStatic ||
    /^System\b/.test(spell(using.target)) ||
    compilation.hasNamespace(spell(using.target));
  const near = (each: GlobalUsing): number => nearness(file.file.path, each.file.file.path);
  const mayGuess = own.every(isKnown);
  return [...own, ...others.filter((each) => mayGuess || !each.file.file.builtIn).sort((a, b) => near(b) - near(a))];
}

const imports = new WeakMap<object, WeakMap<NamespaceSyntax, readonly Entity[]>>();

function importsAt(level: NamespaceSyntax, usings: readonly GlobalUsing[], scope: Scope): readonly Entity[] {
  if (usings.length === 0) return [];
  const known = cached(imports, scope.compilation, () => new WeakMap());
  return cached(known, level, () =>
    usings.flatMap((each) => (each.using.alias ? [] : (targetOf(each, level, scope) ?? []))),
  );
}

function targetOf({ using, file }: GlobalUsing, level: NamespaceSyntax, from: Scope): Entity | undefined {
  const { compilation, assumed } = from;
  const scope = { compilation, file, namespace: level.outer ? level : file.namespaces[0], isInUsing: true, assumed };
  const syntax = typeIn(using.target);
  return (
    (syntax?.kind === "name" && entityNamed(syntax.parts, syntax.rooted, scope)) || (syntax && typeOf(syntax, scope))
  );
}

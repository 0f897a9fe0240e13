import { splitList } from "../../expressions/angles";
import { argumentsOf } from "../../expressions/names";
import { isLibraryHeader } from "../../flow/routines";
import { type ClassType, PAIR, type TypeFact, UNKNOWN_TYPE } from "../../index/types";
import { ifCertain } from "../../model/certainty";
import { cached } from "../../model/collections";
import { spanKey } from "../../model/source";
import type { QualifiedName, RecordSyntax, TemplateParameter, TypeSyntax } from "../../model/syntax";
import type { Token } from "../../model/token";
import { aliasedLibraryOf, recordIn, type Type, withoutAliases } from "../../model/types";
import { type Declared, declaredAs, variantKey } from "../../semantics/declared";
import { MemberScope } from "../../semantics/member-scope";
import { NamespaceScope } from "../../semantics/namespaces";
import { BindingScope, type Entity, type Scope } from "../../semantics/scopes";
import { doubtAboutType, instanceIn } from "../../semantics/templates/argument";
import { unbound } from "../../semantics/templates/binding";
import { unqualified, type View } from "../../workspace/view";

/** What lies behind a `ClassType` in its unit. */
export interface ClassDefinition {
  readonly syntax: RecordSyntax;
  readonly scope: Scope;
  /** The parameters of a template that is read without its arguments. */
  readonly generics: readonly string[];
  /** Undefined for such a template. */
  readonly type: Type | undefined;
}

const SMART_POINTERS = ["unique_ptr", "shared_ptr", "weak_ptr", "auto_ptr", "scoped_ptr"];
const LISTS = ["vector", "array", "deque", "list", "initializer_list"];
const MAPS = ["map", "unordered_map"];
const TEXTS = ["string", "basic_string", "string_view"];
/** Typedefs may refer to each other in a circle. */
const DEEPEST_TYPE = 24;

/** Turns the types of one view into facts. It follows the syntax, since a type that has no layout still has a name. */
export class TypeReader {
  readonly definitions: ClassDefinition[] = [];
  private readonly ids = new Map<object, number>();
  private readonly plainTypes = new Map<Declared, TypeFact>();
  private depth = 0;

  constructor(
    private readonly view: View,
    private readonly unit: string,
  ) {}

  ofTokens(tokens: readonly Token[], scope: Scope): TypeFact {
    const declarator = ifCertain(() => this.view.unit.readTypeName(tokens));
    return declarator ? this.ofSyntax(declarator.type, scope) : UNKNOWN_TYPE;
  }

  /** A reference gives what it refers to, and `T name(...)` gives `T`. */
  ofSyntax(syntax: TypeSyntax, scope: Scope): TypeFact {
    if (this.depth >= DEEPEST_TYPE) return UNKNOWN_TYPE;
    this.depth++;
    try {
      return this.read(syntax, scope);
    } finally {
      this.depth--;
    }
  }

  private read(syntax: TypeSyntax, scope: Scope): TypeFact {
    const { semantics, target } = this.view;
    switch (syntax.kind) {
      case "reference":
      case "function":
        return this.ofSyntax(syntax.of, scope);
      case "pointer": {
        const element = syntax.of.kind === "function" ? UNKNOWN_TYPE : this.ofSyntax(syntax.of, scope);
        return { kind: "pointer", element, bytes: (syntax.bits ?? target.pointerBits) / 8 };
      }
      case "array": {
        const count = syntax.bound.length > 0 ? ifCertain(() => semantics.count(syntax.bound, scope)) : undefined;
        return { kind: "array", element: this.ofSyntax(syntax.of, scope), count };
      }
      case "name":
        return this.named(syntax.name, scope);
      default:
        return this.ofType(semantics.typeOf(syntax, scope));
    }
  }

  /**
   * Where to look a name up. A class with a base or a member that cannot be read may hold any name, which no layout
   * may ignore. For following calls it is taken to hold only those that are seen.
   */
  scopeFor({ qualifiers, name }: QualifiedName, scope: Scope): Scope {
    if (this.view.unit.language !== "cpp") return scope;
    const first = { qualifiers: [], name: qualifiers[0] ?? name, rooted: false };
    const [entity] = ifCertain(() => this.view.semantics.lookup(first, "ordinary", scope)) ?? [];
    const isDoubt = entity?.declared.kind === "failure" || entity?.declared.kind === "unknown";
    const isInClass = isDoubt && entity.scope instanceof MemberScope && entity.scope.own(first.name).length === 0;
    return isInClass ? this.scopeFor(first, entity.scope.parent) : scope;
  }

  named(name: QualifiedName, written: Scope): TypeFact {
    // It holds the values that are left, whatever a target makes it of.
    if (name.name === "va_list") return UNKNOWN_TYPE;
    const scope = this.scopeFor(name, written);
    const entities = ifCertain(() => this.view.semantics.lookup(name, "ordinary", scope)) ?? [];
    const [only, other] = entities;
    const read = (): TypeFact => this.ofEntities(entities, name, scope, written);
    // Code names the same few types over and over, and one that a file or a namespace declares is always the same.
    const isPlain = only?.scope instanceof NamespaceScope && only.declared.name === name.name;
    return isPlain && !other && !name.arguments && name.qualifiers.length === 0
      ? cached(this.plainTypes, only.declared, read)
      : read();
  }

  private ofEntities(entities: readonly Entity[], name: QualifiedName, scope: Scope, written: Scope): TypeFact {
    const { semantics } = this.view;
    const [entity] = entities;
    if (entity?.declared.kind === "unknown" && entity.scope instanceof BindingScope)
      return { kind: "generic", name: name.name };
    const later = entity?.declared.kind === "forward" ? this.definedLater(entity.scope.prefix + name.name) : undefined;
    const type = later ?? semantics.typeOf({ kind: "name", name }, scope);
    const bare = withoutAliases(type);
    if (bare.kind === "integer" || bare.kind === "float" || bare.kind === "vector") return this.ofType(type);
    if (entity?.declared.kind === "typedef") {
      const aliased = this.ofSyntax(entity.declared.declarator.type, entity.scope);
      // The typedef's own type is kept, since a twin goes by that name and takes its alignment.
      const own = aliased.kind === "class" && bare.kind === "record" && !doubtAboutType(bare);
      const fact = own ? this.ofType(type) : aliased;
      const isPlaceholder = fact.kind === "library" && TEXTS.includes(name.name);
      return isPlaceholder ? { kind: "text" } : { ...fact, aliases: [name.name, ...(aliased.aliases ?? [])] };
    }
    const args = this.argumentsOf(name, written);
    if (bare.kind === "record" && bare.span.file.builtIn && spaceOf(bare.name) === "glm") {
      const size = ifCertain(() => this.view.engine.extentOf(bare).sizeBits / 8);
      return { kind: "library", name: name.name, space: "glm", args, size };
    }
    if (bare.kind === "record" && isLibraryHeader(bare.span.file))
      return args.length > 0 ? libraryType(name.name, spaceOf(bare.name), args) : this.ofType(type);
    if (bare.kind !== "unknown" && (args.length === 0 || !doubtAboutType(bare))) {
      const fact = this.ofType(type);
      return fact.kind === "class" && args.length >= fact.args.length ? { ...fact, args } : fact;
    }
    return this.templateAmong(entities, args) ?? libraryType(name.name, name.qualifiers[0] ?? "", args);
  }

  /** A class that is only declared where it is named, and that the unit defines further on. */
  private definedLater(qualifiedName: string): Type | undefined {
    const { view } = this;
    const records = view.unit.entriesNamed(unqualified(qualifiedName)).flatMap((entry) => view.recordsOf(entry));
    return records.find(({ name }) => name === qualifiedName)?.type;
  }

  /** What stands in the angle brackets at a name's end. */
  argumentsOf(name: QualifiedName, scope: Scope): TypeFact[] {
    const { semantics } = this.view;
    return splitList(argumentsOf(name) ?? []).map((tokens): TypeFact => {
      if (tokens.length === 0 || tokens.at(-1)?.text === "...") return { kind: "generic", name: "..." };
      const truth = ["false", "true"].indexOf(tokens.map(({ text }) => text).join(" "));
      if (truth >= 0) return { kind: "constant", value: truth };
      const step = /^\w+ ([+-]) (\d+)$/.exec(tokens.map(({ text }) => text).join(" "));
      const counter = step && this.ofTokens(tokens.slice(0, 1), scope);
      if (step && counter?.kind === "generic") return { ...counter, plus: Number(`${step[1]}${step[2]}`) };
      const isType = ifCertain(() => semantics.startsType(tokens, 0, scope));
      const value = isType ? undefined : ifCertain(() => semantics.count(tokens, scope));
      return value === undefined ? this.ofTokens(tokens, scope) : { kind: "constant", value };
    });
  }

  ofType(type: Type): TypeFact {
    // No argument is faulted by a size that another library may give otherwise.
    if (aliasedLibraryOf(type) && !recordIn(type)) return UNKNOWN_TYPE;
    if (type.kind === "alias") {
      const fact = type.aliased.kind === "alias" || !recordIn(type) ? this.ofType(type.aliased) : this.ofBare(type);
      const name = unqualified(type.name);
      // It is declared as an integer, and what is known of a number does not outlive a run.
      if (name === "CUdeviceptr" && fact.kind === "integer")
        return { kind: "pointer", element: UNKNOWN_TYPE, bytes: fact.bytes, aliases: [name] };
      return name === "" || fact.aliases?.[0] === name ? fact : { ...fact, aliases: [name, ...(fact.aliases ?? [])] };
    }
    return this.ofBare(type);
  }

  private ofBare(type: Type): TypeFact {
    const bare = withoutAliases(type);
    const bytes = (): number | undefined => ifCertain(() => this.view.engine.extentOf(bare).sizeBits / 8);
    switch (bare.kind) {
      case "integer":
        if (bare.name === "bool") return { kind: "integer", bytes: bytes() ?? 0, isSigned: false, isBoolean: true };
        return { kind: "integer", bytes: bytes() ?? 0, isSigned: bare.signed };
      case "float":
        // A host has no `half` but in an integer.
        return { kind: bare.name === "half" ? "integer" : "float", bytes: bytes() ?? 0 };
      case "vector":
        return { kind: "vector", element: this.ofType(bare.element), count: bare.count, bytes: bytes() ?? 0 };
      case "pointer": {
        const element = this.ofType(bare.pointee());
        return bare.isReference ? element : { kind: "pointer", element, bytes: bytes() };
      }
      case "array":
        return { kind: "array", element: this.ofType(bare.element), count: bare.count };
      case "record":
        return this.ofRecord(type);
      default:
        return bare.kind === "void" ? { kind: "void" } : UNKNOWN_TYPE;
    }
  }

  private ofRecord(type: Type): TypeFact {
    const record = recordIn(type);
    const definition = record && this.view.semantics.definitionOf(record);
    if (!record || !definition) return UNKNOWN_TYPE;
    const args = (instanceIn(record)?.args ?? []).map((argument): TypeFact => {
      if (argument.kind === "type") return this.ofType(argument.type);
      const isKnown = argument.kind === "value" && typeof argument.value === "bigint";
      return isKnown ? { kind: "constant", value: Number(argument.value) } : UNKNOWN_TYPE;
    });
    const space = spaceOf(record.name);
    if (space !== "" && isLibraryHeader(record.span.file)) return libraryType(wordOf(definition.syntax), space, args);
    return this.classType(type, { ...definition, generics: [], type }, args);
  }

  /** A class template with some argument that is not known, so that only its pattern can be read. */
  private templateAmong(entities: readonly Entity[], args: readonly TypeFact[]): TypeFact | undefined {
    for (const { declared, scope } of entities) {
      if (declared.kind !== "template" || declared.entity.kind !== "record") continue;
      const { syntax } = declared.entity;
      if (syntax && !isLibraryHeader(syntax.start.span.file))
        return { ...this.patternOf(syntax, declared.parameters, scope), args };
    }
    return undefined;
  }

  /** Whether a class stands for a template that has specialisations, any of which it may turn out to be. */
  mayBeSpecialised(type: TypeFact): boolean {
    if (type.kind !== "class" || this.definitions[type.id]?.type) return false;
    const entries = this.view.unit.entriesNamed(type.name);
    return entries.some(({ item }) => declaredAs(variantKey(type.name), item.declaration, true).length > 0);
  }

  /** A class template, as its own methods see it. */
  patternOf(syntax: RecordSyntax, parameters: readonly TemplateParameter[], outer: Scope): ClassType {
    const generics = parameters.map(({ name = "" }) => name);
    const definition = { syntax, scope: unbound(parameters, outer), generics, type: undefined };
    return this.classType(
      syntax,
      definition,
      generics.map((name) => ({ kind: "generic", name })),
    );
  }

  private classType(identity: object, definition: ClassDefinition, args: readonly TypeFact[]): ClassType {
    const { syntax } = definition;
    const id = cached(this.ids, identity, () => this.definitions.push(definition) - 1);
    const name = wordOf(syntax);
    return { kind: "class", name, key: `${spanKey(syntax.start.span)} ${name}`, args, unit: this.unit, id };
  }
}

export function wordOf({ head, tag, typedefName }: RecordSyntax): string {
  return head?.name ?? (tag ?? typedefName)?.text ?? "";
}

function spaceOf(qualifiedName: string): string {
  return /^(\w+)::/.exec(qualifiedName)?.[1] ?? "";
}

function libraryType(name: string, space: string, args: readonly TypeFact[]): TypeFact {
  const [first = UNKNOWN_TYPE, second = UNKNOWN_TYPE] = args;
  if (TEXTS.includes(name)) return { kind: "text" };
  if (SMART_POINTERS.includes(name))
    return { kind: "pointer", element: first.kind === "array" ? first.element : first };
  if (name === "pair" && args.length === 2) return PAIR;
  if (name === "array" && second.kind === "constant") return { kind: "container", element: first, count: second.value };
  if (LISTS.includes(name) && args.length > 0) return { kind: "container", element: first };
  if (MAPS.includes(name) && args.length > 1) return { kind: "container", element: second };
  return { kind: "library", name, space, args };
}

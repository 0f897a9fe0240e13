import type { Unresolved } from "../model/certainty";
import { cached, flatMapped, groupBy } from "../model/collections";
import type {
  Attribute,
  Declaration,
  Declarator,
  Declarators,
  EnumSyntax,
  FunctionSyntax,
  Problem,
  QualifiedName,
  RecordSyntax,
  TemplateParameter,
  TemplateSyntax,
  TypeSyntax,
} from "../model/syntax";
import type { Token } from "../model/token";
import { functionKey } from "../model/unit";
import type { Argument } from "./templates/argument";

export interface DeclaredObject {
  readonly kind: "typedef" | "variable";
  readonly declaration: Declarators;
  readonly declarator: Declarator;
}

/** What a template, or a definition away from its declaration, gives. A class that is only declared has no syntax. */
export type Templated =
  | DeclaredObject
  | { readonly kind: "record"; readonly syntax: RecordSyntax | undefined; readonly hasLayoutAttribute?: boolean };

export interface DeclaredTemplate {
  readonly kind: "template";
  readonly parameters: readonly TemplateParameter[];
  readonly entity: Templated;
  readonly start: Token;
}

/** A specialisation, or a definition such as `struct Outer::Inner {...}`. */
export interface DeclaredVariant extends Omit<DeclaredTemplate, "kind"> {
  readonly kind: "variant";
  readonly head: QualifiedName;
  readonly isConstrained: boolean;
}

export interface DeclaredFunction {
  readonly kind: "function";
  readonly syntax: FunctionSyntax;
  readonly template: TemplateSyntax | undefined;
}

/** A template's parameter with its argument, a class's own name inside it, or a variable of a running function. */
export interface Binding {
  readonly kind: "binding";
  /** Undefined for a pack that is not being expanded. */
  argument: Argument | undefined;
  readonly pack?: readonly Argument[];
  readonly isOwnName?: boolean;
  readonly isVariable?: boolean;
}

/** Variants are kept under a key of their own, since no lookup of a name finds them. */
export function variantKey(name: string): string {
  return `${name}<>`;
}

/** One thing that a declaration introduces. An untagged record or enum has the empty name. */
export type Declared = { readonly name: string } & (
  | DeclaredObject
  | DeclaredTemplate
  | DeclaredVariant
  | DeclaredFunction
  | Binding
  | { readonly kind: "namespace"; readonly path: string }
  /** The lookup itself could not be finished. */
  | { readonly kind: "failure"; readonly why: Unresolved }
  | { readonly kind: "record"; readonly syntax: RecordSyntax }
  | { readonly kind: "enum"; readonly syntax: EnumSyntax }
  | { readonly kind: "enumerator"; readonly syntax: EnumSyntax; readonly index: number }
  | { readonly kind: "forward"; readonly hasLayoutAttribute: boolean }
  | { readonly kind: "using"; readonly target: QualifiedName }
  | { readonly kind: "unknown"; readonly problem: Problem; readonly isType: boolean }
);

const known = new WeakMap<Declaration, readonly Declared[]>();

/** In C, the tags and enumerators inside a record belong to the scope around it; in C++ they stay inside. */
export function declaredBy(declaration: Declaration, cpp: boolean): readonly Declared[] {
  return cached(known, declaration, () => {
    switch (declaration.kind) {
      case "declarators": {
        const kind = declaration.isTypedef ? "typedef" : "variable";
        const objects = flatMapped(declaration.declarators, (declarator): Declared[] =>
          declarator.name ? [{ kind, name: declarator.name.text, declaration, declarator }] : [],
        );
        return [...declaredByType(declaration.base, cpp, declaration.declarators.length === 0), ...objects];
      }
      case "using-name":
        return [
          { kind: "using", name: declaration.alias, target: declaration.name },
          {
            kind: "using",
            name: functionKey(declaration.alias),
            target: { ...declaration.name, name: functionKey(declaration.name.name) },
          },
        ];
      case "function":
        return [{ kind: "function", name: functionKey(declaration.name), syntax: declaration, template: undefined }];
      case "template":
        return declaredByTemplate(declaration);
      case "unreadable": {
        const { problem, isTypedef: isType } = declaration;
        const names = declaration.names.map(({ text }): Declared => ({ kind: "unknown", name: text, problem, isType }));
        return [...declaration.definitions.flatMap((type) => declaredByType(type, cpp, false)), ...names];
      }
      default:
        return [];
    }
  });
}

function declaredByTemplate(template: TemplateSyntax): Declared[] {
  const { parameters, isConstrained, declaration } = template;
  const under = (
    start: Token,
    word: Token | undefined,
    head: QualifiedName | undefined,
    entity: Templated,
  ): Declared[] => {
    if (head) return [{ kind: "variant", name: variantKey(head.name), head, parameters, isConstrained, entity, start }];
    return word ? [{ kind: "template", name: word.text, parameters, entity, start }] : [];
  };
  const ofRecord = (syntax: RecordSyntax): Declared[] =>
    under(syntax.start, syntax.tag, syntax.head, { kind: "record", syntax });
  if (declaration.kind === "function") {
    return [{ kind: "function", name: functionKey(declaration.name), syntax: declaration, template }];
  }
  if (declaration.kind === "unreadable") {
    const [definition] = declaration.definitions;
    return definition?.kind === "record" ? ofRecord(definition) : [...declaredBy(declaration, true)];
  }
  if (declaration.kind !== "declarators") return [];
  const { start, base, isTypedef } = declaration;
  const [declarator] = declaration.declarators;
  if (base.kind === "record") return ofRecord(base);
  if (declarator) {
    const entity = { kind: isTypedef ? "typedef" : "variable", declaration, declarator } as const;
    return declarator.type.kind === "function" ? [] : under(start, declarator.name, declarator.head, entity);
  }
  if (base.kind !== "tag") return [];
  const isPlain = base.name.qualifiers.length === 0 && !base.name.arguments;
  const word = start.copy("word", base.name.name);
  return under(start, word, isPlain ? undefined : base.name, {
    kind: "record",
    syntax: undefined,
    hasLayoutAttribute: setsLayout(base.attributes),
  });
}

const byName = new WeakMap<Declaration, ReadonlyMap<string, readonly Declared[]>>();
const LONGEST_LIST_SEARCHED = 16;

export function declaredAs(name: string, declaration: Declaration, cpp: boolean): readonly Declared[] {
  const all = declaredBy(declaration, cpp);
  if (all.length <= LONGEST_LIST_SEARCHED) return all.filter((each) => each.name === name);
  return cached(byName, declaration, () => groupBy(all, (each) => each.name)).get(name) ?? [];
}

export function isTag({ kind }: Declared): boolean {
  return kind === "record" || kind === "enum" || kind === "forward" || kind === "template" || kind === "binding";
}

export function namesType(declared: Declared): boolean {
  if (declared.kind === "unknown") return declared.isType;
  if (declared.kind === "template") return declared.entity.kind !== "variable";
  if (declared.kind === "binding") return (declared.argument ?? declared.pack?.[0])?.kind !== "value";
  return declared.kind === "typedef" || isTag(declared);
}

export function isBuiltIn(declared: Declared): boolean {
  if (declared.kind === "template") return declared.start.span.file.builtIn;
  const isDefinition = declared.kind === "record" || declared.kind === "enum";
  if ("declarator" in declared) return declared.declarator.name?.span.file.builtIn ?? false;
  return isDefinition && (declared.syntax.tag?.span.file.builtIn ?? false);
}

function declaredByType(type: TypeSyntax, cpp: boolean, standsAlone: boolean): Declared[] {
  switch (type.kind) {
    case "atomic":
      return declaredByType(type.of, cpp, false);
    case "tag": {
      const hasLayoutAttribute = setsLayout(type.attributes);
      return standsAlone || hasLayoutAttribute ? [{ kind: "forward", name: type.name.name, hasLayoutAttribute }] : [];
    }
    case "enum":
      return [{ kind: "enum", name: type.tag?.text ?? "", syntax: type }, ...(type.scoped ? [] : enumeratorsOf(type))];
    case "record": {
      const { head, start } = type;
      if (cpp && head) {
        const entity = { kind: "record", syntax: type } as const;
        return [
          { kind: "variant", name: variantKey(head.name), head, parameters: [], isConstrained: false, entity, start },
        ];
      }
      const inner = cpp ? [] : flatMapped(type.members, typesDeclaredBy);
      const hoisted = inner.filter(({ kind }) => kind === "record" || kind === "enum" || kind === "enumerator");
      return [{ kind: "record", name: type.tag?.text ?? "", syntax: type }, ...hoisted];
    }
    default:
      return [];
  }
}

export function setsLayout(attributes: readonly Attribute[]): boolean {
  return attributes.some(({ name }) => name === "packed" || name === "aligned");
}

function typesDeclaredBy(member: Declaration): readonly Declared[] {
  const mayDefine = member.kind !== "declarators" || !/^(scalar|name)$/.test(member.base.kind);
  return mayDefine ? declaredBy(member, false) : [];
}

export function enumeratorsOf(syntax: EnumSyntax): Declared[] {
  return syntax.enumerators.map(({ name }, index) => ({ kind: "enumerator", name: name.text, syntax, index }));
}

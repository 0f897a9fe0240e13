import { cached, groupBy } from "../model/collections";
import type {
  Declaration,
  Declarator,
  Declarators,
  EnumSyntax,
  Problem,
  QualifiedName,
  RecordSyntax,
  TypeSyntax,
} from "../model/syntax";

export interface DeclaredObject {
  readonly kind: "typedef" | "variable";
  readonly declaration: Declarators;
  readonly declarator: Declarator;
}

/** One thing that a declaration introduces. An untagged record or enum has the empty name. */
export type Declared = { readonly name: string } & (
  | DeclaredObject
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
        const objects = declaration.declarators.flatMap((declarator): Declared[] =>
          declarator.name ? [{ kind, name: declarator.name.text, declaration, declarator }] : [],
        );
        return [...declaredByType(declaration.base, cpp, declaration.declarators.length === 0), ...objects];
      }
      case "using-name":
        return [{ kind: "using", name: declaration.alias, target: declaration.name }];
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

const byName = new WeakMap<Declaration, ReadonlyMap<string, readonly Declared[]>>();

export function declaredAs(name: string, declaration: Declaration, cpp: boolean): readonly Declared[] {
  return cached(byName, declaration, () => groupBy(declaredBy(declaration, cpp), (each) => each.name)).get(name) ?? [];
}

export function isTag({ kind }: Declared): boolean {
  return kind === "record" || kind === "enum" || kind === "forward";
}

export function isBuiltIn(declared: Declared): boolean {
  const name =
    "declarator" in declared ? declared.declarator.name : "syntax" in declared ? declared.syntax.tag : undefined;
  return name?.span.file.builtIn ?? false;
}

function declaredByType(type: TypeSyntax, cpp: boolean, standsAlone: boolean): Declared[] {
  switch (type.kind) {
    case "atomic":
      return declaredByType(type.of, cpp, false);
    case "tag": {
      const hasLayoutAttribute = type.attributes.some(({ name }) => name === "packed" || name === "aligned");
      return standsAlone || hasLayoutAttribute ? [{ kind: "forward", name: type.name.name, hasLayoutAttribute }] : [];
    }
    case "enum":
      return [{ kind: "enum", name: type.tag?.text ?? "", syntax: type }, ...(type.scoped ? [] : enumeratorsOf(type))];
    case "record": {
      const inner = cpp ? [] : type.members.flatMap((member) => declaredBy(member, cpp));
      const hoisted = inner.filter(({ kind }) => kind === "record" || kind === "enum" || kind === "enumerator");
      return [{ kind: "record", name: type.tag?.text ?? "", syntax: type }, ...hoisted];
    }
    default:
      return [];
  }
}

export function enumeratorsOf(syntax: EnumSyntax): Declared[] {
  return syntax.enumerators.map(({ name }, index) => ({ kind: "enumerator", name: name.text, syntax, index }));
}

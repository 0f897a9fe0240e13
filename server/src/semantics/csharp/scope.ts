import { conditionalsOver, declarationAt } from "../../languages/csharp/places";
import type { FileSyntax, NamespaceSyntax, Prefix, TypeDeclaration } from "../../languages/csharp/syntax";
import type { Assumption } from "../../model/certainty";
import type { Token } from "../../model/token";
import type { Compilation } from "./compilation";
import type { CsType, Instance } from "./types";

/** A place from which names are looked up. */
export interface Scope {
  readonly compilation: Compilation;
  readonly file: FileSyntax;
  readonly namespace: NamespaceSyntax;
  readonly type?: Instance;
  readonly methodTypeParameters?: readonly string[];
  readonly methodTypeArguments?: readonly CsType[];
  /** A `using` directive does not see the others beside it. */
  readonly isInUsing?: boolean;
  /** Collects the conditional symbols that the answers rest on. */
  readonly assumed: Assumption[];
}

export function scopeIn(type: Instance, { file, namespace }: TypeDeclaration, assumed: Assumption[] = []): Scope {
  return { compilation: type.definition.compilation, file, namespace, type, assumed };
}

/** A private member of a base class, or of a type that `using static` imports, hides no other of its name. */
export function isAccessible({ modifiers }: Pick<Prefix, "modifiers">, owner: Instance, from: Scope): boolean {
  for (let type = from.type; type; type = type.outer) if (type.definition === owner.definition) return true;
  const isOpenByDefault = owner.keyword === "interface" || owner.isBuiltIn;
  return isOpenByDefault || ["public", "internal", "protected"].some((word) => modifiers.has(word));
}

export function scopeAt(compilation: Compilation, file: FileSyntax, offset: number): Scope {
  const part = declarationAt(file, offset);
  if (part) return scopeIn(compilation.instanceOf(part), part);
  const namespace = file.namespaces.findLast(({ from, to }) => from <= offset && offset <= to) ?? file.namespaces[0];
  return { compilation, file, namespace, assumed: [] };
}

/** The symbols tested by the conditionals around or among some tokens. */
export function assumedBy(tokens: readonly Token[], file: FileSyntax): Assumption[] {
  const [first, last] = [tokens[0], tokens.at(-1)];
  return first && last ? conditionalsOver(file, first.offset, last.offset).flatMap(({ assumed }) => assumed) : [];
}

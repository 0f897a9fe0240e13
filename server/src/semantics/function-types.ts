import type { TypeSyntax } from "../model/syntax";
import type { Type } from "../model/types";
import type { Scope } from "./scopes";

/** A function's type as it is written. No layout depends on that, so it is resolved only by those who compare calls. */
export interface WrittenSignature {
  readonly syntax: TypeSyntax & { readonly kind: "function" };
  readonly scope: Scope;
}

const signatures = new WeakMap<Type, WrittenSignature>();

export function functionType(syntax: WrittenSignature["syntax"], scope: Scope): Type {
  const type: Type = { kind: "function" };
  signatures.set(type, { syntax, scope });
  return type;
}

export function signatureBehind(type: Type): WrittenSignature | undefined {
  return signatures.get(type);
}

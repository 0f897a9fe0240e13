import { ifCertain } from "../model/certainty";
import type { Declarator, Declarators } from "../model/syntax";
import type { Token } from "../model/token";
import { type AddressSpace, elementOf, type Type, withoutAliases } from "../model/types";
import { requestedAlignBits } from "../semantics/layout-attributes";
import type { Scope } from "../semantics/scopes";
import type { Local } from "./code";
import type { Frame } from "./frame";
import type { Declared, Traits } from "./sums";
import type { Typed } from "./values";

/** What a declaration promises about the address of its variable. */

export function traitsOfVariable(
  { name, attributes }: Declarator,
  type: Type | undefined,
  memory: Declared["memory"],
  scope: Scope,
  frame: Frame,
): Traits {
  const requestedBits = ifCertain(() => requestedAlignBits(attributes, scope, frame.view.semantics) ?? 0);
  const naturalBytes = naturalAlignBytes(type, frame);
  const isKnown = name && requestedBits !== undefined && naturalBytes !== undefined;
  return {
    storage: memory === "shared" || memory === "dynamic shared" ? "shared" : "object",
    alignBytes: Math.max((requestedBits ?? 0) / 8, naturalBytes ?? 1),
    declared: isKnown ? { name, memory, type, frame } : undefined,
  };
}

/** Where a declaration puts its variable, going by CUDA's keywords. One that is `extern` may be aligned elsewhere. */
export function memoryOf(specifiers: readonly Token[], usual: Declared["memory"]): Declared["memory"] {
  const has = (word: string): boolean => specifiers.some(({ text }) => text === word);
  if (has("extern")) return has("__shared__") ? "dynamic shared" : "elsewhere";
  return has("__shared__") ? "shared" : usual;
}

export function memoryOfLocal({ declaration, at }: Local, typed: Typed, frame: Frame): Declared["memory"] {
  const { tokens } = frame.parsed.code;
  // In a pointer's declaration, the address space is that of what it points to.
  const isPointer = typed.type !== undefined && elementOf(typed.type).kind === "pointer";
  const space = isPointer ? undefined : addressSpaceOf(declaration, frame.scopeAt(at), frame);
  if (space === "local") return "shared";
  const specifiers = tokens.slice(Math.max(tokens.lastIndexOf(declaration.start, at), 0), at);
  return memoryOf(specifiers, declaration.isStatic || space === "constant" ? "static" : "private");
}

/** An array of unknown length is aligned as its elements are. */
export function naturalAlignBytes(type: Type | undefined, frame: Frame): number | undefined {
  const extent = frame.extentOf(type);
  if (extent) return extent.alignBits / 8;
  const bare = type && withoutAliases(type);
  return bare?.kind === "array" ? naturalAlignBytes(bare.element, frame) : undefined;
}

/** OpenCL's address space, wherever it is written. */
export function addressSpaceOf(declaration: Declarators, scope: Scope, frame: Frame): AddressSpace | undefined {
  if (frame.view.unit.language !== "opencl") return undefined;
  return withTypedefs(declaration, scope, frame).find(({ addressSpace }) => addressSpace)?.addressSpace;
}

/** A declaration, and those of the typedefs through which it names its type. */
export function withTypedefs(declaration: Declarators, scope: Scope, { view }: Frame): Declarators[] {
  const all = new Set([declaration]);
  for (const { base } of all) {
    const [entity] =
      (base.kind === "name" && ifCertain(() => view.semantics.lookup(base.name, "ordinary", scope))) || [];
    if (entity?.declared.kind === "typedef") all.add(entity.declared.declaration);
  }
  return [...all];
}

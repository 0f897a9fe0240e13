import { type Assumption, attempt, certain, mergeAssumptions, NO_ASSUMPTIONS, Unresolved } from "../model/certainty";
import type { TypeSyntax } from "../model/syntax";
import { type AddressSpace, type Field, type RecordType, withoutAliases } from "../model/types";
import type { FunctionDefinition } from "../model/unit";
import type { Scope } from "../semantics/scopes";
import type { KernelParameter } from "./inspector";
import type { View } from "./view";

export interface KernelParameters {
  readonly parameters: readonly KernelParameter[];
  readonly assumed: readonly Assumption[];
}

export function parametersOf(kernel: FunctionDefinition, view: View, scope: Scope): KernelParameters {
  let assumed = kernel.entry.assumed ?? NO_ASSUMPTIONS;
  const parameters = kernel.parameters.map((declaration): KernelParameter => {
    const declarator = declaration.kind === "declarators" ? declaration.declarators[0] : undefined;
    const name = declarator?.name;
    const unknown = {
      name: name?.text ?? "",
      span: (name ?? kernel.name).span,
      typeText: declarator?.typeText ?? "",
      sort: "unknown",
      type: undefined,
    } as const;
    if (declaration.kind !== "declarators" || !declarator) return unknown;
    if (/^image\w+_t$/.test(declarator.typeText)) return { ...unknown, sort: "buffer" };
    const syntax =
      declarator.type.kind === "array" ? ({ kind: "pointer", of: declarator.type.of } as const) : declarator.type;
    const tracked = view.semantics.track(() => view.semantics.typeOf(syntax, scope));
    assumed = mergeAssumptions(assumed, tracked.assumed);
    const type = "kind" in tracked.value ? tracked.value : undefined;
    const bare = type && withoutAliases(type);
    if (!bare || bare.kind === "unknown") return unknown;
    if (bare.kind !== "pointer") return { ...unknown, sort: "value", type };
    const space = syntax.kind === "pointer" ? declaration.addressSpace : spaceBehind(syntax, view, scope);
    if (syntax.kind !== "pointer" && !space && view.unit.language === "opencl") return unknown;
    return { ...unknown, sort: space === "local" ? "local memory" : "buffer", type: bare.pointee() };
  });
  return { parameters, assumed };
}

/** The address space that a typedef of a pointer names. */
function spaceBehind(syntax: TypeSyntax, view: View, scope: Scope): AddressSpace | undefined {
  const [entity] = syntax.kind === "name" ? view.semantics.lookup(syntax.name, "ordinary", scope) : [];
  if (entity?.declared.kind !== "typedef") return undefined;
  const { declaration, declarator } = entity.declared;
  return declarator.type.kind === "pointer" ? declaration.addressSpace : undefined;
}

/**
 * A record whose members are a kernel's parameters. Under CUDA and HIP each lies at the next multiple of its own
 * alignment, as a member does. The block ends with its last parameter, without the record's tail padding.
 */
export function blockOf(
  kernel: FunctionDefinition,
  { parameters, assumed }: KernelParameters,
): RecordType | Unresolved {
  return attempt((): RecordType => {
    const fields = parameters.map(({ name, span, typeText, sort, type }, index): Field => {
      if (!type) return certain<Field>(new Unresolved(`the size of parameter '${name || index}' is not known`));
      return {
        name: name || `(${index})`,
        span,
        typeText,
        type: sort === "value" ? type : { kind: "pointer", pointee: () => type },
        packed: false,
      };
    });
    const { span, text } = kernel.name;
    const body = { fields, packed: false, assumed };
    return {
      kind: "record",
      name: text,
      isUnion: false,
      span,
      end: span,
      memberNames: () => fields.map(({ name = "" }) => name),
      body: () => body,
    };
  });
}

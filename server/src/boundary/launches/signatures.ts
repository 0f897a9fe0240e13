import { interfaceOf } from "../../apis/c-family/device/crossings";
import type { Build } from "../../apis/opencl/builds";
import { functionsNamed, instanceScope } from "../../flow/overloads";
import type { Origin } from "../../flow/values";
import { type Assumption, mergeAssumptions, NO_ASSUMPTIONS } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Span } from "../../model/source";
import { type Type, withoutAliases } from "../../model/types";
import type { FunctionDefinition } from "../../model/unit";
import type { Scope } from "../../semantics/scopes";
import type { Target } from "../../targets/target";
import { isDoubtful, viewsOtherwise } from "../../workspace/doubt";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";

export interface Wanted {
  readonly name: string;
  readonly span: Span;
  readonly typeText: string;
  /** Nothing is checked of an `unknown` one. */
  readonly sort: "value" | "buffer" | "local memory" | "unknown";
  /** The value's type, or what a buffer holds. */
  readonly type: Type | undefined;
}

/** A kernel's parameters on one device. */
export interface Signature {
  readonly kernel: FunctionDefinition;
  readonly view: View;
  readonly target: Target;
  readonly parameters: readonly Wanted[];
  readonly assumed: readonly Assumption[];
  readonly build?: Build;
}

export function signatureIn(
  kernel: FunctionDefinition,
  view: View,
  scope: Scope = view.scopeAround(kernel),
): Signature {
  let assumed = kernel.entry.assumed ?? NO_ASSUMPTIONS;
  const parameters = kernel.parameters.map((declaration): Wanted => {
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
    // A typedef of a pointer hides its address space.
    if (syntax.kind !== "pointer" && view.unit.language === "opencl") return unknown;
    return { ...unknown, sort: declaration.addressSpace === "local" ? "local memory" : "buffer", type: bare.pointee() };
  });
  return { kernel, view, target: view.target, parameters, assumed };
}

const signaturesByView = new WeakMap<View, Map<string, readonly Signature[]>>();

function signaturesInView(view: View, name: string): readonly Signature[] {
  return cached(
    cached(signaturesByView, view, () => new Map()),
    name,
    () =>
      interfaceOf(view)
        .kernels.filter((kernel) => kernel.name.text === name)
        .map((kernel) => signatureIn(kernel, view)),
  );
}

export function signaturesNamed(builds: readonly Build[], name: string): Signature[] {
  const [, length, rest = ""] = /^_Z(\d+)(.*)/.exec(name) ?? [];
  const plain = length ? rest.slice(0, Number(length)) : name;
  return builds.flatMap((build) => signaturesInView(build.view, plain).map((signature) => ({ ...signature, build })));
}

/** A kernel that the host names as a function, read in the host's own pass. */
export function signaturesOfFunction(
  { name, scope }: Origin & { kind: "function" },
  view: View,
  target: Target,
): Signature[] {
  return functionsNamed(name, view)
    .filter(({ definition }) => definition.isKernel)
    .map((routine) => ({
      ...signatureIn(routine.definition, view, instanceScope(routine, undefined, { name, scope }, [])),
      target,
    }));
}

/** The kernel as it is where a macro that the build may set is otherwise. */
export function signaturesOtherwise(
  { assumed, build, view, kernel, target }: Signature,
  workspace: Workspace,
): Signature[] {
  const { unsure, mayDefineAnything } = build?.options ?? {};
  const others = assumed
    .filter((each) => mayDefineAnything || unsure?.has(each.macro) || isDoubtful(each, view, workspace))
    .flatMap((each) => viewsOtherwise(each, unsure?.get(each.macro) ?? [], view, workspace));
  return [...others, ...view.otherBuilds.map((other) => other.view)].flatMap((other) =>
    signaturesInView(other, kernel.name.text).map((signature) => ({ ...signature, target })),
  );
}

import { interfaceOf } from "../../apis/c-family/device/crossings";
import { functionsNamed, instanceScope } from "../../flow/overloads";
import type { Origin } from "../../flow/values";
import type { Build } from "../../link/build";
import { cached } from "../../model/collections";
import type { FunctionDefinition } from "../../model/unit";
import type { Scope } from "../../semantics/scopes";
import type { Target } from "../../targets/target";
import { isDoubtful, viewsOtherwise } from "../../workspace/doubt";
import { type KernelParameters, parametersOf } from "../../workspace/kernel-parameters";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";

/** A kernel's parameters on one device. */
export interface Signature extends KernelParameters {
  readonly kernel: FunctionDefinition;
  readonly view: View;
  readonly target: Target;
  readonly build?: Build;
}

export function signatureIn(
  kernel: FunctionDefinition,
  view: View,
  scope: Scope = view.scopeAround(kernel),
): Signature {
  return { kernel, view, target: view.target, ...parametersOf(kernel, view, scope) };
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

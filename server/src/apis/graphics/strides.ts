import type { ArgumentFault } from "../../link/argument-fault";
import { Unresolved } from "../../model/certainty";
import { unique } from "../../model/collections";
import type { Fix } from "../../model/edit";
import type { Member } from "../../model/layout";
import type { Span } from "../../model/source";
import { countOf } from "../../model/text";
import type { Target } from "../../targets/target";
import { type Form, type Port, pathOf } from "./ports";

/** The stride that a host gives a structured buffer. */
export interface StatedStride {
  readonly bytes: number;
  readonly span: Span;
  readonly target: Target;
}

export function isStructured({ forms: [{ block }] }: Port): boolean {
  return block.isVariable === true && block.storage === "storage";
}

/** The array that a structured buffer is. Undefined where it has no layout. */
export function arrayIn({ view, block }: Form): Member | undefined {
  const named = view.recordOf(block);
  return view.layoutOf(named) instanceof Unresolved ? undefined : view.engine.membersOf(named.record)[0];
}

/** A structured buffer's stride in each of its builds. Undefined if it may have any other. */
export function stridesOf(port: Port): number[] | undefined {
  const strides = port.forms.map((form) => {
    const type = arrayIn(form)?.field.type;
    return type?.kind === "array" && type.strideBits ? type.strideBits / 8 : undefined;
  });
  const isKnown = isStructured(port) && port.free.length === 0;
  return isKnown && strides.every((each) => each !== undefined) ? unique(strides) : undefined;
}

/** For a stride that is none of the port's. */
export function strideFault(port: Port, { bytes, span, target }: StatedStride, fixes: readonly Fix[]): ArgumentFault {
  const [{ block, view }] = port.forms;
  const [wanted = 0] = stridesOf(port) ?? [];
  const { type, typeText = "" } = arrayIn(port.forms[0])?.field ?? {};
  const isOfNumbers = type?.kind === "array" && type.element.kind !== "record";
  // Drivers that go by the shader's stride alone accept a buffer that was counted in other units.
  const isInOtherUnits = bytes === 4 || (isOfNumbers && (wanted % bytes === 0 || bytes % wanted === 0));
  const statement = `gives a stride of ${countOf(bytes, "byte")}`;
  const doubt = isInOtherUnits ? " Direct3D 11 requires the two to be equal." : "";
  return {
    severity: isInOtherUnits ? "warning" : "error",
    callee: `the buffer '${block.name}'`,
    subject: "the elements",
    host: { target, span, is: statement },
    device: { target: view.target, span: block.span, is: countOf(wanted, "byte") },
    statement,
    consequence: `The shader's '${typeText.replace(/\[\]$/, "")}' takes ${wanted}.${doubt}`,
    program: pathOf(port),
    fixes,
  };
}

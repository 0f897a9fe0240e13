import { attempt, certain, NO_ASSUMPTIONS, Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Field, RecordType } from "../../model/types";
import type { FunctionDefinition } from "../../model/unit";
import type { View } from "../../workspace/view";
import { type Signature, signatureIn } from "./signatures";

/** Whether the parameters lie in one block. OpenCL sets each by itself, and leaves their places to the driver. */
export function hasParameterOffsets(view: View): boolean {
  return view.unit.language !== "opencl";
}

const blocks = new WeakMap<View, Map<FunctionDefinition, RecordType | Unresolved>>();

/**
 * A record whose members are a kernel's parameters. Under CUDA and HIP each lies at the next multiple of its own
 * alignment, as a member does. The block ends with its last parameter, without the record's tail padding.
 */
export function parameterBlockOf(view: View, kernel: FunctionDefinition): RecordType | Unresolved {
  return cached(
    cached(blocks, view, () => new Map()),
    kernel,
    () => blockOf(signatureIn(kernel, view)),
  );
}

export function blockOf({ kernel, parameters, assumed = NO_ASSUMPTIONS }: Signature): RecordType | Unresolved {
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

import { stringValue } from "../../expressions/literals";
import { readQualifiedName } from "../../expressions/names";
import { ifCertain } from "../../model/certainty";
import { findOutsideBrackets, insideBrackets, isCloser, splitAtCommas, type Token } from "../../model/token";
import { recordIn, type Type, withoutAliases } from "../../model/types";
import type { View } from "../../workspace/view";
import { type DriverArgument, driverArgumentsIn } from "./driver-launches";
import { Handles, type Placed, variableBefore } from "./handles";
import type { Passage } from "./passages";

/** What the host passes as a kernel's argument, by value or in a buffer. */
export interface Argument {
  readonly kernel: string;
  readonly index: number;
  readonly type: Type;
}

const MAKES_KERNEL = /^(clCreateKernel|Kernel)$/;
const MAKES_BUFFER = /^(clCreateBuffer|Buffer)$/;
export const NAMES_KERNELS = /clCreateKernel|cl::Kernel|(cu|hip)ModuleGetFunction/;

/** Follows each `clSetKernelArg` or `setArg` back to the kernel's name, and to the type that measures what is passed. */
export function argumentsIn(passages: readonly Passage[], view: View): Argument[] {
  const tracer = new LaunchTracer(new Handles(passages, view), view);
  return [
    ...passages.flatMap((passage) => passage.tokens.flatMap((_, at) => tracer.argumentAt(passage, at) ?? [])),
    ...driverArgumentsIn(passages).flatMap((argument) => tracer.driverArgument(argument) ?? []),
  ];
}

class LaunchTracer {
  constructor(
    private readonly handles: Handles,
    private readonly view: View,
  ) {}

  argumentAt(passage: Passage, at: number): Argument | undefined {
    const { tokens } = passage;
    const call = tokens[at]?.text ?? "";
    if (!/^(clSetKernelArg(SVMPointer)?|setArg)$/.test(call) || tokens[at + 1]?.text !== "(") return undefined;
    const placed = (part: readonly Token[] = []): Placed => ({ passage, at, tokens: part });
    const written = splitAtCommas(insideBrackets(tokens, at + 1));
    const [handle, position = [], ...rest] = call === "setArg" ? [variableBefore(tokens, at - 1), ...written] : written;
    const [name] = this.argumentsOfMaker(MAKES_KERNEL, placed(handle))?.[1]?.tokens ?? [];
    const index = ifCertain(() => this.view.semantics.count(position, passage.scopeAt(at)));
    if (name?.kind !== "string" || index === undefined) return undefined;

    const value = rest.at(-1) ?? [];
    const buffer = this.argumentsOfMaker(
      MAKES_BUFFER,
      placed(value.slice(value.findIndex(({ text }) => text === "&") + 1)),
    );
    let type: Type | undefined;
    if (buffer) type = this.measuredType(buffer[2]) ?? this.pointeeOf(buffer[3]);
    else if (rest.length === 2) type = this.measuredType(placed(rest[0]));
    else type = call === "setArg" ? this.typeOf(placed(value)) : this.pointeeOf(placed(value));
    return type && { kernel: stringValue(name), index, type };
  }

  /** Only records count, since a device pointer is itself a number. */
  driverArgument({ kernel, index, value, size }: DriverArgument): Argument | undefined {
    const type = size ? this.measuredType(size) : this.typeOf(value);
    return type && recordIn(type) && { kernel, index, type };
  }

  /** The arguments of the call that made a handle. */
  private argumentsOfMaker(maker: RegExp, handle: Placed): Placed[] | undefined {
    const value = this.handles.valueOf(handle);
    const callee = value && readQualifiedName(value.tokens, 0);
    if (!value || !callee || !maker.test(callee.name.name)) return undefined;
    return splitAtCommas(insideBrackets(value.tokens, callee.end)).map((tokens) => ({ ...value, tokens }));
  }

  /** The type in `n * sizeof(T)`, or in a variable that holds that. A sum may be a header and a payload, so it names none. */
  private measuredType(written: Placed | undefined): Type | undefined {
    const size = written && (this.handles.valueOf(written) ?? written);
    const tokens = size?.tokens ?? [];
    const start = tokens.findIndex(({ text }) => text === "sizeof");
    if (!size || start < 0 || tokens.findLastIndex(({ text }) => text === "sizeof") !== start) return undefined;
    if (findOutsideBrackets(tokens, 0, ({ text }) => /^(\+|\/|\+=)$/.test(text)) < tokens.length) return undefined;
    const end = findOutsideBrackets(tokens, start + 2, (token) => token.text === "*" || isCloser(token));
    const operand = tokens[start + 1]?.text === "(" ? insideBrackets(tokens, start + 1) : tokens.slice(start + 1, end);
    return this.typeOf({ ...size, tokens: operand });
  }

  private pointeeOf(pointer: Placed | undefined): Type | undefined {
    const type = pointer && withoutAliases(this.typeOf(pointer));
    return type?.kind === "pointer" ? type.pointee() : type?.kind === "array" ? type.element : undefined;
  }

  private typeOf({ passage, at, tokens }: Placed): Type {
    return this.view.semantics.typeOf({ kind: "typeof", operand: tokens }, passage.scopeAt(at));
  }
}

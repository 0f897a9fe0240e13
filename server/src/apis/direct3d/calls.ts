import { INT } from "../../extract/csharp/types";
import type { Call, Expression } from "../../index/summary";
import { type BufferStep, valuesOfMember } from "../../link/blocks/buffers";
import type { FunctionCode } from "../../link/blocks/function-code";
import type { TransferModel } from "../../link/blocks/handovers";

const ROOT_CONSTANTS = /^Set(?:Compute|Graphics)Root32BitConstant(s?)$/;

/** Direct3D's calls in C++, in SharpDX and in Vortice. */
export const direct3dTransfers: TransferModel = {
  words: /Root32BitConstant|UpdateSubresource/,
  bufferWords: /CreateBuffer|UpdateSubresource/,

  transferOf(name, { args }) {
    const [, plural] = ROOT_CONSTANTS.exec(name) ?? [];
    const [slot, second, third, fourth] = args;
    if (plural === "s" && args.length === 4)
      return { kind: "root", slot, size: inBytes(second), data: third, offset: inBytes(fourth) };
    // Vortice's generic forms take the data by reference, or as a span.
    if (plural !== undefined) return { kind: "root", slot, data: second, offset: inBytes(third) };
    if (name !== "UpdateSubresource") return undefined;
    // C++ takes the resource first, and the bindings for C# the data.
    if (args.length === 6 && third?.kind !== "address") return { kind: "buffer", data: fourth };
    return args.length === 2 ? { kind: "buffer", data: slot } : undefined;
  },

  bufferStepsIn: (code) => code.expressions.flatMap((each) => (each.kind === "call" && stepOf(each, code)) || []),
};

/** Root constants are counted in 32-bit values. */
function inBytes(count: Expression | undefined): Expression | undefined {
  return count && { kind: "operation", operator: "*", operands: [count, { kind: "number", value: 4, type: INT }] };
}

function stepOf({ name, args, place }: Call, code: FunctionCode): BufferStep | undefined {
  const sizes = name === "CreateBuffer" && args.length === 3 ? valuesOfMember(args[0], "ByteWidth", code) : [];
  // One description often serves several buffers in turn, and each then counts with the largest size.
  if (sizes.length > 0) return { kind: "buffer", objects: [args[2]], sizes, place };
  const isWhole = name === "UpdateSubresource" && args.length === 6 && args[2]?.kind !== "address";
  return isWhole ? { kind: "fill", objects: [args[0]], data: args[3], sizes: [], place } : undefined;
}

export const DIRECT3D_WORDS = /\bI?D3D1[012]\w|\bD3DCompile|\b(?:SharpDX|Vortice\.Direct3D|SlimDX|Silk\.NET\.Direct3D)/;

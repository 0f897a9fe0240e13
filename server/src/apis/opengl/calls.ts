import type { TransferModel } from "../../link/blocks/handovers";
import { openglBufferSteps } from "./buffers";

/** OpenGL's calls in C, in OpenTK and in Silk.NET. The last has forms that take a span in place of a size and data. */
export const openglTransfers: TransferModel = {
  words: /Buffer(Sub)?Data|BufferStorage/,
  bufferWords: /BindBufferRange|Buffer(Sub)?Data|BufferStorage/,
  bufferStepsIn: openglBufferSteps,

  transferOf(name, { args }) {
    if (/^(gl)?(Named)?Buffer(Data|Storage)(ARB|EXT)?$/.test(name)) {
      if (args.length === 4) return { kind: "buffer", size: args[1], data: args[2] };
      if (args.length === 3) return { kind: "buffer", data: args[1] };
    }
    if (/^(gl)?(Named)?BufferSubData(ARB|EXT)?$/.test(name)) {
      if (args.length === 4) return { kind: "part", offset: args[1], size: args[2], data: args[3] };
      if (args.length === 3) return { kind: "part", offset: args[1], data: args[2] };
    }
    return undefined;
  },
};

export const OPENGL_WORDS = /\bgl[A-Z]\w+\s*\(|\bGL(?:uint|enum)\b|\bOpenTK\.Graphics\b|\bSilk\.NET\.OpenGL/;

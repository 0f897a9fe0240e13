import type { TransferModel } from "../../link/blocks/handovers";
import { vulkanBufferSteps } from "./buffers";

/** Vulkan's calls in C, in `vulkan.hpp` and in the bindings for C#. */
export const vulkanTransfers: TransferModel = {
  words: /[pP]ushConstant|[uU]pdateBuffer/,
  bufferWords: /MapMemory|BindBufferMemory|DescriptorBufferInfo|\.range\b/,
  bufferStepsIn: vulkanBufferSteps,

  transferOf(name, { args }) {
    if (/^(vk)?CmdPushConstants$/.test(name) && args.length === 6)
      return { kind: "push", offset: args[3], size: args[4], data: args[5] };
    if (name === "pushConstants" && args.length === 5)
      return { kind: "push", offset: args[2], size: args[3], data: args[4] };
    if (name === "pushConstants" && args.length === 4) return { kind: "push", offset: args[2], data: args[3] };
    if (/^(vk)?CmdUpdateBuffer$/.test(name) && args.length === 5)
      return { kind: "part", offset: args[2], size: args[3], data: args[4] };
    return undefined;
  },
};

export const VULKAN_WORDS = /\bVk[A-Z]\w|\bvk(?:[A-Z]\w|::)|\bSilk\.NET\.Vulkan\b/;

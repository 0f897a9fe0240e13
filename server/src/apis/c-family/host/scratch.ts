import type { Source } from "../../../model/source";
import { scanText, wordPattern } from "../../../workspace/text-scan";

const CALL = /([\w:]+)(\s+\w+)?\s*\(/g;
const NOT_A_TRANSFER =
  /^(sizeof|if|while|for|return|assert|\w*printf|\w*(MIN|MAX|min|max)|\w*(CHECK|[cC]heck|ERR|[eE]rr)\w*|cl(Release|Retain)\w+|clSetKernelArg|setArg|clEnqueueFillBuffer)$/;
const ALLOCATES_ON_DEVICE = /buffer|scratch|local|allocate/i;
const TRANSFERS = /write|read|copy|map|upload|download|HOST_PTR/i;

/**
 * Whether every `sizeof` of a type only sizes memory on the device. Any call that might move data, given that size or
 * a variable which is set from it, says otherwise.
 */
export function onlySizesDeviceMemory(sources: Iterable<Source>, typeNames: readonly string[]): boolean {
  for (const source of sources) {
    const statements = scanText(source).code.split(/[;{}]/);
    const names = new Set(typeNames);
    for (const name of names) {
      const pattern = new RegExp(wordPattern(name));
      for (const statement of statements.filter((each) => each.includes(name) && pattern.test(each))) {
        // A function's heading names a parameter, and calls nothing.
        if (/^\s*(\w+[\s*]+)+\w+\s*\([^=]*\)\s*$/.test(statement.slice(0, 400)) && !/return|else/.test(statement))
          continue;
        const callees = Array.from(statement.matchAll(CALL), ([, callee = "", second]) =>
          /Buffer$/.test(callee) ? callee : (second?.trim() ?? callee),
        );
        const isHarmless = (callee: string): boolean =>
          NOT_A_TRANSFER.test(callee) || (ALLOCATES_ON_DEVICE.test(callee) && !TRANSFERS.test(callee));
        if (statement.includes("HOST_PTR") || !callees.every(isHarmless)) return false;
        const [, assigned, constructed] = /(\w+)\s*=[^=]|Buffer\s+(\w+)\s*\(/.exec(statement) ?? [];
        const variable = assigned ?? constructed;
        if (variable && !/SetKernelArg|setArg|Release|Retain|^\s*(for|if|while)\b/.test(statement)) names.add(variable);
      }
    }
  }
  return true;
}

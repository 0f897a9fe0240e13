/** In `[[right|wrong]]`, the second text gives a project one fault. `index` picks the first or the second, from 1. */
export const versionOf = (code, index) => code.replace(/\[\[(.*?)\|(.*?)\]\]/gs, (...groups) => groups[index]);

import { isLibraryHeader } from "../../flow/routines";
import { scanText, wordPattern } from "../../workspace/text-scan";
import type { Misalignment } from "./misalignments";

const HIGHER_INDEX = /^(thread|block)Idx\.([yz])$/;
const LAUNCH = /(\w+)\s*(?:<[^;<>]{0,200}>\s*)?<<<([^;]{1,400}?)>>>/g;
const MAY_DECLARE_EXTENTS = /\b(?:dim3|auto)[\s&]+(?=([^;]{1,400}))/g;

/** Whether a fault turns on an index such as `threadIdx.y`, which each launch in sight leaves at zero. */
export function turnsOnUnusedDimension({ witness, root, view }: Misalignment): boolean {
  const [, level, axis = ""] = HIGHER_INDEX.exec(witness ?? "") ?? [];
  if (!level) return false;
  const own = view.unit.sources.filter(({ file }) => !isLibraryHeader(file));
  const code = own.map((source) => scanText(source).code).join(";");
  // Any kernel of the file may call a helper.
  const launches = [...code.matchAll(LAUNCH)].filter(([, name]) => !root.definition.isKernel || name === root.name);
  const extents = launches.map(([, , settings = ""]) => itemsOf(settings)[level === "block" ? 0 : 1] ?? "");
  return extents.length > 0 && extents.every((extent) => isOneAlong(axis, extent, code));
}

function isOneAlong(axis: string, extent: string, code: string): boolean {
  const isOneIn = (list: string): boolean => (itemsOf(list)["xyz".indexOf(axis)] ?? "1") === "1";
  const list = /^(?:dim3\s*[({]|\{)(.*)[)}]$/s.exec(extent)?.[1];
  if (list !== undefined) return isOneIn(list);
  // A number makes one dimension, so only what may be a `dim3` is looked into.
  const declarators = [...code.matchAll(MAY_DECLARE_EXTENTS)].flatMap(([, all = ""]) => itemsOf(all));
  return (extent.match(/[A-Za-z_]\w*/g) ?? []).every((word) => {
    const isSet = new RegExp(`${wordPattern(word)}\\s*\\.\\s*${axis}\\s*[*+]?=[^=]`).test(code);
    const own = declarators.filter((declarator) => /^\w+/.exec(declarator)?.[0] === word);
    const lists = own.map((declarator) => /^\w+\s*(?:=\s*(?:dim3\s*)?)?[({]([^{]*)[)}]$/.exec(declarator)?.[1]);
    return word !== "dim3" && !isSet && lists.every((each) => each !== undefined && isOneIn(each));
  });
}

/** The parts of a text between its outermost commas. */
function itemsOf(text: string): string[] {
  const items = [""];
  let depth = 0;
  for (const char of text) {
    depth += Number("([{".includes(char)) - Number(")]}".includes(char));
    if (char === "," && depth === 0) items.push("");
    else items[items.length - 1] += char;
  }
  return items.map((item) => item.trim());
}

import { groupBy } from "../model/collections";

/** JSON for a file that is committed: an object or list that holds no object is one line, so that a diff shows one fact a line. */
export function storedJson(value: unknown): string {
  const write = (part: unknown, indent: string): string => {
    if (typeof part !== "object" || part === null) return JSON.stringify(part);
    const isList = Array.isArray(part);
    const entries = Object.entries(part).filter(([, each]) => each !== undefined);
    const items = entries.map(([key, each]) => (isList ? "" : `${JSON.stringify(key)}: `) + write(each, `${indent}  `));
    if (entries.every(([, each]) => typeof each !== "object" || (part !== value && isListOfText(each))))
      return isList ? `[${items.join(", ")}]` : `{ ${items.join(", ")} }`;
    return `${isList ? "[" : "{"}\n${items.map((item) => `${indent}  ${item}`).join(",\n")}\n${indent}${isList ? "]" : "}"}`;
  };
  return `${write(value, "")}\n`;
}

function isListOfText(value: unknown): boolean {
  return Array.isArray(value) && value.every((item) => typeof item === "string");
}

/** By code unit, so that the order is the same in every locale. */
export function sortedBy<Item>(items: readonly Item[], keyOf: (item: Item) => string): Item[] {
  const groups = groupBy(items, keyOf);
  return [...groups.keys()].sort().flatMap((key) => groups.get(key) ?? []);
}

export const NUMBER_STYLES = ["decimal", "hex", "both"] as const;
export type NumberStyle = (typeof NUMBER_STYLES)[number];

export function numberIn(style: NumberStyle, value: number): string {
  const hex = `0x${value.toString(16).toUpperCase()}`;
  if (style === "hex") return hex;
  // Below ten the two say the same.
  return style === "both" && value > 9 ? `${value} (${hex})` : String(value);
}

/** "8 or 16 bytes" */
export function sizesIn(style: NumberStyle, values: readonly number[]): string {
  const sorted = values.toSorted((a, b) => a - b);
  return [...sorted.slice(0, -1).map((each) => numberIn(style, each)), bytesIn(style, sorted.at(-1) ?? 0)].join(" or ");
}

export function bytesIn(style: NumberStyle, value: number): string {
  return `${numberIn(style, value)} ${value === 1 ? "byte" : "bytes"}`;
}

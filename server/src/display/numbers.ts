export const NUMBER_STYLES = ["decimal", "hex", "both"] as const;
export type NumberStyle = (typeof NUMBER_STYLES)[number];

export function numberIn(style: NumberStyle, value: number): string {
  const hex = `0x${value.toString(16).toUpperCase()}`;
  if (style === "hex") return hex;
  // Below ten the two say the same.
  return style === "both" && value > 9 ? `${value} (${hex})` : String(value);
}

export function bytesIn(style: NumberStyle, value: number): string {
  return `${numberIn(style, value)} ${value === 1 ? "byte" : "bytes"}`;
}

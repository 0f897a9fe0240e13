import { stripVTControlCharacters } from "node:util";

/** Keeps text from the user's files from acting on the terminal. */
export function printable(text: string): string {
  return text.replace(/\p{Cc}/gu, "\ufffd");
}

/** Pads cells into columns. Those whose index passes the test are aligned to the right. */
export function table(
  rows: readonly (readonly string[])[],
  alignsRight: (column: number) => boolean = () => false,
): string[] {
  const widthOf = (cell: string): number => stripVTControlCharacters(cell).length;
  const widths: number[] = [];
  for (const row of rows)
    for (const [column, cell] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, widthOf(cell));
  const padded = (cell: string, column: number): string => {
    const space = " ".repeat((widths[column] ?? 0) - widthOf(cell));
    return alignsRight(column) ? space + cell : cell + space;
  };
  return rows.map((row) => row.map(padded).join("  ").trimEnd());
}

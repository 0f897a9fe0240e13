import { roundUp } from "../model/layout";
import type { Box, Side } from "./picture-data";

export const ROW_BITS = 64;
/** Alternatives and open members beyond this many are in the list only. */
export const MOST_LANES = 24;

/** A box at its place in the outermost record. */
export interface Item {
  readonly box: Box;
  /** Such as `inner.x`. It tells the item from the others of its side. */
  readonly path: string;
  readonly startBits: number;
  readonly depth: number;
  readonly isOpen: boolean;
}

/** The part of an item that lies in one row. Bits count from the row's start. */
export interface Piece {
  readonly item: Item;
  readonly from: number;
  readonly to: number;
  readonly lane: number;
  lanes: number;
  readonly isFirst: boolean;
  readonly isLast: boolean;
}

/** A row of the map, or a run of rows in which nothing starts or ends. */
export interface Row {
  readonly index: number;
  readonly count: number;
}

/** A side's boxes in order, each open one followed by what it holds. */
export function itemsOf(side: Side, isOpen: (path: string) => boolean): Item[] {
  const items: Item[] = [];
  const visit = (record: number, holder: Item | undefined): void => {
    for (const box of side.records[record] ?? []) {
      const path = (holder ? `${holder.path}.` : "") + (box.name ?? box.offsetBits);
      const startBits = (holder?.startBits ?? 0) + box.offsetBits;
      const item = { box, path, startBits, depth: holder ? holder.depth + 1 : 0, isOpen: isOpen(path) };
      items.push(item);
      if (item.isOpen && box.holds !== undefined) visit(box.holds, item);
    }
  };
  visit(0, undefined);
  return items;
}

/** One scale of offsets for all the sides. */
export function rowsFor(sides: readonly (readonly Item[])[], cacheLineBytes: number): Row[] {
  const busy = new Set<number>();
  const rowsPerLine = (cacheLineBytes * 8) / ROW_BITS;
  for (const { startBits, box } of sides.flat()) {
    if (box.sizeBits === 0) continue;
    const [first, last] = [Math.floor(startBits / ROW_BITS), Math.floor((startBits + box.sizeBits - 1) / ROW_BITS)];
    // A long member shows the first cache line that starts inside it.
    busy
      .add(first)
      .add(last)
      .add(Math.min(roundUp(first + 1, rowsPerLine), last));
  }
  const rows: Row[] = [];
  let next = 0;
  for (const index of [...busy].sort((a, b) => a - b)) {
    if (index - next > 2) rows.push({ index: next, count: index - next });
    else for (; next < index; next++) rows.push({ index: next, count: 1 });
    rows.push({ index, count: 1 });
    next = index + 1;
  }
  return rows;
}

/** Items that share bytes, as a union's do, or an open member and its own, lie in lanes below one another. */
export function piecesIn({ index, count }: Row, items: readonly Item[]): Piece[] {
  const [rowStart, rowEnd] = [index * ROW_BITS, (index + count) * ROW_BITS];
  const pieces: Piece[] = [];
  const overlapping = (from: number, to: number): Piece[] => pieces.filter((each) => each.from < to && from < each.to);
  for (const item of items) {
    const { startBits } = item;
    const endBits = startBits + item.box.sizeBits;
    if (startBits >= rowEnd || endBits <= rowStart || endBits === startBits) continue;
    const [from, to] = [Math.max(startBits - rowStart, 0), Math.min(endBits - rowStart, ROW_BITS)];
    const lane = overlapping(from, to).reduce((below, each) => Math.max(below, each.lane + 1), 0);
    const ends = { isFirst: startBits >= rowStart, isLast: endBits <= rowEnd };
    if (lane < MOST_LANES) pieces.push({ item, from, to, lane, lanes: 1, ...ends });
  }
  const laneCount = pieces.reduce((most, { lane }) => Math.max(most, lane + 1), 1);
  for (const piece of pieces) {
    const below = overlapping(piece.from, piece.to).filter(({ lane }) => lane > piece.lane);
    piece.lanes = below.reduce((least, { lane }) => Math.min(least, lane), laneCount) - piece.lane;
  }
  return pieces;
}

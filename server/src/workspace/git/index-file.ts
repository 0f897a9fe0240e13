/** Git's index, in versions 2 to 4, as gitformat-index(5) describes it. Damage throws. */

const HEADER_BYTES = 12;
/** An entry's times, device, inode, mode, owner and size. */
const STAT_BYTES = 40;
const HAS_EXTENDED_FLAGS = 0x4000;

interface Index {
  readonly paths: readonly string[];
  /** The extension that names the shared half of a split index. */
  readonly link: Buffer | undefined;
}

/** The paths that the index lists, from the top of the checkout. `read` gives a file of the git folder. */
export function trackedPaths(read: (name: string) => Uint8Array, hashBytes: number): string[] {
  const { paths, link } = parseIndex(read("index"), hashBytes);
  if (!link || link.subarray(0, hashBytes).every((byte) => byte === 0)) return [...paths];
  const shared = parseIndex(read(`sharedindex.${link.toString("hex", 0, hashBytes)}`), hashBytes).paths;
  const deleted = link.length > hashBytes ? bitsSetIn(link.subarray(hashBytes), shared.length) : new Set();
  // An entry that replaces a shared one has no path of its own.
  return [...shared.filter((_, position) => !deleted.has(position)), ...paths.filter(Boolean)];
}

function parseIndex(content: Uint8Array, hashBytes: number): Index {
  const bytes = Buffer.from(content.buffer, content.byteOffset, content.length);
  if (bytes.toString("latin1", 0, 4) !== "DIRC") throw new Error("it is not an index of git");
  const version = bytes.readUInt32BE(4);
  if (version < 2 || version > 4) throw new Error(`its version, ${version}, is not known`);

  const paths: string[] = [];
  let at = HEADER_BYTES;
  let path = Buffer.alloc(0);
  for (let left = bytes.readUInt32BE(8); left > 0; left--) {
    const start = at;
    const flags = bytes.readUInt16BE(start + STAT_BYTES + hashBytes);
    at += STAT_BYTES + hashBytes + (flags & HAS_EXTENDED_FLAGS ? 4 : 2);
    let keptBytes = 0;
    if (version === 4) {
      // The path is the previous one, less some bytes at its end, and then what is written here.
      const dropped = varintAt(bytes, at);
      keptBytes = path.length - dropped.value;
      at = dropped.end;
    }
    const end = bytes.indexOf(0, at);
    if (end < 0 || keptBytes < 0) throw new Error("it is damaged");
    path = Buffer.concat([path.subarray(0, keptBytes), bytes.subarray(at, end)]);
    paths.push(path.toString());
    at = version === 4 ? end + 1 : start + 8 * Math.ceil((end + 1 - start) / 8);
  }

  while (at + 8 <= bytes.length - hashBytes) {
    const end = at + 8 + bytes.readUInt32BE(at + 4);
    if (bytes.toString("latin1", at, at + 4) === "link") return { paths, link: bytes.subarray(at + 8, end) };
    at = end;
  }
  return { paths, link: undefined };
}

/** Seven bits a byte, the highest first. Each further byte also adds one, so that a number has one spelling. */
function varintAt(bytes: Buffer, start: number): { value: number; end: number } {
  let value = -1;
  for (let at = start; ; at++) {
    const byte = bytes.readUInt8(at);
    value = (value + 1) * 128 + (byte & 0x7f);
    if (byte < 0x80) return { value, end: at + 1 };
  }
}

/** An EWAH bitmap: each marker word gives a run of equal words, and the number of literal words that follow. */
function bitsSetIn(bitmap: Buffer, mostBits: number): Set<number> {
  const bits = new Set<number>();
  const wordAt = (index: number): bigint => bitmap.readBigUInt64BE(8 + 8 * index);
  let position = 0;
  for (let index = 0; index < bitmap.readUInt32BE(4); ) {
    const marker = wordAt(index++);
    const runEnd = position + 64 * Number((marker >> 1n) & 0xffffffffn);
    if (marker & 1n) for (; position < Math.min(runEnd, mostBits); position++) bits.add(position);
    position = runEnd;
    for (let literals = Number(marker >> 33n); literals > 0; literals--) {
      const word = wordAt(index++);
      for (let bit = 0n; bit < 64n; bit++, position++) if ((word >> bit) & 1n) bits.add(position);
    }
  }
  return bits;
}

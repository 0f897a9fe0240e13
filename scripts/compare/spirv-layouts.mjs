// Reads the offsets and strides that a compiler wrote into a SPIR-V module.

const HEADER_WORDS = 5;
const OP = { name: 5, array: 28, runtimeArray: 29, struct: 30, decorate: 71, memberDecorate: 72 };
const DECORATION = { arrayStride: 6, matrixStride: 7, offset: 35 };

/** For each name of a struct type that has offsets, its members: `offset`, `stride`, `matrixStride`, and `members` of what it holds. */
export function spirvLayouts(bytes) {
  const words = new Uint32Array(bytes.buffer.slice(bytes.byteOffset, bytes.byteOffset + bytes.length));
  const [names, structs, elements, decorations] = [new Map(), new Map(), new Map(), new Map()];
  for (let at = HEADER_WORDS; at < words.length; at += words[at] >>> 16) {
    const [id, ...rest] = words.subarray(at + 1, at + (words[at] >>> 16));
    const op = words[at] & 0xffff;
    if (op === OP.name) names.set(id, Buffer.from(Uint32Array.from(rest).buffer).toString().split("\0")[0]);
    if (op === OP.struct) structs.set(id, rest);
    if (op === OP.array || op === OP.runtimeArray) elements.set(id, rest[0]);
    if (op === OP.decorate) decorations.set(`${id} ${rest[0]}`, rest[1]);
    if (op === OP.memberDecorate) decorations.set(`${id} ${rest[0]} ${rest[1]}`, rest[2]);
  }
  const membersOf = (id) =>
    structs.get(id)?.map((type, index) => ({
      offset: decorations.get(`${id} ${index} ${DECORATION.offset}`),
      stride: decorations.get(`${type} ${DECORATION.arrayStride}`),
      matrixStride: decorations.get(`${id} ${index} ${DECORATION.matrixStride}`),
      members: () => membersOf(elements.get(type)),
    }));
  return new Map([...structs.keys()].map((id) => [names.get(id), membersOf(id)]));
}

// Asks nvcc's device pass for layouts, by reading an array of sizes and offsets out of the PTX that it writes.
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import path from "node:path";

/** For each record's name: its size, its alignment, and the offset of each member of its own but the bit-fields. */
export function nvccLayouts(nvcc, flags, source, records, folder) {
  const askedOf = ({ members }) => members.filter(({ isBitField }) => !isBitField).map(({ name }) => name);
  const questions = records.flatMap((record) => [
    `sizeof(${record.type})`,
    `alignof(${record.type})`,
    ...askedOf(record).map((name) => `offsetof(${record.type}, ${name})`),
  ]);
  const [input, output] = ["oracle.cu", "oracle.ptx"].map((name) => path.join(folder, name));
  writeFileSync(input, `${source}\n__device__ unsigned answers[] = { ${questions.join(",\n")}, 1 };\n`);
  execFileSync(nvcc, [...flags, "-w", "-ptx", input, "-o", output]);
  const bytes = Buffer.from(
    JSON.parse(`[${/answers\[\d+\] = \{([^}]*)\}/.exec(readFileSync(output, "utf8"))[1]}, 0, 0, 0]`),
  );
  let position = 0;
  const next = () => bytes.readUInt32LE(4 * position++);
  return new Map(
    records.map((record) => {
      const [size, align] = [next(), next()];
      return [record.name, { size, align, places: askedOf(record).map((name) => `${name}@${next() * 8}`) }];
    }),
  );
}

/** The `structlens` command. Compiling the program would take a third of a small run, so the build keeps V8's bytecode. */
import { readFileSync } from "node:fs";
import path from "node:path";
import { Script } from "node:vm";

const program = path.join(__dirname, "program.js");

// Another version of Node rejects the bytecode, and compiles the source as usual.
export const script = new Script(`(function (require, __filename, __dirname) {${readFileSync(program, "utf8")}\n})`, {
  filename: program,
  cachedData: readFileSync(path.join(__dirname, "program.bytecode")),
});
script.runInThisContext()(require, program, __dirname);

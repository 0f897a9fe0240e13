// Runs the built command line a few times, and saves the bytecode of every function that was needed. See lsp/bytecode.ts.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import path from "node:path";
import v8 from "node:v8";

// Bytecode is good only under the flags that it was saved with, and it is loaded before the program sets any.
v8.setFlagsFromString = () => {};
const file = new URL("../dist/program.bytecode", import.meta.url);

const inputs = ["examples", "scripts/warm-up.cu"];
const require = createRequire(import.meta.url);
process.argv.splice(2, Number.POSITIVE_INFINITY, "check", ...inputs);
const { script } = require("../dist/cli.js");
process.once("beforeExit", () => {
  if (process.exitCode > 1) return;
  process.argv.splice(2, Number.POSITIVE_INFINITY, "layout", ...inputs, "--format", "json");
  const program = require.resolve("../dist/program.js");
  script.runInThisContext()(require, program, path.dirname(program));
});
process.on("exit", () => {
  writeFileSync(file, script.createCachedData());
  // The examples have faults, and 1 says so.
  if (process.exitCode === 1) process.exitCode = 0;
});

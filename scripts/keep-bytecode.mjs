// Runs the built command line once, and saves the bytecode of every function that the run needed. See cli/launch.ts.
import { writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import v8 from "node:v8";

// Bytecode is good only under the flags that it was saved with, and it is loaded before the program sets any.
v8.setFlagsFromString = () => {};
const file = new URL("../dist/program.bytecode", import.meta.url);
writeFileSync(file, "");
const { script } = createRequire(import.meta.url)("../dist/cli.js");
process.on("exit", () => {
  writeFileSync(file, script.createCachedData());
  // The examples have faults, and 1 says so.
  if (process.exitCode === 1) process.exitCode = 0;
});

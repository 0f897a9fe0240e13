/** The `structlens` command. Compiling the program would take a third of a small run, so the build keeps V8's bytecode. */
import path from "node:path";
import { runWithBytecode } from "../lsp/bytecode";

// An editor's call needs none of the program, whose loading would only put off the first hover.
const isServer = /^lsp( --stdio)?( --clientProcessId[= ]\d+)?$/.test(process.argv.slice(2).join(" "));
if (isServer) require(path.join(__dirname, "server.js"));

export const script = isServer ? undefined : runWithBytecode("program");

/** The `structlens` command. It is a bundle of its own, since Node caches only the code that is loaded after it. */
import path from "node:path";
import { useCompileCache } from "../lsp/compile-cache";

// An editor's call needs none of the program, whose loading would only put off the first hover.
const isServer = /^lsp( --stdio)?( --clientProcessId[= ]\d+)?$/.test(process.argv.slice(2).join(" "));

useCompileCache();
require(path.join(__dirname, isServer ? "server.js" : "program.js"));

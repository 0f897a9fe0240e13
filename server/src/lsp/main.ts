/** The entry of the language server, which speaks over standard input and output. */
import path from "node:path";
import { useCompileCache } from "./compile-cache";
import { startWorker } from "./workers";

useCompileCache();

// That thread loads its engine while this one loads the protocol, which is a bundle of its own for that reason.
const hoverer = startWorker("hoverer");
const { serve }: typeof import("./server") = require(path.join(__dirname, "protocol.js"));
serve(hoverer);

/** The entry of the language server, which speaks over standard input and output. */
import { startWorker } from "./workers";

// The threads load their engines while this one loads the protocol.
const workers = { hoverer: startWorker("hoverer"), checker: startWorker("checker") };
import("./server").then(({ serve }) => serve(workers));

/** The entry of a thread. Each role has bytecode of its own, since all of that is unpacked before anything runs. */
import { workerData } from "node:worker_threads";
import { runWithBytecode } from "./bytecode";

export const script = runWithBytecode("engine", workerData);

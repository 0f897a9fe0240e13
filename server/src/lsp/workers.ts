import path from "node:path";
import { Worker } from "node:worker_threads";
import type { Role } from "./messages";

/** A quarter of what V8 would take. It stays in memory all the time. */
const YOUNG_GENERATION_MB = 12;

/** It loads the engine, and then waits for its `EngineSetup`. */
export function startWorker(role: Role): Worker {
  const worker = new Worker(path.join(__dirname, "engine.js"), {
    workerData: role,
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB },
  });
  // One that dies before it has an owner is started again by that owner.
  return worker.on("error", () => {});
}

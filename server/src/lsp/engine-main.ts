/** The entry of the two threads that analyse. */
import path from "node:path";
import v8 from "node:v8";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { OpenFiles } from "../ide/open-files";
import { Service } from "../service";
import { diskFileSystem } from "../workspace/file-system";
import { Engine } from "./engine";
import { HoverEngine } from "./hover-engine";
import type { EngineSetup, Role } from "./messages";
import { Places } from "./places";

async function start(port: MessagePort, role: Role): Promise<void> {
  const files = new OpenFiles(diskFileSystem);
  const places = new Places(diskFileSystem);
  const service = await Service.start(files, path.join(__dirname, "..", "grammars"));
  port.once("message", (setup: EngineSetup) => {
    if (role === "hoverer") return new HoverEngine(port, service, files, places, setup.capabilities);
    // Left alone, V8 lets the garbage of edits grow to four times what is live before it collects. A flag holds for all
    // threads and makes V8 reject saved bytecode, so it waits until now, when both have loaded theirs.
    v8.setFlagsFromString("--heap-growing-percent=50");
    return new Engine(port, service, files, places, setup);
  });
}

start(parentPort as MessagePort, workerData);

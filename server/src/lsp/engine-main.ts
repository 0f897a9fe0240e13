/** The entry of the two threads that analyse. */
import path from "node:path";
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
  port.once("message", (setup: EngineSetup) =>
    role === "hoverer"
      ? new HoverEngine(port, service, files, places, setup.capabilities)
      : new Engine(port, service, files, places, setup),
  );
}

start(parentPort as MessagePort, workerData);

/** The entry of the thread that analyses. */
import path from "node:path";
import { type MessagePort, parentPort, workerData } from "node:worker_threads";
import { OpenFiles } from "../ide/open-files";
import { Service } from "../service";
import { diskFileSystem } from "../workspace/file-system";
import { Engine } from "./engine";
import type { EngineSetup } from "./messages";
import { Places } from "./places";

const setup: EngineSetup = workerData;
const files = new OpenFiles(diskFileSystem);

Service.start(files, path.join(setup.packageDirectory, "grammars")).then(
  (service) => new Engine(parentPort as MessagePort, service, files, new Places(diskFileSystem), setup),
);

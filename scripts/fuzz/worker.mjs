// Tries each input whose index it is sent, and answers with the fault, if any.
import { parentPort, workerData } from "node:worker_threads";
import { inputAt } from "./mutation.mjs";
import { Bench } from "./trial.mjs";

const { seed, samples, grammars } = workerData;
const bench = await Bench.start(grammars);

parentPort.on("message", (index) => {
  try {
    bench.try(inputAt(seed, index, samples));
    parentPort.postMessage(undefined);
  } catch (error) {
    parentPort.postMessage(error.stack ?? `Thrown and never caught: ${JSON.stringify(error)}`);
  }
});

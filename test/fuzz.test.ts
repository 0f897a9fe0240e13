import { expect, test } from "vitest";
import { inputAt } from "../scripts/fuzz/mutation.mjs";
import { singleSources, wholeProjects } from "../scripts/fuzz/samples.mjs";
import { Bench } from "../scripts/fuzz/trial.mjs";
import { grammars, repository } from "./support/project";

const bench = await Bench.start(grammars);

test.each([
  ["projects", wholeProjects],
  ["single sources", singleSources],
])("damaged %s never crash a layout, a check, a fix or the editor", (_what, samplesIn) => {
  const samples = samplesIn(repository);
  for (let index = 0; index < 60; index++) {
    const input = inputAt(1, index, samples);
    expect(() => bench.try(input), `input ${index}, from ${input.name}`).not.toThrow();
  }
});

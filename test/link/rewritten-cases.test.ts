import { describe, expect, test } from "vitest";
import { randomSource } from "../../scripts/compare/random-records.mjs";
import { checkCases, findingsIn } from "../support/check-cases";
import * as rewrites from "../support/rewrites";

/** For every change on every case: SEED=7 SHARE=1 npx vitest run test/link/rewritten-cases.test.ts */
const SEED = Number(process.env.SEED ?? 1);
const SHARE = Number(process.env.SHARE ?? 0.2);

/** What the findings say, without the places, the quotations and the names of typedefs, which a rewrite changes. */
function verdictsOn(files, options) {
  return findingsIn(files, options)
    .map(({ severity, code, member = "", targets }) => `${severity} ${code} ${member} ${targets}`)
    .sort();
}

describe.each(Object.entries(rewrites))("%s changes no finding", (_what, rewrite) => {
  const sampling = randomSource(SEED + rewrite.name.length);
  const rewritten = checkCases()
    .map((each, index) => ({ ...each, after: rewrite(each.files, randomSource(SEED * 1000 + index)) }))
    .filter(({ files, after }) => Object.keys(after).some((name) => after[name] !== files[name]));
  const sample = rewritten.filter((_, index) => index === 0 || sampling.fraction() < SHARE);

  test.each(sample.map((each) => [each.name, each]))("%s", (_name, { files, after, options }) => {
    expect(verdictsOn(after, options), JSON.stringify(after, undefined, 1).replaceAll("\\n", "\n")).toEqual(
      verdictsOn(files, options),
    );
  });
});

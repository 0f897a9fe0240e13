import { afterEach, describe, expect, test, vi } from "vitest";
import { DeviceKernels } from "../../server/src/apis/c-family/launches/device";
import { CFamilyFacts } from "../../server/src/extract/c-family/facts";
import { CSharpFacts } from "../../server/src/extract/csharp/facts";
import { checkCases, findingsIn } from "../support/check-cases";

const QUESTIONS = [
  "functionsMentioning",
  "functionsAssigning",
  "functionsIn",
  "functionsAnywhere",
  "bodyOf",
  "classOf",
  "extentOf",
];
const LAUNCHES = /SetKernelArg|setArg|LaunchKernel|SetValueArgument|SetMemoryArgument/;

/** Copies every question and every answer, as if the facts came from another thread. Gives the count of answers. */
function cloneFacts() {
  const seen = { count: 0 };
  for (const { prototype } of [CFamilyFacts, CSharpFacts])
    for (const name of QUESTIONS) {
      const ask = prototype[name];
      vi.spyOn(prototype, name).mockImplementation(function (...args) {
        const answer = ask.apply(this, structuredClone(args));
        const copy = structuredClone(answer);
        expect(copy).toStrictEqual(answer);
        seen.count++;
        return copy;
      });
    }
  const { portsOf } = DeviceKernels.prototype;
  vi.spyOn(DeviceKernels.prototype, "portsOf").mockImplementation(function (...args) {
    const ports = portsOf.apply(this, args);
    expect(structuredClone(ports)).toStrictEqual(ports);
    return ports;
  });
  return seen;
}

afterEach(() => vi.restoreAllMocks());

describe("facts survive structuredClone, and give the same findings", () => {
  const cases = checkCases().filter(({ files }) => Object.values(files).some((text) => LAUNCHES.test(text)));

  test.each(cases.map((each) => [each.name, each]))("%s", (_name, { files, options }) => {
    const usual = findingsIn(files, options);
    const seen = cloneFacts();
    expect(findingsIn(files, options)).toEqual(usual);
    expect(seen.count).toBeGreaterThan(0);
  });
});

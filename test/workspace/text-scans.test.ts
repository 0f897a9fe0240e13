import { describe, expect, test } from "vitest";
import { mayMatter, withoutScans } from "../../server/src/workspace/text-scan";
import { checkCases, findingsIn } from "../support/check-cases";

test("the switch holds only for the work that it is given", () => {
  expect(withoutScans(() => mayMatter(() => false))).toBe(true);
  expect(mayMatter(() => false)).toBe(false);
});

describe("turning the text scans off changes no finding", () => {
  test.each(checkCases().map((each) => [each.name, each]))("%s", (_name, { files, options }) => {
    expect(withoutScans(() => findingsIn(files, options))).toEqual(findingsIn(files, options));
  });
});

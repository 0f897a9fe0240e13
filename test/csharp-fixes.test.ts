import { expect, test } from "vitest";
import { FIXES } from "./support/csharp-fixes.mjs";
import { HOSTS } from "./support/csharp-hosts.mjs";
import { check, fixed } from "./support/project";

test.each(FIXES)("a fix for $name", ({ files, before, after }) => {
  expect(fixed({ ...files, "A.cs": before })["A.cs"]?.toString()).toBe(after);
});

test("a fix keeps line ends and UTF-16", () => {
  const [{ files, before, after }] = FIXES;
  const encoded = (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le");
  expect(fixed({ ...files, "A.cs": encoded(before) })["A.cs"]).toEqual(encoded(after));
});

/** For each finding that has an edit, "safe" or what stands in its way. */
function verdicts(project) {
  return check(project).findings.flatMap(({ fixable, unsafeFix }) => (fixable ? "safe" : (unsafeFix?.reason ?? [])));
}

test.each(HOSTS)("the verdict on a host: $name", ({ files, risk = "safe" }) => {
  expect([...new Set(verdicts(files))]).toEqual([expect.stringContaining(risk)]);
});

import { expect, test } from "vitest";
import { check } from "../support/project";

test("a kernel string past the limit is named, and the file's other kernels are checked", () => {
  const kernel = (name) => `"typedef struct { int a; float4 b; } S; kernel void ${name}(global S *s) { s[1] = s[0]; }"`;
  const { findings, problems } = check({
    "k.c": `const char *large = ${kernel("large")} "${" ".repeat(2e6)}";
      const char *small = ${kernel("small")};
      typedef struct { int a; float b[4]; } S; S all[2];`,
  });
  expect(problems).toEqual([{ file: "k.c", reason: "line 1: a string has more than 2000000 characters" }]);
  expect(findings).toMatchObject([{ code: "unread-source" }, { code: "layout-mismatch", member: "b" }]);
});

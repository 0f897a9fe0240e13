import { expect, test } from "vitest";
import { sizes } from "../support/project";

const inCpp = (text) => sizes(text, { file: "a.cpp" }).S;
const resultOf = (body) => inCpp(`constexpr int f(int n) { ${body} } struct S { char c[f(1)]; };`);

// Each size is clang 19's for x86_64-linux.
test("__has_cpp_attribute gives the attribute's date", () => {
  const text = `#if __has_cpp_attribute(no_unique_address) >= 201803L
    #define OVERLAPS [[no_unique_address]]
    #else
    #define OVERLAPS
    #endif
    struct E {}; struct S { OVERLAPS E e; int i; };`;
  expect(inCpp(text)).toBe("4/4");
});

test("only a statement that does nothing is passed over", () => {
  expect(resultOf("int fallthrough = 1; n += fallthrough; (void)n; return n;")).toBe("2/1");
  expect(resultOf("switch (n) { case 1: n += 2; [[fallthrough]]; default: n++; } return n;")).toBe("4/1");
  expect(resultOf("(void)++n; return n;")).toMatch(/void/);
  expect(resultOf("switch (n) { { case 1: return 5; } default: return 1; }")).toMatch(/inside a block/);
});

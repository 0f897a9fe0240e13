import { expect, test } from "vitest";
import { sizes } from "../support/project";

test.each(["1.5", "2.0"])("a shift by %s is no constant", (count) => {
  expect(sizes(`struct S { char a[1 << ${count}]; };`)).toEqual({ S: expect.stringMatching(/not known until/) });
});

test("a constexpr function that repeats its calls is run once for each", () => {
  const text = `constexpr long long fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }
    template <int K> constexpr long long times(int n) { return n < 2 ? n * K : times<K>(n - 1) + times<K>(n - 2); }
    constexpr long long both(int n) { return times<1>(n) + times<2>(n); }
    struct A { char a[fib(80) % 1000]; }; struct B { char a[both(80) % 1000]; };`;
  expect(sizes(text, { file: "a.cpp" })).toEqual({ A: "685/1", B: "55/1" });
});

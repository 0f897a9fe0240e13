import { expect, test } from "vitest";
import { sizes } from "../support/project";

const PROBE = "struct S { char c[sizeof(v)]; };";
const sizeIn = (text, file = "a.cpp") =>
  sizes(`struct B { int a[3]; }; typedef float Row[4]; short v;\n${text.replace("@", PROBE)}`, { file }).S;

// The size of `v` at the `@`, on x86_64-linux.
test.each([
  ["an array parameter", "void f(float v[4]) { @ }", "8/1"],
  ["a parameter of an array's typedef", "void f(Row v) { @ }", "8/1"],
  ["a loop's variable", "void f() { for (struct B v = {0}; ; ) { @ } }", "12/1"],
  ["a loop's variable after the loop", "void f() { for (struct B *v = 0; ; ) if (v) g(); else { g(); } @ }", "2/1"],
])("%s, in C and C++", (_what, text, size) => {
  expect([sizeIn(text, "a.c"), sizeIn(text)]).toEqual([size, size]);
});

test.each([
  ["a lambda's parameter", "void f() { auto g = [](int n, B v) { @ }; }", "12/1"],
  ["a lambda's parameter after it", "void f() { run([&](B v) { }); @ }", "2/1"],
  ["a condition's variable", "void f() { if (B *v = get()) { @ } }", "8/1"],
  ["a condition that only looks like one", "void f(int a) { if (a & v) { @ } }", "2/1"],
  ["what is caught", "void f() { try { } catch (B &v) { @ } }", "12/1"],
  ["a deduced reference", "void f(B b) { auto &v = b; @ }", "12/1"],
  ["a deduced pointer", "void f(B b) { const auto *v = &b; @ }", "8/1"],
  ["an element of a range", "void f() { B all[2]; for (auto &v : all) { @ } }", "12/1"],
])("%s", (_what, text, size) => {
  expect(sizeIn(text)).toBe(size);
});

test.each([
  ["a capture", "void f(B w) { auto g = [v = w] { @ }; }"],
  ["a structured binding", "void f() { const auto &[v, i] = get(); @ }"],
])("%s hides the outer name", (_what, text) => {
  expect(sizeIn(text)).toMatch(/does not deduce/);
});

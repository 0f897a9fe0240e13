import { expect, test } from "vitest";
import { check } from "../support/project";

// clang 19 refuses the first kind for x86_64-pc-windows-msvc alone, and takes the second on every target.
const TEMPLATE = "template <class T> struct Word { T value; static_assert(sizeof(T) == 8); };\n";
const messages = (rest) => check({ "a.cpp": TEMPLATE + rest }).findings.map(({ message }) => message);

test.each([
  ["a variable", "Word<long> one;"],
  ["a member, through an alias", "using W = Word<long>; struct S { W words[2]; };"],
  ["a base of another instance", "template <class T> struct D : Word<T> {}; void f() { D<long> d; }"],
  ["a parameter", "void f(Word<long> w) {}"],
])("a template's assertion is tried for %s", (_what, rest) => {
  expect(messages(rest)).toEqual([
    "'sizeof(T) == 8' is false on x86_64-windows for 'Word<long>', where sizeof(T) is 4.",
  ]);
});

test.each([
  ["an instance that meets it", "Word<double> one;"],
  ["a pointer, an alias or a declaration", "Word<long> *p; using W = Word<long>; extern W far; void f(W &w) {}"],
  [
    "the branch that is not chosen",
    "#include <type_traits>\nstd::conditional_t<sizeof(long) == 8, Word<long>, Word<long long>> one;",
  ],
  ["a specialisation that may be in a missing header", '#include "word_char.h"\nWord<char> one;'],
])("it draws nothing for %s", (_what, rest) => {
  expect(messages(rest)).toEqual([]);
});

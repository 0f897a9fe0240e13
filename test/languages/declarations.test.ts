import { expect, test } from "vitest";
import { sizes } from "../support/project";

const inCpp = (text) => sizes(text, { file: "a.cpp" }).S;
const DETECTOR = "template <class...> using Void = void; template <class T, class = void> struct A { char c; };";

// Each size is clang 19's for x86_64-linux.
test.each([
  [
    "an array that is passed by value decays",
    `template <class T> constexpr int width(T) { return sizeof(T); } struct S { char c[width("abc")]; };`,
    "8/1",
  ],
  [
    "one that is passed by reference does not",
    "template <class T> constexpr int width(T &&) { return sizeof(T); } int a[5]; struct S { char c[width(a)]; };",
    "20/1",
  ],
  [
    "a choice between two enums is an int",
    "enum E : char { A }; enum F : char { B }; struct S { char c[sizeof(true ? A : B)]; };",
    "4/1",
  ],
  [
    "an enumerator converts for the only function of a name",
    "namespace n { enum E { A = 3 }; } constexpr int twice(int x) { return 2 * x; } struct S { char c[twice(n::A)]; };",
    "6/1",
  ],
  [
    "a pointer to a reference rules a specialisation out",
    `${DETECTOR} template <class T> struct A<T, Void<T *>> { int c; }; struct S { A<int &> a; };`,
    "1/1",
  ],
  [
    "so does a reference to void",
    `${DETECTOR} template <class T> struct A<T, Void<T &>> { int c; }; struct S { A<void> a; };`,
    "1/1",
  ],
  [
    "so does an array of either",
    `${DETECTOR} template <class T> struct A<T, Void<T[2]>> { int c; }; struct S { A<void> a; A<int &> b; };`,
    "2/1",
  ],
  [
    "an alignment on a type that has it anyway",
    "using V = float __attribute__((vector_size(16), aligned(16))); struct S { char c; V v; };",
    "32/16",
  ],
  ["a label and a number after push", "#pragma pack ( push , outer , 2 )\nstruct S { char c; int i; };", "6/2"],
])("%s", (_, text, expected) => expect(inCpp(text)).toBe(expected));

test.each([
  [
    "an overload that is defined after the call",
    "constexpr int f(long) { return 2; } struct S { char c[f(1)]; }; constexpr int f(int) { return 1; }",
    /which 'f'/,
  ],
  [
    "an overload in an argument's namespace",
    "namespace n { enum E { A }; constexpr int f(E) { return 4; } } constexpr int f(int) { return 1; } struct S { char c[f(n::A)]; };",
    /which 'f'/,
  ],
  [
    "an operator of a scoped enum",
    "enum class E { A = 1 }; constexpr int operator+(E) { return 9; } struct S { char c[+E::A]; };",
    /overloaded '\+'/,
  ],
  [
    "an assignment through a reference",
    `template <class T> constexpr int set(T &&n) { n = 5; return 0; }
     constexpr int f(int n) { set(n); return n; } struct S { char c[f(3)]; };`,
    /assigns to/,
  ],
  [
    "a static member that is specialised",
    `template <class T> struct R { static constexpr int n = 1; }; template <> constexpr int R<int>::n = 4;
     struct S { char c[R<int>::n]; };`,
    /static member 'n'/,
  ],
  [
    "an empty array that chooses a specialisation",
    `${DETECTOR} template <class T> struct A<T, Void<char[sizeof(T) - 1]>> { int c; }; struct S { A<char> a; };`,
    /no elements/,
  ],
  [
    "a remainder of floats that chooses a specialisation",
    `${DETECTOR} template <class T> struct A<T, Void<decltype(T() % T())>> { int c; }; struct S { A<float> a; };`,
    /floating-point/,
  ],
  ...[
    "struct S { char c; int x[2] [[gnu::aligned(16)]]; };",
    "struct S { char c; int *[[gnu::aligned(16)]] x; };",
    "using A = int __attribute__((aligned(16))); struct S { char c; A x; };",
  ].map((text) => [text, text, /gcc obeys and clang ignores/]),
  ...["((2))", "(1 + 1)", "(push 1)", "(push, 2, outer)", "(1);"].map((form) => [
    `#pragma pack${form}`,
    `#pragma pack${form}\nstruct S { char c; int i; };`,
    /only some compilers obey/,
  ]),
])("%s is unresolved", (_, text, reason) => expect(inCpp(text)).toMatch(reason));

test.each(["c++2b", "gnu++26"])("-std=%s counts as later than C++20", (name) => {
  const text = "struct S { char c[__cplusplus > 202002L ? 2 : 1]; };";
  expect(sizes(text, { file: "a.cpp", others: { "compile_flags.txt": `-std=${name}` } }).S).toBe("2/1");
});

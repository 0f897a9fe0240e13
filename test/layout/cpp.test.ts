import { expect, test } from "vitest";
import { sizes } from "../support/project";

// Each size is clang 19's for x86_64-linux.
test.each([
  ["a constructor with brace initialisers", "struct S { int x, y; S() : x{0}, y{0} {} int z; };", "12/4"],
  [
    "such a constructor outside its class",
    "struct V { int x, y; V(); }; V::V() : x{0}, y{0} {} struct S { int a; };",
    "4/4",
  ],
  [
    "a tagged member with a brace initialiser",
    "struct T { int a; }; struct S { struct T t{}; struct T *p{nullptr}; int b; };",
    "24/8",
  ],
  ["a using-declaration of an operator", "struct B { int a; }; struct S : B { using B::operator=; char c; };", "8/4"],
  ["a function that is one try block", "struct S { S() try : a(1) {} catch (...) {} int a; char b; };", "8/4"],
  [
    "a requires-expression on a template",
    "template <class T> requires requires(T a) { a + a; } struct W { T a; char b; }; using S = W<double>;",
    "16/8",
  ],
  [
    "a requires-expression on a method",
    "struct S { int a; template <class T> void f(T) requires requires { typename T::x; } {} char b; };",
    "8/4",
  ],
  [
    "std::common_type",
    "#include <type_traits>\nstruct S { std::common_type_t<char, bool> a; std::common_type_t<char, const char> b[5]; };",
    "12/4",
  ],
  [
    "the lengths and elements of arrays",
    `#include <array>
     constexpr int dims[] = {1, 2, 3}; std::array<short, 5> five;
     struct S { char a[std::size(dims)], b[std::tuple_size_v<decltype(five)>], c[sizeof five[0]]; };`,
    "10/1",
  ],
  ["a trailing return type", "struct S { int a; auto self() -> struct S * { return this; } int b; };", "8/4"],
  [
    "a template whose default compares",
    "struct S { int a; template <int N, bool B = N < 3> void f() {} int b; };",
    "8/4",
  ],
  ["a repeated using", "#include <cstdint>\nusing std::uint8_t; using std::uint8_t; struct S { uint8_t t; };", "1/1"],
  [
    "a using inside a namespace",
    "typedef double T; namespace b { namespace a { typedef char T; } using a::T; struct I { T x; }; } typedef b::I S;",
    "1/1",
  ],
  [
    "a name that is declared again later",
    "namespace a { typedef char T; } using namespace a; struct S { T x; }; typedef double T;",
    "1/1",
  ],
  [
    "a member that is named like its type",
    "enum Mode { A }; struct Size { int a; }; struct S { Mode Mode; Size s; int Size() const; };",
    "8/4",
  ],
  [
    "a namespace with an attribute",
    'typedef double T; namespace __attribute__((visibility("default"))) n { typedef char T; } namespace n { struct I { T x; }; } typedef n::I S;',
    "1/1",
  ],
  [
    "a class that is defined outside another",
    "struct O { struct S; }; struct O::S { char c; }; struct S { int a; }; ",
    "4/4",
  ],
  [
    "the types of constants",
    "enum E { A = 1, B = 1ULL << 40 }; char x, y; constexpr auto s = \"abc\"; struct S { char a[sizeof(A)], b[sizeof(1 ? x : y)], c[sizeof(s)], d[sizeof('ab')]; };",
    "21/1",
  ],
  [
    "an enum that computes as an int",
    "enum E { A, B }; constexpr E e = A; struct S { char a[e - 1 < 0 ? 2 : 3]; };",
    "2/1",
  ],
  [
    "a constant that its class declares later",
    "const int N = 2; struct S { struct I { int a[N]; } i; static const int N = 8; };",
    "8/4",
  ],
  [
    "a constant from a base class",
    "const int N = 1; struct B { enum { N = 8 }; }; struct D : B { struct I { int x[N]; }; }; typedef D::I S;",
    "32/4",
  ],
  [
    "a used namespace that a nearer one hides",
    "namespace x { typedef char T; } namespace o { typedef double T; namespace i { using namespace x; struct I { T x; }; } } typedef o::i::I S;",
    "8/8",
  ],
  ["an attribute namespace", "struct [[using gnu: packed]] S { char c; int a; };", "5/1"],
])("%s", (_what, text, size) => {
  expect(sizes(text, { file: "a.cpp" }).S).toBe(size);
});

test.each([
  [
    "may come from an unknown base",
    "const int N = 1; struct D : Base { struct I { int x[N]; }; }; typedef D::I S;",
    /'Base'/,
  ],
  ["may be a reference", "int g; struct S { decltype((g)) r; };", /reference/],
])("a type that %s is unresolved", (_why, text, reason) => {
  expect(sizes(text, { file: "a.cpp" }).S).toMatch(reason);
});

test("on Apple's Arm, a class that starts with an array of its base lends its tail", () => {
  const text = "struct E {}; struct B : E { E e[3]; void *p; E f; }; struct S : B { char c; };";
  expect(sizes(text, { file: "a.cpp", target: "aarch64-macos" }).S).toBe("24/8");
});

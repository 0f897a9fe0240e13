import { describe, expect, test } from "vitest";
import { layout, sizes } from "../support/project";

const sizeOf = (text, target) => sizes(`#include <type_traits>\n${text}`, { file: "a.cpp", target }).S;

const HAS_TYPE = `template <class T, class = void> struct Has { char no; };
  template <class T> struct Has<T, std::void_t<typename T::type>> { int yes; };`;
const BY_POINTERS = `template <class A, class B> struct O { char a; };
  template <class A, class B> struct O<A *, B> { short a; };
  template <class A, class B> struct O<A *, B *> { int a; };
  template <class A> struct O<A *, A *> { long a; };`;
const FLAG = "template <bool B> struct Flag { char a; }; template <> struct Flag<true> { int a; };";
const BASE = "typedef double T; template <class U> struct B { typedef char T; };";
const OUTER = "template <class T> struct Out { struct In; }; template <class T> struct Out<T>::In { T v[3]; };";

// Each size is clang 19's for x86_64-linux.
const LAID_OUT = [
  [
    "an inline namespace that is reopened",
    "typedef double R; namespace n { inline namespace v { typedef short R; } } namespace n { namespace v { struct I { R r; }; } } struct S { n::I a; n::v::I b; };",
    "4/2",
  ],
  [
    "namespaces that use each other",
    "namespace a { typedef char Q; } namespace b { using namespace a; } using namespace b; struct S { Q q; b::Q r; };",
    "2/1",
  ],
  [
    "a name in a dependent base, which is not looked in",
    `${BASE} template <class U> struct D : B<U> { T x; }; using S = D<int>;`,
    "8/8",
  ],
  [
    "a name in a base that is not dependent",
    `${BASE} template <class U> struct D : B<int> { T x; }; using S = D<int>;`,
    "1/1",
  ],
  [
    "a name brought from a dependent base",
    `${BASE} template <class U> struct D : B<U> { using typename B<U>::T; T x; }; using S = D<int>;`,
    "1/1",
  ],
  [
    "a member type that is there",
    `${HAS_TYPE} struct A { typedef int type; }; struct D : A {}; using S = Has<D>;`,
    "4/4",
  ],
  ["a member type that is not", `${HAS_TYPE} struct A { int a; }; using S = Has<A>;`, "1/1"],
  ["a member type of no class", `${HAS_TYPE} using S = Has<int>;`, "1/1"],
  ["the narrowest of three specialisations", `${BY_POINTERS} using S = O<int *, int *>;`, "8/8"],
  ["the narrower of two", `${BY_POINTERS} using S = O<const int *, int *>;`, "4/4"],
  ["a const pointer, which is no T *", `${BY_POINTERS} using S = O<int *const, int>;`, "1/1"],
  ["a nested class that is defined outside", `${OUTER} using S = Out<short>::In;`, "6/2"],
  [
    "such a class, specialised",
    `${OUTER} template <> struct Out<char>::In { double d; }; using S = Out<char>::In;`,
    "8/8",
  ],
  [
    "a specialised member template",
    "template <class T> struct K { template <class U> struct M { char c; }; }; template <> template <class U> struct K<int>::M { long l; }; using S = K<int>::M<int>;",
    "8/8",
  ],
  [
    "a specialised variable template",
    "template <class T> constexpr int W = 1; template <class T> constexpr int W<T *> = 3; struct S { char a[W<int>], b[W<int *>]; };",
    "4/1",
  ],
  [
    "a specialised function template",
    "template <class T> constexpr int w() { return 2; } template <> constexpr int w<long>() { return 6; } struct S { char a[w<int>()], b[w<long>()]; };",
    "8/1",
  ],
  [
    "a switch and a loop",
    "constexpr int n(int k) { switch (k) { case 0: return 1; case 1: { int s = 0; for (int i = 0; i < 4; ++i) { if (i == 2) continue; s += i; } return s; } } return 9; } struct S { char a[n(1)]; };",
    "4/1",
  ],
  [
    "storage for any of a pack",
    "#include <algorithm>\ntemplate <class... T> struct V { alignas(T...) char s[std::max({sizeof(T)...})]; }; using S = V<char, double, short[9]>;",
    "24/8",
  ],
  [
    "a pack that is deduced through an alias",
    "#include <utility>\ntemplate <size_t I, class T> struct L { T v; }; template <class Q, class... T> struct U; template <size_t... I, class... T> struct U<std::index_sequence<I...>, T...> : L<I, T>... {}; using S = U<std::make_index_sequence<2>, char, double>;",
    "16/8",
  ],
  [
    "an argument that compares",
    "template <int N> struct C { typename std::conditional<N < 256, char, int>::type a; }; using S = C<300>;",
    "4/4",
  ],
  [
    "an argument, which loses its typedef's alignment",
    "typedef float __attribute__((aligned(16))) F; template <class T> struct B { char c; T v; }; using S = B<F>;",
    "8/4",
  ],
  [
    "a class that is only declared",
    "struct Tag; template <class T> struct I { int v; }; template <> struct I<Tag> { long v; }; using S = I<Tag>;",
    "8/8",
  ],
  ["a reference to a reference", `${FLAG} typedef int &R; using S = Flag<std::is_same_v<R &&, int &>>;`, "4/4"],
  [
    "the type beneath an enum",
    `${FLAG} enum E { A }; using S = Flag<std::is_signed_v<std::underlying_type_t<E>>>;`,
    "1/1",
  ],
  ["the type of a constant", `${FLAG} constexpr int K = 3; using S = Flag<std::is_same_v<decltype(K), int>>;`, "1/1"],
  ["a constant array", "constexpr int dims[] = {2, 3, 5}; struct S { char a[dims[2]]; };", "5/1"],
  [
    "an empty base and a member of its type",
    "template <int N> struct G {}; struct S : G<1>, G<2> { G<1 + 1> t; };",
    "2/1",
  ],
];

test.each(LAID_OUT)("%s", (_what, text, size) => {
  expect(sizeOf(text)).toBe(size);
});

describe("what cannot be told is unresolved", () => {
  test.each([
    ["a private member type", `${HAS_TYPE} class A { typedef int type; }; using S = Has<A>;`, /not public/],
    ["a member type of an unknown class", `${HAS_TYPE} struct A : Missing {}; using S = Has<A>;`, /'Missing'/],
    [
      "a test of an expression",
      "template <class T, class = void> struct H { char a; }; template <class T> struct H<T, std::void_t<decltype(T().f())>> { int a; }; struct A { void f(); }; using S = H<A>;",
      /cannot read/,
    ],
    [
      "a requires clause",
      "template <class T> struct C { char a; }; template <class T> requires(sizeof(T) > 2) struct C<T> { int a; }; using S = C<int>;",
      /requires/,
    ],
    ["an unknown argument of a specialised template", `${BY_POINTERS} using S = O<Missing, int>;`, /'Missing'/],
    [
      "a specialised member function",
      "template <class T> struct K { static constexpr int f() { return 1; } }; template <> constexpr int K<int>::f() { return 7; } struct S { char a[K<int>::f()]; };",
      /specialisations/,
    ],
    ["a type that is not built in", "#include <barrier>\nstruct S { std::barrier<> b; };", /C\+\+ library/],
    ["endless instances", "template <int N> struct I { I<N + 1> i; }; using S = I<0>;", /more than 256 deep/],
    ["an endless loop", "constexpr int f() { for (;;) {} } struct S { char a[f()]; };", /steps/],
    ["a class that is its own base", "struct S : S {};", /itself/],
  ])("%s", (_what, text, reason) => {
    expect(sizeOf(text)).toMatch(reason);
  });
});

test("a using namespace in a function holds from there to the end of its block", () => {
  const text = `namespace n { typedef char T; } namespace m { typedef int T; }
    void f() { { using namespace n; struct A { T t; }; } using namespace m; struct S { T t; }; }`;
  expect(sizes(text, { file: "a.cpp" })).toEqual({ A: "1/1", S: "4/4" });
});

test("#pragma vtordisp leaves only Microsoft's virtual bases unresolved", () => {
  const text =
    "#pragma vtordisp(off)\n#pragma pack(push, 8)\n#pragma pack(pop)\nstruct A { int a; }; struct S : virtual A {};";
  expect([sizeOf(text), sizeOf(text, "x86_64-windows")]).toEqual(["16/8", expect.stringMatching(/vtordisp/)]);
});

test("arguments that nest do not double the work at each level", () => {
  const bound = `${"(B<".repeat(40)}3${">::v)".repeat(40)}`;
  expect(sizeOf(`template <int N> struct B { static const int v = N; }; struct S { char a[${bound}]; };`)).toBe("3/1");
});

test("inherited members and table pointers are fields, and no padding", () => {
  const text = "struct B { virtual void f(); int v, w; }; struct S : B { long v; };";
  const { fields, padding } = layout({ "a.cpp": text }).layouts.find(({ name }) => name === "S");
  expect(fields.map(({ name, offset }) => `${name} ${offset}`)).toEqual(["(vtable) 0", "B::v 8", "w 12", "v 16"]);
  expect(padding).toEqual([]);
});

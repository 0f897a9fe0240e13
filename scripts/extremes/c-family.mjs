// Each entry makes the files of a project in which a type `S` crosses to a device, so that `check` has to read them.
import { DEEP, nested, randomBytes, randomWords, times } from "./texts.mjs";

const PLAIN = "typedef struct { int a; double b; } S;";
const DIFFERENT = "typedef struct { int a; float4 b; } S;";

const host = (declarations, body = "") => `#include <CL/cl.h>
${declarations}
void run(cl_context context, cl_program program, S *all) {
  cl_kernel kernel = clCreateKernel(program, "odd", 0);
  cl_mem buffer = clCreateBuffer(context, 0, 8 * sizeof(S), all, 0);
  int x = 1;
  ${body}
  clSetKernelArg(kernel, 0, sizeof buffer, &buffer);
}`;
const kernel = (declarations, body = "") => `${declarations}
kernel void odd(global S *all, global char *bytes, int x) {
  ${body}
  all[1] = all[*(global int *)(bytes + x)];
}`;
const twins = (ours, theirs) => ({ "odd.c": host(ours), "odd.cl": kernel(theirs) });
const shared = (text, more) => ({ ...twins('#include "odd.h"', '#include "odd.h"'), "odd.h": text, ...more });
const cuda = (declarations, body = "") => ({
  "odd.cu": `${declarations}
__global__ void odd(S *all, float *floats, int x) {
  ${body}
  all[1] = all[(int)reinterpret_cast<float4 *>(floats + x)->x];
}
void run(S *all, float *floats) { odd<<<1, 1>>>(all, floats, 4); }`,
});
const inBodies = (body, before = "") => ({
  "odd.c": host(before + PLAIN, body),
  "odd.cl": kernel(before + PLAIN, body),
  "other.cu": cuda(before + PLAIN, body)["odd.cu"],
});
const member = (text, before = "") => shared(`${before}\ntypedef struct { ${text}; } S;`);
const embedded = (literals) => ({ "odd.c": host(`${PLAIN}\nconst char *source = ${literals};`) });
const quoted = (text) => JSON.stringify(text);
const doubling = (first, depth) => `#define M0 ${first}\n${times(depth, (n) => `#define M${n + 1} M${n} M${n}`)}\n`;
const doubledRecords = (scalar) =>
  `typedef struct { ${scalar} a; } R0;
  ${times(40, (n) => `typedef struct { R${n} a, b; } R${n + 1};`)}
  typedef struct { R40 all; } S;`;
const headers = (count, text) => Object.fromEntries(Array.from({ length: count }, (_, n) => [`${n}.h`, text(n)]));
const numbers = (bytes) => "0x12, 0x34, 0x56, 0x78, 0x9a, 0xbc, 0xde, 0xf0,\n".repeat(bytes / 48);

export const C_FAMILY = {
  "nothing odd": () => shared(PLAIN),
  "a file past 64 MiB": () => shared(" ".repeat(2 ** 26 + 1)),
  "63 MiB of comments": () => shared(`${"// a comment of thirty-two bytes\n".repeat(63 * 31_700)}${PLAIN}`),
  "63 MiB of declarations": () => shared(`${times(2_200_000, (n) => `extern int variable${n}[2];`)}${PLAIN}`),
  "10 million empty lines": () => shared("\n".repeat(10_000_000) + PLAIN),
  "a million continued lines": () => shared(`#define A ${"1 \\\n".repeat(1_000_000)}\n${PLAIN}`),
  "a 20 MB initialiser": () => shared(`${PLAIN}\nconst unsigned char data[] = { ${numbers(20e6)} };`),
  "a 20 MB initialiser that is measured": () =>
    member("char a[sizeof data]", `const unsigned char data[] = { ${numbers(20e6)} };`),
  "a 20 MB initialiser in a function": () => inBodies(`const unsigned char data[] = { ${numbers(20e6)} };`),
  "a 10 MB name": () => member(`int ${"a".repeat(10e6)}`),
  "a 10 MB string that is measured": () => member(`char a[sizeof "${"a".repeat(10e6)}"]`),
  "a 12 MB kernel string": () => embedded(quoted(kernel(DIFFERENT, "x += 1;\n".repeat(1_300_000)))),
  "a kernel in 300,000 strings": () =>
    embedded(times(300_000, (n) => quoted(n === 0 ? `${kernel(DIFFERENT)}\n` : `int f${n}(void);\n`))),
  "random bytes": () => ({ ...shared(randomBytes(2e6)), "other.cu": randomBytes(2e6) }),
  "random tokens": () =>
    cuda(randomWords(300_000, "struct S T a b { } ( ) [ ] < > ; , :: = * template typedef int 1 using namespace")),

  "includes 300 deep": () =>
    shared(
      `#include "0.h"\n${PLAIN}`,
      headers(300, (n) => `#include "${n + 1}.h"`),
    ),
  "an include cycle": () => shared('#include "odd.h"\n#include "odd.h"'),
  "doubling includes": () =>
    shared(
      `#include "0.h"\n${PLAIN}`,
      headers(40, (n) => `#include "${n + 1}.h"\n`.repeat(2)),
    ),
  "doubling includes in a record": () =>
    shared(
      'typedef struct {\n#include "0.h"\n} S;',
      headers(40, (n) => `${"int : 1;".repeat(50)}\n${`#include "${n + 1}.h"\n`.repeat(2)}`),
    ),
  "a long header included 60,000 times": () =>
    shared(`${'#include "0.h"\n'.repeat(60_000)}${PLAIN}`, {
      "0.h": times(2000, (n) => `#define A${n} 1\nint a${n};`),
    }),
  "a doubling macro": () => shared(`${doubling("x", 40)}M40\n${PLAIN}`),
  "a doubling macro in bodies": () => inBodies("M40", doubling("x++;", 40)),
  "a doubling macro in an #if": () => shared(`${doubling("+1", 40)}${"#if M40\n#endif\n".repeat(50)}${PLAIN}`),
  "a doubling macro in many functions": () =>
    cuda(
      doubling("x++;", 40) +
        PLAIN +
        times(50, (n) => `__global__ void f${n}(char *p, int x) { M40 *(int *)(p + 1) = x; }`),
    ),
  "many large macro calls": () => shared(`${doubling("int a;", 16)}${"M16\n".repeat(1000)}${PLAIN}`),
  "many large macro calls in #ifs": () => shared(`${doubling("+1", 18)}${"#if M18\n#endif\n".repeat(500)}${PLAIN}`),
  "a chain of 100,000 macros": () =>
    member("char a[M0]", `${times(100_000, (n) => `#define M${n} M${n + 1}`)}\n#define M100000 1`),
  "a macro of 30,000 parameters": () => {
    const list = times(30_000, (n) => `p${n}`, ",");
    return shared(`#define F(${list}) ${list}\nint F(${list});\n${PLAIN}`);
  },
  "a doubling word": () => member(`int ${nested("D(", "x", ")", 40)}`, "#define C(a) a##a\n#define D(a) C(a)"),
  "nested macro calls": () => member(`char a[${nested("F(", "1", ")")}]`, "#define F(x) x"),
  "nested #ifs": () => shared(nested("#ifndef A\n", `${PLAIN}\n`, "#endif\n")),
  "20,000 #elifs": () => shared(`#if A\n${times(DEEP, (n) => `#elif A${n}\n#define B${n}`)}\n#else\n${PLAIN}\n#endif`),
  "100,000 pack pushes": () => shared("#pragma pack(push, 4)\n".repeat(100_000) + PLAIN),

  "nested brackets in a bound": () => member(`char a[${nested("(", "1", ")")}]`),
  "nested brackets in a declarator": () => member(`char ${nested("(", "a", ")")}`),
  "nested subscripts": () => member(`char a${nested("[sizeof(char", "", ")]")}`),
  "nested function pointers": () => member(nested("void (*f)(", "void", ")")),
  "nested records": () => member(nested("struct { ", "int a", "; } a")),
  "nested namespaces": () => cuda(nested("namespace n {", "", "}") + PLAIN),
  "nested template arguments": () =>
    cuda(`template <class T> struct W { T a; }; struct S { ${nested("W<", "int", ">")} a; };`),
  "unclosed brackets": () => cuda(`${PLAIN} int a = ${"([{<".repeat(DEEP)}`),
  "nested brackets in bodies": () => inBodies(`x = ${nested("(", "x", ")")};`),
  "nested blocks in bodies": () => inBodies(nested("if (x) {", "x++;", "}")),
  "nested calls in bodies": () => inBodies(`x = ${nested("f(", "x", ")")};`, "int f(int a) { return a; }"),
  "nested lambdas": () => cuda(PLAIN, nested("[&] {", "struct L { int a; };", "}();")),
  "loops 40 deep in bodies": () => inBodies(nested("for (int i = 0; i < 4; i++) {", "x += i;", "}", 40)),
  "a long sum in a bound": () => member(`char a[1${"+1".repeat(200_000)}]`),
  "a long sum in bodies": () => inBodies(`x = x${"+x".repeat(200_000)};`),
  "a long else-if chain in bodies": () => inBodies(times(DEEP, (n) => `if (x == ${n}) x++;`, " else ")),
  "many comparisons in bodies": () => inBodies(`int less[] = { ${"x < x, ".repeat(DEEP)} };`),
  "doubling calls in bodies": () =>
    inBodies(
      "x = f40(x);",
      `int f0(int a) { return a; }${times(40, (n) => `int f${n + 1}(int a) { return f${n}(a) + f${n}(a + 1); }`)}`,
    ),
  "repeated squaring in bodies": () => inBodies(`int y = 3; ${"y = y * y; x = x * x + y;".repeat(200)}`),

  "20,000 members": () =>
    twins(
      ...["int", "long"].map(
        (last) => `typedef struct { ${times(DEEP, (n) => `int m${n};`)} char c; ${last} z[2]; } S;`,
      ),
    ),
  "20,000 members that all move": () =>
    twins(...["char", "long"].map((first) => `typedef struct { ${first} a; ${times(DEEP, (n) => `int m${n};`)} } S;`)),
  "unions of 5,000 members that differ": () =>
    twins(
      ...["int", "short"].map((type) => `typedef union { ${times(5000, (n) => `${type} ${type}${n}[${n + 1}];`)} } S;`),
    ),
  "200,000 enumerators": () => member("enum E e", `enum E { ${times(200_000, (n) => `E${n},`)} };`),
  "a chain of 20,000 enumerators": () =>
    member(`char a[E${DEEP}]`, `enum { E0, ${times(DEEP, (n) => `E${n + 1} = E${n} + 1,`)} };`),
  "a chain of 20,000 typedefs": () =>
    member(`T${DEEP} a`, `typedef int T0; ${times(DEEP, (n) => `typedef T${n} T${n + 1};`)}`),
  "a chain of 5,000 records": () =>
    member("R5000 a", `typedef int R0; ${times(5000, (n) => `typedef struct { R${n} a; } R${n + 1};`)}`),
  "20,000 overloads": () =>
    cuda(PLAIN + times(DEEP, (n) => `__device__ int f(char (&)[${n + 1}]) { return 1; }`), "f(x);"),
  "a mismatched record of 2^40 scalars": () => twins(doubledRecords("int"), doubledRecords("float")),
  "2^40 scalars against half as wide": () => twins(doubledRecords("int"), doubledRecords("short")),
  "2^40 alternatives in unions": () =>
    twins(...["int", "float"].map((scalar) => doubledRecords(scalar).replaceAll("struct", "union"))),
  "arrays of 40 dimensions": () =>
    twins(...["int", "float"].map((scalar) => `typedef struct { ${scalar} a${"[2]".repeat(40)}; } S;`)),
  "a size past 2^53 bits": () => member("char a[1ull << 51]"),
  "a type that holds itself": () => cuda("struct B; struct S { B b; }; struct B { S s; };"),

  "constexpr fib(80)": () =>
    cuda("constexpr long f(int n) { return n < 2 ? n : f(n - 1) + f(n - 2); } struct S { char a[f(80) % 7 + 1]; };"),
  "an endless constexpr loop in many types": () =>
    cuda(`constexpr int f(int n) { for (;;) n = n * 3 % 7; } ${times(100, (n) => `struct T${n} { char a[f(${n})]; };`)}
      struct S { ${times(100, (n) => `T${n} *m${n};`)} T0 a; };`),
  "template fib(80)": () =>
    cuda(`template <int N> struct F { static const long v = F<N - 1>::v + F<N - 2>::v; };
      template <> struct F<1> { static const long v = 1; }; template <> struct F<0> { static const long v = 0; };
      struct S { char a[F<80>::v % 7 + 1]; };`),
  "templates without end": () => cuda("template <int N> struct T { T<N + 1> a; }; struct S { T<0> a; };"),
  "a doubling pack": () => cuda("template <class... A> struct T { T<A..., A...> a; }; struct S { T<int> a; };"),
  "doubling instances": () =>
    cuda(`template <int N, long K> struct T { T<N - 1, 2 * K> a; T<N - 1, 2 * K + 1> b; };
      template <long K> struct T<0, K> { int a; }; struct S { T<40, 1> a; };`),
  "doubling template arguments": () =>
    cuda(`template <class A, class B> struct P { A a; B b; }; using T0 = int;
      ${times(40, (n) => `using T${n + 1} = P<T${n}, T${n}>;`)} struct S { T40 a; };`),
  "doubling alias templates": () =>
    cuda(`template <class A, class B> struct P { A *a; B *b; }; template <class A> using T0 = P<A, A>;
      ${times(40, (n) => `template <class A> using T${n + 1} = T${n}<T${n}<A>>;`)} struct S { T40<int> a; };`),
  "doubling arguments by recursion": () =>
    cuda(`template <class A, class B> struct P {}; template <int N, class A> struct T { T<N - 1, P<A, A>> a; };
      template <class A> struct T<0, A> { A a; }; struct S { T<60, int> a; };`),
  "doubling function types": () =>
    cuda(`using F0 = int; ${times(40, (n) => `using F${n + 1} = void (*)(F${n}, F${n});`)}
      template <class A> struct W { A a; }; struct S { W<F40> a; };`),
  "doubling bases": () =>
    cuda(`struct B0 { int a; };
      ${times(40, (n) => `struct L${n} : B${n} {}; struct R${n} : B${n} {}; struct B${n + 1} : L${n}, R${n} {};`)}
      struct S : B40 { size_t n; };`),
  "doubling virtual bases": () =>
    cuda(`struct B0 { int a; };
      ${times(40, (n) => `struct L${n} : virtual B${n} {}; struct R${n} : virtual B${n} {}; struct B${n + 1} : L${n}, R${n} {};`)}
      struct S : B40 { size_t n; };`),
  "doubling empty members": () =>
    cuda(
      `struct E0 {}; ${times(40, (n) => `struct E${n + 1} { E${n} a, b; };`)} struct S : E0 { E40 a; E0 b[1 << 30]; };`,
    ),
  "namespaces that all use each other": () =>
    cuda(`${times(40, (n) => `namespace n${n} {}`)}
      ${times(40, (n) => `namespace n${n} { ${times(40, (m) => `using namespace n${m};`, " ")} }`)}
      using namespace n0; struct S { size_t a; };`),
};

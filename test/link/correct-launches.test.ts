import { expect, test } from "vitest";
import { launchProject } from "../support/launch-project";
import { findings } from "../support/project";

const errorsIn = (kind, code) => findings(launchProject(kind, code)).filter((finding) => finding.startsWith("error"));

test.each([
  [
    "a buffer's address that is cast to a handle",
    "c",
    `void go(void) { cl_mem own = get(); clSetKernelArg(MAKE("shift"), 0, sizeof(cl_mem), (cl_mem)&own); }`,
  ],
  [
    "an argument that only the build's conditionals set",
    "c",
    `void go(cl_ulong n) { cl_kernel k = MAKE("shift"); SET(k, 0, mem);
#if FOR_ONE
      SET(k, 1, n);
#elif FOR_ANOTHER
      clSetKernelArg(k, 1, 8, &n);
#endif
      clEnqueueTask(0, k, 0, 0, 0); }`,
  ],
  [
    "a kernel that is replaced through an iterator",
    "cpp",
    `std::map<int, cl_kernel> all; void make() { all[1] = MAKE("scale"); }
      void remake() { all.find(1)->second = MAKE("shift"); } void go(cl_ulong n) { SET(all[1], 1, n); }`,
  ],
  [
    "a global that a table of addresses fills too",
    "c",
    `static cl_kernel k; static struct { const char *name; cl_kernel *to; } table[] = {{"shift", &k}};
      void fill(int i) { *table[i].to = MAKE(table[i].name); } void other(void) { k = MAKE("scale"); }
      void go(cl_ulong n) { SET(k, 1, n); }`,
  ],
  [
    "a loop over a list that is empty for one kernel",
    "c",
    `static void run(cl_kernel k, float *rest, int count) { for (int i = 0; i < count; i++) SET(k, 2, rest[i]); }
      void go(float *rest, int many, int none) { run(MAKE("scale"), rest, many); run(MAKE("shift"), rest, none); }`,
  ],
  [
    "a global counter that a helper moves on",
    "c",
    `static int slot; static void skip(void) { slot++; }
      void go(float f) { cl_kernel k = MAKE("scale"); slot = 0; SET(k, slot++, mem); skip(); SET(k, slot++, f);
      }`,
  ],
  [
    "a counter whose address a struct keeps",
    "c",
    `struct C { int *n; }; void skip(struct C *c);
      void go(float f) { cl_kernel k = MAKE("scale"); int i; struct C c; c.n = &i; i = 1; skip(&c);
      SET(k, i, f); }`,
  ],
  [
    "a counter that is written through one of two pointers",
    "c",
    `void go(float f, int which) { cl_kernel k = MAKE("scale"); int a = 1, b = 1; int *p = which ? &a : &b;
      ++*p; if (which) SET(k, a, f); }`,
  ],
  [
    "a reference to one of two counters",
    "cpp",
    `void go(float f, bool w) { cl_kernel k = MAKE("scale"); int a = 1, b = 1; int &r = w ? a : b; r++;
      if (w) SET(k, a, f); }`,
  ],
  [
    "a counter that a getter hands out by reference",
    "cpp",
    `struct A { int n; int &slot() { return n; } }; void go(float f) { cl_kernel k = MAKE("scale"); A a;
      a.n = 1; a.slot()++; SET(k, a.n, f); }`,
  ],
  [
    "a kernel that a getter hands out by reference",
    "cpp",
    `struct A { cl_kernel k; cl_kernel &get() { return k; } }; void go(cl_ulong n) { A a; a.k = MAKE("scale");
      a.get() = MAKE("shift"); SET(a.k, 1, n); }`,
  ],
  [
    "a name that is overwritten",
    "c",
    'void go(cl_ulong n) { char name[32] = "scale"; strcpy(name, "shift"); SET(MAKE(name), 1, n); }',
  ],
  [
    "a name whose last letter is written",
    "c",
    "void go(cl_ulong n) { char name[] = \"scale\"; name[4] = '2'; SET(MAKE(name), 1, n); }",
  ],
  [
    "a name that is appended to",
    "cpp",
    'void go(cl_ulong n) { std::string s = "scale"; s.append("_wide"); SET(MAKE(s.c_str()), 1, n); }',
  ],
  [
    "a name that a function changes by reference",
    "cpp",
    `void widen(std::string &s); void go(cl_ulong n) { std::string s = "scale"; widen(s);
      SET(MAKE(s.c_str()), 1, n); }`,
  ],
  [
    "a name with a changed letter",
    "cpp",
    "void go(cl_ulong n) { std::string s = \"scale\"; s[4] = '2'; SET(MAKE(s.c_str()), 1, n); }",
  ],
  [
    "a member name that is appended to in another method",
    "cpp",
    `struct A { std::string s; A() : s("scale") {} void widen() { s += "_wide"; } void go(cl_ulong n) {
      SET(MAKE(s.c_str()), 1, n); } };`,
  ],
  [
    "a member name that append() lengthens",
    "cpp",
    `struct A { std::string s; A() : s("scale") {} void widen() { s.append("_wide"); } void go(cl_ulong n) {
      SET(MAKE(s.c_str()), 1, n); } };`,
  ],
  [
    "a global name that is printed into",
    "c",
    `char name[32] = "scale"; void pick(const char *s) { snprintf(name, sizeof name, "%s", s); }
      void go(cl_ulong n) { SET(MAKE(name), 1, n); }`,
  ],
  [
    "a member kernel that a function fills by reference",
    "cpp",
    `void load(cl_kernel &out); struct A { cl_kernel k; void a() { k = MAKE("scale"); } void b() { load(k); }
      void go(cl_ulong n) { SET(k, 1, n); } };`,
  ],
  [
    "a counter that a constructor takes by reference",
    "cpp",
    'void go(float f) { cl_kernel k = MAKE("scale"); int i = 1; Skipper s(i); SET(k, i, f); }',
  ],
  [
    "a counter that a known constructor takes by reference",
    "cpp",
    `struct S { S(int &i); }; void go(float f) { cl_kernel k = MAKE("scale"); int i = 1; S s(i); SET(k, i, f);
      }`,
  ],
  [
    "a counter in a lambda that is kept and called later",
    "cpp",
    `void go(float f, Steps &steps) { cl_kernel k = MAKE("scale"); int i; steps.add([&] { i++; }); i = 1;
      steps.run(); SET(k, i, f); }`,
  ],
  [
    "a lambda that copied the kernel before it changed",
    "cpp",
    `void go(float f) { cl_kernel k = MAKE("scale"); auto set = [=] { SET(k, 2, f); }; k = MAKE("shift");
      set(); }`,
  ],
  [
    "a lambda with an initialised capture",
    "cpp",
    `void go(float f) { cl_kernel k = MAKE("scale"); double v = 1; auto set = [k, v = f] { SET(k, 2, v); };
      set(); }`,
  ],
  [
    "a std::function that converts its argument",
    "cpp",
    `void go() { cl_kernel k = MAKE("scale"); std::function<void(float)> set = [&](auto v) { SET(k, 2, v); };
      set(1.0); }`,
  ],
  [
    "a handler sees the kernel from the middle of its block",
    "cpp",
    `void go(float f) { cl_kernel k = MAKE("scale"); try { risky(); k = MAKE("shift"); } catch (...) {
      SET(k, 2, f); } }`,
  ],
  [
    "code that only a jump back reaches",
    "c",
    `void go(int c, float f) { cl_kernel k = MAKE("scale"); SET(k, 0, mem); SET(k, 1, c); goto first; { int z;
      rest: SET(k, 2, f); goto run; } first: goto rest; run: RUN(k); }`,
  ],
  [
    "a kernel that reaches its variable after two turns",
    "c",
    `void go(cl_ulong n) { cl_kernel a = MAKE("scale"), b = a, c = MAKE("shift"); for (int t = 0; more();
      t++) { if (t > 1) SET(a, 1, n); a = b; b = c; } }`,
  ],
  [
    "a counter at a return from a loop",
    "c",
    `static int find(cl_kernel k) { int i = 0; for (;;) { if (fits(i)) return i; i++; } } void go(float f) {
      cl_kernel k = MAKE("scale"); SET(k, find(k), f); }`,
  ],
  [
    "a counter behind a test that may not pass",
    "c",
    'void go(int c, int w) { cl_kernel k = MAKE("scale"); int i = 1; if (w && i++) return; SET(k, i, c); }',
  ],
  [
    "a case inside a block",
    "c",
    `void go(int mode, int c, float f) { cl_kernel k = MAKE("scale"); SET(k, 0, mem); SET(k, 1, c);
      switch (mode) { case 0: { break; case 1: SET(k, 2, f); } } RUN(k); }`,
  ],
  [
    "a value or nothing, by a test",
    "c",
    'void go(int local, int c) { cl_kernel k = MAKE("tile"); clSetKernelArg(k, 0, 64, local ? NULL : &c); }',
  ],
  [
    "auto takes a choice that a constant decides",
    "cpp",
    'const bool exact = true; void go(float f) { auto v = exact ? 1 : f; SET(MAKE("scale"), 2, v); }',
  ],
  [
    "auto takes a choice between two shorts and an int",
    "cpp",
    'void go(bool w, short a, unsigned short b) { auto v = w ? a : b; SET(MAKE("scale"), 1, v); }',
  ],
  ["a bool index", "cpp", 'void go(int c) { bool b = 2; SET(MAKE("scale"), b, c); }'],
  [
    "an overload whose default is in its prototype",
    "cpp",
    `void put(cl_kernel k, double v, int i = 2); template <class V> void put(cl_kernel k, V v) { SET(k, 2, v);
      }
      void put(cl_kernel k, double v, int i) { float f = v; SET(k, i, f); } void go() {
      put(MAKE("scale"), 1.0); }`,
  ],
  [
    "two tests of a type, one after the other",
    "cpp",
    `template <class V> void put(cl_kernel k, int i, V v) { if (std::is_floating_point<V>::value) {
      float f = v; SET(k, i, f); } if (std::is_integral<V>::value) { int n = v; SET(k, i, n); } } void go() {
      put(MAKE("scale"), 2, 1.0); }`,
  ],
  [
    "two tests of a flag, one after the other",
    "c",
    `void go(int wide, double d, float f) { cl_kernel k = MAKE("scale"); if (wide) SET(k, 2, d);
      if (!wide) SET(k, 2, f); }`,
  ],
  [
    "enable_if picks an overload",
    "cpp",
    `template <class V> typename std::enable_if<std::is_integral<V>::value>::type put(cl_kernel k, int i, V v) {
      int n = v; SET(k, i, n); }
      template <class V> typename std::enable_if<!std::is_integral<V>::value>::type put(cl_kernel k, int i, V v) {
      float f = v; SET(k, i, f); } void go() { put(MAKE("scale"), 2, 1.0); }`,
  ],
  [
    "a specialisation that the argument does not mean",
    "cpp",
    `template <class V> void put(cl_kernel k, int i, V v) { SET(k, i, v); }
      template <> void put<bool>(cl_kernel k, int i, bool v) { int n = v; SET(k, i, n); } void go(bool b) {
      put<float>(MAKE("scale"), 2, b); }`,
  ],
  [
    "a specialisation that is defined in another file",
    "cpp",
    `//- a.h
      template <class V> void put(cl_kernel k, int i, V v) { SET(k, i, v); }
      template <> void put<double>(cl_kernel k, int i, double v);
      //- a.cpp
      #include "a.h"
      template <> void put<double>(cl_kernel k, int i, double v) { float f = v; SET(k, i, f); }
      //- main.cpp
      #include "a.h"
      void go() { put(MAKE("scale"), 2, 1.0); }`,
  ],
  [
    "an overload that is defined in another file",
    "cpp",
    `//- a.h
      template <class V> void put(cl_kernel k, int i, V v) { SET(k, i, v); }
      void put(cl_kernel k, int i, double v);
      //- a.cpp
      #include "a.h"
      void put(cl_kernel k, int i, double v) { float f = v; SET(k, i, f); }
      //- main.cpp
      #include "a.h"
      void go() { put(MAKE("scale"), 2, 1.0); }`,
  ],
  [
    "a specialised class",
    "cpp",
    `template <class V> struct Arg { static void put(cl_kernel k, int i, V v) { SET(k, i, v); } };
      template <> struct Arg<double> { static void put(cl_kernel k, int i, double v) { float f = v;
      SET(k, i, f); } };
      template <class V> void put(cl_kernel k, int i, V v) { Arg<V>::put(k, i, v); } void go() {
      put(MAKE("scale"), 2, 1.0); }`,
  ],
  [
    "a partly specialised class",
    "cpp",
    `struct Buf { cl_mem m; int n; }; template <class V> struct Arg { static size_t size(const V &) {
      return sizeof(V); } static const void *at(const V &v) { return &v; } };
      template <class V> struct Arg<V *> { static size_t size(V *) { return sizeof(cl_mem); }
      static const void *at(V *v) { return &v->m; } };
      template <class V> void put(cl_kernel k, int i, V v) {
      clSetKernelArg(k, i, Arg<V>::size(v), Arg<V>::at(v)); } void go(Buf *b) { put(MAKE("scale"), 0, b); }`,
  ],
  [
    "functions of one name in two namespaces",
    "cpp",
    `namespace wide { void put(cl_kernel k, double v) { SET(k, 2, v); } } namespace narrow {
      void put(cl_kernel k, float v) { SET(k, 2, v); } void go() { put(MAKE("scale"), 1.0); } }`,
  ],
  [
    "a base's overload that using brings in",
    "cpp",
    `struct B { cl_kernel k; void put(double v) { float f = v; SET(k, 2, f); } }; struct D : B { using B::put;
      template <class V> void put(V v) { SET(k, 2, v); } }; void go() { D d; d.k = MAKE("scale"); d.put(1.0); }`,
  ],
  [
    "an overload for bool and one for char",
    "cpp",
    `void put(cl_kernel k, unsigned char v) { SET(k, 1, v); } void put(cl_kernel k, bool v) { int n = v;
      SET(k, 1, n); } void go(bool b) { put(MAKE("scale"), b); }`,
  ],
  [
    "an overload for an enum",
    "cpp",
    `enum E : unsigned char { X }; void put(cl_kernel k, unsigned char v) { SET(k, 1, v); }
      void put(cl_kernel k, E v) { int n = v; SET(k, 1, n); } void go(E e) { put(MAKE("scale"), e); }`,
  ],
  [
    "an overrider behind a member reference",
    "cpp",
    `struct B { virtual void put(cl_kernel k, double v) { SET(k, 2, v); } }; struct D : B {
      void put(cl_kernel k, double v) override { float f = v; SET(k, 2, f); } }; struct A { B &b; void go() {
      b.put(MAKE("scale"), 1); } };`,
  ],
  [
    "an overrider gives the first index",
    "cpp",
    `struct B { virtual int first() { return 1; } }; struct D : B { int first() override { return 2; } };
      void go(B &b, float f) { SET(MAKE("scale"), b.first(), f); }`,
  ],
  [
    "a getter hands the kernel to users that are out of sight",
    "cpp",
    `class B { cl_kernel k; public: B() { k = MAKE("shift"); SET(k, 0, mem); } cl_kernel get() { return k; }
      void go() { RUN(k); } };`,
  ],
  [
    "the rest is set through a getter",
    "cpp",
    `class B { cl_kernel k; public: B() { k = MAKE("shift"); SET(k, 0, mem); } cl_kernel get() { return k; }
      void go() { RUN(k); } }; void use(B &b) { set_rest(b.get()); b.go(); }`,
  ],
  [
    "the rest is set by a function that gets the struct",
    "c",
    `struct S { cl_kernel k; }; void rest(struct S *s); void make(struct S *s) { s->k = MAKE("shift");
      SET(s->k, 0, mem); } void go(struct S *s) { rest(s); RUN(s->k); }`,
  ],
  [
    "the rest is set in a lambda that is kept",
    "cpp",
    `struct A { std::function<void()> later; cl_kernel k; void make(cl_ulong n) { k = MAKE("shift");
      SET(k, 0, mem); later = [=] { SET(k, 1, n); }; } void go() { later(); RUN(k); } };`,
  ],
  [
    "the rest is set in a lambda in a list",
    "cpp",
    `void go(cl_ulong n) { cl_kernel k = MAKE("shift"); std::vector<std::function<void()>> steps;
      steps.push_back([&] { SET(k, 1, n); }); SET(k, 0, mem); for (auto &s : steps) s(); RUN(k); }`,
  ],
  [
    "the rest is set by for_each",
    "cpp",
    `void go(cl_ulong n) { std::vector<cl_kernel> all; all.push_back(MAKE("shift"));
      std::for_each(all.begin(), all.end(), set_common); SET(all[0], 1, n); RUN(all[0]); }`,
  ],
  [
    "a stream operator moves the counter on",
    "cpp",
    `struct Args { int i; Args &operator<<(int) { i++; return *this; } }; void go(float f) {
      cl_kernel k = MAKE("scale"); Args a{1}; a << 5; SET(k, a.i, f); }`,
  ],
  [
    "the rest is set by a library's operator",
    "cpp",
    'void go(cl_ulong n) { cl_kernel k = MAKE("shift"); SET(k, 0, mem); binder() << k << n; RUN(k); }',
  ],
  [
    "the rest is set by a library's class",
    "cpp",
    `void go(cl_ulong n) { cl_kernel k = MAKE("shift"); SET(k, 0, mem); lib::Binder b(k, 1); b.add(n); RUN(k);
      }`,
  ],
  [
    "a launch that is meant to be refused",
    "c",
    `void go(void) { cl_kernel k = MAKE("shift"); SET(k, 0, mem); cl_int e = RUN(k);
      if (e != CL_INVALID_KERNEL_ARGS) abort(); }`,
  ],
  [
    "a struct that is initialised in part",
    "c",
    `struct J { cl_kernel k; int id; }; void submit(struct J *j); void go(void) { cl_kernel k = MAKE("shift");
      SET(k, 0, mem); struct J j = {k}; submit(&j); RUN(k); }`,
  ],
  [
    "a member of an element that is written at an unknown index",
    "c",
    `struct S { int slot; }; void go(int w, float f) { struct S s[2]; s[0].slot = 1; s[w].slot = 2;
      SET(MAKE("scale"), s[0].slot, f); }`,
  ],
  [
    "two pointers to one object",
    "c",
    `struct S { int slot; }; void go(struct S *a, struct S *b, float f) { a->slot = 1; b->slot = 2;
      SET(MAKE("scale"), a->slot, f); }`,
  ],
  [
    "a vector that is reversed",
    "cpp",
    `void go(cl_ulong n) { std::vector<cl_kernel> ks = {MAKE("scale"), MAKE("shift")};
      std::reverse(ks.begin(), ks.end()); SET(ks[0], 1, n); }`,
  ],
  ["zero for a float", "c", 'void go(void) { int zero = 0; SET(MAKE("scale"), 2, zero); }'],
  [
    "a float that is written into wider storage",
    "c",
    `void go(float f) { double slot; *(float *)&slot = f;
      clSetKernelArg(MAKE("scale"), 2, sizeof(float), &slot); }`,
  ],
  [
    "a float that is copied into wider storage",
    "c",
    `void go(float f) { double slot; memcpy(&slot, &f, 4);
      clSetKernelArg(MAKE("scale"), 2, sizeof(float), &slot); }`,
  ],
  [
    "a member name with a default value",
    "cpp",
    `struct A { const char *name = "shift"; void narrow() { name = "scale"; } void go(cl_ulong n) {
      SET(MAKE(name), 1, n); } };`,
  ],
  [
    "a global name whose value is in another file",
    "c",
    `//- a.c
      const char *name = "shift";
      //- main.c
      extern const char *name; void narrow(void) { name = "scale"; } void go(cl_ulong n) {
      SET(MAKE(name), 1, n); }`,
  ],
  [
    "a handler's parameter hides a variable",
    "cpp",
    'void go(double v) { cl_kernel k = MAKE("scale"); try { risky(); } catch (float v) { SET(k, 2, v); } }',
  ],
  [
    "a loop that never turns",
    "c",
    `void go(void) { cl_kernel k = MAKE("shift"); int extra = 0; for (int i = 0; i < extra;
      i++) SET(k, 2, mem); }`,
  ],
  [
    "globals of one name in two programs",
    "c",
    `//- one/main.c
      cl_kernel kernel; int main() { kernel = MAKE("scale"); }
      //- two/main.c
      cl_kernel kernel; void go(cl_ulong n) { SET(kernel, 1, n); } int main() { LOAD_KERNEL(kernel); }`,
  ],
  [
    "a member vector that another object lengthens",
    "cu",
    `struct A { std::vector<void *> a; struct H *h; void go(); }; void more(H *); void A::go() { a.clear();
      a.push_back(&data); more(h); LAUNCH(get("scale"), a.data()); }`,
  ],
  [
    "a std::array that is listed in part",
    "cu",
    `void go(int c, float f) { std::array<void *, 3> a = {&data}; a[1] = &c; a[2] = &f;
      LAUNCH(get("scale"), a.data()); }`,
  ],
  [
    "a std::array in double braces",
    "cu",
    'void go(int c, float f) { std::array<void *, 3> a = {{&data, &c, &f}}; LAUNCH(get("scale"), a.data()); }',
  ],
  [
    "a vector from a range",
    "cu",
    'void go(void **r) { std::vector<void *> a{r, r + 3}; LAUNCH(get("scale"), a.data()); }',
  ],
  [
    "entries that are copied in",
    "cu",
    `void go(void **r) { void *a[3] = {&data, &data, &data}; memcpy(a + 1, r, 2 * sizeof *r);
      LAUNCH(get("scale"), a); }`,
  ],
  [
    "entries that a helper fills from the second on",
    "cu",
    'void go() { void *a[3] = {&data, &data, &data}; fill_rest(&a[1]); LAUNCH(get("scale"), a); }',
  ],
  [
    "a buffer that is a pointer to a pointer's value",
    "cu",
    `void go(int c, float f) { float **slot; cudaMallocManaged(&slot, sizeof(float *));
      void *a[] = {slot, &c, &f}; LAUNCH(get("scale"), a); }`,
  ],
  [
    "a template with stated types",
    "cu",
    `template <class... A> void run(CUfunction k, A... v) { void *a[] = {&v...}; LAUNCH(k, a); } void go() {
      run<CUdeviceptr, int, float>(get("scale"), data, 1, 1.0); }`,
  ],
  [
    "a class whose types convert the arguments",
    "cu",
    `template <class... A> struct K { CUfunction k; void operator()(A... v) { void *a[] = {&v...};
      LAUNCH(k, a); } }; void go() { K<CUdeviceptr, int, float> k{get("scale")}; k(data, 1, 1.0); }`,
  ],
  [
    "a lambda that hands itself on",
    "cpp",
    `void go(float f) { cl_kernel k = MAKE("scale"); std::function<void()> r; r = [&] { SET(k, 2, f);
      later(r); }; r(); }`,
  ],
  [
    "an unsigned difference",
    "c",
    'void go(float f) { unsigned a = 0; int i = (a - 1 > 0) ? 2 : 1; SET(MAKE("scale"), i, f); }',
  ],
  [
    "a class that derives from the bindings' kernel",
    "cpp",
    `#include <CL/opencl.hpp>
      struct K : cl::Kernel { K(cl::Kernel k) : cl::Kernel(k) {} void rest(cl_ulong n) { setArg(1, n); } };
      void go(cl::Program &p, cl::CommandQueue &q) { cl::Kernel k(p, "shift"); k.setArg(0, mem); K(k).rest(1);
      q.enqueueTask(k); }`,
  ],
  [
    "a struct that is copied as bytes",
    "c",
    `struct K { cl_kernel k; }; void go(struct K *o, cl_ulong n) { struct K a; a.k = MAKE("scale");
      memcpy(&a, o, sizeof a); SET(a.k, 1, n); }`,
  ],
  [
    "a struct that a function gives",
    "c",
    `struct K { cl_kernel k; }; struct K other(void); void go(cl_ulong n) { struct K a; a.k = MAKE("scale");
      a = other(); SET(a.k, 1, n); }`,
  ],
  [
    "a local struct that a function fills",
    "c",
    `struct K { cl_kernel k; }; void reload(struct K *); void go(cl_ulong n) { struct K a;
      a.k = MAKE("scale"); reload(&a); SET(a.k, 1, n); }`,
  ],
  [
    "an argument that depends on the kernel's name",
    "c",
    `static void run(const char *name, float f) { cl_kernel k = MAKE(name);
      if (strcmp(name, "scale") == 0) SET(k, 2, f); } void go(float f) { run("scale", f); run("shift", f); }`,
  ],
  [
    "an argument that depends on a string",
    "cpp",
    `static void run(const std::string &name, float f) { cl_kernel k = MAKE(name.c_str());
      if (name == "scale") SET(k, 2, f); } void go(float f) { run("scale", f); run("shift", f); }`,
  ],
  [
    "an argument that depends on which kernel it is",
    "c",
    `cl_kernel a, b; static void run(cl_kernel k, float f) { if (k == a) SET(k, 2, f); } void go(float f) {
      a = MAKE("scale"); b = MAKE("shift"); run(a, f); run(b, f); }`,
  ],
  [
    "an argument that depends on a float",
    "cpp",
    `static void run(cl_kernel k, float f) { if (f != 0.f) SET(k, 2, f); } void go() {
      run(MAKE("scale"), 1.f); run(MAKE("shift"), 0.f); }`,
  ],
  [
    "an argument that depends on a class's constant",
    "cpp",
    `template <bool Has> struct K { cl_kernel k; void run(float f) { if (Has) SET(k, 2, f); } }; void go() {
      K<false> a{MAKE("shift")}; a.run(1); }`,
  ],
  [
    "an argument that depends on a trait",
    "cpp",
    `template <class V> void run(cl_kernel k, float f) {
      if constexpr (std::is_floating_point_v<V>) SET(k, 2, f); } void go() { run<float>(MAKE("scale"), 1);
      run<int>(MAKE("shift"), 1); }`,
  ],
  [
    "a bit-field is promoted",
    "cpp",
    'struct F { unsigned long long n : 8; }; void go(F f) { auto v = f.n + 1; SET(MAKE("scale"), 1, v); }',
  ],
  [
    "a negated unsigned number and a complement",
    "cpp",
    'void go(float f) { unsigned m = 1; int i = ~m > 0 ? 2 : 1; SET(MAKE("scale"), i, f); }',
  ],
  [
    "a forwarded argument that converts",
    "cpp",
    `template <class V> void put(cl_kernel k, V v) { SET(k, 2, v); } void go(double d) {
      put(MAKE("scale"), std::forward<float>(d)); }`,
  ],
  [
    "a project's own move",
    "cpp",
    `float move(double d); template <class V> void put(cl_kernel k, V v) { SET(k, 2, v); } void go(double d) {
      put(MAKE("scale"), move(d)); }`,
  ],
  [
    "a null buffer in a pointer of another type",
    "c",
    'void go(void) { float *none = NULL; SET(MAKE("scale"), 0, none); }',
  ],
  ["a null buffer in a size", "c", 'void go(void) { size_t none = 0; SET(MAKE("scale"), 0, none); }'],
  [
    "a buffer that passes for an array of floats",
    "c",
    `struct T1 { float *data; }; void make(struct T1 *t) { t->data = (float *)clCreateBuffer(0, 0, 4, 0, 0); }
      void go(struct T1 *t) { SET(MAKE("scale"), 0, t->data); }`,
  ],
  [
    "an array with no end in a struct",
    "cu",
    'struct A { int n; void *args[1]; }; void go(A *a) { LAUNCH(get("scale"), a->args); }',
  ],
  [
    "a launcher that a test of the name guards",
    "cu",
    `void run(const char *s, int c, float f) { void *a[] = {&data, &c, &f};
      if (!strcmp(s, "scale")) LAUNCH(get(s), a); } void go() { run("scale", 1, 1); run("shift", 1, 1); }`,
  ],
])("no error: %s", (_name, kind, code) => expect(errorsIn(kind, code)).toEqual([]));

/** In `[[right|wrong]]`, the second text gives the host a fault. */
const CHOICE = /\[\[(.*?)\|(.*?)\]\]/gs;

test.each([
  [
    "a global kernel that a helper replaces",
    "c",
    `static cl_kernel k; static void next(void) { k = MAKE("shift"); }
      void go([[float|double]] f, cl_ulong n) { k = MAKE("scale"); SET(k, 2, f); next(); SET(k, 1, n); }`,
  ],
  [
    "kernels that are exchanged by a template",
    "cpp",
    `template <class V> void flip(V &a, V &b) { V t = a; a = b; b = t; } void go([[cl_ulong|int]] n) {
      cl_kernel a = MAKE("scale"), b = MAKE("shift"); flip(a, b); SET(a, 1, n); }`,
  ],
  [
    "a mutable lambda with its own copy of a counter",
    "cpp",
    `void go([[int|double]] c) { cl_kernel k = MAKE("scale"); int i = 1; auto next = [i]() mutable {
      return ++i; }; next(); SET(k, i, c); }`,
  ],
  [
    "a macro's do-while",
    "c",
    `#define NEXT(v) do { SET(k, i, v); i++; } while (0)
      void go(int c, [[float|double]] f) { cl_kernel k = MAKE("scale"); int i = 0; NEXT(mem); NEXT(c); NEXT(f);
      RUN(k); }`,
  ],
  [
    "auto takes a float's product",
    "cpp",
    'void go(float f, int c) { auto v = f * [[c|2.0]]; SET(MAKE("scale"), 2, v); }',
  ],
  [
    "a local typedef",
    "cpp",
    'typedef double real; void go() { typedef [[float|double]] real; real v = 1; SET(MAKE("scale"), 2, v); }',
  ],
  [
    "a local alias of a template's type",
    "cpp",
    `typedef double real; template <class V> void put(cl_kernel k) { using real = V; real v = 1; SET(k, 2, v);
      } void go() { put<[[float|double]]>(MAKE("scale")); }`,
  ],
  [
    "literals with suffixes",
    "cpp",
    `template <class V> void put(cl_kernel k, int i, V v) { SET(k, i, v); } void go() {
      put(MAKE("shift"), 1, [[1ULL|1]]); put(MAKE("scale"), 2, -1.f); put(MAKE("scale"), 1, 'a' + 1); }`,
  ],
  [
    "a subclass sets the rest",
    "cpp",
    `struct B { cl_kernel k; virtual void rest() {} void go() { k = MAKE("shift"); SET(k, 0, mem); rest();
      RUN(k); } }; struct D : B { cl_ulong n; void rest() override { [[SET(k, 1, n);|]] } };`,
  ],
  [
    "the rest is set in a thread",
    "cpp",
    `void go(cl_ulong n) { cl_kernel k = MAKE("shift"); SET(k, 0, mem); std::thread t([&] {
      [[SET(k, 1, n);|]] }); t.join(); RUN(k); }`,
  ],
  [
    "the rest is set on a global in another folder",
    "c",
    `//- a/main.c
      cl_kernel shared; void go(void) { shared = MAKE("shift"); SET(shared, 0, mem); rest(); RUN(shared); }
      //- b/rest.c
      extern cl_kernel shared; void rest(void) { cl_ulong n = 0; [[SET(shared, 1, n);|]] }`,
  ],
  [
    "a struct that is copied and then changed",
    "cpp",
    `struct S { cl_kernel k; }; void go([[cl_ulong|int]] n) { S a; a.k = MAKE("shift"); S b = a;
      b.k = MAKE("scale"); SET(a.k, 1, n); }`,
  ],
  [
    "a vector from an array",
    "cpp",
    'void go() { float v[4] = {}; clSetKernelArg(MAKE("quad"), 0, [[sizeof v|8]], v); }',
  ],
  [
    "a recursive factory",
    "c",
    `cl_kernel get(const char *name, int tries) { cl_kernel k = MAKE(name);
      if (!k && tries) return get(name, tries - 1); return k; } void go([[float|double]] f) {
      SET(get("scale", 3), 2, f); }`,
  ],
  [
    "a cached kernel whose arguments are set once",
    "c",
    `static cl_kernel get(void) { static cl_kernel k; if (!k) { k = MAKE("shift"); SET(k, 0, mem); } return k;
      } void b(cl_ulong n) { cl_kernel k = get(); [[SET(k, 1, n);|]] RUN(k); }`,
  ],
  [
    "a plain launch",
    "cu",
    'void go(int c, [[float|double]] f) { void *a[] = {&data, &c, &f}; LAUNCH(get("scale"), a); }',
  ],
  [
    "a handle that is got again",
    "cu",
    `void go(int c, [[float|double]] f, size_t n) { CUfunction k; cuModuleGetFunction(&k, module, "shift");
      void *a[] = {&data, &n}; LAUNCH(k, a); cuModuleGetFunction(&k, module, "scale");
      void *b[] = {&data, &c, &f}; LAUNCH(k, b); }`,
  ],
  [
    "a template that packs its arguments",
    "cu",
    `template <class... A> void run(CUfunction k, A... v) { void *a[] = {&v..., nullptr}; LAUNCH(k, a); }
      void go(int c) { run(get("scale"), data, c, [[1.f|1.0]]); }`,
  ],
  [
    "a template that calls itself twice",
    "cpp",
    `template <class V> void put(cl_kernel k, V v, int n) { if (more()) { put(k, v, n + 1); put(k, v, n + 2);
      } SET(k, 2, v); } void go() { put(MAKE("scale"), [[1.f|1.0]], 0); }`,
  ],
  [
    "the bindings set a buffer and numbers",
    "cpp",
    `#include <CL/opencl.hpp>
      void go(cl::Program &p, cl::CommandQueue &q, cl::Buffer &b, int c, [[float|double]] f) {
      cl::Kernel k(p, "scale"); int i = 0; k.setArg(i++, b); k.setArg(i++, c); k.setArg(i++, f);
      q.enqueueNDRangeKernel(k, cl::NullRange, cl::NDRange(c)); }`,
  ],
  [
    "the bindings set the rest through a copy",
    "cpp",
    `#include <CL/opencl.hpp>
      void go(cl::Program &p, cl::CommandQueue &q, cl::Buffer &b, cl_ulong n) { cl::Kernel k(p, "shift");
      cl::Kernel c = k; c.setArg(0, b); [[k.setArg(1, n);|]] q.enqueueTask(k); }`,
  ],
  [
    "the bindings set a smart pointer's kernel",
    "cpp",
    `#include <CL/opencl.hpp>
      void go(cl::Program &p, cl::CommandQueue &q, cl_ulong n) {
      auto k = std::make_unique<cl::Kernel>(p, "shift"); k->setArg(0, mem);
      [[k->setArg(1, n);|]] q.enqueueTask(*k); }`,
  ],
  [
    "a local struct that a helper fills",
    "c",
    `struct K { cl_kernel k; }; static void reload(struct K *a) { a->k = MAKE("shift"); }
      void go([[cl_ulong|char]] n) { struct K a; a.k = MAKE("scale"); reload(&a); SET(a.k, 1, n); }`,
  ],
  [
    "a copy of an object counts on by itself",
    "cpp",
    `struct A { cl_kernel k; int i; template <class V> A add(V v) const { SET(k, i, v); return A{k, i + 1}; }
      }; void go(int c, [[float|double]] f) { A{MAKE("scale"), 0}.add(mem).add(c).add(f); }`,
  ],
  [
    "a constructor that hands on to another",
    "cpp",
    `struct A { cl_kernel k; A(const char *n) : k(MAKE(n)) {} A() : A("shift") {} };
      void go([[cl_ulong|int]] n) { A a{}; SET(a.k, 1, n); }`,
  ],
  [
    "entries that a counter places",
    "cu",
    `void go(int c, [[float|double]] f) { void *a[8]; int n = 0; a[n++] = &data; a[n++] = &c; a[n++] = &f;
      LAUNCH(get("scale"), a); }`,
  ],
])("an error only with the fault: %s", (_name, kind, code) => {
  expect(errorsIn(kind, code.replace(CHOICE, "$1"))).toEqual([]);
  expect(errorsIn(kind, code.replace(CHOICE, "$2"))).toContain("error argument-mismatch");
});

test("an argument for a head that one of the host's options chooses", () => {
  const project = (index) => ({
    "k.cl": `#ifndef BOTH_WAYS
kernel void score(global float *out) {
#else
kernel void score(global float *out, global char *way) {
#endif
  out[0] = 0; }`,
    "host.c": `#include <CL/cl.h>
const char *file = "k.cl";
void go(cl_program program, cl_mem out, cl_mem way, int both) {
  clBuildProgram(program, 0, 0, both ? "-D BOTH_WAYS" : "", 0, 0);
  cl_kernel k = clCreateKernel(program, "score", 0);
  clSetKernelArg(k, 0, sizeof out, &out);
  if (both) clSetKernelArg(k, ${index}, sizeof way, &way);
}`,
  });
  expect(findings(project(1))).toEqual([]);
  expect(findings(project(2))).toEqual([expect.stringContaining("error argument-mismatch")]);
});

test.each([
  ["c", "void go(int n) { clSetKernelArg(MAKE(NAME), 0, n * sizeof(float), 0); }"],
  ["cpp", "void go(cl::Program &p, size_t n) { cl::Kernel k(p, NAME); k.setArg<cl::LocalSpaceArg>(0, {n}); }"],
])("local memory of a size that is not known suits a local parameter, and no buffer: %s", (kind, code) => {
  const head = kind === "cpp" ? "#include <CL/opencl.hpp>\n" : "";
  const errorsFor = (name) => errorsIn(kind, head + code.replace("NAME", `"${name}"`));
  expect(errorsFor("tile")).toEqual([]);
  expect(errorsFor("scale")).toHaveLength(1);
});

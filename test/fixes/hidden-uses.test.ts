// biome-ignore-all lint/suspicious/noTemplateCurlyInString: CMake writes its variables so.
import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import * as hosts from "../support/fix-hosts.mjs";
import { check, fixed } from "../support/project";

/** Dependences on a layout, or on a header's text, that do not show where the record is named. */

const LIGHT = "typedef struct { int kind; float colour[4]; } Light;";
const c = (body, top = "", options = {}) => hosts.c(body, { top, ...options });
const cpp = (body, top = "", options = {}) => hosts.cpp(body, { top, ...options });
const beside = (files) => hosts.c("", { files });

const csharp = (main, types = "", files = {}) => ({
  "lib.h": `#include <stdint.h>\ntypedef struct { uint8_t kind; int32_t power; int16_t range; } Light;\nint sum(const Light *l); int raw(const Light *l); void note(int n);`,
  "A.cs": `using System; using System.Collections.Generic; using System.IO; using System.Linq; using System.Reflection; using System.Runtime.CompilerServices; using System.Runtime.InteropServices;\nunsafe { var l = new Light(); N.sum(ref l); ${main} }
[StructLayout(LayoutKind.Sequential, Pack = 1)] struct Light { public byte Kind; public int Power; public short Range; }
static unsafe class N { [DllImport("lib")] public static extern int sum(ref Light l); [DllImport("lib")] public static extern int raw(IntPtr l); [DllImport("lib")] public static extern void note(int n); }\n${types}`,
  ...files,
});

/** A host on CUDA's driver. */
const driver = (body) => ({
  "k.cu": `struct Light { int kind; float4 colour; };\nextern "C" __global__ void shade(Light *l, float *o) { o[0]=l[1].kind; }\nextern "C" __global__ void one(Light l, float *o) { o[0]=l.kind; }\nextern "C" __global__ void flat(float *l) { l[5]=0; }`,
  "host.c": `#include <cuda.h>\n${LIGHT}\nint main(void){ Light l[2]; CUmodule m; CUfunction f,g; CUdeviceptr d,o; cuModuleLoad(&m,"k.ptx"); cuMemAlloc(&d,sizeof l); cuMemAlloc(&o,64); cuMemcpyHtoD(d,l,sizeof l); cuModuleGetFunction(&f,m,"shade"); void *a[]={&d,&o}; cuLaunchKernel(f,1,1,1,1,1,1,0,0,a,0); ${body} cuMemFree(d); }`,
});

/** A host whose record starts with a struct that has methods. */
const withMethods = (methods, body) =>
  cpp(`Light l; ${body}`, "", {
    light: `struct Vec { float x, y, z; ${methods} };\nstruct Light { Vec at; float colour[4]; };`,
    files: {
      "shade.cl": `typedef struct { float x, y, z; } Vec;\ntypedef struct { Vec at; float4 colour; } Light;\nkernel void shade(global Light *l) { use(l[1]); }`,
    },
  });
const INDEXER = "float &operator[](int i) { return (&x)[i]; }";

/** A host that defines its record itself. */
const inSource = (files) => c("", LIGHT, { light: "", files });

const findingWithEdit = (files) => check(files).findings.find(({ fixable, unsafeFix }) => fixable || unsafeFix);

test.each([
  [
    "is also made from other memory by a cast",
    cpp(
      "fit(cost);",
      "float cost(const Light &l){return 0;}\ntemplate<class M> void fit(float (*c)(const M&)){ float x[5]; c(*(M*)x); }",
    ),
  ],
  [
    "has its size compared with another number",
    cpp(
      "std::function<void(Light)> g; fit(g);",
      "template<class R,class M> void fit(std::function<R(M)> c){ static_assert(sizeof(M)==20); }",
    ),
  ],
  [
    "has its size passed to 'printf', which cannot be followed",
    cpp("std::map<int,Light> m; n(m);", 'template<class K,class V> void n(std::map<K,V>&m){ printf("%d",sizeof(V)); }'),
  ],
  [
    "has its size passed to 'printf', which cannot be followed",
    cpp("std::vector<Light> v; n(v);", 'template<class C> void n(C&m){ printf("%d",sizeof(typename C::value_type)); }'),
  ],
  [
    "has its size passed to 'printf', which cannot be followed",
    cpp('printf("%d",sizeof(V::value_type));', "using V=std::vector<Light>;"),
  ],
  [
    "has its size compared with another number",
    cpp("Light l; auto g=[](auto v){ using T=decltype(v); static_assert(sizeof(T)==20); }; g(l);"),
  ],
  [
    "has its size passed to 'printf', which cannot be followed",
    cpp('printf("%d",Tr<Light>::n);', "template<class T> struct Tr{ static const int n=sizeof(T); };"),
  ],
  [
    "has its size passed to 'fseek', which cannot be followed",
    cpp("Tr<Light>::skip();", "template<class T> struct Tr{ static void skip(){ fseek(stdin,sizeof(T),0);} };"),
  ],
  [
    "has its size passed to 'fseek', which cannot be followed",
    cpp("auto p=&skip<Light>; p();", "template<class T> void skip(){ fseek(stdin,sizeof(T),0);}"),
  ],
  [
    "has its size built into a type",
    cpp("need<sizeof(Light)>();", "template<int N> void need(){ static_assert(N==20); }"),
  ],
  [
    "is also read from a file",
    cpp(
      "Reader r; Light l=r;",
      "struct Reader{ template<class T> operator T(){ T t; fread(&t,sizeof t,1,stdin); return t; } };",
    ),
  ],
  [
    "is also compared byte by byte, padding and all",
    cpp(
      'Light a,b; if(a==b) puts("");',
      "template<class T> bool operator==(const T&a,const T&b){ return !memcmp(&a,&b,sizeof a);}",
    ),
  ],
  [
    "is also viewed as 'float*'",
    cpp("Light a,b; a=a+b;", "template<class T> T operator+(T a,T b){ ((float*)&a)[2]+=1; return a;}"),
  ],
  [
    "is also compared byte by byte, padding and all",
    cpp(
      "std::vector<Light> v; std::sort(v.begin(),v.end(),Less{});",
      "struct Less{ template<class T> bool operator()(const T&a,const T&b)const{ return memcmp(&a,&b,sizeof a)<0;} };",
    ),
  ],
  [
    "is also compared byte by byte, padding and all",
    cpp(
      "std::set<Light,Less> v;",
      "struct Less{ template<class T> bool operator()(const T&a,const T&b)const{ return memcmp(&a,&b,sizeof a)<0;} };",
    ),
  ],
  [
    "is also viewed as 'float*'",
    cpp("Lamp a; a.at()[2]=1;", "struct Flat{ float*at(){return (float*)this;} }; struct Lamp:Flat{ Light l; };"),
  ],
  [
    "is also viewed as 'float*'",
    cpp("Light l; auto p=std::make_unique<View>(&l);", "struct View{ View(void*p){ ((float*)p)[2]=1; } };"),
  ],
  [
    "is also viewed as 'float*'",
    cpp("Light l; std::vector<H> v; v.emplace_back(&l);", "struct H{ Light own; H(void*p){ ((float*)p)[2]=1; } };"),
  ],
  ["is also passed to 'at', which cannot be followed", cpp("cv::Mat m; Light l=m.at<Light>(3);")],
  ["is also passed to 'copy', which cannot be followed", cpp("Light l; h5::copy(file,l);")],
  ["is also passed to 'push', which cannot be followed", c("Light l; push(&l);", "void push(void*);")],
  [
    "has the address of 'colour' passed to 'strided_sum', which cannot be followed",
    c("Light l; strided_sum(l.colour,5,2);"),
  ],
  [
    "has the address of 'tag' passed to 'strncpy', which cannot be followed",
    c('Light l; strncpy(l.tag,"abcdefg",8);', "", {
      light: "typedef struct { char tag[4]; float colour[4]; } Light;",
      device: "char tag[4]; float4 colour;",
    }),
  ],
  ["is also passed to 'printf', which cannot be followed", c('Light l; printf("%s",&l);')],
  [
    "is given to the template 'vector', which cannot be followed",
    cpp(
      "char b[200]; std::pmr::monotonic_buffer_resource r(b,200,std::pmr::null_memory_resource()); std::pmr::vector<Light> v(&r); v.reserve(10);",
    ),
  ],
  ["is given to the template 'vector', which cannot be followed", cpp("stxxl::vector<Light> v;")],
  ["may be read past its member 'kind'", cpp("Light l; int*p=std::addressof(l.kind); p[1]=0;")],
  ["may be read past its member 'kind'", cpp("Light l; auto&a=reinterpret_cast<int(&)[5]>(l.kind); a[2]=0;")],
  [
    "is also known to 'fwrite' through the member 'each'",
    c("Head h; h.each=sizeof(Light); fwrite(&h,sizeof h,1,stdout);", "typedef struct{int each;}Head;"),
  ],
  ["has its size put into a small integer", c("unsigned char n=12*sizeof(Light); Light a[12]; memset(a,0,n);")],
  ["has its size put into a small integer", c("Light a[12]; memset(a,0,(uint8_t)sizeof a);")],
  ["has its size given as an exit code", c("return sizeof(Light);")],
  [
    "is also reached by 'run', which the project does not define",
    c("Light l; Job j={&l}; run(&j);", "typedef struct{Light*l;}Job; void run(Job*);"),
  ],
  ["is also part of a union", c("Light l; U u; u.l=&l; u.f[2]=0;", "typedef union{Light*l;float*f;}U;")],
  ["is also part of a union", c("Light l; U u; u.l=&l; u.f[2]=0;", "typedef union{void*l;float*f;}U;")],
  [
    "has its size built into a type",
    cpp("", "alignas(Light) char pool[40]; struct P{ alignas(sizeof(Light)-4) char c; };"),
  ],
  ["is also kept in an array that may outgrow the stack", c("Light l[300000]; upload(l,300000);")],
  ["is also kept in an array that may outgrow the stack", cpp("H h;", "struct H{ std::array<Light,300000> l; };")],
  [
    "is also given by 'qsort' to a function that cannot be followed",
    c("Light l[2]; qsort(l,2,sizeof*l,(int(*)(const void*,const void*))strcmp);"),
  ],
  [
    "is also viewed as 'float*'",
    c("Light l[2]; qsort(l,2,sizeof*l,cmp);", "int cmp(const void*,const void*);", {
      files: { "cmp.c": "int cmp(const void*a,const void*b){return ((float*)a)[1]<((float*)b)[1];}" },
    }),
  ],
  [
    "is also passed to 'fn', which cannot be followed",
    c('Light l; void(*fn)(Light*)=dim; if(getenv("P")) fn=dlsym(0,"p"); fn(&l);', "void dim(Light*l){}"),
  ],
  [
    "is also declared with another type as 'sun'",
    c("", "Light sun;", { files: { "b.c": "extern float sun[5]; float g(void){return sun[2];}" } }),
  ],
  [
    "is also declared with another type as 'sun'",
    c("", "Light sun;", { files: { "b.c": "float g(void){extern float sun[5]; return sun[2];}" } }),
  ],
  [
    "is also declared with another type as 'sun'",
    c("", "Light sun;", { files: { "b.c": "float sun[5]; float g(void){return sun[2];}" } }),
  ],
  [
    "is also declared with another type as 'sun'",
    c("", "Light *sun(void){static Light l; return &l;}", {
      files: { "b.c": "float *sun(void); float g(void){return sun()[2];}" },
    }),
  ],
  ["is also used from another language", c("", "Light sun_;", { files: { "b.f": "      COMMON /SUN/ K, C(4)" } })],
  ["may be looked up as 'sun'", c('float*p=dlsym(0,"sun");', "Light sun;")],
  ["is used in a way that cannot be followed", c('Light l; __asm__ volatile("movl $0,4(%0)"::"r"(&l));')],
  ["may be looked up as 'sun'", c("", 'Light sun; __asm__("get: movss sun+4(%rip),%xmm0; ret");')],
  ["is also used from another language", c("", "Light sun;", { files: { "link.ld": "red = sun + 4;" } })],
  [
    "is also part of a library's interface",
    c("Light l; upload(&l,1);", "", { files: { Makefile: "l.so: host.c\n\tcc -shared host.c\n" } }),
  ],
  [
    "is also part of a library's interface",
    c("", "Light sun;", { files: { Makefile: "a: host.c\n\tcc -rdynamic host.c\n" } }),
  ],
  [
    "has its buffer passed to 'clCreateSubBuffer', which cannot be followed",
    c("Light l[2]; cl_mem b=upload(l,2); cl_buffer_region r={20,20}; clCreateSubBuffer(b,0,0,&r,0);"),
  ],
  [
    "has its buffer passed to 'clEnqueueReadBufferRect', which cannot be followed",
    c(
      "Light l[2]; float o[2]; size_t z[3]; cl_mem b=upload(l,2); clEnqueueReadBufferRect(0,b,1,z,z,z,20,0,4,0,o,0,0,0);",
    ),
  ],
  [
    "is also given to the kernel 'old' as plain numbers",
    c('Light l[2]; cl_mem b=upload(l,2); clSetKernelArg(clCreateKernel(0,"old",0),0,sizeof b,&b);'),
  ],
  [
    "is also given to the kernel 'old' as plain numbers",
    c('Light l; clSetKernelArg(clCreateKernel(0,"old",0),0,sizeof l,&l);'),
  ],
  [
    "is also given to the kernel 'flat' as plain numbers",
    driver('cuModuleGetFunction(&g,m,"flat"); void*b[]={&d}; cuLaunchKernel(g,1,1,1,1,1,1,0,0,b,0);'),
  ],
  ["has its buffer walked by an offset that does not come from sizeof", driver("float x; cuMemcpyDtoH(&x,d+24,4);")],
  ["is also viewed as 'float*'", driver("cublasSscal(0,2,0,(float*)d,5);")],
  ...[
    { "mk/w.mk": "WARN := all padded\nCFLAGS += $(addprefix -W,$(WARN)) -Werror\n" },
    { Makefile: "CFLAGS += $(addprefix -W,error padded)\n" },
    { Makefile: "CFLAGS += -Werror=$(STRICT)\n" },
    { Makefile: "CFLAGS = -Wpadded\n", "ci.sh": "make EXTRA=-Werror\n" },
    { Makefile: "CFLAGS = -Werror -Wlarge-by-value-copy=24\n" },
    { Makefile: "CFLAGS = @flags.rsp\n", "flags.rsp": "-Wpadded -Werror\n" },
    { "CMakeLists.txt": "foreach(w all padded)\nadd_compile_options(-W${w} -Werror)\nendforeach()" },
    { "CMakeLists.txt": "add_compile_options(/we4324)" },
    { "meson.build": "project('a', default_options: ['werror=true', 'warning_level=everything'])" },
    { "strict.h": '#pragma GCC diagnostic error "-Wpadded"\n' },
  ].map((files) => ["may make an error of a warning about padding or size", beside(files)]),
  ...[
    [INDEXER, "l.at[3] = 1;"],
    [INDEXER, "l.at[getchar()] = 1;"],
    ["float get(int i) { return (&y)[i]; }", "l.at.get(2);"],
    ["float get(int i) { return (&this->x)[i]; } float w() { return get(3); }", "l.at.w();"],
    ["float w() { return ((float *)this)[3]; }", "l.at.w();"],
    ["float operator()(int i) { return (&x)[i]; }", "l.at(3);"],
    ["float *data() { return &x; }", "l.at.data()[3] = 1;"],
    ["operator float *() { return &x; }", "l.at[3] = 1;"],
    ["Vec() { (&x)[3] = 0; }", ""],
    ["void operator*=(float f) { for (int i = 0; i < 4; i++) (&x)[i] *= f; }", "l.at *= 2;"],
  ].map(([methods, body]) => ["may be read past its member", withMethods(methods, body)]),
  ["host.c may be generated or read by gen.py", inSource({ "tools/gen.py": "scrape('../host.c')" })],
  ["host.c may be generated or read by gen.py", inSource({ "tools/gen.py": "scrape(f'{top}/host.c')" })],
  ["Makefile may make an error of a warning about padding or size", beside({ Makefile: "CFLAGS=-Wpadded -Werror\n" })],
  [
    "CMakeLists.txt may make an error of a warning about padding or size",
    beside({ "CMakeLists.txt": "add_compile_options(/W4 /WX)" }),
  ],
  [
    "Makefile may make an error of a warning about padding or size",
    beside({ Makefile: "CFLAGS=-Werror=frame-larger-than=256\n" }),
  ],
  [
    "is also used from another language",
    c('printf("%d",sizeof(REC));', "", { files: { Makefile: "CFLAGS=-DREC=Light\n" } }),
  ],
  ["light.h may be generated or read by deps.lock", beside({ "deps.lock": "abc  light.h\n" })],
  [
    "light.h may be generated or read by pin.json",
    beside({
      "pin.json": `{"h":"${createHash("sha256").update(`#pragma once\n#include <CL/cl.h>\n${LIGHT}\n`).digest("hex")}"}`,
    }),
  ],
  ["light.h may be generated or read by a.patch", beside({ "p/a.patch": "--- a/light.h\n+++ b/light.h\n" })],
  [
    "light.h may be generated or read by Makefile",
    beside({ Makefile: "c.inc: $(wildcard *.h)\n\tsed -n p $^ > $@\n" }),
  ],
  [
    "light.h may be generated or read by Makefile",
    beside({ Makefile: "H = light.h\nALL = $(H)\nc.inc: $(ALL)\n\t@cat $< | awk -f x > $@\n" }),
  ],
  ["light.h may be generated or read by Makefile", beside({ Makefile: "%.inc: %.h\n\tsed -n p $< > $@\n" })],
  ["light.h may be generated or read by Makefile", beside({ Makefile: "ID := $(shell cksum light.h)\n" })],
  [
    "light.h may be generated or read by Makefile",
    beside({ Makefile: "a: light.h\n\t$(CC) -E $< | grep float > a\n" }),
  ],
  ["light.h may be generated or read by Makefile", beside({ Makefile: "a.inc: light.h gen\n\t./gen > $@\n" })],
  ["light.h may be generated or read by sync.sh", beside({ "sync.sh": "cp ../up/light.h .\n" })],
  ["light.h may be generated or read by gen.sh", beside({ "gen.sh": "for h in *.h; do\n grep float $h\ndone\n" })],
  ["light.h may be generated or read by gen.sh", beside({ "gen.sh": "grep -rh float . > names\n" })],
  [
    "light.h may be generated or read by a.yml",
    beside({ ".github/workflows/a.yml": "steps:\n - run: md5sum light.h | diff - pin\n" }),
  ],
  [
    "light.h may be generated or read by CMakeLists.txt",
    beside({ "CMakeLists.txt": "set(H light.h)\nfile(STRINGS ${H} L REGEX float)" }),
  ],
  [
    "light.h may be generated or read by CMakeLists.txt",
    beside({ "CMakeLists.txt": "file(GLOB H *.h)\nforeach(h ${H})\nfile(SHA256 ${h} S)\nendforeach()" }),
  ],
  [
    "light.h may be generated or read by CMakeLists.txt",
    beside({ "CMakeLists.txt": "add_custom_command(OUTPUT a COMMAND xxd -i light.h a)" }),
  ],
  [
    "light.h may be generated or read by meson.build",
    beside({ "meson.build": "custom_target('a', input: 'light.h', command: [sed])" }),
  ],
  ["light.h may be generated or read by gen.py", beside({ "gen.py": "for h in glob.glob('*.h'): scrape(h)" })],
  ["is also used from another language", beside({ "gen.awk": "/} Light;/ { print }" })],
  ["is also used from another language", beside({ "io.cppm": "void save(Light *l){ fwrite(l,sizeof *l,1,stdout); }" })],
  ["is also used from another language", beside({ "io.c.in": "void save(Light *l){ fwrite(l,sizeof *l,1,stdout); }" })],
  [
    "light.h may be generated or read by README.md",
    beside({
      "README.md": '```c\n#include "light.h"\nstatic_assert(sizeof(Light)==20);\n```',
      Makefile: "t:\n\tsed -n '/```c/,/```/p' README.md | cc -xc -\n",
    }),
  ],
  ["light.h may be read as text by host.c", c('FILE*h=fopen("light.h","r");')],
  ["light.h belongs to another project", c("", "", { light: `/* Vendored from libscene 1.2. */\n${LIGHT}` })],
  [
    "is also known to 'fwrite' through the member 'each'",
    c("Head h={sizeof(Light)}; fwrite(&h,sizeof h,1,stdout);", "typedef struct{int each;}Head;"),
  ],
  [
    "is also known to 'memcpy' through the member 'each'",
    c("Head h={sizeof(Light)}; char b[4]; memcpy(b,&h,4); fwrite(b,4,1,stdout);", "typedef struct{int each;}Head;"),
  ],
  [
    "is also known to 'char*' through the member 'each'",
    cpp("Head h{sizeof(Light)}; std::cout.write((char*)&h,4);", "struct Head{int each;};"),
  ],
  [
    "is also known to 'fwrite' through the member 'each'",
    c(
      "File f; f.h.each=sizeof(Light); fwrite(&f,sizeof f,1,stdout);",
      "typedef struct{int each;}Head; typedef struct{Head h;}File;",
    ),
  ],
  [
    "is given to 'clSetKernelArg' with a size that does not come from sizeof",
    c("int stride=sizeof(Light); clSetKernelArg(k,1,sizeof stride,&stride);"),
  ],
  [
    "has its size put into other sums",
    c("static char pool[400]; size_t used=0; Light*p=(Light*)(pool+used); used+=sizeof(Light);"),
  ],
  [
    "is also made from memory whose size or contents are not known",
    c(
      "Light*p=take(sizeof(Light));",
      "static char pool[400]; static size_t used; void*take(size_t n){ void*p=pool+used; used+=n; return p; }",
    ),
  ],
  ["is also walked by address", c("Light l[2]; void*p=l; p+=20; Light*q=p;")],
  ["is also walked by address", c("Light l[2]; void*p=l; Light*q=p+20;")],
  [
    "has its size put into other sums",
    c('printf("%d",(int)(sizeof(P)/sizeof(Light)));', "typedef struct{char c[100]; Light l;}P;"),
  ],
  [
    "is also measured together with other data",
    cpp('printf("%d",(int)(sizeof(std::pair<Light,int[50]>)/sizeof(Light)));'),
  ],
  ["has its size put into other sums", cpp('printf("%d",(int)(sizeof(Light)/alignof(Light)));')],
  ["is also walked by address", c('Light l; printf("%d",(int)((char*)l.colour-(char*)&l.kind));')],
  ["may be read past its member 'kind'", c("Light l; for(int*p=&l.kind;p<&l.kind+5;p++)*p=0;")],
  ["may be read past its member 'kind'", cpp("Light l; wipe(l.kind);", "void wipe(int&k){ (&k)[2]=0; }")],
  ["may be read past its member 'kind' by 'memset'", cpp("Light l; auto&k=l.kind; memset(&k,0,20);")],
  [
    "may be read past its member 'kind' by 'memset'",
    cpp("Light l; wipe(l.kind);", "template<class T> void wipe(T&k){ memset(&k,0,20); }"),
  ],
  ["may be part of a packed record", cpp("", '#define P _Pragma("pack(push,1)")\nP\nstruct H{ char c; Light l; };')],
  [
    "is also written to a file",
    cpp("Light l; put(1,l);", "template<class... A> void put(A&&... a){ (fwrite(&a,sizeof a,1,stdout),...); }"),
  ],
  ["is also written to a file", cpp("Light l; put(l);", "void put(const auto&a){ fwrite(&a,sizeof a,1,stdout); }")],
  [
    "is also written to a file",
    cpp(
      "Light l; Box b{l}; b.save();",
      "template<class T> struct Box{ T v; void save(){ fwrite(&v,sizeof v,1,stdout);} };",
    ),
  ],
  [
    "has its size passed to 'fseek', which cannot be followed",
    cpp(
      "Light l; Box b(l); b.save();",
      "template<class T> struct Box{ Box(T){} void save(); }; template<class U> void Box<U>::save(){ fseek(stdin,sizeof(U),0); }",
    ),
  ],
  [
    "has its size compared with another number",
    cpp(
      "A<Light> a;",
      "template<class T> struct B{ static_assert(sizeof(T)==20); }; template<class T> struct A: B<T>{};",
    ),
  ],
  [
    "is used in a way that cannot be followed",
    cpp("", "template<class T> void skip(){ fseek(stdin,sizeof(T),0);} template void skip<Light>();"),
  ],
  [
    "is used in a way that cannot be followed",
    cpp("", "template<class T> struct S{ void skip(){ fseek(stdin,sizeof(T),0);} }; template struct S<Light>;"),
  ],
  [
    "has its size compared with another number",
    cpp("Light l; f(l);", "template<class T> concept Small = sizeof(T)<=24; template<Small T> void f(T){}"),
  ],
  [
    "is also passed to 'f', which cannot be followed",
    cpp("Light l; f(l);", "template<class T> requires (sizeof(T)<=24) void f(T){}"),
  ],
  [
    "is used in a way that cannot be followed",
    cpp("Light l; f(l);", "template<class T, class=std::enable_if_t<sizeof(T)==20>> void f(T){}"),
  ],
  [
    "is used in a way that cannot be followed",
    cpp("S<> s;", "template<int N=sizeof(Light)> struct S{ static_assert(N==20); };"),
  ],
  [
    "has its size compared with another number",
    cpp("off(&Light::kind);", "template<class C,class M> void off(M C::*p){ static_assert(sizeof(C)==20); }"),
  ],
  [
    "has its size passed to 'fseek', which cannot be followed",
    cpp("R r; r.skip<Light>();", "struct R{ template<class T> void skip(){ fseek(stdin,sizeof(T),0);} };"),
  ],
  [
    "is also passed to '[', which cannot be followed",
    cpp("Light l; [&]<class T>(T&v){ fseek(stdin,sizeof(T),0); }(l);"),
  ],
  ["is also written to a file", cpp("Light l; auto t=std::make_tuple(l,1); fwrite(&t,sizeof t,1,stdout);")],
  [
    "is also passed to 'WriteFile', which cannot be followed",
    c("Light l;\n#ifdef _WIN32\nWriteFile(h,&l,20,0,0);\n#endif"),
  ],
  ["has its size put into other sums", c("", "struct S{ char pad[64-sizeof(Light)]; };")],
  ["is also made from other memory by a cast", c("volatile Light*r=(volatile Light*)0x4000;")],
  ["is also made from memory whose size or contents are not known", c("Light*r=shmat(1,0,0);")],
  [
    "is also used from another language",
    c("", "Light sun;", { files: { Makefile: "LDFLAGS=-Wl,--defsym=red=sun+4\n" } }),
  ],
  ["is also used from another language", beside({ "check.sh": "gdb -batch -ex 'p sizeof(Light)' app | grep 20\n" })],
  ["is also used from another language", beside({ "tools/scrape": "#!/usr/bin/perl\nprint if /Light;/" })],
  [
    "is also measured for a public member of 'Head'",
    csharp(
      "var h=new Head{Each=Marshal.SizeOf<Light>()}; Console.WriteLine(h);",
      "record Head{public int Each{get;set;}}",
    ),
  ],
  [
    "is also measured, and its size is put into a small integer",
    csharp("byte n=(byte)(30*Marshal.SizeOf<Light>()); var p=Marshal.AllocHGlobal(n);"),
  ],
  [
    "may be looked at through reflection",
    csharp(
      "foreach(var t in Assembly.GetExecutingAssembly().GetTypes()) if(t.IsValueType) Console.WriteLine(Marshal.SizeOf(t));",
    ),
  ],
  [
    "is also looked at through reflection",
    csharp("", "", {
      "B.cs": 'class B{ int F()=>System.Runtime.InteropServices.Marshal.SizeOf(System.Type.GetType("Light")); }',
    }),
  ],
  [
    "is also named in a file that is not read",
    csharp("", "", { "dump.ps1": "[Runtime.InteropServices.Marshal]::SizeOf([type][Light])" }),
  ],
  ["A.cs may be generated or read by SHA256SUMS", csharp("", "", { SHA256SUMS: "abc  A.cs" })],
  [
    "A.cs may be generated or read by a.csproj",
    csharp("", "", {
      "a.csproj":
        '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup><Target Name="x"><Exec Command="grep Pack A.cs" /></Target></Project>',
    }),
  ],
  ["is also kept in an array that may outgrow the stack", csharp("Span<Light> s=stackalloc Light[140000];")],
  [
    "is also passed to 'Marshal.SizeOf'",
    csharp("var a=new[]{l}; foreach(var n in a.Select(Marshal.SizeOf)) Console.WriteLine(n);"),
  ],
  ["is also passed to 'Ext.Dump'", csharp("var a=new List<Light>{l}; a.ForEach(Ext.Dump);")],
  [
    "is also measured, and its size is printed",
    csharp(
      "var a=new[]{l}; a.Clear();",
      "static class E{ public static void Clear<T>(this T[] a) where T:struct { Console.WriteLine(Marshal.SizeOf<T>()); } }",
    ),
  ],
  [
    "is also overlaid with another type by 'Array.Copy'",
    csharp("var a=new[]{l}; var o=new object[1]; Array.Copy(a,o,1); Console.WriteLine(Marshal.SizeOf(o[0]));"),
  ],
])("a fix is held back (%#): %s", (reason, files) => {
  expect(findingWithEdit(files)).toMatchObject({
    fixable: false,
    unsafeFix: { reason: expect.stringContaining(reason) },
  });
});

test.each([
  ["a C# host", csharp("")],
  [
    "a selector that makes the struct from text",
    csharp("var a=new[]{\"1;2\"}.Select(s=>s.Split(';')).Select(c=>new Light{Power=int.Parse(c[0])}).ToList();"),
  ],
  ["erase_if", cpp("std::vector<Light> v(2); std::erase_if(v,[](const Light &l){ return l.kind; });")],
  ["errors for usual warnings", beside({ Makefile: "CFLAGS=-W -Wall -Wextra -Wshadow -Wno-padded -Werror -Wl,-s\n" })],
  ["warnings that stay warnings", beside({ Makefile: "CFLAGS=$(addprefix -W,all padded) -Werror=vla\n" })],
  ["a program that names a namesake of the source", inSource({ "tools/gen.py": "scrape('demo/host.c')" })],
  ["an indexer that keeps within its struct", withMethods(INDEXER, "for (int i = 0; i < 3; i++) l.at[i] = l.at[2];")],
  [
    "the usual methods of a vector",
    withMethods(
      "Vec() : x(0), y(0), z(0) {} Vec(float a) { memset(this, 0, sizeof *this); x = a; } Vec &operator+=(const Vec &o) { x += o.x; return *this; } float dot(Vec o) const { return x * o.x; } Vec unit() const { Vec r = *this; r.x /= dot(*this); return r; }",
      'l.at += l.at.unit(); printf("%f", l.at.dot(l.at));',
    ),
  ],
  [
    "a baseline that names the header",
    beside({ "known.json": '{"version":2,"findings":[{"code":"layout-mismatch","file":"light.h"}]}' }),
  ],
  ["CUDA's driver", driver("")],
  [
    "a C# project file",
    csharp("", "", {
      "a.csproj":
        '<Project Sdk="Microsoft.NET.Sdk"><PropertyGroup><TargetFramework>net8.0</TargetFramework></PropertyGroup><ItemGroup><Compile Include="A.cs"/></ItemGroup></Project>',
      "README.md": "`Light` is in A.cs",
      "build.sh": "cc -shared lib.c lib.h\ndotnet build .\n",
    }),
  ],
  [
    "an ordinary makefile",
    beside({
      Makefile:
        "CC ?= gcc\nHDR = $(wildcard *.h)\nOBJ = host.o\napp: $(OBJ) light.h\n\t@echo link $@\n\t@mkdir -p out\n\t$(CC) -o $@ $(OBJ)\n%.o: %.c $(HDR)\n\t$(CC) -I. -c $< -o $@\nk.inc: shade.cl\n\txxd -i $< > $@\nfmt:\n\tclang-format -i *.c *.h\nrun: app\n\t./app\nclean:\n\trm -f *.o app\n",
      "README.md": "`Light` is in light.h. upload it.",
      ".gitignore": "*.o\n",
      LICENSE: "MIT",
    }),
  ],
  [
    "an ordinary CMake build",
    beside({
      "CMakeLists.txt":
        "project(a)\nfile(GLOB H *.h)\nset(S host.c light.h)\nadd_executable(a ${S} ${H})\ntarget_include_directories(a PRIVATE .)\nconfigure_file(shade.cl shade.cl COPYONLY)\nadd_custom_command(TARGET a POST_BUILD COMMAND strip a)\nadd_custom_command(OUTPUT k.ptx COMMAND nvcc -ptx k.cu DEPENDS light.h)",
      "build.sh": '#!/bin/sh\nset -e\ncd "$(dirname "$0")"\ncmake -S . -B build\ncmake --build build\n./build/a\n',
      "scene.json": '{"type":"Light"}',
      "plot.py": "import sys\nprint(2*3)",
      ".github/workflows/a.yml": "on:\n  push:\n    paths:\n      - '**.h'\nsteps:\n  - run: cmake . && make\n",
    }),
  ],
  [
    "owners made on the heap",
    cpp(
      "auto p=std::make_unique<S>(Light{}); p->show(); std::vector<S> v; v.emplace_back(Light{}); auto q=std::make_shared<Light>(); auto a=std::make_unique<Light[]>(3); upload(a.get(),3); auto w=std::make_unique<W>(*q); w->show();",
      'struct S{ Light l; S(const Light&x):l(x){} void show(){printf("%d",l.kind);} }; struct W{ int k; W(const Light&x):k(x.kind){} void show(){} };',
    ),
  ],
  ["a buffer that is released", c("Light l[2]; cl_mem b=upload(l,2); if(!b) return 1; clReleaseMemObject(b);")],
  [
    "strings that stay within a member",
    c(
      'Light l; strncpy(l.tag,"abc",sizeof l.tag-1); snprintf(l.tag,sizeof l.tag,"%d",12345); strcpy(l.tag,"a"); puts(l.tag);',
      "",
      { light: "typedef struct { char tag[4]; float colour[4]; } Light;", device: "char tag[4]; float4 colour;" },
    ),
  ],
  [
    "a global and a comparison in another file",
    c(
      "Light l[2]; qsort(l,2,sizeof*l,cmp); dim(l);",
      "Light sun; int cmp(const void*,const void*); void dim(Light*);",
      {
        files: {
          "b.c":
            '#include "light.h"\nextern Light sun; void dim(Light*l){} int cmp(const void*a,const void*b){return ((const Light*)a)->kind-((const Light*)b)->kind;}',
          "c.c": "static int sun;",
        },
      },
    ),
  ],
  [
    "templates and aliases of containers",
    cpp(
      'vector<Light> v(3); sort(v.begin(),v.end(),[](auto&a,auto&b){return a.kind<b.kind;}); std::map<int,Light> m; show(m); V::iterator i=v.begin(); for(V::size_type k=0;k<v.size();k++) printf("%zu",k); std::ranges::reverse(v); int n=Light2::N; printf("%d",n); each(v,dim);',
      'using namespace std; using V=vector<Light>; struct Light2{ Light l; static const int N=3; }; template<class K,class W> void show(std::map<K,W>&m){ for(auto&e:m) printf("%d",e.second.kind); } void dim(Light&l){} template<class C,class F> void each(C&c,F f){ for(auto&x:c) f(x); }',
    ),
  ],
])("a fix is safe with %s", (_what, files) => {
  expect(findingWithEdit(files).fixable).toBe(true);
});

test.each([c("_Alignas(8) Light l;"), cpp("", "struct alignas(8) H { Light l; };")])(
  "padding is used where less than the new alignment is asked for (%#)",
  (files) => {
    expect(fixed(files)["light.h"].toString()).toContain("char colour_pad[12];");
  },
);

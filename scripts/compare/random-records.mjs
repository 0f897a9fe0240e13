// Seeded random C records that use every feature of layout which a target's compiler accepts.

/** mulberry32: small, and the same on every machine. */
export function randomSource(seed) {
  let state = seed >>> 0;
  const fraction = () => {
    state = (state + 0x6d2b79f5) >>> 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return ((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32;
  };
  const below = (limit) => Math.floor(fraction() * limit);
  return {
    fraction,
    below,
    chance: (probability) => fraction() < probability,
    pick: (items) => items[below(items.length)],
  };
}

const COMMON_PRELUDE = `
enum small { SMALL = 3 };
enum __attribute__((packed)) narrow { NARROW = 300 };
enum __attribute__((aligned(8))) roomy { ROOMY = 1 };
typedef int raised __attribute__((aligned(8)));
typedef double lowered __attribute__((aligned(2)));
typedef short overaligned __attribute__((aligned(16)));
typedef float row3[3];
`;
const COMMON_TYPES = [
  "char",
  "unsigned char",
  "short",
  "int",
  "unsigned",
  "long",
  "float",
  "double",
  "enum small",
  "enum narrow",
  "lowered",
  "row3",
];
// An array of these would have elements that are not aligned, which compilers refuse.
const NEVER_IN_ARRAYS = ["raised", "overaligned", "enum roomy"];

const CPU = {
  prelude: `${COMMON_PRELUDE}
enum wide { WIDE = 0x100000000 };
typedef int twice __attribute__((aligned(4), aligned(2)));
typedef __attribute__((aligned(2))) int both_ends __attribute__((aligned(4)));
typedef int v2i __attribute__((vector_size(8)));
struct pair { short a, b; };
struct quad { int a, b, c, d; };
typedef float v2 __attribute__((vector_size(8)));
typedef float v4 __attribute__((vector_size(16)));
typedef double v4d __attribute__((vector_size(32)));
struct rgb { char r, g, b; };
`,
  types: [
    ...COMMON_TYPES,
    ...[
      "_Bool",
      "long long",
      "long double",
      "void *",
      "enum wide",
      "twice",
      "both_ends",
      "v2i",
      "v2",
      "v4",
      "v4d",
      "float _Complex",
      "double _Complex",
    ],
    ...[
      "_Atomic(long long)",
      "_Atomic(struct rgb)",
      "_Atomic(struct pair)",
      "_Atomic(struct quad)",
      "_Atomic(double _Complex)",
      "_BitInt(9)",
      "_BitInt(33)",
      "_BitInt(100)",
    ],
  ],
  bitFields: {
    _Bool: 1,
    char: 8,
    "unsigned short": 16,
    int: 32,
    unsigned: 32,
    long: 32,
    "long long": 64,
    "enum small": 32,
    raised: 32,
    twice: 32,
    overaligned: 16,
    "enum roomy": 32,
  },
};

const CUDA = {
  prelude: COMMON_PRELUDE,
  types: [...COMMON_TYPES, "bool", "long long", "void *", "float2", "float3", "float4", "double2"],
  bitFields: { bool: 1, char: 8, "unsigned short": 16, int: 32, unsigned: 32, "long long": 64, raised: 32 },
};

const OPENCL = {
  prelude: `#pragma OPENCL EXTENSION cl_khr_fp16 : enable\n${COMMON_PRELUDE}`,
  types: [
    ...COMMON_TYPES,
    ...["bool", "half", "ulong", "size_t", "intptr_t", "global int *", "local float *", "constant char *"],
    ...["char2", "uchar3", "short4", "half3", "int2", "float3", "float4", "long2", "double3", "float8", "ulong16"],
  ],
};

/** The source, and for each record its type's spelling and the members that can be named. */
export function randomRecords(seed, count, target, compiler) {
  const random = randomSource(seed);
  const { below, chance, pick } = random;
  const dialect = { "cuda-linux": CUDA, opencl32: OPENCL, opencl64: OPENCL }[target.name] ?? CPU;
  const isMsvc = target.name.endsWith("windows");
  const records = [];
  const alignment = () => pick([1, 2, 4, 8, 16, 32]);
  const aligned = (declspecBytes = alignment()) =>
    isMsvc && chance(0.4) ? `__declspec(align(${declspecBytes}))` : `__attribute__((aligned(${alignment()})))`;
  // gcc 12 has no _BitInt.
  const types = dialect.types.filter((type) => compiler !== "gcc" || !type.startsWith("_BitInt"));

  const bitField = (members) => {
    const [type, widest] = pick(Object.entries(dialect.bitFields));
    if (chance(0.25)) return `${type} : ${chance(0.5) ? 0 : 1 + below(widest)};`;
    const name = `m${members.length}`;
    members.push({ name, isBitField: true });
    const attribute = chance(0.06) ? ` __attribute__((${chance(0.5) ? "packed" : `aligned(${alignment()})`}))` : "";
    return `${type} ${name} : ${1 + below(widest)}${attribute};`;
  };

  const plainMember = (members) => {
    const name = `m${members.length}`;
    members.push({ name, isBitField: false });
    // Only early records are held, which keeps sizes small.
    const held = records.length > 0 && chance(0.2) ? records[below(Math.min(records.length, 40))] : undefined;
    const type = held?.type ?? pick(chance(0.08) ? NEVER_IN_ARRAYS : types);
    const bound = pick([
      "1",
      "2",
      "3",
      "5",
      "sizeof(long) / 2",
      `${dialect === CUDA ? "alignof" : "_Alignof"}(double) - 1`,
      // clang is no oracle for the size that MSVC gives a record of empty arrays.
      ...(dialect === CPU && !isMsvc ? ["0"] : []),
    ]);
    const isArray = !NEVER_IN_ARRAYS.includes(type) && !held?.mayBeEmpty && chance(0.2);
    const prefix = chance(0.08) ? `${aligned()} ` : "";
    return `${prefix}${type} ${name}${isArray ? `[${bound}]` : ""}${chance(0.05) ? " __attribute__((packed))" : ""};`;
  };

  const body = (members, depth, bitFieldShare) =>
    Array.from({ length: 1 + below(6) }, () => {
      if (depth < 2 && chance(0.08))
        return `${pick(["struct", "union"])} { ${body(members, depth + 1, bitFieldShare)} };`;
      return chance(bitFieldShare) ? bitField(members) : plainMember(members);
    }).join(" ");

  const lines = [dialect.prelude];
  for (let index = 0; index < count; index++) {
    const members = [];
    const keyword = chance(0.15) ? "union" : "struct";
    const attributes = [
      chance(0.12) && "__attribute__((packed))",
      // Nor is it one for a record whose __declspec asks for less than its members do.
      chance(0.1) && aligned(32),
      chance(0.02) && `__attribute__((aligned(${alignment()})))`,
      dialect === CPU && !isMsvc && chance(0.08) && `__attribute__((${chance(0.8) ? "ms_struct" : "gcc_struct"}))`,
    ].filter(Boolean);
    const text = body(members, 0, dialect.bitFields && chance(0.5) ? 0.7 : 0);
    const definition = `${keyword} ${attributes.join(" ")} r${index} { ${text} };`;
    lines.push(
      chance(0.2) ? `#pragma pack(push, ${pick([1, 2, 4, 8, 16])})\n${definition}\n#pragma pack(pop)` : definition,
    );
    // Under MSVC a record with no data has 4 bytes whatever its alignment, so it cannot be in an array either.
    const mayBeEmpty = /\[0\]|: 0/.test(text);
    records.push({ name: `r${index}`, type: `${keyword} r${index}`, members, mayBeEmpty });
  }
  return { source: `${lines.join("\n")}\n`, records };
}

// Seeded random C++ classes: bases, virtual bases, virtual functions, empty classes, special members and packing.
import { randomSource } from "./random-records.mjs";

const PRELUDE = `
struct single { int a; };
struct other { int b; };
struct multiple : single, other {};
struct shared : virtual single {};
enum class narrow : unsigned char { first };
template <class T, int N> struct lanes { T lane[N]; };
template <class T> struct lanes<T, 1> { T only; char spare; };
`;

const SCALARS = [
  "char",
  "char",
  "bool",
  "short",
  "int",
  "int",
  "long",
  "long long",
  "float",
  "double",
  "void *",
  "narrow",
];
const RARE_TYPES = ["long double", "wchar_t", "lanes<short, 3>", "lanes<double, 1>"];
const MEMBER_POINTERS = ["single", "multiple", "shared"].flatMap((name) => [`int ${name}::*@`, `void (${name}::*@)()`]);
const METHODS = ["f()", "f(int)", "g()", "g() const", "h(const char *)"];
const BIT_FIELDS = { char: 8, "unsigned short": 16, unsigned: 32, "long long": 64 };
/** Classes derive only from their own family, which keeps hierarchies small and makes diamonds common. */
const FAMILY_SIZE = 12;
const MOST_SUBOBJECTS = 14;

/** With `forDevice`, only what nvcc accepts in device code, and whose members it can be asked for. */
export function randomClasses(seed, count, target, forDevice = false) {
  const { below, chance, pick } = randomSource(seed);
  const isMsvc = target.name.endsWith("windows");
  const records = [];
  const lines = [PRELUDE];
  const alignment = () => pick([2, 4, 8, 16, 32]);

  const basesFor = (family) => {
    const bases = [];
    for (let tries = family.length > 0 ? pick([0, 1, 1, 2, 2, 3]) : 0; tries > 0; tries--) {
      const record = pick(family);
      const total = bases.reduce((sum, base) => sum + base.record.subobjects, record.subobjects);
      if (total <= MOST_SUBOBJECTS && !bases.some((base) => base.record === record))
        bases.push({ record, isVirtual: chance(0.3) });
    }
    return bases;
  };

  const member = (name, family, members) => {
    if (chance(0.12)) {
      const [type, widest] = pick(Object.entries(BIT_FIELDS));
      if (chance(0.2)) return `${type} : ${chance(0.5) ? 0 : 1 + below(widest)};`;
      members.push({ name, isBitField: true });
      return `${type} ${name} : ${1 + below(widest)};`;
    }
    members.push({ name, isBitField: false });
    if (chance(0.03) && !forDevice) return `${pick([...MEMBER_POINTERS, "int &@"]).replace("@", name)};`;
    const held = family.length > 0 && chance(0.25) ? pick(family) : undefined;
    const type = held?.name ?? pick(chance(0.08) ? RARE_TYPES : SCALARS);
    // An array's elements must be aligned, and under 32-bit MSVC a class's size need not be a multiple of that.
    const bound = chance(0.15) && !(held && isMsvc) ? `[${1 + below(3)}]` : "";
    const overlap = held && chance(0.3) ? `[[${isMsvc && chance(0.7) ? "msvc::" : ""}no_unique_address]] ` : "";
    const aligned = chance(0.04) ? ` __attribute__((aligned(${alignment()})))` : "";
    return `${overlap}${type} ${name}${bound}${aligned}${!held && chance(0.03) ? "{}" : ""};`;
  };

  const specialMember = (name) =>
    pick([
      `${name}();`,
      `${name}() = default;`,
      `${name}(int); ${name}() = default;`,
      `explicit ${name}(int = 0);`,
      `template <class T> ${name}(T *);`,
      `${name}(const ${name} &);`,
      `${name}(const ${name} &) = delete;`,
      `~${name}();`,
      `${name} &operator=(const ${name} &);`,
      `${name} &operator=(${name} &&);`,
      `${name} &operator=(int);`,
      `virtual ~${name}();`,
    ]);

  for (let index = 0; index < count; index++) {
    const name = `r${index}`;
    const family = records.slice(index - (index % FAMILY_SIZE));
    const bases = basesFor(family);
    const members = [];
    const parts = Array.from({ length: pick([0, 0, 1, 1, 2, 3, 4]) }, (_, at) => {
      const label = chance(0.08) && !forDevice ? `${pick(["public", "protected", "private"])}: ` : "";
      return label + member(`m${index}_${at}`, family, members);
    });
    // Where two bases bring a function, the class overrides it, or it might have no single final overrider.
    const inherited = bases.flatMap(({ record }) => record.methods);
    const forced = inherited.filter((method, at) => inherited.indexOf(method) !== at);
    const own = [...new Set([...forced, ...METHODS.filter(() => chance(0.07))])];
    const methods = own.map(
      (method) => `${inherited.includes(method) && chance(0.5) ? "" : "virtual "}void ${method};`,
    );
    const special = chance(0.35) ? specialMember(name) : "";
    const attributes = [
      chance(0.06) && `__attribute__((aligned(${alignment()})))`,
      chance(0.03) && "__attribute__((packed))",
      isMsvc && chance(0.1) && "__declspec(empty_bases)",
    ].filter(Boolean);
    const baseList = bases.map(({ record, isVirtual }) => `${isVirtual ? "virtual " : ""}${record.name}`).join(", ");
    const definition = `struct ${attributes.join(" ")} ${name} ${baseList && `: ${baseList} `}{ ${[special, ...methods, ...parts].join(" ")} };`;
    lines.push(
      chance(0.1) ? `#pragma pack(push, ${pick([1, 2, 4, 8])})\n${definition}\n#pragma pack(pop)` : definition,
    );
    records.push({
      name,
      type: name,
      members,
      methods: [...new Set([...inherited, ...own])],
      subobjects: bases.reduce((sum, { record }) => sum + record.subobjects, 1),
    });
  }
  return { source: `${lines.join("\n")}\n`, records };
}

import { type IntegerFormat, wrap } from "../expressions/arithmetic";
import type { IntegerLiteral } from "../expressions/literals";
import { Unresolved } from "../model/certainty";
import { type FloatType, type IntegerName, type IntegerType, integer, type Type, withoutAliases } from "../model/types";
import type { Context, Operand } from "./context";

export type Arithmetic = IntegerType | FloatType;

export const INT = integer("int", true);
const RANKS: readonly string[] = [
  "bool",
  "char",
  "short",
  "int",
  "long",
  "long long",
  "__int128",
  "half",
  "float",
  "double",
  "long double",
  "__float128",
];

const rankOf = ({ name }: Arithmetic): number => RANKS.indexOf(name);

export function formatOf(type: IntegerType, { measurer }: Context): IntegerFormat {
  return { bits: measurer.extentOf(type).sizeBits, signed: type.signed };
}

/** The type that an operand computes in, after the integer promotions. */
export function promoted(type: Type): Arithmetic {
  const bare = withoutAliases(type);
  if (bare.kind === "unknown") throw bare.why;
  if (bare.kind !== "integer" && bare.kind !== "float") throw new Unresolved(`a ${bare.kind} is used as a number`);
  if (rankOf(bare) < rankOf(INT)) return INT;
  return bare.kind === "integer" && bare.ownName ? integer(bare.name, bare.signed) : bare;
}

/** The usual arithmetic conversions. */
export function commonType(left: Type, right: Type, context: Context): Arithmetic {
  const [a, b] = [promoted(left), promoted(right)];
  const [lower, higher] = rankOf(a) <= rankOf(b) ? [a, b] : [b, a];
  if (higher.kind === "float" || lower.kind === "float" || !higher.signed || lower.signed) return higher;
  return integer(higher.name, formatOf(higher, context).bits > formatOf(lower, context).bits);
}

export function converted({ value }: Operand, type: Type, context: Context): Operand {
  const bare = withoutAliases(type);
  if (bare.kind === "unknown") throw bare.why;
  if (value instanceof Unresolved || bare.kind === "pointer") return { type, value };
  if (bare.kind === "float") return { type, value: bare.name === "float" ? Math.fround(Number(value)) : Number(value) };
  if (bare.kind !== "integer" || (typeof value === "number" && !Number.isFinite(value))) {
    return { type, value: new Unresolved(`a cast to a ${bare.kind} type does not give a constant`) };
  }
  if (bare.name === "bool") return { type, value: BigInt(Number(value) !== 0) };
  return { type, value: wrap(typeof value === "number" ? BigInt(Math.trunc(value)) : value, formatOf(bare, context)) };
}

/** The first type that can hold a literal, of those that its suffix and base allow. */
export function typeOfLiteral({ value, unsigned, longs, decimal }: IntegerLiteral, context: Context): IntegerType {
  if (value < 0x8000_0000n && !unsigned && longs === 0) return INT;
  const names = (["int", "long", "long long"] as IntegerName[]).slice(longs);
  const withoutSuffix = decimal ? [true] : [true, false];
  const signs = unsigned ? [false] : withoutSuffix;
  const candidates = [
    ...names.flatMap((name) => signs.map((signed) => integer(name, signed))),
    integer("long long", false),
  ];
  const type = candidates.find((candidate) => wrap(value, formatOf(candidate, context)) === value);
  if (!type) throw new Unresolved(`${value} fits no integer type`);
  return type;
}

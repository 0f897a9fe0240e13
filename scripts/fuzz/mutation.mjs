// Damage of the kinds that typing, merging and cutting off a file do.
import { randomSource } from "../compare/random-records.mjs";

const TOKEN = /\w+|\s+|[^\w\s]/g;
const words = (text) => text.trim().split(/\s+/);

const MARKS = [
  ...words('{ } ( ) [ ] < > ; , : :: = * & && ... . -> ? ~ ## # " \' /* */ // [[ ]] <<< >>> => @ $" é 😀'),
  "\\\n",
  "\n",
];
const NUMBERS = words(
  "0 -1 1 3 64 65 255 2147483647 4294967296 9007199254740993 0xffffffffffffffff 1e400 0x 1/0 1<<63 1<<9999 '' 1.5",
);
const C_PIECES = [
  ...words(`struct union class enum typedef using namespace template typename virtual static const constexpr auto void
    decltype sizeof alignof alignas operator friend extern inline this return for if while kernel global __global__
    __device__ __attribute__((packed)) __attribute__((aligned( __attribute__((vector_size(16))) __declspec(align(
    _Pragma("pack(1)") _Atomic _BitInt( typeof( offsetof( static_assert( __VA_ARGS__ __VA_OPT__( R"( constructor __proto__`),
  ...[
    "if",
    "if 0\n",
    "else\n",
    "elif",
    "endif\n",
    "define",
    "undef",
    "include",
    "line",
    "pragma pack(",
    "pragma once\n",
  ].map((directive) => `\n#${directive} `),
  "\n#include __FILE__\n",
];
const CSHARP_PIECES = [
  ...words(`struct class record enum interface delegate namespace using global static const fixed unsafe partial ref out in
    new var where sizeof( typeof( nameof( default null string object [FieldOffset( [StructLayout( [MarshalAs( [InlineArray(
    [DllImport("a")] delegate* """ constructor __proto__`),
  ...["if", "else\n", "elif", "endif\n", "define", "region"].map((directive) => `\n#${directive} `),
];

/** Each changes a list of tokens in place. */
const MUTATIONS = [
  ({ tokens, at }) => tokens.splice(at),
  ({ tokens, at }) => tokens.splice(at, 1),
  ({ tokens, at, below }) => tokens.splice(at, below(30)),
  ({ tokens, at, pick, below }) => tokens.splice(at, below(2), pick(MARKS)),
  ({ tokens, at, pick, below, pieces }) => tokens.splice(at, below(2), ` ${pick(pieces)} `),
  ({ tokens, at, below }) => tokens.splice(below(tokens.length), 0, ...tokens.slice(at, at + below(40))),
  ({ tokens, at, below }) =>
    tokens.splice(
      at,
      0,
      tokens
        .slice(at, at + 1 + below(8))
        .join("")
        .repeat(2 + below(20)),
    ),
  ({ tokens, at, below, donor }) => {
    const from = below(donor.length);
    tokens.splice(at, 0, ...donor.slice(from, from + below(80)));
  },
  ({ tokens, pick }) => replaceOne(tokens, /^\d/, pick(NUMBERS), pick),
  // These keep the syntax whole, and so reach the semantics: types that hold themselves, and names of the wrong kind.
  ({ tokens, pick }) =>
    replaceOne(tokens, /^[A-Za-z_]/, pick(tokens.filter((token) => /^[A-Za-z_]/.test(token))), pick),
  ({ tokens, pick }) => replaceOne(tokens, /^[A-Z]/, pick(tokens.filter((token) => /^[A-Z]/.test(token))), pick),
  ({ tokens, pick }) => {
    const names = tokens.filter((token) => /^[A-Z]/.test(token));
    const [from, to] = [pick(names), pick(names)];
    for (const [index, token] of tokens.entries()) if (token === from) tokens[index] = to;
  },
];

function replaceOne(tokens, pattern, text, pick) {
  const at = pick([...tokens.keys()].filter((index) => pattern.test(tokens[index])));
  if (at !== undefined && text !== undefined) tokens[at] = text;
}

/** A file's text after one mutation. `donor` is another text to copy from. */
export function mutated(name, text, donor, random) {
  const tokens = text.match(TOKEN) ?? [];
  const pieces = name.endsWith(".cs") ? CSHARP_PIECES : C_PIECES;
  const at = random.below(tokens.length);
  random.pick(MUTATIONS)({ ...random, tokens, at, pieces, donor: donor.match(TOKEN) ?? [] });
  return tokens.join("");
}

/** The same seed and index always give the same input. `edited` is the last file that was changed. */
export function inputAt(seed, index, samples) {
  const random = randomSource(Math.imul(seed, 0x9e3779b1) + Math.imul(index, 0x85ebca6b));
  const { pick, below, chance } = random;
  const sample = pick(samples);
  const files = { ...sample.files };
  const names = Object.keys(files);
  let edited;
  for (let left = 1 + below(5); left > 0; left--) {
    edited = chance(0.3) ? names[0] : pick(names);
    files[edited] = mutated(edited, files[edited], pick(Object.values(pick(samples).files)), random);
  }
  return { name: sample.name, files, edited, random };
}

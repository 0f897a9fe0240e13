// Seeded random C# structs. Each batch is one namespace, in which later structs hold earlier ones.
import { randomSource } from "../compare/random-records.mjs";

const NUMBERS = "byte sbyte short ushort int uint long ulong float double".split(" ");
const WORDS = "nint nuint void* int** Small Wide".split(" ");
const LIBRARY =
  "Half decimal Guid TimeSpan DateTime DateTimeOffset DateOnly TimeOnly Vector2 Vector3 Vector4 Quaternion Plane Matrix3x2 Complex CLong CULong NFloat GCHandle Vector64<byte> Vector128<float> Vector256<int>".split(
    " ",
  );
const REFERENCES = "string string object int[] Callback SafeFileHandle".split(" ");

const PREAMBLE = `using System;
using System.Numerics;
using System.Runtime.CompilerServices;
using System.Runtime.InteropServices;
using System.Runtime.Intrinsics;
using Microsoft.Win32.SafeHandles;
`;

const SHARED = `public enum Small : byte { A }
public enum Wide : long { A }
public delegate void Callback();
public struct Pair<A, B> { public A First; public B Second; }
`;

/** The text of a file with `count` types, in the C# that a runtime of this major version takes. */
export function randomStructs(seed, count, runtime) {
  const { fraction, below, chance, pick } = randomSource(seed);
  const upTo = (most) => 1 + below(most);
  const library = [
    ...LIBRARY,
    ...(runtime >= 7 ? ["Int128", "UInt128"] : []),
    ...(runtime >= 8 ? ["Vector512<int>"] : []),
  ];
  const structs = [];
  const classes = [];
  // Reflection on a reference loads what it refers to, so that must be a type which is sure to load.
  const unsure = new Set();
  const isSure = (text) => !text.match(/\bS\d+\b/g)?.some((name) => unsure.has(name));

  const value = (depth = 0) => {
    const roll = fraction();
    if (roll < 0.5) return pick(NUMBERS);
    if (roll < 0.62) return pick(["bool", "char"]);
    if (roll < 0.72) return pick(library);
    if (roll < 0.92 || depth > 1) return structs.length > 0 ? pick(structs.slice(-60)) : "int";
    if (roll < 0.95)
      return `(${Array.from({ length: 1 + upTo(chance(0.1) ? 9 : 3) }, () => value(depth + 1)).join(", ")})`;
    return roll < 0.97
      ? `Nullable<${pick([...NUMBERS, ...library, "bool"])}>`
      : `Pair<${value(depth + 1)}, ${value(depth + 1)}>`;
  };

  /** A member's attribute, its type, and what follows its name. */
  const member = () => {
    const roll = fraction();
    const as = (text) => `MarshalAs(UnmanagedType.${text})`;
    if (roll < 0.72) return ["", value(), ""];
    if (roll < 0.78) return ["", pick(WORDS), ""];
    if (roll < 0.81) return ["", pick(REFERENCES), ""];
    if (roll < 0.88) return ["", `fixed ${pick([...NUMBERS, "bool", "char"])}`, `[${upTo(7)}]`];
    if (roll < 0.92) return [as(pick(["U1", "I1", "Bool"])), "bool", ""];
    if (roll < 0.94) return [as(pick(["U1", "I1", "U2", "I2"])), "char", ""];
    if (roll < 0.96)
      return [as(pick(["LPStr", "LPWStr", "LPUTF8Str", `ByValTStr, SizeConst = ${upTo(9)}`])), "string", ""];
    if (roll < 0.965)
      return [
        as(pick(["I1", "U2", "I4", "U4", "I8", "R4", "Struct", "SysInt"])),
        pick([...NUMBERS, "bool", "nint"]),
        "",
      ];
    if (roll < 0.97 && classes.length > 0) return ["", pick(classes), ""];
    const element = chance(0.3) ? pick(["bool", "char", "string", "nint", "Small"]) : value(2);
    if (!isSure(element) || element === "DateTimeOffset") return member();
    const subType =
      /^[a-z]+$/.test(element) && element !== "decimal" && chance(0.3)
        ? `, ArraySubType = UnmanagedType.${pick(["U1", "I1", "U2", "I4", "Bool", "Struct"])}`
        : "";
    return [as(`ByValArray, SizeConst = ${upTo(4)}${subType}`), `${element}[]`, ""];
  };

  const declare = (name) => {
    if (runtime >= 8 && chance(0.04))
      return `[InlineArray(${upTo(5)})] public struct ${name} { public ${chance(0.1) ? "string" : value()} F0; }`;
    const isClass = chance(0.04);
    const rareKind = () => (chance(0.6) ? "Explicit" : "Auto");
    const kind = chance(0.75) ? "Sequential" : rareKind();
    const options = [
      `LayoutKind.${kind}`,
      ...(chance(0.25) ? [`Pack = ${pick([0, 1, 2, 4, 8, 16, 32, 64, 128])}`] : []),
      ...(chance(0.12) ? [`Size = ${upTo(70)}`] : []),
      ...(chance(0.2) ? [`CharSet = CharSet.${pick(["Ansi", "Unicode", "Auto"])}`] : []),
    ];
    const members = Array.from({ length: !isClass && chance(0.03) ? 0 : upTo(6) }, (_, index) => {
      const [attribute, type, suffix] = member();
      if (suffix && isClass) return `${kind === "Explicit" ? "[FieldOffset(0)] " : ""}public int F${index};`;
      const attributes = [
        attribute,
        kind === "Explicit" && `FieldOffset(${(upTo(8) - 1) * pick([1, 4, 8, 8])})`,
      ].filter(Boolean);
      const isProperty = !suffix && chance(0.15);
      const prefix = attributes.length > 0 ? `[${isProperty ? "field: " : ""}${attributes.join(", ")}] ` : "";
      return `${prefix}public ${type} F${index}${isProperty ? " { get; set; }" : `${suffix};`}`;
    });
    const base = isClass && kind !== "Explicit" && classes.length > 0 && chance(0.4) ? ` : ${pick(classes)}` : "";
    const attribute =
      options.length > 1 || kind !== "Sequential" || isClass ? `[StructLayout(${options.join(", ")})] ` : "";
    const text = `${attribute}public unsafe ${isClass ? "class" : "struct"} ${name}${base} { ${members.join(" ")} }`;
    return isClass ? text.replaceAll(/\bF(\d)/g, `${name}F$1`) : text;
  };

  const lines = Array.from({ length: count }, (_, index) => {
    const text = declare(`S${index}`);
    // Deep nesting would soon leave only huge types, and ones that hold a reference somewhere.
    if (/Explicit|Kind\.Auto|DateTimeOffset/.test(text) || !isSure(text)) unsure.add(`S${index}`);
    if (text.includes(" class ")) classes.push(...(unsure.has(`S${index}`) ? [] : [`S${index}`]));
    else if (!/\bS\d+\b.*\bS\d+\b/.test(text) || chance(0.25)) structs.push(`S${index}`);
    return text;
  });
  return `${PREAMBLE}namespace Batch${seed} {\n${SHARED}${lines.join("\n")}\n}\n`;
}

import { Unresolved } from "../../model/certainty";
import { integer, type Type } from "../../model/types";
import type { Instance } from "../../semantics/csharp/types";
import type { DotnetTarget } from "../../targets/dotnet";

/** The library types that the runtime or ILGPU treats as more than the sum of their fields. */

export interface Platform {
  readonly target: DotnetTarget;
  /** The runtime's major version; 4 stands for .NET Framework. */
  readonly runtime: number;
  readonly ilgpu: string;
}

const VECTOR = /^System\.Runtime\.Intrinsics\.Vector(\d+)$/;

/** In bytes. Undefined for a type that takes its alignment from its fields. */
export function intrinsicAlignment({ fullName, isBuiltIn }: Instance, platform: Platform): number | undefined {
  if (!isBuiltIn) return undefined;
  const { target, runtime, ilgpu } = platform;
  if (fullName === "System.Numerics.Vector") throw new Unresolved("the size of 'Vector<T>' depends on the processor");
  const vectorBytes = Number(VECTOR.exec(fullName)?.[1] ?? 0) / 8;
  const isInt128 = /^System\.U?Int128$/.test(fullName);
  const longBytes = (target.scalars["long long"]?.alignBits ?? 64) / 8;
  // Before .NET 5 a decimal was four ints, though it has always been marshalled with a 64-bit member.
  if (fullName === "System.Decimal") return runtime < 5 && target.scheme !== "marshal" ? 4 : longBytes;
  if (!isInt128 && vectorBytes === 0) return undefined;
  if (target.scheme === "ilgpu") return fullName === "System.Int128" && ilgpu !== "1.5.1" ? 16 : 8;
  return isInt128 ? 16 : Math.min(vectorBytes, target.processor === "arm64" ? 16 : 64);
}

/** The scalar inside a struct whose width follows the platform. */
export function platformScalar({ fullName }: Instance, { system, pointerBits }: DotnetTarget): Type | undefined {
  const [, name] = /^System\.Runtime\.InteropServices\.(CLong|CULong|NFloat)$/.exec(fullName) ?? [];
  if (name === "NFloat") return { kind: "float", name: pointerBits === 64 ? "double" : "float" };
  return name ? integer(system === "windows" || pointerBits === 32 ? "int" : "long long", name === "CLong") : undefined;
}

export function isView({ fullName }: Instance): boolean {
  return fullName === "ILGPU.ArrayView";
}

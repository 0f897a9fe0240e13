import { nameOf } from "../../languages/csharp/syntax";
import { instanceBehind } from "../../layout/dotnet/engine";
import { ifCertain } from "../../model/certainty";
import { elementOf, type NamedRecord, withoutAliases } from "../../model/types";
import { scalarOf } from "../dotnet/scalars";
import { getsSmallNumbers, lengthUnitOf } from "../dotnet/usage/calls";
import { isOnlyPointedTo } from "../dotnet/usage/references";
import { sizeUsesOf } from "../dotnet/usage/sizes";
import type { Call } from "./call";
import type { RecordUse } from "./harm";
import type { NativeFunction, NativeValue } from "./native-function";
import type { Passed } from "./passing";
import { takesTwoIntegers } from "./registers";
import type { Fault } from "./values";
import { rejectsOtherSizes } from "./versions";

/** Correct code whose signature alone looks like a mistake. */

/** Whether the rest of the program shows that a parameter's difference is meant. */
export function isDeliberate({ mayBe }: Fault, position: number, call: Call): boolean {
  if (!mayBe) return false;
  const { entry, native, context } = call;
  if (mayBe === "descriptor")
    return takesAddressSomewhere(call, position) || getsSmallNumbers(entry, position, context.workspace);
  const unit = lengthUnitOf(entry, context.workspace);
  const hasLength = native.parameters.some(({ type }) => type && withoutAliases(type).kind === "integer");
  return hasLength && (unit === "bytes" || (unit === undefined && mayBe === "unsigned bytes"));
}

function takesAddressSomewhere({ entry, context }: Call, position: number): boolean {
  return (context.natives.find(entry)?.functions ?? []).some(({ parameters, view }) => {
    const type = parameters[position]?.type;
    return type && scalarOf(type, view.engine)?.bytes === view.target.pointerBits / 8;
  });
}

/** Whether one wide integer stands for a whole array of narrow ones, as `out ulong` does for `uint32_t mask[2]`. */
export function fillsArray({ pointee }: Passed, { array }: NativeValue, { view }: NativeFunction): boolean {
  if (!pointee || !array || pointee.how === "array" || elementOf(array).kind !== "integer") return false;
  const ours = scalarOf(pointee.passed.type, pointee.passed.engine);
  return ours?.sort === "integer" && ours.bytes * 8 === ifCertain(() => view.engine.extentOf(array).sizeBits);
}

/** Whether an import lists the two words of each pointer-and-length struct by themselves, in the same registers. */
export function spellsOutPairs(count: number, { parameters, view }: NativeFunction): boolean {
  const pairs = parameters.filter(({ type }) => type && takesTwoIntegers(type, view.engine, view.target));
  // Both conventions have at least six registers for integers.
  return count <= 6 && count === parameters.length + pairs.length;
}

/** Whether C# gives native code the size of a struct, and nothing shows that it must be the native one. */
export function tellsSize(hostType: NamedRecord, deviceType: NamedRecord, use: RecordUse, call: Call): boolean {
  const { assembly, method } = call.entry;
  const { workspace, natives } = call.context;
  const type = instanceBehind(hostType.record);
  const sizes = type && sizeUsesOf(type, assembly.solution, workspace);
  // A size in each element says nothing of how far apart they lie.
  const isTold = sizes?.callees.has(nameOf(method.name)) || (sizes?.isInMember && use !== "array");
  const { text } = call.native.name;
  return isTold === true && !rejectsOtherSizes(text, deviceType, natives.sourcesMentioning(text));
}

/** Whether C# only views memory through a struct, and never allocates one. */
export function isView({ record }: NamedRecord, { entry, context }: Call): boolean {
  const type = instanceBehind(record);
  return (
    type !== undefined &&
    (context.lent.has(type.fullName) || isOnlyPointedTo(type, entry.assembly.solution, context.workspace))
  );
}

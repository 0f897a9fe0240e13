import { isWide } from "../../layout/dotnet/blittable";
import { type DotnetEngine, instanceBehind } from "../../layout/dotnet/engine";
import type { ArgumentFault } from "../../link/argument-fault";
import { ifCertain, Unresolved } from "../../model/certainty";
import { sized } from "../../model/text";
import { elementOf, withoutAliases } from "../../model/types";
import { storageOf } from "../../semantics/csharp/storage";
import { isNamed } from "../../semantics/csharp/types";
import type { CSharpMeeting } from "../dotnet/survey";
import { WIDE_TEXT } from "./passing";

/** The strings of a marshalled struct that point to other characters than native code expects. No layout shows that. */
export function textFaultsIn(
  { host, device, hostType, deviceType, program }: CSharpMeeting,
  callee: string,
): ArgumentFault[] {
  const engine = host.measurer as DotnetEngine;
  const type = engine.target.scheme === "marshal" ? instanceBehind(hostType.record) : undefined;
  const storage = type && ifCertain(() => storageOf(type));
  const strings = storage?.fields.filter((field) => isNamed(field.type, "System.String")) ?? [];
  if (!storage || strings.length === 0) return [];
  const [ours, theirs] = [host.layoutOf(hostType), device.layoutOf(deviceType)];
  if (ours instanceof Unresolved || theirs instanceof Unresolved || deviceType.record.isUnion) return [];
  // Where either side rests on a symbol or a macro, another build may have other characters.
  if (ours.assumed.length > 0 || theirs.assumed.length > 0) return [];
  return strings.flatMap(({ name, marshalAs, syntax }): ArgumentFault[] => {
    const offset = ours.placements.find((each) => each.name === name)?.offsetBits;
    const twin = theirs.placements.find(({ offsetBits }) => offsetBits === offset)?.field;
    const pointer = twin && withoutAliases(twin.type);
    if (!twin || pointer?.kind !== "pointer" || marshalAs instanceof Unresolved || marshalAs?.as === "ByValTStr")
      return [];
    const character = ifCertain(() => elementOf(pointer.pointee()));
    // Unsigned bytes may hold text of any encoding.
    if (character?.kind !== "integer" || (character.name === "char" && character.ownName !== "char")) return [];
    const ourBytes = (marshalAs ? WIDE_TEXT.test(marshalAs.as) : isWide(storage.charSet, engine)) ? 2 : 1;
    const theirBytes = device.measurer.extentOf(character).sizeBits / 8;
    if (ourBytes === theirBytes) return [];
    const pointerTo = (bytes: number, typeText: string): string =>
      `a pointer to ${sized(bytes, "character")} ('${typeText}')`;
    return [
      {
        severity: "error",
        consequence: "The text has another encoding than native code expects.",
        callee,
        subject: `member '${name}' of '${hostType.name}'`,
        host: { target: host.target, span: syntax.name.span, is: pointerTo(ourBytes, syntax.typeText) },
        device: { target: device.target, span: twin.span, is: pointerTo(theirBytes, twin.typeText) },
        program,
      },
    ];
  });
}

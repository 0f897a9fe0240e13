import { instanceBehind } from "../../layout/dotnet/engine";
import { normalName } from "../../link/compare/compare";
import { likenessOf } from "../../link/twins/likeness";
import { ifCertain, NO_ASSUMPTIONS } from "../../model/certainty";
import { cached, groupBy } from "../../model/collections";
import { namedRecordIn, withoutAliases } from "../../model/types";
import { structIn } from "../../semantics/csharp/types";
import { CSharpSide } from "../dotnet/side";
import type { CSharpMeeting } from "../dotnet/survey";
import { harmInCall } from "./harm";
import { areAlike } from "./records";

/** The records that two paired ones point to from members of one name. Nothing behind a pointer is marshalled. */
export function pointedTo(meeting: CSharpMeeting, seen = new Map<object, Set<object>>()): CSharpMeeting[] {
  // One record may be held many times over.
  const twins = cached(seen, meeting.hostType.record, () => new Set());
  if (twins.has(meeting.deviceType.record)) return [];
  twins.add(meeting.deviceType.record);
  const engine = meeting.host.measurer;
  const managed = engine.under("managed");
  const type = instanceBehind(meeting.hostType.record);
  const fields = ifCertain(() => type && engine.arrangementOf(type).fields) ?? [];
  const members = ifCertain(() => meeting.device.measurer.membersOf(meeting.deviceType.record)) ?? [];
  const byName = groupBy(members, ({ name }) => normalName(name));
  return fields.flatMap(({ name, type: ours }): CSharpMeeting[] => {
    const twin = byName.get(normalName(name))?.[0];
    const theirs = twin && withoutAliases(twin.field.type);
    const struct = structIn(ours.kind === "pointer" ? ours.to() : ours);
    if (!struct || struct.isBuiltIn || !theirs) return [];
    const isPointer = ours.kind === "pointer";
    const deviceType =
      isPointer === (theirs.kind === "pointer")
        ? namedRecordIn(theirs.kind === "pointer" ? theirs.pointee() : theirs, NO_ASSUMPTIONS)
        : undefined;
    const hostType = (isPointer ? managed : engine).named(struct);
    if (!deviceType) return [];
    // A member that is held in place is compared with its holder, but it may point further.
    if (!isPointer) return pointedTo({ ...meeting, hostType, deviceType }, seen);
    if (likenessOf(hostType.record, deviceType.record).overlap === 0 || !areAlike(hostType, deviceType)) return [];
    const host = new CSharpSide(managed, meeting.host.assembly);
    const evidence = `member '${name}' of the paired '${meeting.hostType.name}' points to it`;
    return [
      {
        ...meeting,
        host,
        hostType,
        deviceType,
        evidence,
        doubt: undefined,
        use: "lent",
        harmOf: (...shapes) => harmInCall(...shapes, "lent"),
      },
    ];
  });
}

import { instanceBehind } from "../../layout/dotnet/engine";
import { normalName } from "../../link/compare/compare";
import { diverges } from "../../link/judge";
import { ifCertain, NO_ASSUMPTIONS } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Member } from "../../model/layout";
import type { Token } from "../../model/token";
import { namedRecordIn, withoutAliases } from "../../model/types";
import { type CsType, structIn } from "../../semantics/csharp/types";
import type { CSharpMeeting } from "../dotnet/survey";
import { isBareAddress } from "./callbacks";
import { pointedTo } from "./pointed-to";

/** A member that may hold a function, and the native member in its place. */
export interface HeldCallback {
  readonly type: CsType;
  readonly field: Token;
  readonly twin: Member;
}

/** Those of two paired records, and of all the records that they hold or point to. */
export function callbacksHeldBy(first: CSharpMeeting): HeldCallback[] {
  const held: HeldCallback[] = [];
  const seen = new Map<object, Set<object>>();
  const meetings = [first];
  for (const meeting of meetings) {
    const twins = cached(seen, meeting.hostType.record, () => new Set());
    if (twins.has(meeting.deviceType.record)) continue;
    twins.add(meeting.deviceType.record);
    for (const member of ifCertain(() => twinMembersOf(meeting)) ?? []) {
      const { type, twin } = member;
      const struct = structIn(type);
      const deviceType = namedRecordIn(twin.field.type, NO_ASSUMPTIONS);
      if (struct && !struct.isBuiltIn && deviceType)
        meetings.push({ ...meeting, hostType: meeting.host.measurer.named(struct), deviceType });
      if (!struct && withoutAliases(twin.field.type).kind === "pointer") held.push(member);
    }
    meetings.push(...pointedTo(meeting));
  }
  return held;
}

/** Each C# member with its namesake, or where the layouts agree with the one native member at its offset. */
function twinMembersOf(meeting: CSharpMeeting): HeldCallback[] {
  const { host, device, hostType, deviceType } = meeting;
  const instance = instanceBehind(hostType.record);
  const fields = instance ? host.measurer.arrangementOf(instance).fields : [];
  const [ours, theirs] = [host.measurer.membersOf(hostType.record), device.measurer.membersOf(deviceType.record)];
  return fields.flatMap(({ name, type, syntax }, index) => {
    if (type.kind === "primitive" && !isBareAddress(type)) return [];
    const isThere = ({ offsetBits }: Member): boolean => offsetBits === ours[index]?.offsetBits;
    const there = theirs.filter(isThere);
    const isSure = there.length === 1 && ours.filter(isThere).length === 1 && !diverges(meeting);
    const twin = theirs.find((each) => normalName(each.name) === normalName(name)) ?? (isSure ? there[0] : undefined);
    return twin ? { type, field: syntax.name, twin } : [];
  });
}

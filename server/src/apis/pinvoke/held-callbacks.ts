import { instanceBehind } from "../../layout/dotnet/engine";
import { normalName } from "../../link/compare/compare";
import { diverges } from "../../link/judge";
import { ifCertain, NO_ASSUMPTIONS } from "../../model/certainty";
import { cached } from "../../model/collections";
import type { Member } from "../../model/layout";
import { namedRecordIn, withoutAliases } from "../../model/types";
import { type CsType, structIn } from "../../semantics/csharp/types";
import type { CSharpMeeting } from "../dotnet/survey";
import { isOwnDelegate } from "./callbacks";
import { pointedTo } from "./pointed-to";

/** A member that is a delegate or a `delegate*`, and the native member in its place. */
export interface HeldCallback {
  readonly type: CsType;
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
    for (const { type, twin } of ifCertain(() => twinMembersOf(meeting)) ?? []) {
      const struct = structIn(type);
      const deviceType = namedRecordIn(twin.field.type, NO_ASSUMPTIONS);
      if (struct && !struct.isBuiltIn && deviceType)
        meetings.push({ ...meeting, hostType: meeting.host.measurer.named(struct), deviceType });
      const isFunction = isOwnDelegate(type) || (type.kind === "pointer" && type.function !== undefined);
      if (isFunction && withoutAliases(twin.field.type).kind === "pointer") held.push({ type, twin });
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
  return fields.flatMap(({ name, type }, index) => {
    if (type.kind === "primitive") return [];
    const isThere = ({ offsetBits }: Member): boolean => offsetBits === ours[index]?.offsetBits;
    const there = theirs.filter(isThere);
    const isSure = there.length === 1 && ours.filter(isThere).length === 1 && !diverges(meeting);
    const twin = theirs.find((each) => normalName(each.name) === normalName(name)) ?? (isSure ? there[0] : undefined);
    return twin ? { type, twin } : [];
  });
}

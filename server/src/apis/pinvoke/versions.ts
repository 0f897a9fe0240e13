import { compare } from "../../link/compare/compare";
import { membersIn, type Shape } from "../../link/compare/shape";
import { Unresolved } from "../../model/certainty";
import { endOf } from "../../model/layout";
import type { Source } from "../../model/source";
import type { NamedRecord } from "../../model/types";
import { scanText, wordPattern } from "../../workspace/text-scan";
import type { CSharpMeeting } from "../dotnet/survey";

/** A struct that tells native code its size may be an older or a newer version of its twin. */

/** Versions differ by whole members at the end. A last array of another length is a mistake. */
export function differByWholeMembers(host: Shape, device: Shape): boolean {
  const [shorter, longer] = host.layout.sizeBits < device.layout.sizeBits ? [host, device] : [device, host];
  const end = membersIn(shorter).reduce((most, member) => Math.max(most, endOf(member)), 0);
  return !membersIn(longer).some((member) => member.offsetBits < end && endOf(member) > end);
}

/** Whether a struct that is passed by its address is the start of its twin. */
export function isOlderVersion({ host, device, hostType, deviceType, use }: CSharpMeeting): boolean {
  const [ours, theirs] = [host.layoutOf(hostType), device.layoutOf(deviceType)];
  if (ours instanceof Unresolved || theirs instanceof Unresolved || use === "value" || use === "array") return false;
  const shapes = [
    { layout: ours, measurer: host.measurer },
    { layout: theirs, measurer: device.measurer },
  ] as const;
  return ours.sizeBits < theirs.sizeBits && compare(...shapes)?.kind === "size" && differByWholeMembers(...shapes);
}

/** Whether a function's definition starts by returning on any size but the struct's own. */
export function rejectsOtherSizes(name: string, { name: type }: NamedRecord, sources: readonly Source[]): boolean {
  const size = `sizeof\\s*\\(?\\s*(?:\\*\\s*\\w+|(?:struct\\s+)?${type.replace(/^.*\W/, "")}\\b)`;
  const guard = `if\\s*\\([^;{}]{0,200}(?:!=|<)\\s*${size}[^;{}]{0,200}\\{?\\s*return\\b`;
  const definition = new RegExp(`${wordPattern(name)}\\s*\\([^;{}]{0,2000}\\)\\s*\\{\\s*${guard}`);
  return sources.some((source) => definition.test(scanText(source).code));
}

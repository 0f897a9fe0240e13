import { groupBy } from "../../model/collections";
import type { Member } from "../../model/layout";
import { isPadding } from "./leaves";

/** A binding often drops the prefixes of a C struct's members: `bLength` becomes `Length`, and `tm_sec` becomes `Sec`. */

const HUNGARIAN = /^(m_)?(b|bm|bcd|by|c|cb|ch|dw|e|f|fl|h|i|l|lp|lpsz|n|p|pch|psz|sz|u|ul|un|w)(?=[A-Z])/;

/** Adds the members that are namesakes but for such a prefix on the device, where that is the rule in the record. */
export function withoutPrefixes(
  namesakes: Map<Member, Member>,
  hosts: readonly Member[],
  devices: readonly Member[],
): Map<Member, Member> {
  if (namesakes.size === Math.min(hosts.length, devices.length)) return namesakes;
  const named = devices.filter(({ name }) => !isPadding(name));
  const first = /^[a-z\d]+_/i.exec(named[0]?.name ?? "")?.[0];
  const prefix = first && named.every(({ name }) => name.startsWith(first)) ? first : HUNGARIAN;
  const plain = (name: string): string => name.replaceAll("_", "").toLowerCase();
  const byStem = groupBy(named, ({ name }) => plain(name.replace(prefix, "")));
  const taken = new Set(namesakes.values());
  const further = hosts.flatMap((member) => {
    const [other, rival] = byStem.get(plain(member.name)) ?? [];
    if (!other || rival || taken.has(other) || namesakes.has(member)) return [];
    taken.add(other);
    return [[member, other] as const];
  });
  const isRule = further.length >= 2 && (namesakes.size + further.length) * 2 > hosts.length;
  return isRule ? new Map([...namesakes, ...further]) : namesakes;
}

import { spanKey } from "../model/source";
import type { NamedRecord } from "../model/types";
import { unqualified, type View } from "./view";

/** The record that another view of the same file has under this one's name. */
export function counterpartIn(view: View, named: NamedRecord): NamedRecord | undefined {
  const template = /^(\w+)</.exec(unqualified(named.name))?.[1];
  if (template) {
    // `Box<int64_t>` is `Box<long>` on one target and `Box<long long>` on another.
    const loosely = (name: string): string => name.replace(/\b(long long|long|int)\b/g, "int");
    const alike = view.instancesOf(template).filter(({ name }) => loosely(name) === loosely(named.name));
    return alike.length === 1 ? alike[0] : undefined;
  }
  const candidates = view.recordsNamed(unqualified(named.name));
  const samePlace = candidates.find(({ record }) => spanKey(record.span) === spanKey(named.record.span));
  return samePlace ?? candidates.find(({ name }) => name === named.name);
}

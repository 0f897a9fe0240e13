import { Unresolved } from "../../model/certainty";
import { cached } from "../../model/collections";
import { type RecordType, recordIn, type Type } from "../../model/types";

/** Which of the libraries' types keep their contents elsewhere, so that a copy of their bytes does not copy those. */

const CONTAINER =
  /^std::(basic_string|vector|(forward_)?list|deque|(unordered_)?(multi)?(map|set)|valarray|function|any|filesystem::path)(<|$)/;

const owners = new WeakMap<RecordType, boolean>();

/** Whether a type is a container of the C++ library, or holds one by value at any depth. */
export function ownsMemory(type: Type): boolean {
  const record = recordIn(type);
  if (!record) return false;
  if (record.span.file.builtIn && CONTAINER.test(record.name)) return true;
  return cached(owners, record, () => {
    // A record that contains itself ends the search here.
    owners.set(record, false);
    const body = record.body();
    if (body instanceof Unresolved) return false;
    return (
      body.fields.some((field) => ownsMemory(field.type)) ||
      (body.cpp?.bases ?? []).some((base) => ownsMemory(base.record))
    );
  });
}

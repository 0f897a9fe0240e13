import { certain } from "../model/certainty";
import { cached } from "../model/collections";
import type { RecordBody, Type } from "../model/types";

/**
 * Microsoft's compiler refuses GNU attributes and some types. Only clang can build such a record for Windows, so there
 * it gets clang's model of the ABI, which differs from the real one where alignments are unusual.
 */
export function needsClang(body: RecordBody): boolean {
  return cached(
    known,
    body,
    () =>
      body.hasGnuAttribute === true ||
      body.fields.some(({ type }) => typeNeedsClang(type)) ||
      (body.cpp?.bases ?? []).some(({ record }) => typeNeedsClang(record)),
  );
}

const known = new WeakMap<RecordBody, boolean>();

export function typeNeedsClang(type: Type): boolean {
  switch (type.kind) {
    case "alias": {
      // The built-in `__m128` stands for a union that Microsoft's header aligns.
      const isIntrinsic = type.aliased.kind === "vector" && type.alignBits !== undefined;
      return type.hasGnuAttribute === true || (!isIntrinsic && typeNeedsClang(type.aliased));
    }
    case "array":
      return typeNeedsClang(type.element);
    case "record":
      return needsClang(certain(type.body()));
    case "integer":
      return type.name === "__int128" || type.hasGnuAttribute === true;
    default:
      return type.kind === "vector" || type.kind === "complex" || type.kind === "atomic" || type.kind === "bit-int";
  }
}

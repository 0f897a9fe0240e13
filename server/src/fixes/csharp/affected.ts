import { membersIn, type Shape, shapeOf } from "../../link/compare/shape";
import type { Pair } from "../../link/pair";
import { cached } from "../../model/collections";
import type { Edit } from "../../model/edit";
import { type RecordType, recordIn } from "../../model/types";

/** The pairs whose C# struct, or one inside it, is edited or mended. One file may hold thousands of others. */
export function pairsAffectedBy(edits: readonly Edit[], mended: readonly Pair[], pairs: readonly Pair[]): Pair[] {
  const known = new Map<RecordType, boolean>();
  const isEdited = ({ name, span, end }: RecordType): boolean =>
    mended.some(({ host }) => host.name === name) ||
    edits.some(({ span: at }) => at.file === span.file && span.offset <= at.offset && at.offset <= end.offset);
  const changes = (shape: Shape): boolean =>
    cached(known, shape.layout.record, () => {
      const held = membersIn(shape).flatMap(({ field }) => recordIn(field.type) ?? []);
      return isEdited(shape.layout.record) || held.some((record) => changes(shapeOf(record, shape)));
    });
  return pairs.filter(({ comparisons }) => [...comparisons.values()].some(({ host }) => changes(host)));
}

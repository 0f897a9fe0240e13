import path from "node:path";
import * as v from "valibot";
import type { Boundary } from "../link/boundary";
import { membersIn } from "../link/compare/shape";
import { definitionKey, type Gap, type SideShape, type TypeName } from "../link/pair";
import { Unresolved } from "../model/certainty";
import { groupBy, unique, uniqueBy } from "../model/collections";
import type { Member } from "../model/layout";
import { spanKey } from "../model/source";
import type { FileSystem } from "../workspace/file-system";
import { JsonFile } from "../workspace/json-file";
import { dirname, resolvePath } from "../workspace/paths";
import { settledLayoutOf } from "../workspace/settled-layout";
import type { Workspace } from "../workspace/workspace";
import { sortedBy, storedJson } from "./stored-json";

export const LOCK_NAME = "structlens.lock.json";

const MEMBER = v.object({
  name: v.string(),
  offset: v.number(),
  size: v.optional(v.number()),
  bit: v.optional(v.number()),
  bits: v.optional(v.number()),
});
const LAYOUT = v.object({
  targets: v.array(v.string()),
  size: v.number(),
  align: v.number(),
  members: v.array(MEMBER),
});
const TYPE = v.object({
  file: v.string(),
  name: v.string(),
  variant: v.optional(v.string()),
  layouts: v.array(LAYOUT),
});
const SCHEMA = v.object({ version: v.literal(1), types: v.array(TYPE) });

export type LockedMember = v.InferOutput<typeof MEMBER>;
export type LockedLayout = v.InferOutput<typeof LAYOUT>;
export type LockedType = v.InferOutput<typeof TYPE>;

/** A definition that crosses, on each target on which it could be laid out. */
export interface CrossingType extends TypeName {
  readonly shapes: readonly SideShape[];
  /** Why it has no layout on other targets. */
  readonly gaps: readonly TypeGap[];
}

export interface TypeGap extends Pick<Gap, "why" | "target"> {
  /** The type itself, or the twin without which it was not laid out. */
  readonly unresolved: TypeName;
}

export function crossingTypesOf({ pairs, unpaired, builds }: Boundary, workspace: Workspace): CrossingType[] {
  const paired = pairs.flatMap((pair) =>
    (["host", "device"] as const).map((side) => ({
      ...pair[side],
      shapes: Array.from(pair.comparisons.values(), (each) => each[side]),
      gaps: pair.gaps.map((gap) => ({ ...gap, unresolved: pair[gap.side] })),
    })),
  );
  const lone = new Set(unpaired.map(definitionKey));
  const alone = builds.flatMap(({ view, crossings }) =>
    crossings.flatMap(({ named }): CrossingType[] => {
      if (!lone.has(definitionKey(named))) return [];
      const [layout, { target }] = [settledLayoutOf(view, named, workspace), view];
      const type = { name: named.name, span: named.record.span };
      if (layout instanceof Unresolved)
        return [{ ...type, shapes: [], gaps: [{ why: layout, target, unresolved: type }] }];
      return [{ ...type, shapes: [{ layout, measurer: view.engine, target }], gaps: [] }];
    }),
  );
  const definitions = groupBy([...paired, ...alone], ({ span, name }) => `${spanKey(span)} ${name}`);
  return Array.from(definitions.values(), (same) => ({
    ...same[0],
    shapes: uniqueBy(
      same.flatMap(({ shapes }) => shapes),
      ({ target }) => target.name,
    ),
    gaps: same.flatMap(({ gaps }) => gaps),
  })).filter(({ span }) => !span.file.builtIn);
}

export function lockedMember({ name, offsetBits, sizeBits, field: { widthBits } }: Member): LockedMember {
  const offset = Math.floor(offsetBits / 8);
  return widthBits === undefined
    ? { name, offset, size: sizeBits / 8 }
    : { name, offset, bit: offsetBits % 8, bits: widthBits };
}

/** The layouts that a team has agreed on. Its paths start at its own folder. */
export class Lock {
  private constructor(
    readonly path: string,
    readonly json: JsonFile<v.InferOutput<typeof SCHEMA>> | undefined,
  ) {}

  /** A lock that is not there is empty. */
  static read(file: string, fs: FileSystem): Lock {
    return new Lock(file, fs.stat(file) && new JsonFile(file, fs, SCHEMA));
  }

  static empty(file: string): Lock {
    return new Lock(file, undefined);
  }

  get types(): readonly LockedType[] {
    return this.json?.value.types ?? [];
  }

  pathOf({ file }: LockedType): string {
    return resolvePath(dirname(this.path), file);
  }

  /** The file's new text, given the crossing types of each variant. An entry that the run could not have found is kept. */
  textWith(
    byVariant: ReadonlyMap<string | undefined, readonly CrossingType[]>,
    isReplaced: (type: LockedType) => boolean,
  ): string {
    const found = [...byVariant].flatMap(([variant, types]) =>
      types.flatMap(({ name, span, shapes }): LockedType[] => {
        const file = path.posix.relative(dirname(this.path), span.file.path);
        return shapes.length > 0 ? [{ file, name, variant, layouts: layoutsOf(shapes) }] : [];
      }),
    );
    const keyOf = ({ file, name, variant }: LockedType): string => [file, name, variant].join("\n");
    const keys = new Set(found.map(keyOf));
    const kept = this.types.filter((type) => !isReplaced(type) && !keys.has(keyOf(type)));
    return storedJson({ version: 1, types: sortedBy([...kept, ...found], keyOf) });
  }
}

function layoutsOf(shapes: readonly SideShape[]): LockedLayout[] {
  const factsOf = (shape: SideShape): Omit<LockedLayout, "targets"> => ({
    size: shape.layout.sizeBits / 8,
    align: shape.layout.alignBits / 8,
    members: membersIn(shape).map(lockedMember),
  });
  const groups = groupBy(
    sortedBy(shapes, ({ target }) => target.name),
    (shape) => JSON.stringify(factsOf(shape)),
  );
  return Array.from(groups.values(), (same) => ({
    targets: unique(same.map(({ target }) => target.name)),
    ...factsOf(same[0]),
  }));
}

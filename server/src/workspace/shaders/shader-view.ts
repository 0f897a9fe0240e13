import type { HlslOptions } from "../../languages/hlsl/options";
import type { ShaderUnit } from "../../languages/shader/unit";
import { ShaderEngine } from "../../layout/shader/engine";
import { attempt, NO_ASSUMPTIONS, Unresolved } from "../../model/certainty";
import type { RecordLayout } from "../../model/layout";
import { type PackingName, type ShaderBlock, type ShaderStruct, structIn } from "../../model/shader";
import { type Source, spanKey } from "../../model/source";
import type { NamedRecord, RecordType } from "../../model/types";
import type { Define } from "../../preprocessor/preprocessor";
import type { Target } from "../../targets/target";

/** All that decides how a shader reads. */
export interface ShaderOptions {
  readonly main: Source;
  readonly target: Target;
  readonly defines?: readonly Define[];
  /** Sources that are joined in front of the main one. */
  readonly prefix?: readonly Source[];
  /** For HLSL, in place of the options that the project shows. */
  readonly compiledWith?: HlslOptions;
}

/** A shader read for one target, with one set of macros. */
export class ShaderView {
  readonly target: Target;
  readonly engine = new ShaderEngine();

  constructor(
    readonly options: ShaderOptions,
    readonly unit: ShaderUnit,
  ) {
    this.target = options.target;
  }

  /** What its target lays out: the blocks, or for a target that is a packing the structs. */
  get declared(): readonly (ShaderBlock | ShaderStruct)[] {
    if (this.target.packing) return this.unit.structs;
    // A variable that is an array of a struct has no size, and its struct shows all that there is to show.
    return this.unit.blocks.filter(({ isVariable, storage }) => !isVariable || storage !== "storage");
  }

  recordOf(declared: ShaderBlock | ShaderStruct): NamedRecord {
    const { engine, target } = this;
    if (declared.kind === "block") return namedAsItself(engine.recordOfBlock(declared));
    return namedAsItself(engine.recordOfStruct(declared, this.unit.packingFor(target.packing ?? "std430")));
  }

  layoutOf({ record }: NamedRecord): RecordLayout | Unresolved {
    const stop = this.unit.notes.find(
      (note) => note.kind === "error-directive" && note.assumed.length === 0 && !note.restsOnDefaults,
    );
    if (stop?.kind === "error-directive") return new Unresolved(`the compiler stops at '#error ${stop.message}'`);
    return attempt(() => this.engine.layoutOf(record));
  }

  /** Those of the blocks that hold a struct, at any depth. */
  packingsOf(struct: ShaderStruct): PackingName[] {
    const isSame = ({ span }: ShaderBlock | ShaderStruct): boolean => spanKey(span) === spanKey(struct.span);
    return this.unit.blocks.flatMap((block) => {
      const { packing } = block;
      return packing instanceof Unresolved || ![...structsIn(block)].some(isSame) ? [] : packing;
    });
  }
}

export function namedAsItself(record: RecordType): NamedRecord {
  return { name: record.name, span: record.span, type: record, record, assumed: NO_ASSUMPTIONS };
}

function structsIn(block: ShaderBlock): Set<ShaderBlock | ShaderStruct> {
  const held = new Set<ShaderBlock | ShaderStruct>([block]);
  for (const each of held) {
    const body = each.body();
    for (const { type } of body instanceof Unresolved ? [] : body.members) held.add(structIn(type) ?? each);
  }
  return held;
}

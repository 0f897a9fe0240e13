import type { Wanted } from "../../link/blocks/block";
import { dataIn, isOpenArray } from "../../link/compare/shader-data";
import { Unresolved } from "../../model/certainty";
import type { Member } from "../../model/layout";
import { countOf } from "../../model/text";
import { recordIn } from "../../model/types";
import { stemOf } from "../../workspace/paths";
import { namedAsItself } from "../../workspace/shaders/shader-view";
import type { Form, Port } from "./ports";
import { ShaderSide } from "./side";

/** A record of a block's that may have a twin: the block itself, or a struct in it. */
export interface BlockRecord extends Wanted {
  readonly side: ShaderSide;
  readonly port: Port;
  readonly form: Form;
  /** For a struct, the block's member that holds it. */
  readonly member: Member | undefined;
  /** Whether it is listed as unchecked if it has no twin. */
  readonly isOwed: boolean;
}

/** What a host may fill from a struct. Those in `held` count where the block itself has no twin. */
export interface BlockRecords {
  readonly own: readonly BlockRecord[];
  readonly held: readonly BlockRecord[];
}

export function recordsOf(port: Port, form: Form): BlockRecords {
  const { view, block } = form;
  const named = view.recordOf(block);
  const whole = (isOwed: boolean): BlockRecord => ({
    named,
    side: new ShaderSide(port, form, named),
    storage: block.storage,
    names: [block.name, block.instance ?? "", stemOf(block.span.file.path)],
    labels: [block.name, ...(block.slot ? [block.slot] : []), ...(block.storage === "push" ? ["push constants"] : [])],
    port,
    form,
    member: undefined,
    isOwed,
  });
  if (view.layoutOf(named) instanceof Unresolved) return { own: [whole(true)], held: [] };

  const members = dataIn(view.engine.membersOf(named.record));
  const structsIn = (some: readonly Member[]): BlockRecord[] => some.flatMap((member) => structIn(member, whole(true)));
  const [only] = members.length === 1 ? members : [];
  if (only && recordIn(only.field.type)) {
    // A host may wrap its array in a struct too, and then their lengths can be compared.
    const isFixedArray = only.field.type.kind === "array" && !isOpenArray(only);
    return { own: [...structsIn(members), ...(isFixedArray ? [whole(false)] : [])], held: [] };
  }
  // A buffer of numbers with nothing between them has no layout to get wrong.
  if (only && isOpenArray(only) && !only.sizeCause) return { own: [], held: [] };
  return {
    own: [whole(true), ...structsIn(members.filter(isOpenArray))],
    held: structsIn(members.filter((member) => !isOpenArray(member))),
  };
}

function structIn(member: Member, block: BlockRecord): BlockRecord[] {
  const { port, form } = block;
  const { engine } = form.view;
  const { type } = member.field;
  const struct = recordIn(type);
  if (!struct) return [];
  const isArray = type.kind === "array" && (type.count !== 1 || type.isSpecialised || type.element.kind === "array");
  // Outside an array, the padding at a struct's end is nobody's business.
  const named = namedAsItself(isArray ? struct : engine.partOf(struct, engine.membersOf(struct), 0));
  const size = countOf(engine.layoutOf(struct).sizeBits / 8, "byte");
  const stride = isArray ? `under ${struct.packing} each element of '${member.name}' takes ${size}` : undefined;
  const side = new ShaderSide(port, form, named, stride);
  return [{ ...block, named, side, member, names: [struct.name, member.name, form.block.name], labels: [struct.name] }];
}

import { Unresolved } from "../model/certainty";
import type { Attribute, TypeSyntax } from "../model/syntax";
import { spell } from "../model/token";
import { elementOf } from "../model/types";
import { INDEX_KEYS } from "../model/unit";
import type { Context } from "./context";
import type { Scope } from "./scopes";

/** A type in an address space whose pointers have a width of their own. A pointer to it is unresolved too. */
class OtherPointerWidth extends Unresolved {}

/** AMD's generic, global and constant spaces, whose pointers have 64 bits. */
const WIDE_ON_HIP = /^[014]$/;
/** clang gives these to `__ptr32` and `__ptr64`. */
const SIZED_POINTERS = /^27[012]$/;

export function refuseOtherPointerWidth({ name, args }: Attribute, { target }: Context): void {
  const isHip = target.dialect === "hip";
  const changesWidth =
    name === "address_space"
      ? SIZED_POINTERS.test(spell(args)) || (isHip && !WIDE_ON_HIP.test(spell(args)))
      : isHip && (name === "opencl_local" || name === "opencl_private");
  if (changesWidth) throw new OtherPointerWidth(`structlens does not model the attribute '${name}'`);
}

/** What a pointer points to is otherwise not looked at, so this looks only where a typedef may hide such a space. */
export function refusePointerTo(pointee: TypeSyntax, scope: Scope, context: Context): void {
  if (context.target.dialect !== "hip" && scope.unit.entriesNamed(INDEX_KEYS.addressSpace).length === 0) return;
  let element = pointee;
  while (element.kind === "array") element = element.of;
  if (!mayBeTypedef(element, scope, context)) return;
  const type = elementOf(context.typeOf(element, scope));
  if (type.kind === "unknown" && type.why instanceof OtherPointerWidth) throw type.why;
}

function mayBeTypedef(syntax: TypeSyntax, scope: Scope, context: Context): boolean {
  if (syntax.kind !== "name") return syntax.kind === "typeof";
  const [entity] = context.lookup(syntax.name, "ordinary", scope);
  if (!entity || context.isUnderWay(entity)) return false;
  const { declared } = entity;
  const kind = declared.kind === "template" ? declared.entity.kind : declared.kind;
  return kind === "typedef" || kind === "binding";
}

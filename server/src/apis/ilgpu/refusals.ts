import { refusalOf } from "../../layout/dotnet/ilgpu";
import { isView } from "../../layout/dotnet/intrinsics";
import type { Refusal } from "../../link/boundary";
import { ifCertain } from "../../model/certainty";
import type { Span } from "../../model/source";
import { type CsType, type Instance, isNamed, structIn } from "../../semantics/csharp/types";
import { fieldsOf } from "./launch";

/** The nearest place in the project's own source that holds a type. */
export interface Holder extends Pick<Refusal, "type" | "member"> {
  readonly span: Span;
  /** "'Alive' of 'Cell' is 'bool'". */
  readonly subject: string;
}

type Found = Pick<Refusal, "span" | "type" | "member" | "reason">;

/** What ILGPU throws on when it meets a type in a buffer or a kernel's parameter. Views are not looked into. */
export function refusalsIn(type: CsType, holder: Holder, seen = new Set<Instance>()): Found[] {
  const struct = structIn(type);
  if (struct && (isView(struct) || seen.has(struct))) return [];
  const isUnblittable =
    (type.kind === "primitive" && /^(bool|char)$/.test(type.name)) || isNamed(type, "System.Nullable");
  if (type.kind === "named" && type.keyword === "enum") return [];
  const refusal = isUnblittable
    ? "ILGPU refuses it in a buffer or a kernel's parameter, since it is not blittable"
    : ifCertain(() => refusalOf(type));
  const own = struct && !struct.isBuiltIn ? struct : undefined;
  if (refusal)
    return [
      own
        ? { span: own.definition.parts[0].name.span, type: own.name, reason: refusal }
        : { ...holder, reason: `${holder.subject}: ${refusal}` },
    ];
  if (own) seen.add(own);
  return (struct ? fieldsOf(struct) : []).flatMap(({ name, type, typeText, syntax }) => {
    const subject = `'${name}' of '${own?.name}' is '${typeText}'`;
    return refusalsIn(type, own ? { span: syntax.name.span, type: own.name, member: name, subject } : holder, seen);
  });
}

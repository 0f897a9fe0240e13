import { Links } from "../apis/c-family/launches/links";
import { openclCalls } from "../apis/opencl/calls";
import { libraryBehind } from "../link/assumed-library";
import { cached, type Group, groupBy, unique, uniqueBy } from "../model/collections";
import type { Related } from "../model/finding";
import { type Span, spanKey } from "../model/source";
import { listOf } from "../model/text";
import type { Misalignment } from "./addresses/accesses";
import { misalignmentsIn } from "./addresses/misalignments";
import { deviceCode, hostCode, type Subject } from "./addresses/searched-code";
import type { Rule } from "./rule";

const known = new WeakMap<Subject["boundary"], readonly Misalignment[]>();

export function misalignmentsOf(subject: Subject): readonly Misalignment[] {
  return cached(known, subject.boundary, () =>
    misalignmentsIn([...deviceCode(subject), ...hostCode(subject)]).filter((each) => !isGivenRounded(each, subject)),
  );
}

/** An OpenCL kernel's callers are the hosts that set its arguments. */
function isGivenRounded({ kind, root, witness }: Misalignment, { workspace, sides }: Subject): boolean {
  if ((kind !== "count" && kind !== "row") || root.view.unit.language !== "opencl") return false;
  const index = root.formals.findIndex(({ declarator }) => witness?.parameters.includes(declarator?.name?.text ?? ""));
  const [target] = sides.hosts.targets;
  const bindings = target ? Links.of(workspace, sides.hosts, openclCalls).on(target).linker.bindings : [];
  const own = bindings.filter((each) => each.index === index && each.kernels?.some(({ name }) => name === root.name));
  return own.length > 0 && own.every(({ given }) => !given.mayBeOdd);
}

/** A pointer is used with an alignment that its address provably, or for some index, lacks. */
export const misalignedAccess: Rule = {
  code: "misaligned-access",

  *check(context) {
    for (const all of byCast(misalignmentsOf(context))) {
      const chief = all.find(({ kind }) => kind === "always") ?? all[0];
      const { span, kind, view, address, typeText, needBytes, isPackedMember, holder } = chief;
      const targets = unique(all.map((each) => each.view.target.name));
      const alike = unique(all.filter((each) => each.address === address).map((each) => each.view.target.name));
      const subject = isPackedMember
        ? `The address of the packed member '${holder?.member.name}'`
        : `This pointer to '${typeText}'`;
      const related: Related[] = uniqueBy(
        all.flatMap(({ call }) => call ?? []),
        spanKey,
      ).map((call) => ({ span: call, message: "the address comes from this call" }));
      if (holder && !holder.member.field.span.file.builtIn)
        related.unshift({
          span: holder.member.field.span,
          message: `'${holder.member.name}' is at offset ${holder.member.offsetBits / 8}`,
        });
      const declarations = uniqueBy(
        all.flatMap(({ declaration }) => declaration ?? []),
        spanKey,
      );
      related.unshift(
        ...declarations.map((each) => ({ span: each, message: `this declaration does not ask for ${needBytes}` })),
      );
      const isSure = kind === "always" && !(holder && libraryBehind(holder.record, view.engine));
      yield {
        // The default hosts' processors put up with most misaligned accesses, and no device need do so.
        severity: isSure && view.target.side === "device" ? "error" : "warning",
        span,
        targets,
        message: `${subject} is misaligned on ${listOf(alike)}${whenOf(chief)}: ${address}; '${typeText}' needs ${needBytes}.`,
        related,
      };
    }
  },
};

/** One attribute on a variable mends all its casts, so those count as its first. */
function byCast(all: readonly Misalignment[]): Iterable<Group<Misalignment>> {
  const firstCasts = new Map<string, Span>();
  const castOf = ({ span, declaration }: Misalignment): Span =>
    declaration ? cached(firstCasts, spanKey(declaration), () => span) : span;
  return groupBy(all, (each) => spanKey(castOf(each))).values();
}

function whenOf({ kind, witness, needBytes }: Misalignment): string {
  const subject = witness?.name ? `'${witness.name}'` : undefined;
  switch (kind) {
    case "always":
      return "";
    case "header":
      return " unless its offset makes up for the header";
    case "unless":
      return " whenever its base is aligned";
    case "declared":
      return ` unless its base happens to lie on a multiple of ${needBytes}`;
    case "row":
      return ` when ${subject ?? "a row's length"} leaves elements over, which the code provides for`;
    case "index":
    case "count":
      return ` for some values of ${subject ?? "an index"}`;
  }
}

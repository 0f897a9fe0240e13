import { interfaceOf } from "../apis/c-family/device/crossings";
import type { Pair } from "../link/pair";
import type { Parameter } from "../link/ports";
import { Unresolved } from "../model/certainty";
import { bestBy, groupBy, unique } from "../model/collections";
import { SEVERITY_RANK, type Severity } from "../model/finding";
import { spanKey } from "../model/source";
import { elementOf, type Field, type NamedRecord, namedRecordIn, type RecordType, type Type } from "../model/types";
import { possibleFlagsOf } from "../workspace/other-builds";
import type { Rule } from "./rule";
import { unportableInCuda } from "./unportable-in-cuda";

type Trouble = "bool" | "address-sized" | "pointer" | "reserved" | "bit-field";

interface Culprit {
  readonly trouble: Trouble;
  /** Undefined where the parameter's own type is at fault. */
  readonly member?: { readonly field: Field; readonly holder: NamedRecord };
}

const ADDRESS_SIZED = /^(size_t|ptrdiff_t|intptr_t|uintptr_t)$/;

const DESCRIPTIONS: Readonly<Record<Trouble, string>> = {
  bool: "OpenCL leaves the size of 'bool' to the device",
  "address-sized": "its size follows the device's address width",
  pointer: "a pointer's size follows the device's address width, and a host's address means nothing there",
  reserved: "OpenCL reserves this type, and compilers give it different sizes",
  "bit-field": "OpenCL C has no bit-fields",
};

/** A member or parameter whose size the device's language leaves open or forbids in shared data. */
export const unportableType: Rule = {
  code: "unportable-type",

  *check({ boundary: { builds, pairs }, workspace }) {
    yield* unportableInCuda(builds.filter(({ view }) => view.target.dialect));
    const found = builds
      .filter(({ view }) => !view.target.dialect)
      .flatMap(({ view }) => {
        const isModern = possibleFlagsOf(view, workspace).some((flag) => /^-cl-std=(?!CL1)/i.test(flag));
        const { parameters, crossings } = interfaceOf(view);
        const inRecords = crossings.flatMap(({ named, ports }) =>
          culpritsIn(named, new Set()).flatMap((culprit) => ports.map(({ parameter }) => ({ ...culprit, parameter }))),
        );
        const inValues = parameters.flatMap((parameter): (Culprit & { parameter: Parameter })[] => {
          const trouble = parameter.space === "value" ? troubleWith(parameter.type) : undefined;
          return trouble ? [{ trouble, parameter }] : [];
        });
        return [...inRecords, ...inValues].flatMap((each) => {
          const severity = severityOf(each.trouble, each.parameter, isModern);
          return severity
            ? [{ ...each, severity, target: view.target.name, span: (each.member?.field ?? each.parameter).span }]
            : [];
        });
      });

    const pairsByDevice = groupBy(pairs, ({ device }) => spanKey(device.span));
    for (const group of groupBy(
      found,
      ({ span, member, parameter }) => `${spanKey(span)} ${member?.field.name ?? parameter.name}`,
    ).values()) {
      const { trouble, member, parameter, severity, span } =
        bestBy(group, (each) => SEVERITY_RANK[each.severity])[0] ?? group[0];
      const twins: readonly Pair[] = (member && pairsByDevice.get(spanKey(member.holder.record.span))) ?? [];
      // Where the widths do differ, the mismatch says so.
      if (severity === "info" && twins.some(({ status }) => status === "diverge")) continue;
      const kernel = `kernel '${parameter.kernel.name.text}'`;
      const subject = member
        ? `'${member.field.name ?? "(unnamed)"}' of '${member.holder.name}' is '${member.field.typeText}'`
        : `parameter '${parameter.name}' of ${kernel} is '${parameter.typeText}'`;
      const refusal =
        severity === "error" && trouble !== "bit-field"
          ? " The device's compiler refuses it in an argument that is passed by value."
          : "";
      yield {
        severity,
        span,
        type: twins[0]?.host.name ?? member?.holder.name,
        member: member?.field.name,
        targets: unique(group.map(({ target }) => target)),
        message: `${subject}: ${DESCRIPTIONS[trouble]}.${refusal}`,
        related: member ? [{ span: parameter.span, message: `it reaches ${kernel} here` }] : [],
      };
    }
  },
};

function severityOf(trouble: Trouble, { space }: Parameter, modernStandard: boolean): Severity | undefined {
  if (trouble === "bit-field") return "error";
  if (space === "local") return undefined;
  if (trouble === "reserved") return "warning";
  return space === "value" && !(trouble === "pointer" && modernStandard) ? "error" : "info";
}

function culpritsIn(holder: NamedRecord, seen: Set<RecordType>): Culprit[] {
  const body = seen.has(holder.record) ? undefined : holder.record.body();
  seen.add(holder.record);
  if (!body || body instanceof Unresolved) return [];
  return body.fields.flatMap((field): Culprit[] => {
    const inner = namedRecordIn(field.type, holder.assumed);
    if (inner) return culpritsIn(inner.name ? inner : { ...inner, name: holder.name }, seen);
    const trouble = field.widthBits === undefined ? troubleWith(field.type) : "bit-field";
    return trouble ? [{ trouble, member: { field, holder } }] : [];
  });
}

function troubleWith(type: Type): Trouble | undefined {
  for (
    let named = type;
    named.kind === "alias" || named.kind === "array";
    named = named.kind === "alias" ? named.aliased : named.element
  ) {
    if (named.kind === "alias" && ADDRESS_SIZED.test(named.name)) return "address-sized";
  }
  const element = elementOf(type);
  if (element.kind === "pointer") return "pointer";
  if (element.kind !== "integer" && element.kind !== "float") return undefined;
  if (element.name === "bool") return "bool";
  return element.name === "long long" || element.name === "long double" ? "reserved" : undefined;
}

import { interfaceOf } from "../apis/c-family/device/crossings";
import { kernelUseOf } from "../apis/c-family/device/pointers";
import type { Build } from "../link/build";
import { type Crossing, isIndirect } from "../link/ports";
import { Unportable, Unresolved } from "../model/certainty";
import { bestBy, groupBy, unique } from "../model/collections";
import { type Finding, SEVERITY_RANK } from "../model/finding";
import type { Member } from "../model/layout";
import { elementOf, recordIn } from "../model/types";
import { ownsMemory } from "../targets/libraries/ownership";
import type { View } from "../workspace/view";

type Found = Omit<Finding, "code">;

/** The part of `unportable-type` that is about nvcc. */
export function* unportableInCuda(builds: readonly Build[]): Iterable<Found> {
  const found = builds.flatMap(({ view }) => [
    ...interfaceOf(view).crossings.flatMap((crossing) => troublesWith(crossing, view)),
    ...containersPassed(view),
  ]);
  // A class and those that hold it give the same message, and are one finding.
  for (const group of groupBy(found, ({ message, span }) => message + span.file.path).values()) {
    const [worst = group[0]] = bestBy(group, ({ severity }) => SEVERITY_RANK[severity]);
    yield { ...worst, targets: unique(group.flatMap(({ targets }) => targets)), related: worst.related.slice(0, 1) };
  }
}

/** A kernel gets a container's own bytes, and they point into the host's memory. */
function containersPassed(view: View): Found[] {
  const { parameters, crossings } = interfaceOf(view);
  const owning = parameters.filter(({ space, type }) => space === "value" && ownsMemory(type));
  return owning.flatMap((parameter): Found[] => {
    const { kernel, name, span, typeText } = parameter;
    const common = { severity: "error", targets: [view.target.name] } as const;
    const why = "which keeps its contents in the host's memory";
    if (recordIn(parameter.type)?.span.file.builtIn) {
      const message = `parameter '${name}' of kernel '${kernel.name.text}' is '${typeText}', ${why}.`;
      return [{ ...common, span, message, related: [] }];
    }
    const crossing = crossings.find(({ named }) => named.record === recordIn(parameter.type));
    if (!crossing || view.layoutOf(crossing.named) instanceof Unresolved) return [];
    const { named } = crossing;
    const { membersNamed } = kernelUseOf(crossing, view);
    // A record may well carry a container along that only the host looks at.
    const namesakes = new Set(
      crossings.flatMap((other) => (other === crossing ? [] : other.named.record.memberNames())),
    );
    const isUsed = ({ name: member, field }: Member): boolean =>
      membersNamed.has(member) && !namesakes.has(member) && recordIn(field.type)?.span.file.builtIn === true;
    const used = view.engine
      .membersOf(named.record)
      .filter((member) => ownsMemory(member.field.type) && isUsed(member));
    return used.map(({ name: member, field }) => ({
      ...common,
      span: field.span,
      type: named.name,
      member,
      message: `'${member}' of '${named.name}' is '${field.typeText}', ${why}, and a kernel uses it.`,
      related: [{ span, message: `it is passed by value to kernel '${kernel.name.text}' here` }],
    }));
  });
}

function troublesWith(crossing: Crossing, view: View): Found[] {
  const { named, ports, otherWays = [] } = crossing;
  const layout = view.layoutOf(named);
  const body = named.record.body();
  if (body instanceof Unresolved || view.target.dialect !== "cuda") return [];
  const related = ports.map(({ parameter: { span, kernel } }) => ({
    span,
    message: `it reaches kernel '${kernel.name.text}' here`,
  }));
  const isCopied =
    ports.some(({ parameter }) => parameter.space === "value") || otherWays.some((way) => way !== "pointer");
  // An object with virtual functions works only where it was made, so behind a pointer it is the device's own.
  const staysOnDevice = isIndirect(crossing) || (body.cpp?.isPolymorphic === true && !isCopied);
  const common = {
    severity: staysOnDevice ? "info" : "warning",
    type: named.name,
    targets: [view.target.name],
    related,
  } as const;
  if (layout instanceof Unportable) {
    return [{ ...common, span: named.record.span, message: `${layout.reason.replace(/^on/, "On")}.` }];
  }
  const isExtended = view.target.scalars["long double"]?.sizeBits !== view.target.scalars.double?.sizeBits;
  return (layout instanceof Unresolved || !isExtended ? [] : view.engine.membersOf(named.record)).flatMap(
    ({ name, field }) => {
      const element = elementOf(field.type);
      const message = `'${name}' of '${named.name}' is '${field.typeText}': nvcc takes 'long double' for 'double' in device code.`;
      return element.kind === "float" && element.name === "long double"
        ? [{ ...common, span: field.span, member: name, message }]
        : [];
    },
  );
}

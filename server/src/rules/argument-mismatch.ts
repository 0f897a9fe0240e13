import type { ArgumentFault } from "../link/argument-fault";
import { bestBy, type Group, groupBy, unique, uniqueBy } from "../model/collections";
import { type Finding, SEVERITY_RANK } from "../model/finding";
import { spanKey } from "../model/source";
import { countOf, listOf } from "../model/text";
import type { Rule } from "./rule";

/** What a launch or a P/Invoke call passes or returns is not what the other side's signature has. */
export const argumentMismatch: Rule = {
  code: "argument-mismatch",

  *check({ boundary: { argumentFaults } }) {
    const subjectOf = ({ host, subject }: ArgumentFault): string => `${spanKey(host.span)} ${subject}`;
    const ownerOf = (fault: ArgumentFault): string =>
      fault.declaration ? spanKey(fault.declaration) : subjectOf(fault);
    for (const faults of groupBy(argumentFaults, ownerOf).values())
      yield merged(Array.from(groupBy(faults, subjectOf).values(), findingFor));
  },
};

type Draft = Omit<Finding, "code">;

/** The findings of one declaration as one. The gravest leads, and the others become its related places. */
function merged(drafts: readonly Draft[]): Draft {
  const [chief, ...rest] = drafts.toSorted(
    (a, b) => SEVERITY_RANK[b.severity] - SEVERITY_RANK[a.severity],
  ) as Group<Draft>;
  if (rest.length === 0) return chief;
  return {
    ...chief,
    message: `${chief.message} The declaration has ${countOf(rest.length, "more difference")}.`,
    targets: unique(drafts.flatMap(({ targets }) => targets)),
    related: [...chief.related, ...rest.map(({ span, message }) => ({ span, message, sharesFault: true }))],
  };
}

/** For one parameter or result, on all the targets where it differs. */
function findingFor(all: Group<ArgumentFault>): Draft {
  const chief = bestBy(all, ({ severity }) => SEVERITY_RANK[severity])[0] ?? all[0];
  const { callee, subject, severity, consequence, statement, host, device, calls = [] } = chief;
  const targetsOf = (faults: readonly ArgumentFault[], side: "host" | "device"): string[] =>
    unique(faults.map((fault) => fault[side].target.name));
  const alike = all.filter((fault) => fault.host.is === host.is && fault.device.is === device.is);
  const [hosts, devices] = [targetsOf(alike, "host"), targetsOf(alike, "device")];
  const targets = [...targetsOf(all, "host"), ...targetsOf(all, "device")];
  const further = targets.filter((name) => !hosts.includes(name) && !devices.includes(name));
  const sentences = [
    statement
      ? `For ${subject} of ${callee}, the call ${statement} on ${listOf(hosts)}.`
      : `In ${callee}, ${subject} is ${host.is} on ${listOf(hosts)} but ${device.is} on ${listOf(devices)}.`,
    consequence,
    calls.length > 0 ? `All ${calls.length} calls of this wrapper have the fault.` : undefined,
    further.length > 0 ? `The two differ on ${listOf(further)} too.` : undefined,
  ];
  const callees = [...all.map((fault) => ({ callee, span: fault.device.span })), ...(chief.otherCallees ?? [])];
  const others = uniqueBy(callees, ({ span }) => spanKey(span));
  return {
    severity,
    span: host.span,
    targets,
    message: sentences.filter(Boolean).join(" "),
    related: [
      ...others
        .filter(({ span }) => spanKey(span) !== spanKey(host.span))
        .map(({ callee, span }) => ({ span, message: `the other side of ${callee}`, sharesFault: !statement })),
      ...calls.map((span) => ({ span, message: "a call of the wrapper" })),
    ],
  };
}

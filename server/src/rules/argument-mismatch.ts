import type { ArgumentFault } from "../link/argument-fault";
import { bestBy, groupBy, unique, uniqueBy } from "../model/collections";
import { SEVERITY_RANK } from "../model/finding";
import { spanKey } from "../model/source";
import { listOf } from "../model/text";
import type { Rule } from "./rule";

/** What a launch or a P/Invoke call passes or returns is not what the other side's signature has. */
export const argumentMismatch: Rule = {
  code: "argument-mismatch",

  *check({ boundary: { argumentFaults } }) {
    for (const all of groupBy(argumentFaults, ({ host, subject }) => `${spanKey(host.span)} ${subject}`).values()) {
      const chief = bestBy(all, ({ severity }) => SEVERITY_RANK[severity])[0] ?? all[0];
      const { callee, subject, severity, consequence, statement, host, device } = chief;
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
        further.length > 0 ? `The two differ on ${listOf(further)} too.` : undefined,
      ];
      const others = uniqueBy(all, (fault) => spanKey(fault.device.span)).map((fault) => fault.device.span);
      yield {
        severity,
        span: host.span,
        targets,
        message: sentences.filter(Boolean).join(" "),
        related: others
          .filter((span) => spanKey(span) !== spanKey(host.span))
          .map((span) => ({ span, message: `the other side of ${callee}`, sharesFault: !statement })),
      };
    }
  },
};

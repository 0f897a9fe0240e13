import { explain } from "../link/compare/explain";
import { fingerprintOf, membersIn } from "../link/compare/shape";
import type { Mismatch, Pair, SideShape } from "../link/pair";
import { bestBy, cached, type Group, groupBy, unique, uniqueBy } from "../model/collections";
import { type Exhibit, type Finding, type Related, SEVERITY_RANK } from "../model/finding";
import type { Member } from "../model/layout";
import { type Span, spanKey } from "../model/source";
import { listOf } from "../model/text";
import type { Rule } from "./rule";

/** A pair with the mismatches that are its own fault, and the one of them that a finding describes. */
interface Fault {
  readonly pair: Pair;
  readonly mismatches: readonly Mismatch[];
  readonly chief: Mismatch;
}

/** For each pair, those that blame their own mismatch on it. */
type Holders = ReadonlyMap<Pair, readonly Pair[]>;

/** Two sides of one type disagree on an offset, a member's width or the size. */
export const layoutMismatch: Rule = {
  code: "layout-mismatch",
  check: ({ boundary }) => mismatchesIn(boundary.pairs),
};

export function* mismatchesIn(pairs: readonly Pair[]): Iterable<Omit<Finding, "code">> {
  const faults = pairs.flatMap((pair): Fault[] => {
    const mismatches = pair.mismatches.filter(({ blamed }) => !blamed);
    const worst = bestBy(mismatches, ({ severity }) => SEVERITY_RANK[severity]);
    const [chief] = bestBy(worst, ({ divergence }) => -(divergence.host?.offsetBits ?? Number.MAX_SAFE_INTEGER));
    return chief ? [{ pair, mismatches, chief }] : [];
  });
  // One cause is one finding, however many copies of the type there are.
  const causeOf = ({ pair, chief }: Fault): string =>
    `${pair.host.name} ${memberOf(chief)} ${fingerprintOf(chief.host)}`;
  const holders = new Map<Pair, Pair[]>();
  for (const holder of pairs)
    for (const { blamed } of holder.mismatches) if (blamed) cached(holders, blamed, () => []).push(holder);
  for (const copies of groupBy(faults, causeOf).values()) yield findingFor(copies, holders);
}

function memberOf({ divergence }: Mismatch): string | undefined {
  return (divergence.host ?? divergence.device)?.name;
}

const hostSpanOf = ({ pair, chief }: Fault): Span => chief.divergence.host?.field.span ?? pair.host.span;
const deviceSpanOf = ({ pair, chief }: Fault): Span => chief.divergence.device?.field.span ?? pair.device.span;

function findingFor(copies: Group<Fault>, holders: Holders): Omit<Finding, "code"> {
  const fault = bestBy(copies, ({ chief }) => SEVERITY_RANK[chief.severity])[0] ?? copies[0];
  const { pair, chief } = fault;
  const all = copies.flatMap(({ mismatches }) => mismatches);
  const targetsOf = (mismatches: readonly Mismatch[], side: "host" | "device"): string[] =>
    unique(mismatches.map((mismatch) => mismatch[side].target.name));
  const alike = all.filter(
    ({ host, device }) =>
      fingerprintOf(host) === fingerprintOf(chief.host) && fingerprintOf(device) === fingerprintOf(chief.device),
  );
  const [hosts, devices] = [targetsOf(alike, "host"), targetsOf(alike, "device")];
  const targets = [...targetsOf(all, "host"), ...targetsOf(all, "device")];
  const further = targets.filter((name) => !hosts.includes(name) && !devices.includes(name));
  const sentences = [
    `${explain(chief.divergence, pair.host.name, { ...chief.host, label: listOf(hosts), noun: pair.nouns.host }, { ...chief.device, label: listOf(devices), noun: pair.nouns.device })}.`,
    chief.consequence,
    further.length > 0 ? `The layouts differ on ${listOf(further)} too.` : undefined,
  ];

  const span = hostSpanOf(fault);
  const others = copies.filter((copy) => copy !== fault);
  const related: Related[] = [
    { span: deviceSpanOf(fault), message: `${pair.nouns.device}'s '${pair.device.name}'`, sharesFault: true },
    ...others.map((copy) => ({
      span: deviceSpanOf(copy),
      message: `another device copy of '${copy.pair.device.name}'`,
      sharesFault: true,
    })),
    ...others.map((copy) => ({
      span: hostSpanOf(copy),
      message: `another host copy of '${copy.pair.host.name}'`,
      sharesFault: true,
    })),
    ...holdersOf(new Set(copies.map((copy) => copy.pair)), holders).map(({ host }) => ({
      span: host.span,
      message: `'${host.name}' holds it, and so differs too`,
    })),
  ];
  return {
    severity: chief.severity,
    span,
    type: pair.host.name,
    member: memberOf(chief),
    targets,
    message: sentences.filter(Boolean).join(" "),
    related: uniqueBy(related, (each) => spanKey(each.span)).filter((each) => spanKey(each.span) !== spanKey(span)),
    exhibits: [
      exhibit(pair.host.name, chief.host, hosts, chief.divergence.host),
      exhibit(pair.device.name, chief.device, devices, chief.divergence.device),
    ],
  };
}

/** The pairs that are wrong only because, at some depth, they hold one of these. */
function holdersOf(faulty: ReadonlySet<Pair>, holders: Holders): Pair[] {
  const reached = new Set(faulty);
  for (const pair of reached) {
    for (const holder of holders.get(pair) ?? []) reached.add(holder);
  }
  return [...reached].filter((pair) => !faulty.has(pair));
}

function exhibit(name: string, shape: SideShape, targets: readonly string[], diverging: Member | undefined): Exhibit {
  return { name, targets, layout: shape.layout, members: membersIn(shape), diverging };
}

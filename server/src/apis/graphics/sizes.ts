import type { Transfer } from "../../link/blocks/handovers";
import type { Survey } from "../../link/boundary";
import { dataIn, isOpenArray, usedBitsOf } from "../../link/compare/shader-data";
import { Unresolved } from "../../model/certainty";
import { bestBy, unique } from "../../model/collections";
import type { Member } from "../../model/layout";
import type { Span } from "../../model/source";
import { countOf } from "../../model/text";
import type { Target } from "../../targets/target";
import { dirname } from "../../workspace/paths";
import { RANGE_TYPE } from "../vulkan/ranges";
import { tiesOf } from "./candidates";
import type { GraphicsHost } from "./host";
import type { Match } from "./pairing";
import { type Port, pathOf } from "./ports";
import type { Graphics } from "./search";
import { shortSizesFor } from "./short-buffers";

/** The last member of a block that a shader uses, and the byte at which that ends. */
interface Reach {
  readonly member: Member;
  readonly end: number;
}

/** Checks the sizes that hosts state for a block: its push-constant range, and what they push or copy. */
export class SizeCheck {
  constructor(
    private readonly graphics: Graphics,
    private readonly survey: Survey,
  ) {}

  check(port: Port): void {
    const reach = reachOf(port);
    if (!reach) return;
    const { matches } = this.graphics.pairing.outcomeOf(port);
    // Where the two layouts differ, that is the fault, and a size that comes from the struct only follows from it.
    if (matches.some(({ part }) => part.fits !== true)) return;
    const sure = matches.filter((match) => match.sure && !match.wanted.side.isArrayElement);
    if (port.forms[0].block.storage === "push")
      for (const host of tiesOf(port).keys()) this.checkRanges(host, port, reach, sure);
    if (matches.length === 0) this.checkLooseRootConstants(port, reach);
    for (const match of sure.length === 1 ? sure : []) {
      this.checkTransfers(match, reach);
      this.checkRootConstants(match, reach);
      if (match.wanted.storage !== "push" && match.part.named === match.wanted.named) this.checkBuffers(match, reach);
    }
  }

  /** A twin that goes as root constants is given with too few values, or its root parameter has too few. */
  private checkRootConstants({ candidate, wanted: { port } }: Match, reach: Reach): void {
    const sets = candidate.transfers().filter(({ own }) => own.kind === "root");
    const report = (host: GraphicsHost, span: Span, statement: string): void =>
      this.report(port, reach, { span, target: host.target, statement, consequence: consequenceOf(reach) });
    for (const { own, host } of sets) {
      // The rest may come from another call for the same root parameter.
      const others = [host, ...tiesOf(port).keys()].flatMap(({ transfers }) => transfers);
      const isForSame = ({ kind, slot, type, offset }: Transfer): boolean =>
        kind === "root" &&
        (slot ?? own.slot) === (own.slot ?? slot) &&
        (!type || type.key === own.type?.key || offset !== 0);
      if (own.size && !others.some((each) => isForSame(each) && mayReach(each, reach)))
        report(
          host,
          { ...own.place, file: host.source.file },
          `sets ${countOf(own.size / 4, "root constant")}, which end at byte ${(own.offset ?? 0) + own.size},`,
        );
    }
    if (sets.length > 0)
      this.checkDeclared(port, reach, unique([...sets.map(({ host }) => host), ...tiesOf(port).keys()]));
  }

  /** With no twin, only the register shows that root constants are for a block. They must suit no other block there. */
  private checkLooseRootConstants(port: Port, reach: Reach): void {
    const { slot } = port.forms[0].block;
    const hosts = [...tiesOf(port).keys()];
    const declared = hosts.flatMap(({ described }) => described).filter((each) => slot && each.slot === slot);
    if (declared.length === 0) return;
    const bytes = Math.min(...declared.map(({ value = 0 }) => value * 4));
    const isRival = (other: Port): boolean =>
      other !== port &&
      (other.forms[0].block.slot ?? slot) === slot &&
      other.forms[0].block.storage === "uniform" &&
      (dirname(pathOf(other)) === dirname(pathOf(port)) || hosts.some((host) => tiesOf(other).has(host)));
    if (!this.graphics.ports.some((other) => isRival(other) && (reachOf(other)?.end ?? 0) <= bytes))
      this.checkDeclared(port, reach, hosts);
  }

  /** Some root parameter for the block's register must hold all that the shader reads. */
  private checkDeclared(port: Port, reach: Reach, hosts: readonly GraphicsHost[]): void {
    const { slot } = port.forms[0].block;
    const declared = hosts.flatMap((host) =>
      host.described
        .filter((each) => each.kind === "root constants" && (each.slot ?? slot) === slot)
        .map((each) => ({ ...each, host })),
    );
    if (!slot || declared.some((each) => !each.slot || each.value === undefined || each.value * 4 >= reach.end)) return;
    for (const { host, span, value = 0 } of bestBy(declared, ({ value = 0 }) => value))
      this.report(port, reach, {
        span,
        target: host.target,
        statement: `declares ${countOf(value, "root constant")}, which end at byte ${value * 4},`,
        consequence: consequenceOf(reach),
      });
  }

  private checkBuffers({ candidate, wanted }: Match, reach: Reach): void {
    for (const { host, size, statement } of shortSizesFor(candidate, reach.end)) {
      const span = { ...size.place, file: host.source.file };
      this.report(wanted.port, reach, { span, target: host.target, statement, consequence: consequenceOf(reach) });
    }
  }

  /** A host that makes ranges for the shaders that it loads must have one that is long enough. */
  private checkRanges(host: GraphicsHost, port: Port, reach: Reach, matches: readonly Match[]): void {
    const [longest] = bestBy(host.ranges ?? [], ({ end }) => end);
    if (!longest) return;
    const pushes = matches.flatMap(({ candidate }) => candidate.transfers()).filter((each) => each.host === host);
    const pushedEnds = pushes.map(({ own: { kind, offset = 0, size = 0 } }) => (kind === "push" ? offset + size : 0));
    const pushedEnd = Math.max(0, ...pushedEnds);
    if (Math.max(reach.end, pushedEnd) <= longest.end || this.mayHaveRangeElsewhere(host, port)) return;
    // With no push in sight, the range may be that of another of the file's shaders.
    const isForOther = (other: Port): boolean =>
      other.forms[0].block.storage === "push" && tiesOf(other).has(host) && (reachOf(other)?.end ?? 0) <= longest.end;
    if (pushes.length === 0 && this.graphics.ports.some((other) => other !== port && isForOther(other))) return;
    const consequence = reach.end > longest.end ? consequenceOf(reach) : `The host pushes as far as ${pushedEnd}.`;
    const statement = `declares a range that ends at byte ${longest.end}`;
    this.report(port, reach, { span: longest.span, target: host.target, statement, consequence });
  }

  /** A file that loads no shaders may make the layouts of those that others load. */
  private mayHaveRangeElsewhere(host: GraphicsHost, port: Port): boolean {
    const { hosts, shaders } = this.graphics;
    const others = hosts.filter((each) => each !== host && (tiesOf(port).has(each) || !shaders.named.has(each)));
    return others.some(
      (each) =>
        !each.isVendored &&
        each.source.text.includes("PushConstantRange") &&
        RANGE_TYPE.test(each.code) &&
        host.mayRunWith(each) &&
        each.ranges?.length !== 0,
    );
  }

  /** A struct that is the block's twin is copied with a size that leaves out what the shader reads. */
  private checkTransfers({ candidate, wanted }: Match, reach: Reach): void {
    const kind = wanted.storage === "push" ? "push" : "buffer";
    const transfers = candidate.transfers();
    // The rest may come from any other push of the file's, but a buffer is made at once.
    const all = transfers.flatMap(({ own, host }) => (kind === "push" ? host.transfers : [own]));
    if (all.some((each) => each.kind === kind && mayReach(each, reach))) return;
    for (const { own, host } of transfers.filter((each) => each.own.kind === kind && each.own.size)) {
      const bytes = countOf(own.size ?? 0, "byte");
      this.report(wanted.port, reach, {
        span: { ...own.place, file: host.source.file },
        target: host.target,
        statement: kind === "push" ? `pushes ${bytes} at offset ${own.offset}` : `makes a buffer of ${bytes}`,
        consequence: consequenceOf(reach),
      });
    }
  }

  private report(
    port: Port,
    { member, end }: Reach,
    fault: { span: Span; target: Target | undefined; statement: string; consequence: string },
  ): void {
    const { block, view } = port.forms[0];
    const { span, target, statement, consequence } = fault;
    if (!target) return;
    this.survey.argumentFaults.push({
      severity: "error",
      callee: `the block '${block.name}'`,
      subject: block.storage === "push" ? "the push constants" : "the buffer",
      host: { target, span, is: statement },
      device: { target: view.target, span: member.field.span, is: countOf(end, "byte") },
      statement,
      consequence,
      program: pathOf(port),
    });
  }
}

function mayReach({ offset, size }: Transfer, { end }: Reach): boolean {
  return offset === undefined || size === undefined || offset + size >= end;
}

function consequenceOf({ member, end }: Reach): string {
  return `The shader reads '${member.name}', which ends at ${end}.`;
}

/** The least that any build of the block needs. Undefined if that is not known, or nothing is used. */
function reachOf({ forms, free, readers }: Port): Reach | undefined {
  const reaches = forms.map(({ view, block }): Reach | undefined => {
    const named = view.recordOf(block);
    if (free.length > 0 || view.layoutOf(named) instanceof Unresolved) return undefined;
    const isUsed = ({ name }: Member): boolean => readers.some((reader) => reader.view.unit.uses(name));
    // A shader need not use all of an array or a struct, so of those only the start counts.
    const own = view.engine.membersOf(named.record);
    const wrapped = block.isVariable && own[0]?.field.type;
    const ends = dataIn(wrapped && wrapped.kind === "record" ? view.engine.membersOf(wrapped) : own)
      .filter((member) => isUsed(member) && !isOpenArray(member))
      .map((member) => {
        const { type } = member.field;
        const isWhole = type.kind !== "record" && (type.kind !== "array" || type.matrixOf !== undefined);
        return { member, end: (member.offsetBits + (isWhole ? usedBitsOf(member, view.engine) : 8)) / 8 };
      });
    return bestBy(ends, ({ end }) => end)[0];
  });
  return reaches.every((each) => each !== undefined) ? bestBy(reaches, ({ end }) => -end)[0] : undefined;
}

import type { HostRecord } from "../../link/blocks/block";
import type { Chosen } from "../../link/blocks/choose";
import { likenessOf, namesIn } from "../../link/blocks/likeness";
import { Unresolved } from "../../model/certainty";
import { uniqueBy } from "../../model/collections";
import { recordIn } from "../../model/types";
import type { Instance } from "../../semantics/csharp/types";
import type { Candidates, HostCandidate } from "../graphics/candidates";
import type { Port } from "../graphics/ports";
import { arrayIn, isStructured, stridesOf } from "../graphics/strides";
import type { BlockRecord } from "../graphics/wanted";
import type { Binding } from "./bindings";
import type { Properties } from "./properties";

export interface BoundTwin extends Chosen {
  /** The script takes its size and no more, and that size is right. */
  readonly isOnlyMeasured?: boolean;
}

type Fits = (candidate: HostCandidate) => boolean | undefined;

/** The twins that scripts show by what they put into the buffers that they bind. */
export class BoundTwins {
  constructor(
    readonly properties: Properties,
    private readonly candidates: Candidates,
    readonly recordOf: (struct: Instance) => HostRecord | undefined,
  ) {}

  of(wanted: BlockRecord, fits: Fits): BoundTwin[] {
    const { port } = wanted;
    // A struct that a cbuffer holds beside other members is not what the buffer is filled with.
    if (wanted.member && port.forms[0].block.memberNames.length > 1) return [];
    const found = this.properties.of(port).flatMap(({ binding, isSingledOut }) => {
      const all = this.candidatesOf(binding, wanted).filter(({ record }) => !isRegrouped(record, wanted.port));
      const fitting = all.filter((candidate) => fits(candidate) !== false);
      if (fitting.length > 0) return fitting.map((candidate) => this.twinOf(candidate, binding, wanted, true));
      const isForAnother = (): boolean =>
        this.properties.namesakesOf(port).some((other) => this.candidatesOf(other, wanted).some(fits));
      const [only] = all;
      // The struct may be meant for the buffer that a keyword puts in this one's place.
      const isForOtherBuild = this.properties
        .alternativesTo(port)
        .some((other) => only && stridesOf(other)?.includes(bytesOf(only.record) ?? 0));
      if (isForOtherBuild) return [];
      return only && all.length === 1 && (isSingledOut || !isForAnother())
        ? this.twinOf(only, binding, wanted, false)
        : [];
    });
    return uniqueBy(found, ({ candidate }) => candidate.record.key);
  }

  /** Whether the strides of a port's buffers show that a struct which only looks like its twin is in none of them. */
  rulesOut({ record }: HostCandidate, { port }: BlockRecord): boolean {
    const strides = this.properties.of(port).flatMap(({ binding }) => binding.strides);
    const bytes = bytesOf(record);
    return (
      strides.length > 0 &&
      strides.every((stride) => stride && stride.bytes !== bytes && stridesOf(port)?.includes(stride.bytes))
    );
  }

  private candidatesOf({ copied, measured, property }: Binding, wanted: BlockRecord): HostCandidate[] {
    const records = (copied.length > 0 ? copied : measured).flatMap((struct) => this.recordOf(struct) ?? []);
    return records.map((record) => this.candidates.bound(record, wanted, `binds it to '${property}'`));
  }

  private twinOf(candidate: HostCandidate, binding: Binding, wanted: BlockRecord, fits: boolean): BoundTwin {
    const layout = wanted.side.layoutOf(wanted.named);
    const hasSameSize = !(layout instanceof Unresolved) && layout.sizeBits / 8 === bytesOf(candidate.record);
    const isCopied = binding.copied.length > 0;
    // With no name in common and the right size, one side may only be moving the other's bytes about.
    const sure = fits || !hasSameSize || likenessOf(candidate.record, wanted).common > 0;
    const evidence = `the script ${isCopied ? "copies it to" : "takes its size for"} a buffer that it binds to '${binding.property}'`;
    return { candidate, evidence, sure, proven: true, isOnlyMeasured: !isCopied && hasSameSize };
  }
}

/** Whether a shader reads a struct's buffer in other units, as it may read triangles as vertices. */
export function isRegrouped(record: HostRecord, port: Port): boolean {
  const [form] = port.forms;
  const [bytes, stride] = [bytesOf(record), stridesOf(port)?.[0]];
  const array = isStructured(port) ? arrayIn(form)?.field.type : undefined;
  const element = array && recordIn(array);
  if (!bytes || !stride || bytes === stride || (bytes % stride !== 0 && stride % bytes !== 0)) return false;
  return !element || !namesIn(element).some((name) => namesIn(record.named.record).includes(name));
}

export function bytesOf({ side, named }: HostRecord): number | undefined {
  const layout = side.layoutOf(named);
  return layout instanceof Unresolved ? undefined : layout.sizeBits / 8;
}

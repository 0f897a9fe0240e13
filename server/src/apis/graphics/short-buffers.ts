import { type StatedSize, sizingsOf } from "../../link/blocks/buffers";
import { countOf } from "../../model/text";
import { type HostCandidate, keysWithin } from "./candidates";
import type { GraphicsHost } from "./host";

/** A size that leaves out a part of a twin. `statement` completes "the call ...". */
export interface ShortSize {
  readonly host: GraphicsHost;
  readonly size: StatedSize;
  readonly statement: string;
}

/** Where a twin is copied in part by mistake, or whole into a buffer or a range of fewer bytes than a shader needs. */
export function shortSizesFor({ record, users }: HostCandidate, neededBytes: number): ShortSize[] {
  const hosts = users();
  const isShort = ({ bytes }: StatedSize): boolean => bytes !== undefined && bytes < neededBytes;
  // The size of a part of the twin may be meant: that of one element, or of a head that changes more often.
  const isOfStranger = ({ of }: StatedSize, host: GraphicsHost): boolean => {
    const other = of?.kind === "class" ? host.recordBehind(of) : undefined;
    return of?.kind === "pointer" || (other !== undefined && !keysWithin([record]).has(other.key));
  };
  const describe = (size: StatedSize, host: GraphicsHost, action: string): ShortSize => {
    const measured = size.of?.kind === "class" ? `'${size.of.name}'` : "a pointer";
    const origin = isOfStranger(size, host) ? `, the size of ${measured},` : "";
    return {
      host,
      size,
      statement: `${action} ${countOf(size.bytes ?? 0, "byte")}${origin} for '${record.named.name}'`,
    };
  };

  const fills = hosts.flatMap((host) =>
    host.buffers.fills
      .filter(({ type }) => host.recordBehind(type)?.key === record.key)
      .map((fill) => ({ fill, host })),
  );
  if (fills.every(({ fill }) => isShort(fill)))
    return fills
      .filter(({ fill, host }) => isOfStranger(fill, host))
      .map(({ fill, host }) => describe(fill, host, "copies"));

  const all = hosts.map(({ buffers }) => buffers);
  const whole = fills.filter(({ fill }) => fill.bytes !== undefined && !isShort(fill));
  return whole.flatMap(({ fill }) =>
    (["buffer", "range"] as const).flatMap((kind) => {
      const sizings = sizingsOf(fill, kind, all);
      if (!sizings.every(isShort)) return [];
      return hosts.flatMap((host) =>
        host.buffers.sizings
          .filter((sizing) => sizings.includes(sizing) && (!sizing.isWrapped || isOfStranger(sizing, host)))
          .map((sizing) => describe(sizing, host, kind === "buffer" ? "makes a buffer of" : "binds a range of")),
      );
    }),
  );
}

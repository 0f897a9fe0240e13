import type { ArgumentFault } from "../../link/argument-fault";
import { lastPartOf } from "../../link/twins/stated";
import { bestBy } from "../../model/collections";
import type { Fix } from "../../model/edit";
import { dirname } from "../../workspace/paths";
import { tiesOf } from "../graphics/candidates";
import type { GraphicsHost } from "../graphics/host";
import { type Port, pathOf } from "../graphics/ports";
import type { Graphics } from "../graphics/search";
import { isStructured, strideFault, stridesOf } from "../graphics/strides";
import { bytesOf } from "../unity/twins";
import type { Described } from "./descriptions";

/**
 * No name leads from a buffer's description to a shader's variable. So a `StructureByteStride` is at fault only if it
 * suits no structured buffer of the host's shaders, while one of those is given no stride that suits it.
 */
export function describedStrideFaults(host: GraphicsHost, { ports, pairing }: Graphics): ArgumentFault[] {
  const { target } = host;
  const structured = ports.filter(isStructured);
  const own = structured.filter((port) => tiesOf(port).has(host));
  const stated = own.length > 0 ? stridesStatedBy(host) : [];
  if (!target || stated.length === 0) return [];
  const folders = new Set(own.map((port) => dirname(pathOf(port))));
  const near = structured.filter((port) => folders.has(dirname(pathOf(port))));
  const suits = ({ value }: Described, port: Port): boolean =>
    value === undefined || (stridesOf(port)?.includes(value) ?? true);
  const unserved = own.filter(
    (port) =>
      port.readers.some(({ view }) => view.unit.uses(port.forms[0].block.name)) &&
      ![...tiesOf(port).keys()].flatMap(stridesStatedBy).some((stride) => suits(stride, port)),
  );
  return stated.flatMap((stride) => {
    const { value: bytes, span } = stride;
    if (!bytes || near.some((port) => suits(stride, port))) return [];
    const [port] = bestBy(unserved, (each) => -Math.abs((stridesOf(each)?.[0] ?? 0) - bytes));
    if (!port) return [];
    const { matches } = pairing.outcomeOf(port);
    // Where the two structs differ, that is the fault, and a stride that suits the host's only follows from it.
    const all = own.flatMap((each) => pairing.outcomeOf(each).matches);
    if (all.some(({ part, candidate }) => part.fits !== true && bytesOf(candidate.record) === bytes)) return [];
    const isOnlyOne = new Set(unserved.map((each) => stridesOf(each)?.[0])).size === 1;
    const fixes = matches
      .filter(({ part, sure }) => part.fits && sure && isOnlyOne)
      .flatMap(({ candidate: { record } }) => [lastPartOf(record.named.name), record.named.name])
      .map((name): Fix => ({ title: `take the stride from '${name}'`, edits: [{ span, text: stride.sizeOf(name) }] }));
    return strideFault(port, { bytes, span, target }, fixes);
  });
}

function stridesStatedBy({ described }: GraphicsHost): Described[] {
  return described.filter(({ kind, value }) => kind === "stride" && value !== 0);
}

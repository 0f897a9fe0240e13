import { type Span, spanKey } from "../model/source";
import type { Files } from "../workspace/files";
import type { Pairing } from "./pair-index";

export function isShared({ pair }: Pairing): boolean {
  return spanKey(pair.host.span) === spanKey(pair.device.span);
}

/** Where the check found the other side: its own definition, or for a shared one a kernel file that reads it. */
export function writtenPlaceOfTwin(pairing: Pairing, files: Files): Span {
  const { pair, twin } = pairing;
  const program = isShared(pairing) ? [...pair.programs].find((path) => path !== twin.span.file.path) : undefined;
  const file = program === undefined ? undefined : files.source(program)?.file;
  return file ? { file, offset: 0, length: 0 } : twin.span;
}

/** Such as "Device". Undefined for a shared declaration. */
export function sideOfTwin(pairing: Pairing): string | undefined {
  if (isShared(pairing)) return undefined;
  const name = pairing.pair.nouns[pairing.side === "host" ? "device" : "host"].replace(/^the | side$/g, "");
  return name.charAt(0).toUpperCase() + name.slice(1);
}

import { sideName } from "../display/verdict";
import { type Span, spanKey } from "../model/source";
import { capitalised } from "../model/text";
import type { Files } from "../workspace/files";
import type { Pairing } from "./pair-index";

export function isShared({ pair }: Pairing): boolean {
  return spanKey(pair.host.span) === spanKey(pair.device.span);
}

/** A shared declaration that no other file's kernels read, so that there is no other side to go to. */
export function isSelfContained(pairing: Pairing): boolean {
  return isShared(pairing) && [...pairing.pair.programs].every((path) => path === pairing.twin.span.file.path);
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
  return capitalised(sideName(pairing.pair, pairing.side === "host" ? "device" : "host"));
}

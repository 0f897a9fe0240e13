import { cached } from "../../model/collections";
import type { SourceFile, Span } from "../../model/source";
import type { NamedRecord } from "../../model/types";
import type { Configuration } from "../../workspace/configuration/configuration";
import { unqualified } from "../../workspace/view";
import type { TypeName } from "../pair";
import type { Device, Host } from "../side";

export const IN_CONFIGURATION = "named in the configuration";

const COMMENT_LINE = /^\s*(\/[/*]|\*)/;
const PAIR_COMMENT = /structlens:\s*pair\s+(?:(?:struct|union)\s+)?(?:\w+(?:::|\.))*(\w+)/;

/** The twin that the user has named for a device's record, in the configuration or in a `structlens: pair` comment. */
export function statedTwinOf(
  wanted: NamedRecord,
  host: Host,
  device: Device,
  configuration: Configuration,
): { named: NamedRecord; evidence: string } | undefined {
  const is = ({ name, record: { span } }: NamedRecord, written: string, pattern: string | undefined): boolean =>
    isType({ name, span }, written, pattern, configuration);
  const [configured] = (configuration.written.pairs ?? [])
    .filter((entry) => !entry.targets && is(wanted, entry.device, entry.deviceFile))
    .flatMap((entry) =>
      host.recordsNamed(lastPartOf(entry.host)).filter((each) => is(each, entry.host, entry.hostFile)),
    );
  if (configured) return { named: configured, evidence: IN_CONFIGURATION };

  const hostName = nameInComment(wanted);
  const named =
    (hostName === undefined ? undefined : host.recordsNamed(hostName)[0]) ??
    host.commented.findLast((each) => device.namesOf(wanted).includes(nameInComment(each) ?? ""));
  return named && { named, evidence: "named by a 'structlens: pair' comment" };
}

/** Whether a type is the one that the configuration means by a name and a pattern of files. */
export function isType(
  type: TypeName,
  name: string,
  pattern: string | undefined,
  configuration: Configuration,
): boolean {
  const isInFile = !pattern || configuration.matches([pattern], type.span.file.path);
  return (type.name === name || lastPartOf(type.name) === name) && isInFile;
}

/** A type's name without its namespaces, whether `::` or `.` joins them. */
export function lastPartOf(name: string): string {
  return unqualified(name).replace(/^[\w.]*\./, "");
}

const marked = new WeakMap<SourceFile, boolean>();

export function hasPairComment(file: SourceFile): boolean {
  return cached(marked, file, () => file.text.includes("structlens:"));
}

export function nameInComment({ record: { span } }: NamedRecord): string | undefined {
  return hasPairComment(span.file) ? PAIR_COMMENT.exec(commentAt(span))?.[1] : undefined;
}

/** The comments just above a definition and at the end of its first line. */
function commentAt({ file, offset }: Span): string {
  const { line } = file.positionAt(offset);
  const lines = [/\/[/*].*/.exec(file.lineText(line))?.[0] ?? ""];
  for (let above = line - 1; above > 0 && COMMENT_LINE.test(file.lineText(above)); above--) {
    lines.unshift(file.lineText(above));
  }
  return lines.join("\n");
}

import type { Pair } from "../link/pair";
import type { Finding } from "../model/finding";
import type { Configuration } from "../workspace/configuration/configuration";
import { isIgnored } from "./ignore-comments";

/** The findings that the configuration and the code's own comments leave, each at the severity that is asked for. */
export function wanted(findings: readonly Finding[], pairs: readonly Pair[], configuration: Configuration): Finding[] {
  const { rules = {}, exclude = [] } = configuration.written;
  return findings.flatMap((finding) => {
    const severity = rules[finding.code] ?? finding.severity;
    const places = [finding, ...finding.related.filter(({ sharesFault }) => sharesFault)];
    const isExcluded = places.every(({ span }) => configuration.matches(exclude, span.file.path));
    if (severity === "off" || isExcluded || isIgnored(finding, pairs)) return [];
    return severity === finding.severity ? finding : { ...finding, severity };
  });
}

import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import type * as Sarif from "sarif";
import { version } from "../../../package.json";
import { groupBy } from "../model/collections";
import { type Fix, isSafe } from "../model/edit";
import type { Related, Severity } from "../model/finding";
import { RULE_CODES, RULE_SUMMARIES, type RuleCode } from "../model/rule-codes";
import type { Span } from "../model/source";
import { identityKey, identityOf } from "../policy/identity";
import type { CheckResult } from "../request";
import { displayPath, isUnder } from "../workspace/paths";
import { rulePage } from "./explain";
import { lineHash } from "./line-hash";
import type { UncheckedNote } from "./unchecked-text";

const LEVELS: Readonly<Record<Severity, Sarif.Result.level>> = {
  error: "error",
  warning: "warning",
  info: "note",
  hint: "note",
};
const ROOT_ID = "%SRCROOT%";
const MOST_LINKS = 4;
const LONGEST_DESCRIPTION = 1000;

/** SARIF 2.1.0. Paths start at `root`. */
export function sarifLog(result: CheckResult, root: string, notes: readonly UncheckedNote[]): Sarif.Log {
  const artifact = (path: string): Sarif.ArtifactLocation =>
    isUnder(root, path)
      ? { uri: displayPath(path, root).split("/").map(encodeURIComponent).join("/"), uriBaseId: ROOT_ID }
      : { uri: pathToFileURL(path).href };
  const location = (span: Span): Sarif.Location => ({
    physicalLocation: { artifactLocation: artifact(span.file.path), region: regionOf(span) },
  });
  const fixOf = ({ title, edits }: Fix): Sarif.Fix => ({
    description: messageOf(title),
    artifactChanges: Array.from(
      groupBy(edits, ({ span }) => span.file.path),
      ([path, own]) => ({
        artifactLocation: artifact(path),
        replacements: own.map(({ span, text }) => ({ deletedRegion: regionOf(span), insertedContent: { text } })),
      }),
    ),
  });

  const seen = new Map<string, number>();
  const results = result.findings.map((finding): Sarif.Result => {
    const { code, severity, span, message, type, member, targets, variants } = finding;
    const related = finding.related.filter((each) => !each.span.file.builtIn);
    const key = identityKey(identityOf(finding, root));
    seen.set(key, (seen.get(key) ?? 0) + 1);
    const fix = result.fixes.get(finding);
    return {
      ruleId: code,
      ruleIndex: RULE_CODES.indexOf(code as RuleCode),
      level: LEVELS[severity],
      message: linkedMessage(message, related),
      locations: [location(span)],
      relatedLocations: related.map((each, index) => ({
        id: index + 1,
        ...location(each.span),
        message: messageOf(each.message),
      })),
      partialFingerprints: {
        primaryLocationLineHash: lineHash(span.file, span.file.positionAt(span.offset).line),
        "structlens/v1": `${createHash("sha256").update(key).digest("hex").slice(0, 32)}:${seen.get(key)}`,
      },
      fixes: fix && isSafe(fix) ? [fixOf(fix)] : undefined,
      properties: { type, member, targets, variants },
    };
  });
  const rules = RULE_CODES.map((id) => ({
    id,
    shortDescription: { text: RULE_SUMMARIES[id] },
    fullDescription: messageOf(descriptionOf(id)),
    help: { ...messageOf(rulePage(id)), markdown: messageOf(rulePage(id)).text },
  }));
  const problems = result.problems.map(
    ({ file, reason }): Sarif.Notification => ({
      level: "warning",
      message: messageOf(`Not read in full: ${reason}.`),
      locations: [{ physicalLocation: { artifactLocation: artifact(file) } }],
    }),
  );
  const unchecked = notes.map(
    ({ place: { path, line }, message }): Sarif.Notification => ({
      level: "note",
      message: messageOf(message),
      locations: [{ physicalLocation: { artifactLocation: artifact(path), region: { startLine: line } } }],
    }),
  );
  return {
    $schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "structlens", semanticVersion: version, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications: [...problems, ...unchecked] }],
        originalUriBaseIds: { [ROOT_ID]: { uri: pathToFileURL(root).href.replace(/\/?$/, "/") } },
        columnKind: "utf16CodeUnits",
        results,
      },
    ],
  };
}

/** In a message, braces would be read as placeholders, and `[text](address)` as a link. */
function messageOf(text: string): { text: string } {
  return { text: withBracesDoubled(text.includes("](") ? withBracketsEscaped(text) : text) };
}

/** GitHub shows a related location only where the message links to its id. */
function linkedMessage(message: string, related: readonly Related[]): Sarif.Message {
  const links = related
    .slice(0, MOST_LINKS)
    .map((each, index) => `[${withBracesDoubled(withBracketsEscaped(each.message))}](${index + 1})`);
  return links.length > 0 ? { text: `${messageOf(message).text} See: ${links.join("; ")}.` } : messageOf(message);
}

function withBracketsEscaped(text: string): string {
  return text.replace(/[\\[\]]/g, "\\$&");
}

function withBracesDoubled(text: string): string {
  return text.replace(/[{}]/g, "$&$&");
}

/** The first paragraph of the rule's page, within the length that GitHub takes. */
function descriptionOf(code: RuleCode): string {
  const [, paragraph = ""] = rulePage(code).split(/\r?\n\r?\n/);
  const text = paragraph.replace(/\s+/g, " ").trim();
  return text.length > 0 && text.length <= LONGEST_DESCRIPTION ? text : RULE_SUMMARIES[code];
}

function regionOf({ file, offset, length }: Span): Sarif.Region {
  const [start, end] = [file.positionAt(offset), file.positionAt(offset + length)];
  return { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column };
}

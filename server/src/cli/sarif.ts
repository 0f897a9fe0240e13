import { createHash } from "node:crypto";
import { pathToFileURL } from "node:url";
import type * as Sarif from "sarif";
import { version } from "../../../package.json";
import { groupBy } from "../model/collections";
import { type Fix, isSafe } from "../model/edit";
import type { Severity } from "../model/finding";
import { RULE_CODES, RULE_SUMMARIES, type RuleCode } from "../model/rule-codes";
import type { Span } from "../model/source";
import { identityKey, identityOf } from "../policy/identity";
import type { CheckResult } from "../request";
import { displayPath, isUnder } from "../workspace/paths";
import { rulePage } from "./explain";

const LEVELS: Readonly<Record<Severity, Sarif.Result.level>> = {
  error: "error",
  warning: "warning",
  info: "note",
  hint: "note",
};
const ROOT_ID = "%SRCROOT%";

/** SARIF 2.1.0. Paths start at `root`. */
export function sarifLog(result: CheckResult, root: string): Sarif.Log {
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
    const { code, severity, span, message, related, type, member, targets, variants } = finding;
    const key = identityKey(identityOf(finding, root));
    seen.set(key, (seen.get(key) ?? 0) + 1);
    const fix = result.fixes.get(finding);
    return {
      ruleId: code,
      ruleIndex: RULE_CODES.indexOf(code as RuleCode),
      level: LEVELS[severity],
      message: messageOf(message),
      locations: [location(span)],
      relatedLocations: related
        .filter((each) => !each.span.file.builtIn)
        .map((each, id) => ({ id, ...location(each.span), message: messageOf(each.message) })),
      partialFingerprints: {
        "structlens/v1": `${createHash("sha256").update(key).digest("hex").slice(0, 32)}:${seen.get(key)}`,
      },
      fixes: fix && isSafe(fix) ? [fixOf(fix)] : undefined,
      properties: { type, member, targets, variants },
    };
  });
  const rules = RULE_CODES.map((id) => ({
    id,
    shortDescription: { text: RULE_SUMMARIES[id] },
    help: { ...messageOf(rulePage(id)), markdown: messageOf(rulePage(id)).text } as Sarif.MultiformatMessageString,
  }));
  const toolExecutionNotifications = result.problems.map(
    ({ file, reason }): Sarif.Notification => ({
      level: "warning",
      message: messageOf(`Not read in full: ${reason}.`),
      locations: [{ physicalLocation: { artifactLocation: artifact(file) } }],
    }),
  );
  return {
    $schema: "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json",
    version: "2.1.0",
    runs: [
      {
        tool: { driver: { name: "structlens", semanticVersion: version, rules } },
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        originalUriBaseIds: { [ROOT_ID]: { uri: pathToFileURL(root).href.replace(/\/?$/, "/") } },
        columnKind: "utf16CodeUnits",
        results,
      },
    ],
  };
}

/** In a message, braces would be read as placeholders, and `[text](address)` as a link. */
function messageOf(text: string): Sarif.Message {
  const plain = text.includes("](") ? text.replace(/[\\[\]]/g, "\\$&") : text;
  return { text: plain.replace(/[{}]/g, "$&$&") };
}

function regionOf({ file, offset, length }: Span): Sarif.Region {
  const [start, end] = [file.positionAt(offset), file.positionAt(offset + length)];
  return { startLine: start.line, startColumn: start.column, endLine: end.line, endColumn: end.column };
}

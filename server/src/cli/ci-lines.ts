import { printable } from "../display/table";
import type { Severity } from "../model/finding";
import { unreported } from "../policy/unread-source";
import type { CheckResult } from "../request";
import { displayPath } from "../workspace/paths";
import { placeOf } from "./json";
import { coverageSentence, narrowHostLines } from "./summary-text";
import type { UncheckedNote } from "./unchecked-text";

const GITHUB_LEVELS: Readonly<Record<Severity, string>> = {
  error: "error",
  warning: "warning",
  info: "notice",
  hint: "notice",
};
const MSVC_LEVELS: Readonly<Record<Severity, string>> = {
  error: "error",
  warning: "warning",
  info: "info",
  hint: "info",
};

/** Workflow commands, which GitHub turns into annotations. Their paths must start at `root`, the top of the checkout. */
export function githubLines(result: CheckResult, root: string, notes: readonly UncheckedNote[]): string[] {
  const data = (text: string): string => printable(text.replace(/[%\r\n]/g, encodeURIComponent));
  const command = (level: string, properties: Readonly<Record<string, string | number>>, message: string): string => {
    const pairs = Object.entries(properties).map(
      ([key, value]) => `${key}=${data(String(value)).replace(/[:,]/g, encodeURIComponent)}`,
    );
    return `::${level} ${pairs.join(",")}::${data(message)}`;
  };
  const findings = result.findings.map(({ code, severity, span, message, related }) => {
    const { file, line, column } = placeOf(span, root);
    const places = related.slice(0, 4).map((each) => {
      const other = placeOf(each.span, root);
      return `${other.file}:${other.line}: ${each.message}`;
    });
    const properties = { file, line, col: column, title: `structlens ${code}` };
    return command(GITHUB_LEVELS[severity], properties, [message, ...places].join("\n"));
  });
  const problems = unreported(result.problems, result.findings).map(({ file, reason }) =>
    command("notice", { file: displayPath(file, root), title: "structlens" }, `Not read in full: ${reason}.`),
  );
  const unchecked = notes.map(({ place: { path, line }, message }) =>
    command("notice", { file: displayPath(path, root), line, title: "structlens" }, message),
  );
  return [...problems, ...findings, ...unchecked, ...narrowHostLines(result), coverageSentence(result)];
}

/** The form that MSBuild, Visual Studio and the extension's problem matcher read. */
export function msvcLines(result: CheckResult, notes: readonly UncheckedNote[]): string[] {
  const findings = result.findings.flatMap(({ code, severity, span, message, related }) =>
    [
      { span, text: `${MSVC_LEVELS[severity]} ${code}: ${message}` },
      ...related.slice(0, 4).map((each) => ({ span: each.span, text: `note: ${each.message}` })),
    ]
      .filter((each) => !each.span.file.builtIn)
      .map(({ span: { file, offset }, text }) => {
        const { line, column } = file.positionAt(offset);
        return printable(`${file.path}(${line},${column}): ${text}`);
      }),
  );
  const problems = unreported(result.problems, result.findings).map(({ file, reason }) =>
    printable(`${file}(1,1): info not-read: Not read in full: ${reason}.`),
  );
  const unchecked = notes.map(({ place: { path, line, column }, message }) =>
    printable(`${path}(${line},${column}): info unchecked: ${message}`),
  );
  return [...problems, ...findings, ...unchecked, ...narrowHostLines(result), coverageSentence(result)];
}

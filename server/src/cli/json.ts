import type * as Api from "../api";
import type { Boundary } from "../link/boundary";
import { type Entry, reasonOf, tallyOf, uncheckedIn } from "../link/coverage/entry";
import { isSafe } from "../model/edit";
import { type Span, spanKey } from "../model/source";
import { elementOf } from "../model/types";
import type { CheckResult, Coverage, FixResult, LayoutResult, PairsResult, StoredResult } from "../request";
import { defaultTargets } from "../targets/registry";
import type { Target } from "../targets/target";
import { displayPath } from "../workspace/paths";
import { layoutListsJson } from "./layout-json";

/** The JSON formats. Programs rely on them: keys may be added, never changed or removed. docs/json.md describes them. */

const VERSION = 1;

export function placeOf({ file, offset }: Span, cwd: string): { file: string; line: number; column: number } {
  return { file: displayPath(file.path, cwd), ...file.positionAt(offset) };
}

function problemsOf({ problems }: Coverage, cwd: string): Api.Report["problems"] {
  return problems.map(({ file, reason }) => ({ file: displayPath(file, cwd), reason }));
}

export function* layoutJsonPieces(result: LayoutResult, cwd: string): Generator<string> {
  yield `{"version":${VERSION},`;
  yield* layoutListsJson(result.listed, cwd);
  yield `,"problems":${JSON.stringify(problemsOf(result, cwd))}}`;
}

export function layoutJson(result: LayoutResult, cwd: string): Api.LayoutReport {
  return JSON.parse([...layoutJsonPieces(result, cwd)].join(""));
}

export function checkJson(result: CheckResult | FixResult, cwd: string): Api.CheckReport {
  const findings = result.findings.map((finding) => {
    const { code, severity, span, type, member, targets, variants, message } = finding;
    const related = finding.related.map((each) => ({ ...placeOf(each.span, cwd), message: each.message }));
    const fix = result.fixes.get(finding);
    return {
      code,
      severity,
      ...placeOf(span, cwd),
      type,
      member,
      targets,
      variants,
      message,
      related,
      fixable: fix !== undefined && isSafe(fix),
      unsafeFix: fix?.risk === undefined ? undefined : { title: fix.title, reason: fix.risk },
    };
  });
  const fixed =
    "applied" in result
      ? result.applied.map(({ finding, title, risk }) => ({
          ...placeOf(finding.span, cwd),
          type: finding.type,
          title,
          unsafe: risk,
        }))
      : undefined;
  const { pairs, unpaired, unknownParameters, unmatchedImports, account } = result.boundary;
  const hostsLeftOut = result.hostsLeftOut.map(({ file, hosts }) => ({
    file: displayPath(file, cwd),
    hosts: [...hosts],
  }));
  const narrow = result.boundary.narrowDifferences.map(({ name, place, host }) => ({
    type: name,
    file: displayPath(place.path, cwd),
    line: place.line,
    host,
  }));
  const summary = {
    files: result.fileCount,
    types: typeCount(result.boundary),
    pairs: pairs.length,
    unresolved: pairs.filter(({ gaps }) => gaps.length > 0).length,
    unpaired: unpaired.length,
    unknownParameters: unknownParameters.length,
    imports: account.filter(({ kind, omission }) => kind === "import" && (!omission || omission.isPartial)).length,
    unmatchedImports: unmatchedImports.length,
    ...totalsOf(account),
    differOn32Bits: narrow.length > 0 ? narrow : undefined,
    baselined: result.baseline?.hidden,
    hostsLeftOut: hostsLeftOut.length > 0 ? hostsLeftOut : undefined,
  };
  const unchecked = uncheckedJson(account, cwd);
  return { version: VERSION, findings, fixed, unchecked, summary, problems: problemsOf(result, cwd) };
}

function uncheckedJson(account: readonly Entry[], cwd: string): Api.Unchecked[] {
  return uncheckedIn(account).map(({ kind, name, place: { path, line, column }, omission }) => ({
    kind,
    name,
    file: displayPath(path, cwd),
    line,
    column,
    reason: reasonOf(omission),
    nextStep: omission.nextStep,
    partly: omission.isPartial || undefined,
    accepted: omission.isAccepted || undefined,
  }));
}

function totalsOf(account: readonly Entry[]): Api.Totals {
  const [types, kernels] = [tallyOf(account, "type"), tallyOf(account, "kernel")];
  return {
    crossingTypes: types.all,
    crossingTypesChecked: types.checked,
    kernels: kernels.all,
    kernelsChecked: kernels.checked,
    importsChecked: tallyOf(account, "import").checked,
    otherLanguageFiles: tallyOf(account, "file").all,
  };
}

function typeCount({ pairs, unpaired }: Boundary): number {
  const types = [...pairs.flatMap(({ host, device }) => [host, device]), ...unpaired];
  return new Set(types.map(({ span }) => spanKey(span))).size;
}

export function pairsJson(result: PairsResult, cwd: string): Api.PairsReport {
  const typeJson = ({ name, span }: { name: string; span: Span }): Api.Definition => {
    const { file, line } = placeOf(span, cwd);
    return { type: name, file, line };
  };
  const { pairs, unpaired, unknownParameters, unmatchedImports, account } = result.boundary;
  return {
    version: VERSION,
    pairs: pairs.map(({ host, device, evidence, status }) => ({
      host: typeJson(host),
      device: typeJson(device),
      evidence,
      status,
    })),
    unpaired: unpaired.map(typeJson),
    unknownParameters: unknownParameters.map(({ kernel, name, span, type }) => {
      const element = elementOf(type);
      const reason = element.kind === "unknown" ? element.why.reason : undefined;
      return { kernel: kernel.name.text, parameter: name, ...placeOf(span, cwd), reason };
    }),
    unmatchedImports: unmatchedImports.map(({ name, library, span }) => ({ name, library, ...placeOf(span, cwd) })),
    unchecked: uncheckedJson(account, cwd),
    summary: totalsOf(account),
    problems: problemsOf(result, cwd),
  };
}

export function storedReport(result: StoredResult, cwd: string): object {
  return {
    version: VERSION,
    file: displayPath(result.path, cwd),
    count: result.count,
    problems: problemsOf(result, cwd),
  };
}

export function targetsJson(targets: readonly Target[]): object {
  const rows = targets.map((target) => {
    const { name, side, description, pointerBits } = target;
    return { name, side, description, pointerSize: pointerBits / 8, default: defaultTargets.includes(target) };
  });
  return { version: VERSION, targets: rows };
}

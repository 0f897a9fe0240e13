import * as v from "valibot";
import type { Boundary } from "../link/boundary";
import { bestBy, groupBy, unique } from "../model/collections";
import { type Finding, SEVERITY_RANK } from "../model/finding";
import { listOf } from "../model/text";
import type { FileSystem } from "../workspace/file-system";
import { JsonFile } from "../workspace/json-file";
import { dirname, resolvePath } from "../workspace/paths";
import { identityKey, identityOf } from "./identity";
import type { RunScope } from "./run-scope";
import { sortedBy, storedJson } from "./stored-json";

const SCHEMA = v.object({
  version: v.literal(1),
  findings: v.array(
    v.object({
      file: v.string(),
      code: v.string(),
      type: v.optional(v.string()),
      member: v.optional(v.string()),
      line: v.optional(v.string()),
      severity: v.picklist(["error", "warning", "info", "hint"]),
      // An entry without one of these lists holds for all.
      targets: v.optional(v.array(v.string())),
      variants: v.optional(v.array(v.string())),
    }),
  ),
});

type Entry = v.InferOutput<typeof SCHEMA>["findings"][number];

interface Run {
  readonly findings: readonly Finding[];
  readonly boundary: Boundary;
  readonly scope: RunScope;
}

/** Findings that a team has accepted for now. Its paths start at its own folder. */
export class Baseline {
  private constructor(
    readonly path: string,
    private readonly entries: readonly Entry[],
  ) {}

  static read(path: string, fs: FileSystem): Baseline {
    return new Baseline(path, new JsonFile(path, fs, SCHEMA).value.findings);
  }

  static empty(path: string): Baseline {
    return new Baseline(path, []);
  }

  /**
   * Each entry hides one finding, unless that has become more severe or has spread to other targets or variants.
   * `gone` counts the entries that the run could have met, and did not.
   */
  sift({ findings, scope, boundary }: Run): { fresh: Finding[]; gone: number } {
    const left = groupBy(this.entries, identityKey);
    const take = (finding: Finding, fits: (entry: Entry) => boolean): Entry | undefined => {
      const alike: Entry[] = left.get(identityKey(identityOf(finding, dirname(this.path)))) ?? [];
      // The narrowest, so that a wider one is left for a finding that needs it.
      const [entry] = bestBy(alike.filter(fits), ({ targets }) => -(targets?.length ?? Number.MAX_SAFE_INTEGER));
      if (entry) alike.splice(alike.indexOf(entry), 1);
      return entry;
    };
    const fresh = findings
      .filter((finding) => !take(finding, (entry) => hides(entry, finding)))
      .map((finding) => {
        const outgrown = take(finding, (entry) => beyond(entry, finding).length > 0);
        if (!outgrown) return finding;
        const sentence = `The baseline has it, but not for ${listOf(beyond(outgrown, finding))}.`;
        return { ...finding, message: `${finding.message} ${sentence}` };
      });
    const isGone = (entry: Entry): boolean =>
      scope.covers(this.pathOf(entry)) && !this.reachesPast(entry, scope, boundary);
    return { fresh, gone: [...left.values()].flat().filter(isGone).length };
  }

  /** The file's new text. What it says of files, targets and variants that were not checked is kept. */
  textWith({ findings, scope, boundary }: Run): string {
    const partial = groupBy(
      this.entries.filter((entry) => scope.covers(this.pathOf(entry)) && this.reachesPast(entry, scope, boundary)),
      identityKey,
    );
    const found = findings.map((finding): Entry => {
      const identity = identityOf(finding, dirname(this.path));
      const earlier = partial.get(identityKey(identity))?.shift();
      return {
        ...identity,
        severity: finding.severity,
        targets: united(finding.targets, earlier?.targets),
        variants: united(finding.variants, earlier?.variants),
      };
    });
    const foundIn = new Set(found.map(({ file }) => file));
    const elsewhere = this.entries.filter((entry) => !scope.covers(this.pathOf(entry)) && !foundIn.has(entry.file));
    const all = [...elsewhere, ...[...partial.values()].flat(), ...found];
    return storedJson({ version: 1, findings: sortedBy(all, identityKey) });
  }

  /** Whether an entry names a target or a variant that the run leaves out, or a type whose twin it may leave out. */
  private reachesPast(entry: Entry, scope: RunScope, { pairs }: Boundary): boolean {
    const { code, type, targets = [], variants = [] } = entry;
    if (scope.variant !== undefined && variants.some((name) => name !== scope.variant)) return true;
    if (targets.some((name) => scope.omits(name))) return true;
    if (code !== "layout-mismatch" || type === undefined || pairs.some(({ host }) => host.name === type)) return false;
    return (
      scope.mentions(this.pathOf(entry), type) &&
      scope.missesUseOf(type, scope.workspace.flags.project.configuration.root)
    );
  }

  private pathOf({ file }: Entry): string {
    return resolvePath(dirname(this.path), file);
  }
}

function hides(entry: Entry, finding: Finding): boolean {
  return SEVERITY_RANK[entry.severity] >= SEVERITY_RANK[finding.severity] && beyond(entry, finding).length === 0;
}

/** The finding's targets and variants that the entry was not written for. */
function beyond({ targets, variants }: Entry, finding: Finding): string[] {
  return [
    ...finding.targets.filter((name) => targets && !targets.includes(name)),
    ...(finding.variants ?? [])
      .filter((name) => variants && !variants.includes(name))
      .map((name) => `the variant '${name}'`),
  ];
}

function united(names: readonly string[] = [], others: readonly string[] = []): string[] | undefined {
  return names.length + others.length > 0 ? unique([...names, ...others]).sort() : undefined;
}

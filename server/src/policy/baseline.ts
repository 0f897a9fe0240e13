import * as v from "valibot";
import { groupBy } from "../model/collections";
import { type Finding, SEVERITY_RANK } from "../model/finding";
import type { FileSystem } from "../workspace/file-system";
import { JsonFile } from "../workspace/json-file";
import { dirname, resolvePath } from "../workspace/paths";
import { identityKey, identityOf } from "./identity";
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
    }),
  ),
});

type Entry = v.InferOutput<typeof SCHEMA>["findings"][number];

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

  /** Each entry hides one finding, unless that has become more severe. `gone` counts those in checked files that hide none. */
  sift(findings: readonly Finding[], wasChecked: (path: string) => boolean): { fresh: Finding[]; gone: number } {
    const left = groupBy(this.entries, identityKey);
    const fresh = findings.filter((finding) => {
      const alike: Entry[] = left.get(identityKey(identityOf(finding, dirname(this.path)))) ?? [];
      const at = alike.findIndex(({ severity }) => SEVERITY_RANK[severity] >= SEVERITY_RANK[finding.severity]);
      if (at >= 0) alike.splice(at, 1);
      return at < 0;
    });
    return { fresh, gone: [...left.values()].flat().filter((entry) => wasChecked(this.pathOf(entry))).length };
  }

  /** The file's new text. What it says of files that were not checked is kept. */
  textWith(findings: readonly Finding[], wasChecked: (path: string) => boolean): string {
    const found = findings.map((finding) => ({
      ...identityOf(finding, dirname(this.path)),
      severity: finding.severity,
    }));
    const foundIn = new Set(found.map(({ file }) => file));
    const kept = this.entries.filter((entry) => !wasChecked(this.pathOf(entry)) && !foundIn.has(entry.file));
    return storedJson({ version: 1, findings: sortedBy([...kept, ...found], identityKey) });
  }

  private pathOf({ file }: Entry): string {
    return resolvePath(dirname(this.path), file);
  }
}

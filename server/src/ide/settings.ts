import * as v from "valibot";
import { NUMBER_STYLES } from "../display/numbers";

const names = v.optional(v.array(v.string()), []);
const on = (byDefault: boolean) => v.optional(v.boolean(), byDefault);
const whole = (least: number, byDefault: number) =>
  v.optional(v.pipe(v.number(), v.integer(), v.minValue(least)), byDefault);

/** The `structlens` section of an editor's settings. package.json and docs/editor.md describe each. */
const SCHEMA = v.object({
  hosts: names,
  devices: names,
  includePaths: names,
  defines: names,
  numbers: v.optional(v.picklist(NUMBER_STYLES), "decimal"),
  hover: v.optional(v.object({ enabled: on(true) }), {}),
  inlayHints: v.optional(v.object({ padding: on(true), offsets: on(false), divergence: on(true) }), {}),
  codeLens: v.optional(v.object({ enabled: on(true) }), {}),
  diagnostics: v.optional(v.object({ enabled: on(true), delay: whole(0, 200) }), {}),
  wastedPadding: v.optional(v.object({ enabled: on(true), threshold: whole(1, 8) }), {}),
  layoutView: v.optional(v.object({ cacheLine: v.optional(v.picklist([16, 32, 64, 128, 256]), 64) }), {}),
  keepStaleFor: v.optional(v.pipe(v.number(), v.integer(), v.minValue(0), v.maxValue(3600)), 10),
});

export type Settings = v.InferOutput<typeof SCHEMA>;

export const DEFAULT_SETTINGS: Settings = v.parse(SCHEMA, {});

/** A setting that is wrong takes its default, and the others still apply. */
export function readSettings(given: unknown): { settings: Settings; complaints: string[] } {
  const result = v.safeParse(SCHEMA, given ?? {});
  if (result.success) return { settings: result.output, complaints: [] };
  const paths = result.issues.map((issue) => v.getDotPath(issue) ?? "");
  const without = (value: unknown, prefix: string): unknown => {
    if (typeof value !== "object" || value === null || Array.isArray(value)) return value;
    const isWrong = (name: string, each: unknown): boolean =>
      paths.some((path) => path === name || (Array.isArray(each) && path.startsWith(`${name}.`)));
    const kept = Object.entries(value).filter(([key, each]) => !isWrong(prefix + key, each));
    return Object.fromEntries(kept.map(([key, each]) => [key, without(each, `${prefix}${key}.`)]));
  };
  return {
    settings: v.parse(SCHEMA, paths.includes("") ? {} : without(given, "")),
    complaints: result.issues.map(
      (issue) =>
        `The setting ${["structlens", v.getDotPath(issue) ?? []].flat().join(".")} is ignored. ${issue.message}.`,
    ),
  };
}

import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { mayMatter, scanText } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import { functionHeadsIn } from "../c-family/function-heads";
import type { HostFile } from "../c-family/host/host-file";
import { isKernelHead } from "./kernel-names";

/** Why a host file and a device program are taken to belong together. The stronger, the higher. */
export const TIE_STRENGTH = { alike: 1, includes: 2, namesKernel: 3, namesFile: 4 } as const;

/** Why one host is tied to a program. `search.ts` makes the search's `Tie` of it. */
export interface TieEvidence {
  readonly host: HostFile;
  readonly strength: number;
  /** Completes "the host ...". */
  readonly how: string;
}

/** What the device's compiler is given: a file, or a string in a host's code. */
export class OpenclProgram {
  readonly ties = new Map<HostFile, TieEvidence>();
  /** The hosts that join it to other files, with those that come before it. */
  readonly prefixes = new Map<HostFile, readonly Source[]>();

  constructor(
    readonly source: Source,
    /** For a string, the key that finds it in each view of its host. */
    readonly embeddedKey?: string,
  ) {}

  get path(): string {
    return this.source.file.path;
  }

  tie(host: HostFile, strength: number, how: string): void {
    if ((this.ties.get(host)?.strength ?? 0) < strength) this.ties.set(host, { host, strength, how });
  }

  get strongestTie(): number {
    return [...this.ties.values()].reduce((strongest, { strength }) => Math.max(strongest, strength), 0);
  }
}

/** A host that runs its own copy of a kernel defines the keyword away. */
const IS_FOR_HOST = /\bcl(Create|Enqueue|SetKernelArg|Finish)|cl::|main\s*\(|#\s*define\s+__kernel\b/;

/** `.cl` files, and other files that hold a kernel outside any string. */
export function isDeviceFile(source: Source, workspace: Workspace): boolean {
  if (workspace.languageOf(source).id === "opencl")
    return !isOneString(source) && !(isIncludedByHost(source, workspace) && isStringised(source));
  if (
    !mayMatter(() => /__kernel|kernel\s+void/.test(source.text)) ||
    workspace.languageByName(source.file.path)?.dialect
  )
    return false;
  return firstKernelIn(source) !== undefined && !isStringised(source);
}

function firstKernelIn(source: Source): number | undefined {
  return functionHeadsIn(source).find(({ specifiers }) => isKernelHead(specifiers))?.offset;
}

/** Inside brackets, a kernel is the argument of a macro that makes a string of it. */
function isStringised(source: Source): boolean {
  const before = scanText(source).code.slice(0, firstKernelIn(source) ?? 0);
  return before.split("(").length !== before.split(")").length;
}

function isIncludedByHost(source: Source, workspace: Workspace): boolean {
  return workspace.graph.includersOf(source).some((includer) => workspace.hasRole(includer, "host"));
}

/** Such a file is for a host to `#include`, and its text is read there. */
function isOneString(source: Source): boolean {
  const { code, strings } = scanText(source);
  return strings.length > 0 && !/[^\s,;]/.test(code);
}

export function isHostFile(source: Source, workspace: Workspace): boolean {
  if (
    !workspace.hasRole(source, "host") ||
    workspace.languageByName(source.file.path)?.roles.includes("host") === false
  )
    return false;
  if (workspace.isHeader(source) && workspace.graph.includersOf(source).length > 0) return false;
  // A single file may be compiled for both sides, but a kernel that is merely called `.c` is no host.
  return !isDeviceFile(source, workspace) || IS_FOR_HOST.test(scanText(source).code);
}

export function embeddedPrograms(hosts: readonly HostFile[]): OpenclProgram[] {
  const programs = new Map<string, OpenclProgram>();
  for (const host of hosts.filter((each) => each.mayEmbedKernel)) {
    for (const { key, source, hasKernel } of host.views.flatMap((view) => host.embeddedIn(view))) {
      if (hasKernel)
        cached(programs, key, () => new OpenclProgram(source, key)).tie(
          host,
          TIE_STRENGTH.namesFile,
          "holds the kernel's text",
        );
    }
  }
  return [...programs.values()];
}

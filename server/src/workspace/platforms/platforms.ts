import { cached } from "../../model/collections";
import type { Source } from "../../model/source";
import { literalHeaderName } from "../../preprocessor/includes";
import { outlineOf } from "../../preprocessor/outline";
import type { Define } from "../../preprocessor/preprocessor";
import { defaultHosts } from "../../targets/registry";
import type { Target } from "../../targets/target";
import { namesForeignMachine } from "../build/driver";
import { basename } from "../paths";
import type { View } from "../view";
import type { Workspace } from "../workspace";
import { isForeignHeader, limitOfHeader } from "./headers";
import { Links } from "./links";
import { mayHoldGuard, obstaclesIn } from "./obstacles";
import { isAlwaysListedWith, scriptsBuild, takesFlags } from "./script-limits";
import { unconditionalPartsOf } from "./unconditional";

const TESTS_PLATFORM =
  /\b_*(WIN(32|64)|MSC_VER|linux|unix|APPLE|x86_64|aarch64|arm|i386|LP64|SIZEOF_\w+|M_X64)_*\b|(PTR|SIZE|LONG)_MAX/;
const CATERS_FOR_WINDOWS = /^\s*#\s*(if|elif).*\b_?(WIN32|WIN64|MSC_VER)\b/m;

/** Which platforms a file can be built for, given its build and the other files of its programs. */
export class Platforms {
  private linkGraph: Links | undefined;
  private readonly byText = new Map<Target, Map<Source, boolean>>();
  private readonly byBuild = new Map<Target, Map<Source, boolean>>();
  private readonly ruledOut = new Map<Target, ReadonlySet<Source>>();

  constructor(private readonly workspace: Workspace) {}

  /** Whether its command, or one of its build scripts, may build it for a target. */
  isBuiltFor(source: Source, target: Target): boolean {
    return cached(
      cached(this.byBuild, target, () => new Map()),
      source,
      () => {
        const { workspace } = this;
        const { modeFlags } = workspace.flags.project.forFile(source, target);
        return takesFlags(modeFlags, target) && scriptsBuild(source.file.path, workspace.scriptsOf(source), target);
      },
    );
  }

  /** False if it is part of some programs, and another file keeps each of them from a target. */
  isLinkedOn(source: Source, target: Target): boolean {
    if (!cached(this.ruledOut, target, () => this.findRuledOut(target)).has(source)) return true;
    // A library may have more users than those in sight, and this one shows that it expects them.
    return target.system === "windows" && CATERS_FOR_WINDOWS.test(source.text);
  }

  /** Whether a view's code is for a machine that is no host, such as a microcontroller. */
  isForeign({ recipe: { main, target }, unit }: View): boolean {
    const { workspace } = this;
    const inScripts = workspace
      .scriptsOf(main)
      .some(({ statements }) => statements.some(({ text }) => namesForeignMachine(text)));
    return (
      inScripts ||
      workspace.flags.project.forFile(main, target).isForeign ||
      unit.notes.some((note) => note.kind === "missing-include" && isForeignHeader(note.name)) ||
      unit.sources.some(({ file }) => isForeignHeader(basename(file.path)))
    );
  }

  private findRuledOut(target: Target): Set<Source> {
    const { workspace } = this;
    const compiled = workspace.sources.filter(
      (source) => !workspace.isHeader(source) && workspace.hasRole(source, "host"),
    );
    const blocked = new Set(compiled.length > 1 ? compiled.filter((source) => !this.compiles(source, target)) : []);
    if (blocked.size === 0) return blocked;
    this.linkGraph ??= new Links(compiled, workspace.graph);
    const links = this.linkGraph;
    const reachedFrom = (starts: readonly Source[], admits: (source: Source) => boolean): Set<Source> => {
      const reached = new Set(starts.filter(admits));
      for (const source of reached)
        for (const { providers } of links.needsOf(source))
          for (const each of providers.filter(admits)) reached.add(each);
      return reached;
    };
    const inPrograms = reachedFrom(links.entries, () => true);
    // A file that the build leaves out there is no obstacle: the project has some other way.
    const stops = (provider: Source): boolean => blocked.has(provider) && this.isBuiltFor(provider, target);
    const lacksNeed = (source: Source): boolean =>
      links.needsOf(source).some(({ providers, isCertain }) => isCertain && providers.every(stops));
    for (let size = 0; size < blocked.size; ) {
      size = blocked.size;
      for (const source of inPrograms) if (!blocked.has(source) && lacksNeed(source)) blocked.add(source);
    }
    const linked = reachedFrom(links.entries, (source) => !blocked.has(source));
    const unportable = compiled.filter((source) => !this.textAllows(source, target) && !links.entries.includes(source));
    const names = new Set(unportable.map(({ file }) => basename(file.path)));
    const isListedWithOne = (source: Source): boolean =>
      !links.entries.includes(source) && isAlwaysListedWith(source.file.path, names, workspace.scriptsOf(source));
    return new Set(
      compiled.filter((source) => !linked.has(source) && (inPrograms.has(source) || isListedWithOne(source))),
    );
  }

  private compiles(source: Source, target: Target): boolean {
    return this.isBuiltFor(source, target) && this.textAllows(source, target);
  }

  /** By what it and its headers are sure to include, and by their own refusals. Few files are read for that. */
  private textAllows(source: Source, target: Target): boolean {
    const known = cached(this.byText, target, () => new Map());
    const reached = new Set([source]);
    for (const each of reached) {
      if (!cached(known, each, () => this.ownTextAllows(each, target))) return false;
      for (const directive of unconditionalPartsOf(each).includes) {
        const header = this.workspace.graph.includedAt(directive);
        if (header) reached.add(header);
      }
    }
    return true;
  }

  private ownTextAllows(source: Source, target: Target): boolean {
    const { workspace } = this;
    const lacksHeader = unconditionalPartsOf(source).includes.some((directive) => {
      const name = literalHeaderName(directive.operandText)?.name ?? "";
      return limitOfHeader(name)?.(target) === false && !workspace.graph.includedAt(directive);
    });
    if (lacksHeader) return false;
    if (!mayRefuse(source)) return true;
    const refusalsOn = (host: Target): readonly string[] => {
      const view = workspace.hostView(source, host, hostDefinesOf(host));
      return view ? obstaclesIn(view) : [];
    };
    return refusalsOn(target).every((obstacle) => defaultHosts.every((host) => refusalsOn(host).includes(obstacle)));
  }
}

/** Build systems define WIN32, though Microsoft's compiler does not. */
export function hostDefinesOf({ system }: Target): Define[] {
  return system === "windows" ? [{ name: "WIN32", value: "1" }] : [];
}

function mayRefuse(source: Source): boolean {
  const { directives } = outlineOf(source);
  const testsPlatform = directives.some(
    ({ name, operandText }) => name.includes("if") && TESTS_PLATFORM.test(operandText),
  );
  return (testsPlatform && directives.some(({ name }) => name === "error")) || mayHoldGuard(source);
}

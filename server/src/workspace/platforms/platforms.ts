import { cached, groupBy, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { literalHeaderName } from "../../preprocessor/includes";
import { type Directive, outlineOf } from "../../preprocessor/outline";
import { defaultHosts } from "../../targets/registry";
import type { Target } from "../../targets/target";
import { namesForeignMachine } from "../build/driver";
import { basename } from "../paths";
import type { View } from "../view";
import type { Workspace } from "../workspace";
import { isForeignHeader, lacksHeader } from "./headers";
import { Links } from "./links";
import { obstaclesIn } from "./obstacles";
import { catersFor, hostDefinesOf } from "./platform-macros";
import { isAlwaysListedWith, scriptsBuild, takesFlags } from "./script-limits";
import { unconditionalPartsOf } from "./unconditional";

const TESTS_PLATFORM =
  /\b_*(WIN(32|64)|MSC_VER|linux|unix|APPLE|x86_64|aarch64|arm|i386|LP64|SIZEOF_\w+|M_X64)_*\b|(PTR|SIZE|LONG)_MAX/;

/** Which platforms a file can be built for, given its build and the other files of its programs. */
export class Platforms {
  /** The default hosts on which each file that the run has checked was not. */
  readonly leftOut = new Map<Source, readonly Target[]>();
  private linkGraph: Links | undefined;
  private readonly byText = new Map<Target, Map<Source, boolean>>();
  private readonly byBuild = new Map<Target, Map<Source, boolean>>();
  private readonly byLinks = new Map<Target, Map<Source, boolean>>();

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
    // A library may have more users than those in sight, and this one shows that it expects them.
    if (catersFor(source, target)) return true;
    const { links } = this;
    const users = links.usersOf(source);
    const programs = users.filter((user) => links.entries.has(user));
    if (programs.some((entry) => this.linksOn(entry, target))) return true;
    if (programs.length === 0) return !this.isListedWithUnportable(source, target);
    // Code that no program in sight uses has its programs elsewhere.
    return users.some(
      (user) => !links.inPrograms.has(user) && this.linksOn(user, target) && !this.isListedWithUnportable(user, target),
    );
  }

  /** Whether a view's code is for a machine that is no host, such as a microcontroller. */
  isForeign({ compileOptions: { main, target }, unit }: View): boolean {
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

  private get links(): Links {
    const { workspace } = this;
    this.linkGraph ??= new Links(
      workspace.sources.filter((source) => !workspace.isHeader(source) && workspace.hasRole(source, "host")),
      workspace.graph,
    );
    return this.linkGraph;
  }

  /** Whether a file, and all that it cannot do without, may be built for a target. */
  private linksOn(source: Source, target: Target): boolean {
    return cached(
      cached(this.byLinks, target, () => new Map()),
      source,
      () => this.isBuiltFor(source, target) && !this.needsUnportable(source, target),
    );
  }

  private needsUnportable(source: Source, target: Target): boolean {
    const neededBy = new Map<Source, Source | undefined>([[source, undefined]]);
    // A file that the build leaves out there is no obstacle: the project has some other way.
    const isBuiltAllTheWay = (last: Source): boolean => {
      let each: Source | undefined = last;
      while (each && this.isBuiltFor(each, target)) each = neededBy.get(each);
      return !each;
    };
    for (const each of neededBy.keys()) {
      if (!this.textAllows(each, target)) {
        if (isBuiltAllTheWay(each)) return true;
      } else if (!catersFor(each, target)) {
        for (const need of this.links.needsOf(each)) if (!neededBy.has(need)) neededBy.set(need, each);
      }
    }
    return false;
  }

  private isListedWithUnportable(source: Source, target: Target): boolean {
    const { workspace, links } = this;
    const isUnportable = (path: string): boolean => {
      const other = workspace.files.source(path);
      return (
        other !== undefined && links.isLibraryCode(other) && !links.isVariant(other) && !this.textAllows(other, target)
      );
    };
    const namesUnportable = (name: string): boolean => {
      const paths = workspace.files.withName(name);
      return paths.length > 0 && paths.every(isUnportable);
    };
    return isAlwaysListedWith(source.file.path, namesUnportable, workspace.scriptsOf(source));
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
    const isLacking = (directive: Directive): boolean =>
      lacksHeader(target, literalHeaderName(directive.operandText)?.name ?? "", workspace.files) &&
      !workspace.graph.includedAt(directive);
    if (unconditionalPartsOf(source).includes.some(isLacking)) return false;
    if (!mayRefuse(source)) return true;
    const refusalsOn = (host: Target): readonly string[] => {
      const view = workspace.hostView(source, host, hostDefinesOf(host));
      return view ? obstaclesIn(view, workspace.files) : [];
    };
    return refusalsOn(target).every((obstacle) => defaultHosts.every((host) => refusalsOn(host).includes(obstacle)));
  }
}

/** For each file that was checked on fewer than the default hosts, in some variant, the names of those left out. */
export function hostsLeftOutIn(variants: readonly Platforms[]): { file: string; hosts: string[] }[] {
  const all = variants.flatMap(({ leftOut }) => [...leftOut]);
  return [...groupBy(all, ([{ file }]) => file.path)]
    .map(([file, group]) => ({ file, hosts: unique(group.flatMap(([, hosts]) => hosts.map(({ name }) => name))) }))
    .sort((a, b) => a.file.localeCompare(b.file, "en"));
}

/** A name that may be a setting, and so avoid an #error. */
const PLAIN_NAME = /\b(?!defined\b|WIN32\b|\w+_MAX\b)[A-Za-z]/;
const STARTS_WITH_SCALAR =
  /[sS]tatic_assert[\s(]*(sizeof|_Alignof|alignof)\s*\(\s*(void|long|int|unsigned|char|double|[\w:]*(size|ptr|diff|char|time|off)_t)\b/;

const refusers = new WeakMap<Source, boolean>();

/** Whether its text may refuse a platform in every build, so that it is worth reading to find out. */
function mayRefuse(source: Source): boolean {
  return cached(refusers, source, () => {
    const { directives, guard } = outlineOf(source);
    const tests: string[] = [];
    for (const directive of guard === undefined ? directives : directives.slice(1, -1)) {
      const { name } = directive;
      if (name.startsWith("if")) tests.push(directive.operandText);
      else if (name.startsWith("elif")) tests.push(`${tests.pop()} ${directive.operandText}`);
      else if (name === "endif") tests.pop();
      else if (name === "error") {
        const all = tests.join(" ").replace(/\/\*.*?\*\/|\/\/.*/g, " ");
        if (TESTS_PLATFORM.test(all) && !PLAIN_NAME.test(all)) return true;
      }
    }
    return STARTS_WITH_SCALAR.test(source.text);
  });
}

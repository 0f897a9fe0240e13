import { bestBy, cached, groupBy, unique } from "../../model/collections";
import type { Source } from "../../model/source";
import { stepOver } from "../../model/token";
import { tokenize } from "../../preprocessor/lexer";
import { namesFromScripts } from "../../workspace/build/script-names";
import { declaredNamesIn, usesDeclaredFunction } from "../../workspace/configuration/declared-names";
import { kindOf } from "../../workspace/languages/registry";
import { basename, nearest, sharedFolderCount, stemOf } from "../../workspace/paths";
import { scanText } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import { type HostFile, usesOpencl } from "../c-family/host/host-file";
import { ownSourcesOf } from "../c-family/own-sources";
import { chainsIn } from "./chains";
import { KernelNames } from "./kernel-names";
import { type OpenclProgram, TIE_STRENGTH } from "./programs";

const FILE_NAME = /[\w./\\+-]+/g;

/** Works out which host files and device programs belong together. */
export class TieFinder {
  readonly kernelNames: KernelNames;
  private readonly hostsBySource: Map<Source, HostFile[]>;
  private readonly namedFiles = new Map<HostFile, readonly Source[]>();
  private readonly tiedPrograms = new Map<HostFile, Set<OpenclProgram>>();

  constructor(
    private readonly hosts: readonly HostFile[],
    private readonly programs: readonly OpenclProgram[],
    private readonly workspace: Workspace,
  ) {
    this.kernelNames = new KernelNames(workspace);
    this.hostsBySource = groupBy(hosts, (host) => host.source);
    for (const program of programs) for (const host of program.ties.keys()) this.programsOf(host).add(program);
  }

  programsOf(host: HostFile): Set<OpenclProgram> {
    return cached(this.tiedPrograms, host, () => new Set());
  }

  /** The programs that a host names, and the headers that it names in strings, which it may join to them. */
  filesNamedBy(host: HostFile): readonly Source[] {
    return cached(this.namedFiles, host, () => {
      const { files } = this.workspace;
      const programs = [...this.programsOf(host)].filter(
        ({ embeddedKey, ties }) => embeddedKey === undefined && (ties.get(host)?.strength ?? 0) > TIE_STRENGTH.alike,
      );
      const names = ownSourcesOf(host.source, this.workspace)
        .flatMap((source) => scanText(source).strings)
        .flatMap(fileNamesIn)
        .filter((name) => kindOf(name)?.isHeader);
      const headers = names.flatMap((name) => nearest(host.path, files.withName(basename(name)), (path) => path));
      return unique([...programs.map(({ source }) => source), ...headers.flatMap((path) => files.source(path) ?? [])]);
    });
  }

  /** The stronger evidence comes first, since the weaker defers to it. */
  tieAll(): void {
    this.tieByFileName();
    this.tieByChain();
    this.tieByKernelName();
    this.tieByLikeNames();
  }

  /** The host names the program's file in a string, or includes it. */
  private tieByFileName(): void {
    const files = this.programs.filter((program) => program.embeddedKey === undefined);
    const byName = groupBy(files, (program) => basename(program.path).toLowerCase());
    for (const source of this.hostSideSources()) {
      for (const written of this.namesIn(source).flatMap(fileNamesIn)) {
        const parts = written
          .toLowerCase()
          .split(/[/\\]+/)
          .reverse();
        const matchedParts = ({ path }: OpenclProgram): number => {
          const own = path.toLowerCase().split("/").reverse();
          return parts.findIndex((part, index) => part !== own[index]) >>> 0;
        };
        const best = bestBy(byName.get(parts[0] ?? "") ?? [], matchedParts);
        this.tieFrom(source, best, TIE_STRENGTH.namesFile, (program) => `names ${basename(program.path)}`);
      }
    }
    for (const program of files) {
      const includers = this.workspace.graph
        .includersOf(program.source)
        .flatMap((source) => this.hostsBySource.get(source) ?? []);
      for (const host of includers)
        this.tie(program, host, TIE_STRENGTH.includes, `includes ${basename(program.path)}`);
    }
  }

  /** The host joins the strings that its build makes of kernel files. */
  private tieByChain(): void {
    const files = this.programs.filter((program) => program.embeddedKey === undefined);
    for (const { host, program, prefix } of chainsIn(this.hosts, files, this.workspace)) {
      this.tie(program, host, TIE_STRENGTH.namesFile, `joins ${basename(program.path)} to other files`);
      cached(program.prefixes, host, () => prefix);
    }
  }

  /** The host has a string that is the name of one of the program's kernels, or of its file less the extension. */
  private tieByKernelName(): void {
    const bySource = groupBy(this.programs, ({ source }) => source);
    const byName = new Map<string, Set<OpenclProgram>>();
    for (const program of this.programs) {
      const stem = program.embeddedKey === undefined ? [stemOf(program.path)] : [];
      // A kernel belongs to the programs that include its file, too.
      const includers = [...this.workspace.graph.reaching(program.source)].flatMap((each) => bySource.get(each) ?? []);
      for (const { name } of this.kernelNames.headsIn(program.source))
        for (const each of [program, ...includers]) cached(byName, name, () => new Set()).add(each);
      for (const name of stem) cached(byName, name, () => new Set()).add(program);
    }
    for (const source of this.hostSideSources()) {
      const names = unique(this.namesIn(source)).filter((name) => byName.has(name));
      // Elsewhere, such a string is only a word.
      if (names.length === 0 || !this.dealsWithKernels(source)) continue;
      // A kernel that is in a program which the host is known to load is that one, whichever others share its name.
      const loaded = this.hostsReading(source).flatMap((host) => [...this.programsOf(host)]);
      const own = new Set(loaded.flatMap((program) => [...this.workspace.graph.reachedFrom(program.source)]));
      for (const name of names) {
        const candidates = [...(byName.get(name) ?? [])];
        if (candidates.some((program) => own.has(program.source))) continue;
        const near = candidates.filter((program) => !hasNearerHost(program, source.file.path));
        // Of several programs with the kernel, a host that names no file means those that nobody else names.
        const unnamed = near.filter(({ ties }) =>
          [...ties.values()].every(({ strength }) => strength < TIE_STRENGTH.namesFile),
        );
        const unclaimed = unnamed.length > 0 ? unnamed : near;
        if (unclaimed.length > 1 && loaded.length > 0) continue;
        this.tieFrom(source, unclaimed, TIE_STRENGTH.namesKernel, () => `names '${name}'`);
      }
    }
  }

  /** The file names share a stem or a number, or a numbered host has the program's number as a constant. */
  private tieByLikeNames(): void {
    const files = this.programs.filter((program) => program.embeddedKey === undefined);
    const byStem = groupBy(files, (program) => bareStem(program.path));
    const byNumber = groupBy(files, (program) => numberIn(program.path, 3));
    const hasNumbered = [...byNumber.keys()].some((number) => number !== undefined);
    const numbered = (number: number | undefined): OpenclProgram[] =>
      number === undefined ? [] : (byNumber.get(number) ?? []);
    for (const host of this.hosts) {
      const tieNearest = (candidates: readonly OpenclProgram[], how: string): void => {
        for (const program of nearest(host.path, candidates, ({ path }) => path)) {
          // Where both already have a partner by name, a likeness adds nothing.
          const bothTaken = program.strongestTie >= TIE_STRENGTH.namesKernel && this.hasNamedPartner(host);
          if (!bothTaken && !hasNearerHost(program, host.path)) this.tie(program, host, TIE_STRENGTH.alike, how);
        }
      };
      tieNearest(byStem.get(bareStem(host.path)) ?? [], "shares the kernel file's stem");
      const number = numberIn(host.path, 4);
      // One of a numbered family with no program of its own borrows another's.
      const isBorrower = number !== undefined && hasNumbered && numbered(number).length === 0;
      const numbers = isBorrower ? constantsIn(host.source) : [number];
      tieNearest(numbers.flatMap(numbered), "shares the kernel file's number");
    }
  }

  /** Whether the host names some program or kernel. */
  hasNamedPartner(host: HostFile): boolean {
    return [...this.programsOf(host)].some(
      (program) => (program.ties.get(host)?.strength ?? 0) >= TIE_STRENGTH.namesKernel,
    );
  }

  /** Its strings, with those that the configuration names and those that the build gives it as macros. */
  private namesIn(source: Source): string[] {
    const macros = this.hostsBySource.has(source) ? namesFromScripts(source, this.workspace) : [];
    const given = macros.map(({ value = "" }) => value.replaceAll('"', ""));
    return [...scanText(source).strings, ...declaredNamesIn(source, this.workspace), ...given];
  }

  private dealsWithKernels(source: Source): boolean {
    const { workspace } = this;
    return [...workspace.graph.reachedFrom(source)].some(
      (each) => usesOpencl(each) || usesDeclaredFunction(each, workspace),
    );
  }

  private hostSideSources(): Source[] {
    return this.workspace.sources.filter((source) => this.hostsBySource.has(source) || this.workspace.isHeader(source));
  }

  private hostsReading(source: Source): HostFile[] {
    const readers = this.hostsBySource.has(source) ? [source] : [...this.workspace.graph.reaching(source)];
    return readers.flatMap((reader) => this.hostsBySource.get(reader) ?? []);
  }

  private tieFrom(
    source: Source,
    candidates: readonly OpenclProgram[],
    strength: number,
    how: (program: OpenclProgram) => string,
  ): void {
    if (candidates.length === 0) return;
    for (const host of this.hostsReading(source)) {
      for (const program of nearest(host.path, candidates, ({ path }) => path)) {
        if (program.source === host.source) continue;
        if (host.source === source) this.tie(program, host, strength, how(program));
        else this.tie(program, host, TIE_STRENGTH.includes, `${how(program)} in ${basename(source.file.path)}`);
      }
    }
  }

  private tie(program: OpenclProgram, host: HostFile, strength: number, how: string): void {
    program.tie(host, strength, how);
    this.programsOf(host).add(program);
  }
}

/** Whether a host that names the program's file lies in a folder with it that the given file is not in. */
function hasNearerHost(program: OpenclProgram, path: string): boolean {
  const sharedFolders = (other: string): number => sharedFolderCount(program.path, other);
  return [...program.ties.values()].some(
    ({ host, strength }) => strength === TIE_STRENGTH.namesFile && sharedFolders(host.path) > sharedFolders(path),
  );
}

function fileNamesIn(text: string): string[] {
  return text.includes(".") ? (text.match(FILE_NAME) ?? []).filter((name) => name.includes(".")) : [];
}

function bareStem(path: string): string {
  const stem = stemOf(path).toLowerCase();
  return stem.replace(/^(opencl|ocl|cl)[_-]|[_-]?(kernels?|host|device|opencl)$|[_-](ocl|cl|gpu)$/g, "") || stem;
}

function numberIn(path: string, leastDigits: number): number | undefined {
  const digits = stemOf(path)
    .match(/\d+/g)
    ?.find((run) => run.length >= leastDigits);
  return digits === undefined ? undefined : Number(digits);
}

/** The numbers that stand alone as the value of a variable, an enumerator or a macro at file scope. */
function constantsIn(source: Source): number[] {
  const tokens = tokenize(source, 0, source.text.length);
  const textAt = (at: number): string => tokens[at]?.text ?? "";
  const numbers: number[] = [];
  for (let at = 0; at < tokens.length; ) {
    const isValue = (textAt(at - 1) === "=" && [";", ",", "}"].includes(textAt(at + 1))) || textAt(at - 2) === "define";
    if (isValue && tokens[at]?.kind === "number") numbers.push(Number(textAt(at)));
    const opensEnum = textAt(at - 1) === "enum" || textAt(at - 2) === "enum";
    at = opensEnum ? at + 1 : stepOver(tokens, at);
  }
  // A small one is more likely to be a size or a position.
  return numbers.filter((number) => number >= 100);
}

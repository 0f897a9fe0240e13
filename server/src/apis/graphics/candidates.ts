import type { Candidate, HostRecord } from "../../link/blocks/block";
import { COPIES_BYTES, isForHostMemory, type Transfer } from "../../link/blocks/handovers";
import { owedNamesIn, sharedCount } from "../../link/blocks/likeness";
import { definitionKey } from "../../link/pair";
import { hasPairComment, lastPartOf } from "../../link/twins/stated";
import { Unresolved } from "../../model/certainty";
import { addTo, cached, groupBy, passingFirst, uniqueBy } from "../../model/collections";
import type { Source, SourceFile } from "../../model/source";
import { basesOf, type RecordType, recordIn } from "../../model/types";
import { dirname, sharedFolderCount, stemOf } from "../../workspace/paths";
import { wordPattern } from "../../workspace/text-scan";
import type { GraphicsHost, RecordHandover } from "./host";
import { memberListsIn } from "./host-text";
import { type Port, pathOf } from "./ports";
import type { Shader, Shaders } from "./shaders";
import type { BlockRecord } from "./wanted";

/** How many files are read for their like members, and how many to learn what is done with one record. */
const FILES_TRIED = 6;
const USERS_READ = 8;

/** A record, with the calls that copy it and those beside them. */
export interface HostCandidate extends Candidate {
  transfers(): readonly { readonly own: Transfer; readonly host: GraphicsHost }[];
  /** The files that may deal in it. */
  users(): readonly GraphicsHost[];
}

/** Finds the hosts' records that may be a block's twin. */
export class Candidates {
  private readonly byFile: ReadonlyMap<SourceFile, GraphicsHost>;
  private readonly byStem: ReadonlyMap<string, readonly GraphicsHost[]>;
  private byMember: Map<string, { host: GraphicsHost; size: number }[]> | undefined;
  private withComments: readonly GraphicsHost[] | undefined;
  private readonly users = new Map<string, readonly GraphicsHost[]>();
  private readonly measured = new Map<GraphicsHost, readonly HostRecord[]>();
  private readonly handedOver = new Map<string, boolean>();
  private readonly transfers = new Map<string, ReturnType<HostCandidate["transfers"]>>();
  private readonly keysHandedOver = new Map<readonly RecordHandover[], ReadonlySet<string>>();
  private readonly besideShaders = new Map<GraphicsHost, ReadonlyMap<Source, readonly string[]>>();

  constructor(
    private readonly hosts: readonly GraphicsHost[],
    private readonly shaders: Shaders,
  ) {
    this.byFile = new Map(hosts.map((host) => [host.source.file, host]));
    this.byStem = groupBy(hosts, ({ source }) => stemOf(source.file.path));
  }

  /** The host's record that is the shader's very declaration, in a header that both read. */
  sharedWith(wanted: BlockRecord): HostCandidate | undefined {
    const { end, name } = wanted.named.record;
    const isSame = ({ named: { record } }: HostRecord): boolean =>
      record.end.offset === end.offset && lastPartOf(record.name) === name;
    const record = this.byFile.get(end.file)?.records.find(isSame);
    return record && this.candidate(record, wanted, "includes the same header");
  }

  /** Those of the hosts that are tied to the block's shaders. */
  near(wanted: BlockRecord): HostCandidate[] {
    const { port } = wanted;
    const tied = [...tiesOf(port).keys()];
    const handedOver = tied.flatMap((host) => this.withPartners(host)).flatMap((host) => host.measures);
    const alike = this.filesLike(wanted, (host) => this.tieTo(host.source.file, port) !== undefined);
    // A macro may give both sides their members, which no search of the text then shows.
    const shared = port.readers[0]?.view.unit.sources.flatMap(({ file }) => this.byFile.get(file) ?? []) ?? [];
    const measuredByName = tied.flatMap((host) => this.withPartners(host)).flatMap((host) => this.measuredIn(host));
    const records = [
      ...handedOver.map(({ record }) => record),
      ...measuredByName,
      ...recordsLike(wanted, [...alike, ...shared]),
    ];
    return uniqueBy(records, ({ key }) => key).map((record) =>
      this.candidate(record, wanted, this.tieTo(record.named.record.span.file, port) ?? [...tiesOf(port).values()][0]),
    );
  }

  /** Those of other files. A file that loads shaders from elsewhere, or that those include, belongs to another program. */
  far(wanted: BlockRecord): HostCandidate[] {
    const { port } = wanted;
    const folders = new Set(port.readers.map(({ shader }) => dirname(shader.source.file.path)));
    const isOfAnother = (host: GraphicsHost): boolean => {
      const loaded = this.withPartners(host).flatMap((each) => this.shaders.named.get(each) ?? []);
      const own = [...loaded, ...this.shaders.including(host.source)];
      const tied = [...tiesOf(port).keys()];
      if (tied.length > 0 && !tied.some((each) => each.mayRunWith(host))) return true;
      return tied.length > 0 && own.length > 0 && own.every(({ file }) => !folders.has(dirname(file.path)));
    };
    const files = this.filesLike(wanted, (host) => !this.tieTo(host.source.file, port) && !isOfAnother(host));
    const alike = recordsLike(wanted, files).map((record) => this.candidate(record, wanted, undefined));
    // A struct keeps its name across the boundary far more often than a block does.
    const namesakes = wanted.member ? this.named(wanted.named.name, wanted, (host) => !isOfAnother(host)) : [];
    const telling = namesakes.filter(({ tie }) => tie !== undefined || namesakes.length === 1);
    return uniqueBy([...alike, ...telling], ({ record }) => record.key);
  }

  /** Those whose definitions have a `structlens:` comment. */
  commented(wanted: BlockRecord): HostCandidate[] {
    this.withComments ??= this.hosts.filter(({ source }) => hasPairComment(source.file));
    const files = this.withComments;
    return files.flatMap((host) => host.records).map((record) => this.candidate(record, wanted, undefined));
  }

  named(name: string, wanted: BlockRecord, isWanted = (_: GraphicsHost): boolean => true): HostCandidate[] {
    const definition = new RegExp(`(?:struct|class|\\})\\s*${wordPattern(name)}`);
    const files = this.hosts.filter((host) => host.source.text.includes(name) && definition.test(host.code));
    const path = pathOf(wanted.port);
    const nearness = ({ source }: GraphicsHost): number => sharedFolderCount(path, source.file.path);
    const nearest = files
      .filter(isWanted)
      .sort((a, b) => nearness(b) - nearness(a))
      .slice(0, FILES_TRIED);
    const records = nearest.flatMap((host) => host.records).filter(({ named }) => lastPartOf(named.name) === name);
    return records.map((record) => this.candidate(record, wanted, this.tieTo(record.named.span.file, wanted.port)));
  }

  /** A record that a host is seen to put into the buffer that it gives the shader. */
  bound(record: HostRecord, wanted: BlockRecord, tie: string): HostCandidate {
    return { ...this.candidate(record, wanted, tie), isHandedOver: () => true };
  }

  /** What ties a port to a host that sees a file. */
  tieTo(file: SourceFile, port: Port): string | undefined {
    const source = this.byFile.get(file)?.source;
    const ties = source ? [...tiesOf(port)] : [];
    if (source && port.readers.some(({ view }) => view.unit.sources.includes(source)))
      return "includes the same header";
    return ties.find(([host]) => source && host.sees(source))?.[1];
  }

  /** Whether any host names a record outside its definition. */
  isUsed(record: HostRecord): boolean {
    const name = new RegExp(`(?<!(?:struct|class)\\s+)${wordPattern(lastPartOf(record.named.name))}`);
    return this.usersOf(record).some(({ code }) => name.test(code));
  }

  private candidate(record: HostRecord, { port, storage }: BlockRecord, tie: string | undefined): HostCandidate {
    const { path } = record.named.record.span.file;
    const shaders = port.readers.map(({ shader }) => shader);
    const shaderPath = shaders[0]?.source.file.path ?? path;
    const isNamedBeside = ({ source, ties }: Shader): boolean =>
      [...ties.keys()].some((host) => this.keysBeside(host).get(source)?.includes(record.key));
    // A size that is given with a shader is that of its push constants, or else of its one block.
    const takesSize = storage === "push" || port.readers.every(({ view }) => view.unit.blocks.length === 1);
    const transfers = () =>
      this.usersOf(record).flatMap((host) =>
        host.transfers.flatMap((own) =>
          own.type && host.recordBehind(own.type)?.key === record.key ? { own, host } : [],
        ),
      );
    return {
      record,
      tie,
      closeness: sharedFolderCount(path, shaderPath) / shaderPath.split("/").length,
      isNamedWithShader: takesSize && shaders.some(isNamedBeside),
      isHandedOver: () => cached(this.handedOver, record.key, () => this.isHandedOver(record)),
      transfers: () => cached(this.transfers, record.key, transfers),
      users: () => this.usersOf(record),
      pushOffsets: () =>
        cached(this.transfers, record.key, transfers).flatMap(({ own }) => (own.kind === "push" ? [own.offset] : [])),
    };
  }

  /** A file's own records whose size it takes, if only outside its functions. */
  private measuredIn(host: GraphicsHost): readonly HostRecord[] {
    const isMeasured = ({ named }: HostRecord): boolean => measuresByName(host.code, lastPartOf(named.name));
    return cached(this.measured, host, () => (memberListsIn(host).length > 0 ? host.records.filter(isMeasured) : []));
  }

  private isHandedOver(record: HostRecord): boolean {
    const users = this.usersOf(record);
    return (
      users.some(({ code }) => measuresByName(code, lastPartOf(record.named.name))) ||
      users.some((host) => this.keysOf(host.measures).has(record.key)) ||
      users.some((host) => this.keysOf(host.copies).has(record.key))
    );
  }

  /** With the records that those hold. */
  private keysOf(handovers: readonly RecordHandover[]): ReadonlySet<string> {
    return cached(this.keysHandedOver, handovers, () => {
      const records = handovers.map(({ record }) => record);
      return keysWithin(records.filter(({ side, named }) => !side.isBoundToHost(named)));
    });
  }

  /** For each shader, the records whose size some call is given together with the shader. */
  private keysBeside(host: GraphicsHost): ReadonlyMap<Source, readonly string[]> {
    return cached(this.besideShaders, host, () => {
      const keys = new Map<Source, string[]>();
      for (const { record, beside = [] } of host.measures)
        for (const word of beside.filter((each) => /[._]|[a-z][A-Z]/.test(each)))
          for (const shader of this.shaders.names.meantBy(word, host.source)) addTo(keys, shader, record.key);
      return keys;
    });
  }

  /** The files that may deal in a record: its own, those that name it, and their headers and implementations. */
  private usersOf({ key, named }: HostRecord): readonly GraphicsHost[] {
    return cached(this.users, key, () => {
      const own = this.byFile.get(named.record.span.file);
      if (!own) return [];
      const word = lastPartOf(named.name).replace(/<.*/s, "");
      const name = new RegExp(wordPattern(word));
      const naming = this.hosts.filter(
        (host) => host.source.text.includes(word) && host.mayUse(own.source) && name.test(host.code),
      );
      const likeliest = passingFirst(naming, ({ code }) => measuresByName(code, word));
      const all = [own, ...this.usersOfGlobals(word, own), ...likeliest];
      return [...new Set(all.flatMap((host) => this.withPartners(host)))].slice(0, USERS_READ);
    });
  }

  /** The files that take the size or the address of a record's global variable, for which they need not name its type. */
  private usersOfGlobals(type: string, header: GraphicsHost): GraphicsHost[] {
    const declared = header.code.matchAll(
      new RegExp(`\\bextern\\s+(?:struct\\s+)?${wordPattern(type)}\\s+(\\w+)`, "g"),
    );
    return [...declared].flatMap(([, variable = ""]) => {
      const use = new RegExp(`(?:sizeof\\s*\\(?\\s*|&)${variable}\\s*[,)]`);
      return this.hosts.filter((host) => host.source.text.includes(variable) && use.test(host.code));
    });
  }

  /** A file, with its header or the file that implements it. */
  private withPartners(host: GraphicsHost): GraphicsHost[] {
    const namesakes = this.byStem.get(stemOf(host.source.file.path)) ?? [];
    return [host, ...namesakes.filter((each) => each !== host && each.sees(host.source) && host.sees(each.source))];
  }

  /** The files that seem to define a record with half of a block's members or more, the likeliest first. */
  private filesLike({ named, port }: BlockRecord, isWanted: (host: GraphicsHost) => boolean): GraphicsHost[] {
    const names = new Set(owedNamesIn(named.record));
    const counts = new Map<{ host: GraphicsHost; size: number }, number>();
    for (const name of names)
      for (const list of this.index.get(name) ?? []) counts.set(list, (counts.get(list) ?? 0) + 1);
    const path = pathOf(port);
    const scored = [...counts]
      .filter(([{ size }, count]) => count * 2 >= names.size && (count > 2 || count * 3 >= size))
      .filter(([{ host }]) => (!host.isVendored || tiesOf(port).has(host)) && isWanted(host))
      .map(([{ host, size }, count]) => ({
        host,
        score: count / names.size + count / size + sharedFolderCount(path, host.source.file.path) / 4,
      }));
    return [...new Set(scored.sort((a, b) => b.score - a.score).map(({ host }) => host))].slice(0, FILES_TRIED);
  }

  private get index(): ReadonlyMap<string, readonly { host: GraphicsHost; size: number }[]> {
    if (this.byMember) return this.byMember;
    this.byMember = new Map();
    for (const host of this.hosts) {
      for (const names of memberListsIn(host)) {
        const list = { host, size: names.length };
        for (const name of new Set(names)) addTo(this.byMember, name, list);
      }
    }
    return this.byMember;
  }
}

/** The keys of some records, and of those that they hold or derive from. */
export function keysWithin(outer: readonly HostRecord[]): ReadonlySet<string> {
  const records = new Set<RecordType>(outer.map(({ named }) => named.record));
  for (const record of records) {
    const body = record.body();
    if (body instanceof Unresolved) continue;
    for (const inner of [...basesOf(body), ...body.fields.map(({ type }) => recordIn(type))])
      records.add(inner ?? record);
  }
  return new Set(Array.from(records, (record) => definitionKey({ record })));
}

function recordsLike({ named }: BlockRecord, hosts: readonly GraphicsHost[]): HostRecord[] {
  const least = Math.max(owedNamesIn(named.record).length / 2, 1);
  return hosts.flatMap((host) => host.records).filter((each) => sharedCount(named.record, each.named.record) >= least);
}

/** Whether code has `sizeof(T)` or a type such as `UniformBuffer<T>`. These stand outside functions too. */
function measuresByName(code: string, name: string): boolean {
  return [...code.matchAll(new RegExp(`${wordPattern(name)}(?!::|\\.)`, "g"))].some(({ index }) => {
    const before = code.slice(Math.max(index - 80, 0), index).replace(/(\w+(::|\.)|const |struct |\s)*$/, "");
    const holder = /([\w:]+)<$/.exec(before)?.[1];
    if (holder === undefined) {
      const callees = before.replace(/^.*[;{}]/s, "").match(/\w+(?=\s?\()/g) ?? [];
      return /\bsizeof ?\($/.test(before) && !callees.some(isForHostMemory);
    }
    return /ubo|constant/i.test(holder) || (COPIES_BYTES.test(holder) && !/map$/i.test(holder));
  });
}

const tiesByPort = new WeakMap<Port, ReadonlyMap<GraphicsHost, string>>();

export function tiesOf(port: Port): ReadonlyMap<GraphicsHost, string> {
  return cached(tiesByPort, port, () => new Map(port.readers.flatMap(({ shader }) => [...shader.ties])));
}

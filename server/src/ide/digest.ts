import type { Analysis } from "../fixes/verify";
import { cached, uniqueBy } from "../model/collections";
import { type Source, SourceFile, type Span } from "../model/source";
import type { RecordType } from "../model/types";
import type { Files } from "../workspace/files";
import type { CompileOptions } from "../workspace/view";
import { byStatus, PairIndex, recordNameOf } from "./pair-index";
import { shifted } from "./shift";
import { sideOfTwin, writtenPlaceOfTwin } from "./twins";

/** What hovers take from a check of an earlier state of the files. It is plain data, so another thread can have it. */
export interface Digest {
  /** By the file of the type that has them, the worst first. */
  readonly twins: ReadonlyMap<string, readonly TwinNote[]>;
  /** The files that places are in, as they were: the text, or only its length. */
  readonly texts: ReadonlyMap<string, string | number>;
  /** By each file that they read. */
  readonly builds: ReadonlyMap<string, readonly BuildNote[]>;
  /** The files that are read by a program with a string among its sources, which no note describes. */
  readonly readWithStrings: ReadonlySet<string>;
}

interface Place {
  readonly path: string;
  readonly offset: number;
}

interface TwinNote {
  /** Tells the pairs apart, since a shared declaration is on both sides of one. */
  readonly pairNumber: number;
  readonly offset: number;
  readonly recordName: string | undefined;
  readonly side: string | undefined;
  readonly name: string;
  readonly place: Place;
}

export interface BuildNote extends Omit<CompileOptions, "main" | "prefix" | "target"> {
  readonly main: string;
  readonly prefix: readonly string[] | undefined;
  readonly target: string;
}

/** A place can be followed through edits only in a file whose text is kept. */
export function digestOf({ workspace: { files }, variants }: Analysis, keepsText: (path: string) => boolean): Digest {
  const { boundary } = variants[0];
  const texts = new Map<string, string | number>();
  const placeOf = ({ file: { path, text }, offset }: Span): Place => {
    texts.set(path, keepsText(path) ? text : text.length);
    return { path, offset };
  };
  const twins = new Map<string, TwinNote[]>();
  const pairNumbers = new Map(boundary.pairs.map((pair, index) => [pair, index]));
  for (const pairing of PairIndex.of(boundary).all.toSorted(byStatus)) {
    const { pair, side, twin } = pairing;
    const { path, offset } = placeOf(pair[side].span);
    cached(twins, path, () => []).push({
      pairNumber: pairNumbers.get(pair) as number,
      offset,
      recordName: recordNameOf(pairing),
      side: sideOfTwin(pairing),
      name: twin.name,
      place: placeOf(writtenPlaceOfTwin(pairing, files)),
    });
  }

  const builds = new Map<string, BuildNote[]>();
  const readWithStrings = new Set<string>();
  const isFile = (source: Source): boolean => files.source(source.file.path) === source;
  for (const { view } of boundary.builds) {
    const { main, prefix, target } = view.compileOptions;
    const note = { ...view.compileOptions, main: main.file.path, prefix: prefix?.map(pathOf), target: target.name };
    const isDescribed = isFile(main) && (prefix ?? []).every(isFile);
    for (const path of new Set(view.unit.sources.map(pathOf))) {
      if (isDescribed) cached(builds, path, () => []).push(note);
      else readWithStrings.add(path);
    }
  }
  return { twins, texts, builds, readWithStrings };
}

const pathOf = ({ file }: Source): string => file.path;

/** The twins that a record had, where they are now; with no place if that is lost. */
export function twinsIn(
  digest: Digest,
  { span, name }: RecordType,
  files: Files,
): { side: string | undefined; name: string; place: Span | undefined }[] {
  const own = (digest.twins.get(span.file.path) ?? []).filter(
    ({ offset, recordName = name }) => recordName === name && spanIn(span.file, offset, digest)?.offset === span.offset,
  );
  return uniqueBy(own, ({ pairNumber }) => pairNumber).map(({ side, name, place: { path, offset } }) => {
    const file = path.startsWith("<") ? undefined : files.source(path)?.file;
    return { side, name, place: file && spanIn(file, offset, digest) };
  });
}

const earlierFiles = new WeakMap<Digest, Map<string, SourceFile>>();

function spanIn(now: SourceFile, offset: number, digest: Digest): Span | undefined {
  const text = digest.texts.get(now.path);
  if (typeof text !== "string") return text === now.text.length ? { file: now, offset, length: 0 } : undefined;
  const known = cached(earlierFiles, digest, () => new Map());
  const file = cached(known, now.path, () => new SourceFile(now.path, text));
  // The top of a file, where a shared type's link leads, outlasts any edit.
  return offset === 0 ? { file: now, offset, length: 0 } : shifted({ file, offset, length: 1 }, now);
}

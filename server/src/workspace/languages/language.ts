import type { Source, Span } from "../../model/source";
import type { Dialect, Language } from "../../model/syntax";
import type { Target } from "../../targets/target";
import type { Hosts } from "../buildable";
import type { Inspector } from "../inspector";
import type { Listed } from "../listing";
import type { CompileOptions } from "../view";
import type { Workspace } from "../workspace";

export type Role = Target["side"];

/** What differs from one language to the next. `registry.ts` lists them all. */
export interface SourceLanguage {
  /** As `--language` takes it. */
  readonly id: string;
  readonly label: string;
  /** In lower case, the usual one first. */
  readonly extensions: readonly string[];
  /** Of the files that are read through those that include them. */
  readonly headerExtensions: readonly string[];
  /** Those of its extensions that other formats use too. Such a file is a source only if it is text. */
  readonly sharedExtensions?: readonly string[];
  /** What editors call it, VS Code first. */
  readonly editorIds: readonly string[];
  /** The sides that compile its files. A host's file may still hold a kernel, in a string say. */
  readonly roles: readonly Role[];
  /** The words with which its kernels are defined or launched, or a native library is called from it. */
  readonly crossingWords?: RegExp;
  /** Those that its files are laid out for unless others are named, hosts first. */
  readonly defaultTargets: readonly Target[];
  readonly family: LanguageFamily;
  /** The grammar in which the C family's front end reads it. Languages of other families have none. */
  readonly syntax?: Language;
  readonly dialect?: Dialect;
  /** Whether a target's compiler is meant to be given its files. */
  isCompiledFor(target: Target): boolean;
  /** Whether a file's text shows this language, though its name suggests another or none. */
  recognises?(source: Source, byName: FileKind | undefined): boolean;
  /** Whether a file with one of its extensions shows by its text that it is something else. */
  disowns?(source: Source): boolean;
}

/** What a file's name says. */
export interface FileKind {
  readonly language: SourceLanguage;
  readonly isHeader: boolean;
}

/** How the files of the languages that share a front end are opened. */
export interface LanguageFamily {
  readonly id: string;
  /** Whether C's preprocessor reads them, which puts them in the graph of includes. */
  readonly isPreprocessed: boolean;
  /** Whether `fixes/` can reorder the members of their records, and pin a layout with assertions. */
  readonly hasRewrites: boolean;
  /** The offset of a comment that runs to the end of the file. */
  unclosedCommentIn(source: Source): number | undefined;
  /** The records of a file, for `layout`. */
  list(request: ListRequest, workspace: Workspace): Listed[];
  /** A stretch of a file on each target that reads it, for the editor. */
  inspect(request: InspectRequest, workspace: Workspace): Inspector[];
}

interface FileRequest {
  readonly source: Source;
  /** The files of this family through which it is read, nearest first. */
  readonly readers: readonly Source[];
  /** Those of the family's targets that the user or the configuration chose. */
  readonly targets: readonly Target[];
}

export interface ListRequest extends FileRequest {
  /** Targets that the user names hold for every file. The configuration's hold for the files that they compile. */
  readonly areTargetsNamed: boolean;
  readonly withIncluded: boolean;
}

export interface InspectRequest extends FileRequest {
  readonly stretch: Span;
  readonly hosts: Hosts;
  /** Undefined leaves each reader the default devices of its language. */
  readonly devices: readonly Target[] | undefined;
  readonly builds: readonly KnownBuild[];
  /** Gives a header once for each of its nearest includers. */
  readonly throughEveryReader: boolean;
}

/** A device program that reads a file, with the options that the last check found its host to pass. */
export interface KnownBuild {
  readonly target: Target;
  /** The file that is the program, or holds it as a string. */
  readonly path: string;
  readonly isString: boolean;
  /** Over the files as they are now. */
  optionsNow(): CompileOptions | undefined;
}

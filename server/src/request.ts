import type { Boundary, Progress } from "./link/boundary";
import type { Fix } from "./model/edit";
import type { Finding } from "./model/finding";
import type { Setup, SetupRequest } from "./policy/setup";
import type { FileProblem } from "./workspace/files";
import type { Listed } from "./workspace/listing";

/** What the service is asked, and what it answers. */

export interface Request extends SetupRequest {
  readonly includeDirectories?: readonly string[];
  /** Each `NAME` or `NAME=VALUE`. */
  readonly defines?: readonly string[];
  /** The id of the language in which to read the files that are named one by one. */
  readonly language?: string;
  /** One of the configuration's, in place of them all. */
  readonly variant?: string;
  /** Makes it wrong for one of the paths to hold no source. It is for paths that a user wrote. */
  readonly needsSources?: boolean;
  /** In place of the files that would be found. */
  readonly setup?: Setup;
  readonly progress?: Progress;
}

export interface BoundaryRequest extends Request {
  readonly hosts?: readonly string[];
  readonly devices?: readonly string[];
  /** The fewest bytes that are worth a hint about padding. Undefined turns the hints off. */
  readonly wastedPadding?: number;
  /** Lets `fix` apply edits that may change what other code does. */
  readonly unsafeFixes?: boolean;
}

export interface LayoutRequest extends Request {
  readonly targets?: readonly string[];
  readonly types?: readonly string[];
  /** Adds the types of included files. */
  readonly all?: boolean;
}

/** How much of the input was read. */
export interface Coverage {
  readonly fileCount: number;
  readonly problems: readonly FileProblem[];
  /** The folders of build output whose sources were passed over. */
  readonly buildFolders: readonly string[];
  /** The checked files that some default hosts cannot build, with those hosts. */
  readonly hostsLeftOut: readonly { readonly file: string; readonly hosts: readonly string[] }[];
}

export interface PairsResult extends Coverage {
  readonly boundary: Boundary;
}

export interface CheckResult extends PairsResult {
  readonly findings: readonly Finding[];
  /** The best fix for each finding that has one. It is unsafe only where no safe one was found. */
  readonly fixes: ReadonlyMap<Finding, Fix>;
  /** How many findings the baseline hides, and how many of its entries hide none. */
  readonly baseline?: { readonly hidden: number; readonly gone: number } | undefined;
}

export interface AppliedFix {
  readonly finding: Finding;
  readonly title: string;
  readonly risk: string | undefined;
}

export interface FileChange {
  readonly path: string;
  readonly before: Uint8Array;
  readonly after: Uint8Array;
}

/** The findings are those that remain. */
export interface FixResult extends CheckResult {
  readonly applied: readonly AppliedFix[];
  readonly changes: readonly FileChange[];
}

export interface LayoutResult extends Coverage {
  readonly listed: readonly Listed[];
}

/** The new text of a baseline or a lock. Nothing has been written. */
export interface StoredResult extends PairsResult {
  readonly path: string;
  readonly text: string;
  /** The findings or types of this run that are in it. */
  readonly count: number;
}

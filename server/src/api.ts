/** The options and results of the library. The results are also the JSON formats of the commands. */

export interface Options {
  /** Files and folders; by default the working directory. */
  readonly paths?: readonly string[];
  /** What paths, in options and in results, are relative to; by default the process's. */
  readonly cwd?: string;
  /** As `-I`. */
  readonly includePaths?: readonly string[];
  /** As `-D`: each `NAME` or `NAME=VALUE`. */
  readonly defines?: readonly string[];
  readonly language?: "c" | "cpp" | "opencl" | "cuda" | "hip" | "csharp" | "glsl" | "hlsl";
  /** In place of the nearest structlens.json. */
  readonly config?: string;
  readonly variant?: string;
}

export interface PairsOptions extends Options {
  readonly hosts?: readonly string[];
  readonly devices?: readonly string[];
}

export interface CheckOptions extends PairsOptions {
  readonly baseline?: string;
  readonly wastedPadding?: number;
}

export interface FixOptions extends CheckOptions {
  /** As `--unsafe-fixes`: also take the edits that may change what other code does. */
  readonly unsafeFixes?: boolean;
}

export interface LayoutOptions extends Options {
  readonly targets?: readonly string[];
  readonly types?: readonly string[];
  readonly all?: boolean;
}

/** Lines and columns count from 1. */
export interface Place {
  file: string;
  line: number;
  column: number;
}

export interface Report {
  version: 1;
  /** The files that were not read in full. */
  problems: { file: string; reason: string }[];
}

export interface Finding extends Place {
  code: string;
  severity: "error" | "warning" | "info" | "hint";
  type?: string;
  member?: string;
  targets: readonly string[];
  variants?: readonly string[];
  message: string;
  related: (Place & { message: string })[];
  /** Whether a plain `--fix` has an edit for it. */
  fixable: boolean;
  /** An edit that needs `--unsafe-fixes`, and the use that stands in its way. */
  unsafeFix?: { title: string; reason: string };
}

/** Something that crosses and was not checked, or not in full. */
export interface Unchecked extends Place {
  kind: "type" | "kernel" | "import" | "file";
  name: string;
  reason: string;
  nextStep: string;
  /** Set where a part of it was checked. */
  partly?: true;
  /** Set where the configuration's `acceptUnchecked` matches it. */
  accepted?: true;
}

/** How much there is of each kind, and how much of it was checked in full. */
export interface Totals {
  crossingTypes: number;
  crossingTypesChecked: number;
  kernels: number;
  kernelsChecked: number;
  importsChecked: number;
  otherLanguageFiles: number;
}

export interface CheckReport extends Report {
  findings: Finding[];
  unchecked: Unchecked[];
  /** Only with `--fix`. `unsafe` is the use that stood in the way of an edit which `--unsafe-fixes` let through. */
  fixed?: (Place & { type?: string; title: string; unsafe?: string })[];
  summary: Totals & {
    files: number;
    types: number;
    pairs: number;
    unresolved: number;
    unpaired: number;
    unknownParameters: number;
    imports: number;
    unmatchedImports: number;
    baselined?: number;
    /** The first few host types that agree on the default hosts, and would differ on the 32-bit `host`. */
    differOn32Bits?: (Definition & { host: string })[];
    hostsLeftOut?: { file: string; hosts: string[] }[];
  };
}

/** The findings are those that are left. Nothing has been written. */
export interface FixReport extends CheckReport {
  /** The new bytes of each file that the fixes change. */
  changes: { file: string; content: Uint8Array }[];
}

export interface Field {
  name: string;
  type: string;
  offset: number;
  size: number;
  align: number;
  /** In a shader: from one element of an array to the next, and from one column or row of a matrix to the next. */
  stride?: number;
  matrixStride?: number;
  bitOffset?: number;
  bitWidth?: number;
}

export interface TypeOnTarget {
  name: string;
  target: string;
  file: string;
  line: number;
}

export interface Layout extends TypeOnTarget {
  size: number;
  align: number;
  fields: Field[];
  padding: { offset: number; size: number }[];
  assumed?: string[];
}

export interface LayoutReport extends Report {
  layouts: Layout[];
  /** `fields` are the members before the unknown one, where their places are certain. */
  unresolved: (TypeOnTarget & { reason: string; fields?: Field[] })[];
}

export interface Definition {
  type: string;
  file: string;
  line: number;
}

export interface PairsReport extends Report {
  pairs: { host: Definition; device: Definition; evidence: string; status: "agree" | "diverge" | "unresolved" }[];
  unpaired: Definition[];
  unknownParameters: (Place & { kernel: string; parameter: string; reason?: string })[];
  unmatchedImports: (Place & { name: string; library: string })[];
  unchecked: Unchecked[];
  summary: Totals;
}

import type { BuildOptions } from "../../../link/build";
import type { CallModel } from "../../../link/calls/model";
import type { Argument } from "../../../link/ports";
import { cached } from "../../../model/collections";
import { LIMITS } from "../../../model/limits";
import { type Source, spanKey } from "../../../model/source";
import type { Token } from "../../../model/token";
import { outlineOf } from "../../../preprocessor/outline";
import { buildableViews, type Hosts } from "../../../workspace/buildable";
import { mayMatter, scanText } from "../../../workspace/text-scan";
import type { View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import { cudaCalls } from "../../cuda/calls";
import { variableCalls } from "../../cuda/variable-calls";
import { openclCalls } from "../../opencl/calls";
import { type Link, Links } from "../launches/links";
import { argumentsIn, copiesIn } from "../launches/passed";
import { buildOptionsIn, HOLDS_OPTIONS } from "./build-options";
import { HostSide } from "./host-side";
import { passagesIn } from "./passages";
import { sourceOfString } from "./string-source";
import { type ComposedString, composedStringsIn } from "./strings";
import { buildArgumentsIn } from "./written-calls";

const KERNEL_TEXT = /__kernel\b|(?:\b|\\[nt])kernel\s+(?:void|__attribute)/;
const ENDS_IN_KERNEL = /kernel\s*(\\n)?$/;
const CUDA_KERNEL_TEXT = /__global__\s/;
const DEFINITION_TEXT = /(?:\b|\\[nt])(?:typedef|struct)\s|#\s*define\s/;
const MAY_BE_DEVICE_TEXT =
  /["\s]-(D|I|cl-|-define|arch=|-gpu-arch|-offload-arch|-?std=)|include|kernel|__global__|typedef|struct\s|define\s/;

const traitsBySource = new WeakMap<Source, Traits>();

interface Traits {
  readonly holdsKernelText: boolean;
  readonly holdsCudaText: boolean;
  /** Its strings may hold options, or pieces of a device's program. */
  readonly holdsDeviceText: boolean;
  readonly macrosWithDeviceText: readonly string[];
  readonly buildCalls: number;
}

export function traitsOf(source: Source): Traits {
  return cached(traitsBySource, source, () => {
    const { code, strings } = scanText(source);
    const holdsKernelText =
      KERNEL_TEXT.test(code) ||
      strings.some(
        (text, at) =>
          KERNEL_TEXT.test(text) || (ENDS_IN_KERNEL.test(text) && /^\s*(void|__attribute)/.test(strings[at + 1] ?? "")),
      );
    // A macro such as `STRINGIFY(...)` may make the string.
    const holdsCudaText =
      source.text.includes("__global__") &&
      (strings.some((text) => CUDA_KERNEL_TEXT.test(text)) ||
        (/\b(nv|hip)rtc/.test(code) && CUDA_KERNEL_TEXT.test(code)));
    const holdsDeviceText =
      holdsKernelText ||
      holdsCudaText ||
      strings.some((text) => HOLDS_OPTIONS.test(text) || DEFINITION_TEXT.test(text));
    const macrosWithDeviceText = (holdsDeviceText ? outlineOf(source).directives : [])
      .filter(({ name, operandText }) => name === "define" && MAY_BE_DEVICE_TEXT.test(operandText))
      .flatMap(({ operands }) => operands[0]?.text ?? []);
    return {
      holdsKernelText,
      holdsCudaText,
      holdsDeviceText,
      macrosWithDeviceText,
      buildCalls: buildArgumentsIn(source).length,
    };
  });
}

/** Any other string would only keep its function's tokens alive. */
function isForDevice({ text }: ComposedString): boolean {
  return [HOLDS_OPTIONS, KERNEL_TEXT, CUDA_KERNEL_TEXT, DEFINITION_TEXT].some((pattern) => pattern.test(text));
}

const openclUsers = new WeakMap<Source, boolean>();

/** Whether a file names one of the API's types or functions. */
export function usesOpencl(source: Source): boolean {
  return cached(openclUsers, source, () => /\bcl_[a-z]|\bcl[A-Z]\w+\s*\(|\bcl::/.test(scanText(source).code));
}

/** A piece of device code in a host's strings. */
export interface Embedded {
  /** The same in every view, though the text may differ with the target. */
  readonly key: string;
  readonly source: Source;
  readonly hasKernel: boolean;
  readonly hasCudaKernel: boolean;
}

/** A file that a host compiler is given, with what it tells about the device's side. All of it is found on demand. */
export class HostFile {
  private buildable: readonly View[] | undefined;
  private ownSides: readonly HostSide[] | undefined;
  private reachedSources: readonly Source[] | undefined;
  private passedList: readonly Argument[] | undefined;
  private readonly stringsByView = new Map<View, readonly ComposedString[]>();
  private readonly options = new Map<string, BuildOptions>();
  private readonly embeddedByView = new Map<View, readonly Embedded[]>();
  private readonly sourcesByText = new Map<string, Source>();

  constructor(
    readonly source: Source,
    private readonly workspace: Workspace,
    private readonly hosts: Hosts,
  ) {}

  get path(): string {
    return this.source.file.path;
  }

  /** The same file in a later state of the files. */
  after(source: Source, later: Workspace): HostFile {
    return new HostFile(source, later, this.hosts);
  }

  get views(): readonly View[] {
    this.buildable ??= buildableViews(this.workspace, this.source, this.hosts);
    return this.buildable;
  }

  /** Itself and the project's files that it includes. */
  get reached(): readonly Source[] {
    this.reachedSources ??= [...this.workspace.graph.reachedFrom(this.source)];
    return this.reachedSources;
  }

  /** Itself on each of its targets. */
  get sides(): readonly HostSide[] {
    this.ownSides ??= this.views.map((view) => new HostSide(this, view, this.workspace));
    return this.ownSides;
  }

  get mayEmbedKernel(): boolean {
    return this.reached.some((source) => traitsOf(source).holdsKernelText);
  }

  get mayEmbedCuda(): boolean {
    return this.reached.some((source) => traitsOf(source).holdsCudaText);
  }

  get passed(): readonly Argument[] {
    const [view] = this.views;
    if (!view) return [];
    const linkOf = (model: CallModel): Link => Links.of(this.workspace, this.hosts, model).on(view.target);
    this.passedList ??= this.hosts.dialect
      ? [...argumentsIn(view, linkOf(cudaCalls)), ...copiesIn(view, linkOf(variableCalls))]
      : argumentsIn(view, linkOf(openclCalls));
    return this.passedList;
  }

  stringsIn(view: View): readonly ComposedString[] {
    return cached(this.stringsByView, view, () => {
      const holders = this.reached.filter((source) => traitsOf(source).holdsDeviceText);
      // A header's macro may hold the text, and the main file use it.
      const sources = holders.length > 0 ? new Set([this.source, ...holders]) : [];
      const macros = holders.flatMap((source) => traitsOf(source).macrosWithDeviceText);
      const isWanted = (text: string): boolean =>
        mayMatter(() => MAY_BE_DEVICE_TEXT.test(text) || macros.some((name) => text.includes(name)));
      const refuse = ({ span: { file, offset } }: Token): void => {
        const reason = `a string has more than ${LIMITS.blockCharacters} characters`;
        this.workspace.files.report(file.path, `line ${file.positionAt(offset).line}: ${reason}`);
      };
      return [...sources].flatMap((source) =>
        passagesIn(view, source, isWanted).flatMap((passage) =>
          composedStringsIn(passage, view, refuse).filter(isForDevice),
        ),
      );
    });
  }

  /** With `certain` false, the options may be meant for another of its programs. */
  optionsIn(view: View, certain: boolean): BuildOptions {
    return cached(this.options, `${view.target.name} ${certain}`, () => buildOptionsIn(this.stringsIn(view), certain));
  }

  embeddedIn(view: View): readonly Embedded[] {
    return cached(this.embeddedByView, view, () =>
      this.stringsIn(view).flatMap((string) => {
        const hasKernel = KERNEL_TEXT.test(string.text) && string.text.includes("{");
        const hasCudaKernel = !hasKernel && CUDA_KERNEL_TEXT.test(string.text) && string.text.includes("{");
        if (!hasKernel && !hasCudaKernel && !DEFINITION_TEXT.test(string.text)) return [];
        const source = sourceOfString(string);
        // Hosts may each put other files after the same first one.
        const isOwnList = string.pieces.some(({ token }) => token.file !== string.pieces[0]?.token.file);
        const key = spanKey(source.spanAt(0, 0)) + (isOwnList ? this.path : "");
        return [{ key, hasKernel, hasCudaKernel, source: cached(this.sourcesByText, key + string.text, () => source) }];
      }),
    );
  }
}

import { routinesNamed } from "../../../flow/routines";
import type { ClassType } from "../../../index/types";
import type { Boundary } from "../../../link/boundary";
import type { KernelCall } from "../../../link/calls/effects";
import type { Kernel, LinkedBinding } from "../../../link/calls/linker";
import { unique } from "../../../model/collections";
import { outlineOf } from "../../../preprocessor/outline";
import type { Target } from "../../../targets/target";
import { isDoubtful } from "../../../workspace/doubt";
import { definedNamesIn, scanText } from "../../../workspace/text-scan";
import type { View } from "../../../workspace/view";
import type { Workspace } from "../../../workspace/workspace";
import { type LaunchingHosts, type MeasuredRecord, recordBehind } from "./device";
import { type BuiltKernel, KernelFinder } from "./kernel-finder";
import type { Link } from "./links";

const INCLUDE_GUARD = /_H(PP)?_*$/;
/** A name such as `u64` means the same under any setting. */
const NAMES_ITS_WIDTH = /^cl_|^size_t$|(8|16|32|64)(_t)?$/;

/** The C and C++ hosts of one link, beside one device. */
export class CFamilyHosts implements LaunchingHosts {
  private readonly finder: KernelFinder;

  constructor(
    private readonly workspace: Workspace,
    boundary: Boundary,
    private readonly link: Link,
    device: Target,
    private readonly isPresumed: boolean,
  ) {
    this.finder = new KernelFinder(boundary, device, workspace);
  }

  kernelsFor({ kind, name, unit }: Kernel): readonly BuiltKernel[] {
    const view = this.link.facts.unitAt(unit)?.view;
    if (!view || (kind === "function" && this.link.linker.model.takes === "sizes")) return [];
    // A kernel that the host names as a function is read in the host's own pass.
    const routines = kind === "function" ? routinesNamed(name, view) : [];
    const own = routines.flatMap(({ definition }) => (definition.isKernel ? { kernel: definition, view } : []));
    // A switch may choose another text of the kernel than the one that was built.
    if (this.isPresumed && this.link.linker.model.takes === "sizes") return this.finder.presumed(name, view);
    return this.marked(own.length > 0 ? own : this.finder.named(name, view));
  }

  kernelsInReachOf(unit: string): readonly BuiltKernel[] {
    const view = this.link.facts.unitAt(unit)?.view;
    return view ? this.marked(this.finder.inReachOf(view)) : [];
  }

  private marked(kernels: readonly BuiltKernel[]): readonly BuiltKernel[] {
    return this.isPresumed ? kernels.map((each) => ({ ...each, isPresumed: true })) : kernels;
  }

  restsOnGuess({ given: { type, size }, units }: LinkedBinding): boolean {
    const names = [...(type.aliases ?? []), ...(size?.measured?.aliases ?? [])].filter(
      (name) => !NAMES_ITS_WIDTH.test(name),
    );
    const views = unique(units).flatMap((unit) => this.link.facts.unitAt(unit)?.view ?? []);
    const isGuessIn = (view: View): boolean =>
      names
        .flatMap((name) => view.unit.entriesNamed(name))
        .some(
          ({ item, assumed }) =>
            !item.tokens[0]?.span.file.builtIn &&
            assumed.some((each) => !INCLUDE_GUARD.test(each.macro) && isDoubtful(each, view, this.workspace)),
        );
    return views.some(isGuessIn);
  }

  mayHideBindings({ places }: KernelCall, handleName = ""): boolean {
    const handleWords = handleName.match(/[A-Za-z_]\w*/g);
    const { model, setterNames, bindings } = this.link.linker;
    const setters = new Set([...model.bindingWords, ...setterNames]);
    return unique(places.map(({ path }) => path)).some((path) => {
      const source = this.workspace.files.source(path);
      if (!source) return false;
      const seen = bindings.flatMap((binding) => binding.places.filter((place) => place.path === path));
      const { directives } = outlineOf(source);
      const hidden = directives.flatMap(({ start, branchEnd }) => {
        const end = directives[branchEnd ?? -1]?.start ?? start;
        const { offset, length } = source.spanAt(start, end - start);
        const isRun = seen.some((place) => offset <= place.offset && place.offset < offset + length);
        return isRun ? [] : (scanText(source).code.slice(start, end).match(/\w+/g) ?? []);
      });
      // A macro may name the handle for the code that uses it.
      const mayBeForHandle = (word: string): boolean =>
        handleWords?.includes(word) !== false || definedNamesIn(source).macros.has(word);
      return hidden.some((word) => setters.has(word)) && hidden.some(mayBeForHandle);
    });
  }

  recordOf(type: ClassType): MeasuredRecord | undefined {
    return recordBehind(this.link.facts.unitAt(type.unit), type);
  }
}

import type { Boundary } from "../../link/boundary";
import type { Build } from "../../link/build";
import { cached, uniqueBy } from "../../model/collections";
import { spanKey } from "../../model/source";
import type { Target } from "../../targets/target";
import { dirname, nearest, stemOf } from "../../workspace/paths";
import { scanText } from "../../workspace/text-scan";
import type { View } from "../../workspace/view";
import { type Signature, signaturesNamed } from "./signatures";
import { isOwnSource } from "./trace";

/** Finds the kernels that a host may mean by a name, on one device. */
export class KernelFinder {
  private readonly known = new Map<View, Map<string, readonly Signature[]>>();
  private readonly loaded = new Map<View, readonly Build[]>();
  private readonly strings = new Map<View, string>();

  constructor(
    private readonly boundary: Boundary,
    private readonly device: Target,
  ) {}

  /** None if the one that it means may be out of sight. */
  named(name: string, host: View): readonly Signature[] {
    return cached(
      cached(this.known, host, () => new Map()),
      name,
      () => this.find(name, host),
    );
  }

  private find(name: string, host: View): readonly Signature[] {
    const { boundary, device } = this;
    const { main } = host.recipe;
    const pathOf = ({ view }: Signature): string => view.recipe.main.file.path;
    const among = (builds: readonly Build[]): Signature[] =>
      signaturesNamed(
        builds.filter(({ view }) => view.target === device),
        name,
      );
    const tied = device.dialect
      ? nearest(main.file.path, among(boundary.builds), pathOf)
      : among(cached(this.loaded, host, () => boundary.buildsLoadedBy(main, host.target)));
    if (tied.length === 0) return tied;

    const sources = host.unit.sources.filter(isOwnSource);
    const strings = cached(this.strings, host, () => sources.flatMap((source) => scanText(source).strings).join(" "));
    const held = tied.filter(({ kernel }) => sources.some(({ file }) => file === kernel.name.span.file));
    const written = strings.match(new RegExp(`(?:void|\\\\n)\\s*${name.replace(/\W/g, ".")}\\s*\\(`, "g"))?.length ?? 0;
    // The host's own strings hold a kernel of this name that could not be read.
    if (written > uniqueBy(held, ({ kernel }) => spanKey(kernel.name.span)).length) return [];
    const isNamed = (signature: Signature): boolean =>
      held.includes(signature) ||
      dirname(pathOf(signature)) === dirname(main.file.path) ||
      strings.includes(`${stemOf(pathOf(signature))}.`);
    return device.dialect || tied.some(isNamed) ? tied : [...tied, ...among(boundary.builds)];
  }
}

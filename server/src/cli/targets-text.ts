import { table } from "../display/table";
import type { Extent } from "../model/layout";
import { defaultTargets } from "../targets/registry";
import type { Target } from "../targets/target";
import type { Style } from "./terminal";

export function targetsText(targets: readonly Target[], { colours }: Style): string[] {
  const sizeAndAlign = (extent: Extent | undefined): string =>
    extent ? `${extent.sizeBits / 8}/${extent.alignBits / 8}` : "-";
  const rows = targets.map((target) => [
    colours.bold(target.name) + (defaultTargets.includes(target) ? " *" : ""),
    target.side,
    String(target.pointerBits / 8),
    ...(["long", "double", "long double"] as const).map((name) => sizeAndAlign(target.scalars[name])),
    target.description,
  ]);
  return [
    ...table([["target", "side", "pointer", "long", "double", "long double", ""].map(colours.dim), ...rows]),
    "",
    "Types show as size/alignment in bytes. * is checked by default. A .NET target takes a version: dotnet-x64@8, ilgpu@1.5.1.",
  ];
}

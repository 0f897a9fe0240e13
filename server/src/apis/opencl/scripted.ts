import type { Source } from "../../model/source";
import { concatenationsIn } from "../../workspace/build/concatenations";
import { isBuildScript, kindOf } from "../../workspace/languages/registry";
import { basename, extensionOf, nearest } from "../../workspace/paths";
import { mayMatter } from "../../workspace/text-scan";
import type { Workspace } from "../../workspace/workspace";
import { traitsOf } from "../c-family/host/host-file";

/** For each file that a script joins to others, the headers and other files without a kernel that come before it. */
export function scriptedPrefixesIn({ files }: Workspace): Map<Source, readonly Source[]> {
  const prefixes = new Map<Source, readonly Source[]>();
  const scripts = files.project
    .filter((path) => isBuildScript(path) || extensionOf(path) === ".sh")
    .flatMap((path) => files.source(path) ?? [])
    .filter(({ text }) => mayMatter(() => /\b(cat|sed)\s/.test(text)));
  for (const { file, text } of scripts) {
    const sourceNamed = (name: string): Source | [] => {
      const all = kindOf(name) ? files.withName(basename(name)) : [];
      const exact = all.filter((path) => path.endsWith(`/${name.replace(/^[./]+/, "")}`));
      const [only, other] = nearest(file.path, exact.length > 0 ? exact : all, (path) => path);
      return (only && !other && files.source(only)) || [];
    };
    for (const names of concatenationsIn(text, basename(file.path))) {
      const sources = names.flatMap(sourceNamed);
      for (const [at, source] of sources.entries()) {
        const before = sources.slice(0, at).filter((each) => each !== source && !traitsOf(each).holdsKernelText);
        if (before.length > 0 && !prefixes.has(source)) prefixes.set(source, before);
      }
    }
  }
  return prefixes;
}

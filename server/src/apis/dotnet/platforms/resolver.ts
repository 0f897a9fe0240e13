import { type Code, nodesIn } from "../../../languages/csharp/tree";
import { cached } from "../../../model/collections";
import type { Expressions } from "../../../semantics/csharp/expressions";
import { readerOf } from "../../../workspace/dotnet/mentions";
import type { Assembly } from "../../../workspace/dotnet/solution";
import type { Workspace } from "../../../workspace/workspace";
import { declaredAs } from "../usage/declared";
import { callAt, mentionsOf } from "../usage/references";
import type { Reach } from "./reach";

const HELPERS_FOLLOWED = 2;

const known = new WeakMap<Reach, Map<Assembly, boolean>>();

/** Whether the resolver that an assembly sets for its libraries may throw `PlatformNotSupportedException` on a host. */
export function refusesToLoad(assembly: Assembly, reach: Reach, workspace: Workspace): boolean {
  const { solution } = assembly;
  const refuses = (whole: Code | undefined, expressions: Expressions, depth: number): boolean =>
    (whole ? nodesIn(whole) : []).some((code) => {
      if ((code.kind !== "new" && code.kind !== "name") || reach.isDead(code.first, expressions)) return false;
      if (code.kind === "new") return code.type?.at(-1)?.text === "PlatformNotSupportedException";
      const helper = depth < HELPERS_FOLLOWED ? declaredAs(code, expressions) : undefined;
      if (!helper?.member) return false;
      return refuses(helper.expressions.bodyAt(helper.name.offset)?.root, helper.expressions, depth + 1);
    });
  const byAssembly = cached(known, reach, () => new Map());
  return cached(byAssembly, assembly, () =>
    [...mentionsOf("SetDllImportResolver", workspace, (file) => readerOf(file, solution))]
      .filter(({ expressions }) => solution.assemblyOf(expressions.file.file) === assembly)
      .some((mention) => refuses(callAt(mention)?.args[1], mention.expressions, 0)),
  );
}

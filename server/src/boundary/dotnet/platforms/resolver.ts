import { isIdentifier } from "../../../languages/csharp/words";
import { cached } from "../../../model/collections";
import type { Token } from "../../../model/token";
import type { Expressions } from "../../../semantics/csharp/expressions";
import type { Assembly } from "../../../workspace/dotnet/solution";
import type { Workspace } from "../../../workspace/workspace";
import { bodyOf, declaredAs } from "../usage/declared";
import { argumentsAt, mentionsOf, readerOf } from "../usage/references";
import type { Reach } from "./reach";

const HELPERS_FOLLOWED = 2;

const known = new WeakMap<Reach, Map<Assembly, boolean>>();

/** Whether the resolver that an assembly sets for its libraries may throw `PlatformNotSupportedException` on a host. */
export function refusesToLoad(assembly: Assembly, reach: Reach, workspace: Workspace): boolean {
  const { solution } = assembly;
  const refuses = (code: readonly Token[], expressions: Expressions, depth: number): boolean =>
    code.some((token) => {
      if (!isIdentifier(token) || reach.isDead(token, expressions)) return false;
      if (token.text === "PlatformNotSupportedException") return true;
      const helper = depth < HELPERS_FOLLOWED ? declaredAs([token], expressions) : undefined;
      return helper?.member !== undefined && refuses(bodyOf(helper.member.tokens), helper.expressions, depth + 1);
    });
  const byAssembly = cached(known, reach, () => new Map());
  return cached(byAssembly, assembly, () =>
    [...mentionsOf("SetDllImportResolver", workspace, (file) => readerOf(file, solution))]
      .filter(({ expressions }) => solution.assemblyOf(expressions.file.file) === assembly)
      .some((mention) => refuses(argumentsAt(mention)?.[1] ?? [], mention.expressions, 0)),
  );
}

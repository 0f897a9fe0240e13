import { splitList } from "../../expressions/angles";
import type { Twin } from "../../link/twins/choose";
import { insideBrackets } from "../../model/token";
import { namedRecordIn, withoutAliases } from "../../model/types";
import { prototypeKey } from "../../model/unit";
import type { View } from "../../workspace/view";
import type { Workspace } from "../../workspace/workspace";
import type { Caller } from "./callers";

/** The type that a caller's own prototype has where the `.cu` file's function has the crossing type. */
export function twinInPrototype({ parameter }: Caller, hostView: View, workspace: Workspace): Twin | undefined {
  const view = parameter && workspace.view({ ...hostView.compileOptions, prototypes: true });
  const [entry, overload] = view?.unit.entriesNamed(prototypeKey(parameter?.functionName ?? "")) ?? [];
  if (!parameter || !view || !entry || overload) return undefined;
  const { functionName, index } = parameter;
  const { tokens } = entry.item;
  const written = splitList(insideBrackets(tokens, tokens.findIndex(({ text }) => text === functionName) + 1))[index];
  const declaration = written && view.unit.readParameter(written);
  const declarator = declaration?.kind === "declarators" ? declaration.declarators[0] : undefined;
  if (!declarator) return undefined;
  const type = view.semantics.typeOf(declarator.type, view.scopeOf(entry));
  const bare = withoutAliases(type);
  const found = namedRecordIn(bare.kind === "pointer" ? bare.pointee() : type, entry.assumed);
  const named = found && !found.span.file.builtIn ? hostView.counterpartOf(found) : undefined;
  return named && { named, evidence: `passed as argument ${index} of '${functionName}'`, sure: true, proven: true };
}

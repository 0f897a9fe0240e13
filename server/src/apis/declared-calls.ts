import { withDeclaredFunctions } from "../link/calls/declared";
import type { CallModel } from "../link/calls/model";
import type { Dialect } from "../model/syntax";
import type { Workspace } from "../workspace/workspace";

/** An API's calls, with the configuration's `functions` for it. `dialect` is that of its kernels. */
export function callsIn(workspace: Workspace, model: CallModel, dialect: Dialect | undefined): CallModel {
  const { functions = [] } = workspace.flags.project.configuration.written;
  const own = dialect ? "cuda" : "opencl";
  return withDeclaredFunctions(
    model,
    functions.filter(({ api = own }) => api === own),
  );
}

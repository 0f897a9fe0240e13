import * as vscode from "vscode";

interface CheckTask extends vscode.TaskDefinition {
  readonly args?: readonly string[];
}

/** The task "structlens: check", which runs the command line that comes with the extension. */
export function registerTasks(context: vscode.ExtensionContext): vscode.Disposable {
  const taskFor = (definition: CheckTask, scope: vscode.Task["scope"]): vscode.Task => {
    const args = [context.asAbsolutePath("dist/cli.js"), "check", "--format", "msvc", ...(definition.args ?? [])];
    // The editor's own Node serves, so none need be installed.
    const execution = new vscode.ProcessExecution(process.execPath, args, { env: { ELECTRON_RUN_AS_NODE: "1" } });
    return new vscode.Task(
      definition,
      scope ?? vscode.TaskScope.Workspace,
      "check",
      "structlens",
      execution,
      "$structlens",
    );
  };
  return vscode.tasks.registerTaskProvider("structlens", {
    provideTasks: () => vscode.workspace.workspaceFolders?.map((folder) => taskFor({ type: "structlens" }, folder)),
    resolveTask: ({ definition, scope }) => taskFor(definition, scope),
  });
}

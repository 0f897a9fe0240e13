import path from "node:path";
import * as vscode from "vscode";

interface CheckTask extends vscode.TaskDefinition {
  readonly args?: readonly string[];
}

/** The task "structlens: check", which runs the command line that comes with the extension. */
export function registerTasks(context: vscode.ExtensionContext): vscode.Disposable {
  const taskFor = (definition: CheckTask, scope: vscode.Task["scope"]): vscode.Task => {
    const own = definition.args ?? [];
    // The live diagnostics have these problems already, and take them back when they are mended.
    const reports = !vscode.workspace.getConfiguration("structlens").get("diagnostics.enabled");
    const format = reports ? ["--format", "msvc"] : [];
    const args = [context.asAbsolutePath("dist/cli.js"), "check", ...format, ...optionsFromSettings(own), ...own];
    // The editor's own Node serves, so none need be installed.
    const execution = new vscode.ProcessExecution(process.execPath, args, { env: { ELECTRON_RUN_AS_NODE: "1" } });
    const matchers = reports ? ["$structlens"] : [];
    return new vscode.Task(definition, scope ?? vscode.TaskScope.Workspace, "check", "structlens", execution, matchers);
  };
  return vscode.tasks.registerTaskProvider("structlens", {
    provideTasks: () => vscode.workspace.workspaceFolders?.map((folder) => taskFor({ type: "structlens" }, folder)),
    resolveTask: ({ definition, scope }) => taskFor(definition, scope),
  });
}

/** A task that names a side's targets itself does not get the settings' as well. */
function optionsFromSettings(own: readonly string[]): string[] {
  const listed = (name: string): string[] => vscode.workspace.getConfiguration("structlens").get(name, []);
  const targets = (option: string, name: string): string[] =>
    own.some((word) => word.split("=")[0] === option) ? [] : listed(name).flatMap((target) => [option, target]);
  const base = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath ?? "";
  const folders = listed("includePaths").map((each) => path.resolve(base, each.replace(/^\$\{workspaceFolder\}/, ".")));
  return [
    ...targets("--host", "hosts"),
    ...targets("--device", "devices"),
    ...listed("defines").flatMap((define) => ["-D", define]),
    ...folders.flatMap((folder) => ["-I", folder]),
  ];
}

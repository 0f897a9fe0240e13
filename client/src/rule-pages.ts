import * as vscode from "vscode";

const COMMAND = "structlens.showRule";

/** The server links a diagnostic to the file of its rule's page, which would open as text. */
export function linkToPreview(diagnostic: vscode.Diagnostic): vscode.Diagnostic {
  const { code } = diagnostic;
  if (typeof code === "object") {
    const target = vscode.Uri.from({ scheme: "command", path: COMMAND, query: JSON.stringify([code.value]) });
    diagnostic.code = { value: code.value, target };
  }
  return diagnostic;
}

export function registerRulePages({ extensionUri }: vscode.ExtensionContext): vscode.Disposable {
  return vscode.commands.registerCommand(COMMAND, (code: string) =>
    vscode.commands.executeCommand("markdown.showPreview", vscode.Uri.joinPath(extensionUri, `docs/rules/${code}.md`)),
  );
}

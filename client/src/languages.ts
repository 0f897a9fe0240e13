import type * as vscode from "vscode";

export const LANGUAGES: readonly string[] = ["c", "cpp", "opencl", "cuda-cpp", "csharp"];

export function isOurs(editor: vscode.TextEditor | undefined): editor is vscode.TextEditor {
  const document = editor?.document;
  return (
    document !== undefined && LANGUAGES.includes(document.languageId) && /^(file|untitled)$/.test(document.uri.scheme)
  );
}

import type * as vscode from "vscode";
import { activationEvents } from "../../package.json";

/** The editor's ids of the languages that start the extension. */
export const LANGUAGES: readonly string[] = activationEvents.flatMap(
  (event) => /^onLanguage:(.+)/.exec(event)?.[1] ?? [],
);

export function isOurs(editor: vscode.TextEditor | undefined): editor is vscode.TextEditor {
  const document = editor?.document;
  return (
    document !== undefined && LANGUAGES.includes(document.languageId) && /^(file|untitled)$/.test(document.uri.scheme)
  );
}

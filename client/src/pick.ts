import * as vscode from "vscode";
import type { PickParams } from "../../server/src/lsp/protocol";

/** Asks the server's question. Gives the index of the item that was picked, or what was typed in place of one. */
export async function pick({ title, items, prompt }: PickParams): Promise<number | string | null> {
  const listed = items.map((item, index) => ({ ...item, index }));
  const other = { label: "$(edit) Something else...", alwaysShow: true, index: -1 };
  const placeHolder = "The answer is written to structlens.json";
  const picked = await vscode.window.showQuickPick([...listed, other], {
    title,
    placeHolder,
    matchOnDescription: true,
  });
  if (picked !== other) return picked?.index ?? null;
  return (await vscode.window.showInputBox({ title, prompt })) ?? null;
}

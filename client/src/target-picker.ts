import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { TARGETS, type TargetInfo } from "../../server/src/lsp/protocol";
import { isOurs } from "./languages";

const SIDES = [
  { side: "host", setting: "hosts", heading: "Hosts" },
  { side: "device", setting: "devices", heading: "Devices" },
] as const;

const chosen = (setting: string): string[] => vscode.workspace.getConfiguration("structlens").get(setting, []);

/** The status-bar item that shows the targets, and the list behind it. The choice is kept in the settings. */
export class TargetPicker implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("structlens.targets", vscode.StatusBarAlignment.Right);
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor(() => this.update()),
    vscode.workspace.onDidOpenTextDocument(() => this.update()),
    vscode.workspace.onDidChangeConfiguration(() => this.update()),
  ];

  constructor(private readonly client: LanguageClient) {
    this.item.name = "structlens targets";
    this.item.command = "structlens.pickTargets";
    this.update();
  }

  async pick(): Promise<void> {
    const targets = await this.client.sendRequest(TARGETS);
    const items = SIDES.flatMap(({ side, setting, heading }): (vscode.QuickPickItem & { target?: TargetInfo })[] => [
      { label: heading, kind: vscode.QuickPickItemKind.Separator },
      ...targets
        .filter((target) => target.side === side)
        .map((target) => ({
          target,
          label: target.name,
          description: target.description,
          picked: chosen(setting).length > 0 ? chosen(setting).includes(target.name) : target.isDefault,
        })),
    ]);
    const picked = await vscode.window.showQuickPick(items, {
      canPickMany: true,
      matchOnDescription: true,
      title: "structlens: targets to lay out and check",
      placeHolder: "A side with nothing ticked gets its defaults",
    });
    for (const { side, setting } of picked ? SIDES : []) {
      const names = picked?.flatMap(({ target }) => (target?.side === side ? target.name : [])) ?? [];
      const defaults = targets.filter((target) => target.side === side && target.isDefault).map(({ name }) => name);
      await save(setting, names.join() === defaults.join() ? [] : names);
    }
  }

  dispose(): void {
    for (const each of [this.item, ...this.listeners]) each.dispose();
  }

  private update(): void {
    const names = SIDES.flatMap(({ setting }) => chosen(setting));
    const summary = names.length > 2 ? `${names[0]} +${names.length - 1}` : names.join(", ");
    this.item.text = `$(symbol-struct) ${summary || "Default targets"}`;
    const lines = SIDES.map(({ setting, heading }) => `${heading}: ${chosen(setting).join(", ") || "the defaults"}`);
    this.item.tooltip = ["structlens: choose targets", ...lines].join("\n");
    if (isOurs(vscode.window.activeTextEditor)) this.item.show();
    else this.item.hide();
  }
}

/** In the workspace's settings if there is one, and there the defaults are spelled out only to override the user's. */
async function save(setting: string, names: readonly string[]): Promise<void> {
  if (names.join() === chosen(setting).join()) return;
  const settings = vscode.workspace.getConfiguration("structlens");
  const isGlobal = vscode.workspace.workspaceFolders === undefined;
  const overrides = !isGlobal && settings.inspect(setting)?.globalValue !== undefined;
  await settings.update(setting, names.length > 0 || overrides ? names : undefined, isGlobal);
}

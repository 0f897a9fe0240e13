import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { TargetInfo } from "../../server/src/ide/targets-in-force";
import { TARGETS } from "../../server/src/lsp/protocol";
import { countOf } from "../../server/src/model/text";
import { isOurs } from "./languages";

const SIDES = [
  { side: "host", setting: "hosts", heading: "Hosts" },
  { side: "device", setting: "devices", heading: "Devices" },
] as const;
const ORIGINS = { settings: "settings", configuration: "structlens.json", default: "defaults" };

const namesOf = (targets: readonly TargetInfo[]): string[] => targets.map(({ name }) => name);

/** A side's targets that are in force, and where they come from. */
function inForce(targets: readonly TargetInfo[], side: TargetInfo["side"]): { names: string[]; origin: string } {
  const chosen = targets.filter((target) => target.side === side && target.chosenBy);
  return { names: namesOf(chosen), origin: ORIGINS[chosen[0]?.chosenBy ?? "default"] };
}

/** The status-bar item that shows the targets in force, and the list behind it. A choice is kept in the settings. */
export class TargetPicker implements vscode.Disposable {
  private readonly item = vscode.window.createStatusBarItem("structlens.targets", vscode.StatusBarAlignment.Right, 1);
  private readonly listeners = [
    vscode.window.onDidChangeActiveTextEditor(() => this.showIfWanted()),
    vscode.workspace.onDidOpenTextDocument(() => this.showIfWanted()),
  ];

  constructor(private readonly client: LanguageClient) {
    this.item.name = "structlens targets";
    this.item.command = "structlens.pickTargets";
  }

  async refresh(): Promise<void> {
    const targets = await this.client.sendRequest(TARGETS);
    const sides = SIDES.map((each) => ({ ...each, ...inForce(targets, each.side) }));
    const parts = sides
      .filter(({ origin }) => origin !== ORIGINS.default)
      .map(
        ({ names, side, origin }) => `${names.length > 2 ? countOf(names.length, side) : names.join(", ")} (${origin})`,
      );
    this.item.text = `$(symbol-struct) ${parts.join(", ") || "Default targets"}`;
    const lines = sides.map(({ heading, names, origin }) => `${heading} (${origin}): ${names.join(", ")}`);
    this.item.tooltip = ["structlens: choose targets", ...lines].join("\n");
    this.showIfWanted();
  }

  async pick(): Promise<void> {
    const targets = await this.client.sendRequest(TARGETS);
    const items = SIDES.flatMap(({ side, heading }): (vscode.QuickPickItem & { target?: TargetInfo })[] => [
      { label: `${heading} (${inForce(targets, side).origin})`, kind: vscode.QuickPickItemKind.Separator },
      ...targets
        .filter((target) => target.side === side)
        .map((target) => ({
          target,
          label: target.name,
          description: target.description + (target.isConfigured ? " · in structlens.json" : ""),
          picked: target.chosenBy !== undefined,
        })),
    ]);
    const picked = await vscode.window.showQuickPick(items, {
      canPickMany: true,
      matchOnDescription: true,
      title: "structlens: targets to lay out and check",
      placeHolder: "Your choice is a setting, and wins over structlens.json",
    });
    if (!picked) return;
    for (const { side, setting } of SIDES) {
      const own = targets.filter((target) => target.side === side);
      const names = namesOf(own.filter((target) => picked.some((item) => item.target === target)));
      const configured = own.filter(({ isConfigured }) => isConfigured);
      const unaided = namesOf(configured.length > 0 ? configured : own.filter(({ isDefault }) => isDefault));
      await save(setting, names.join() === unaided.join() ? [] : names);
    }
  }

  dispose(): void {
    for (const each of [this.item, ...this.listeners]) each.dispose();
  }

  private showIfWanted(): void {
    if (this.item.text && isOurs(vscode.window.activeTextEditor)) this.item.show();
    else this.item.hide();
  }
}

/** In the workspace's settings if there is one, and there an empty list is spelled out only to override the user's. */
async function save(setting: string, names: readonly string[]): Promise<void> {
  const settings = vscode.workspace.getConfiguration("structlens");
  if (names.join() === String(settings.get(setting, []))) return;
  const isGlobal = vscode.workspace.workspaceFolders === undefined;
  const overrides = !isGlobal && settings.inspect(setting)?.globalValue !== undefined;
  await settings.update(setting, names.length > 0 || overrides ? names : undefined, isGlobal);
}

import * as vscode from "vscode";
import { LanguageClient, type StaticFeature, TransportKind } from "vscode-languageclient/node";
import { LANGUAGES } from "./languages";
import { LayoutPanel } from "./layout-panel";
import { TargetPicker } from "./target-picker";
import { registerTasks } from "./tasks";

/** Asks the server to say when a check has ended, which is when the layout view may have news. */
const WANTS_CHECKED: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { ...capabilities.experimental, structlensChecked: true };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

let client: LanguageClient | undefined;

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const started = new LanguageClient(
    "structlens",
    { module: context.asAbsolutePath("dist/server.js"), transport: TransportKind.stdio },
    {
      documentSelector: [
        ...LANGUAGES.flatMap((language) => ["file", "untitled"].map((scheme) => ({ language, scheme }))),
        { scheme: "file", pattern: "**/structlens.json" },
      ],
      initializationOptions: () => vscode.workspace.getConfiguration("structlens"),
    },
  );
  client = started;
  started.registerFeature(WANTS_CHECKED);
  const panel = new LayoutPanel(started, context);
  const picker = new TargetPicker(started);
  context.subscriptions.push(
    panel,
    picker,
    registerTasks(context),
    vscode.commands.registerCommand("structlens.showLayout", () => panel.show()),
    vscode.commands.registerCommand("structlens.pickTargets", () => picker.pick()),
    vscode.commands.registerCommand("structlens.restart", () => started.restart()),
  );
  await started.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}

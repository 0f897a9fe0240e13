import * as vscode from "vscode";
import { LanguageClient, type StaticFeature, TransportKind } from "vscode-languageclient/node";
import { DECIDE_COMMAND } from "../../server/src/lsp/messages";
import { CHECKED, PICK } from "../../server/src/lsp/protocol";
import { LANGUAGES } from "./languages";
import { LayoutPanel } from "./layout-panel";
import { OverviewView } from "./overview-view";
import { pick } from "./pick";
import { linkToPreview, registerRulePages } from "./rule-pages";
import { TargetPicker } from "./target-picker";
import { registerTasks } from "./tasks";

/** Has the server say when a check has ended, and put its questions as lists to pick from. */
const OUR_ADDITIONS: StaticFeature = {
  fillClientCapabilities(capabilities) {
    capabilities.experimental = { ...capabilities.experimental, structlensChecked: true, structlensPick: true };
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
      markdown: { isTrusted: { enabledCommands: [DECIDE_COMMAND] } },
      middleware: { handleDiagnostics: (uri, diagnostics, next) => next(uri, diagnostics.map(linkToPreview)) },
    },
  );
  client = started;
  started.registerFeature(OUR_ADDITIONS);
  const panel = new LayoutPanel(started, context);
  const picker = new TargetPicker(started);
  const overview = new OverviewView(started);
  const refresh = (): void => {
    panel.refresh();
    // A request fails when the server restarts, and that brings another check.
    for (const each of [picker, overview]) each.refresh().catch(() => {});
  };
  context.subscriptions.push(
    panel,
    picker,
    overview,
    started.onNotification(CHECKED, refresh),
    started.onRequest(PICK, pick),
    registerRulePages(context),
    registerTasks(context),
    vscode.commands.registerCommand("structlens.showLayout", () => panel.show()),
    vscode.commands.registerCommand("structlens.pickTargets", () => picker.pick()),
    vscode.commands.registerCommand("structlens.restart", () => started.restart()),
  );
  vscode.commands.executeCommand("setContext", "structlens.isActive", true);
  await started.start();
  // The first check of a large project takes a while.
  picker.refresh().catch(() => {});
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { Picture, Place } from "../../server/src/display/picture-data";
import { picturePage, readPageAssets } from "../../server/src/display/picture-page";
import { LAYOUT } from "../../server/src/lsp/protocol";
import { isOurs } from "./languages";
import type { FromView, ToView } from "./view/messages";

const VIEW_TYPE = "structlens.layout";
const FOLLOW_DELAY_MS = 80;

/** A place in a text, which moves with the edits before it. */
interface Anchor {
  readonly document: vscode.TextDocument;
  offset: number;
}

/** The layout view. It shows the type under the cursor, and stays on the last one while the cursor is on none. */
export class LayoutPanel implements vscode.Disposable {
  private panel: vscode.WebviewPanel | undefined;
  private picture: Picture | undefined;
  private cursor: Anchor | undefined;
  private shown: Anchor | undefined;
  private sentTo: vscode.Location | undefined;
  private column: vscode.ViewColumn | undefined;
  private timer: NodeJS.Timeout | undefined;
  private request: vscode.CancellationTokenSource | undefined;
  private readonly listeners: vscode.Disposable[];

  constructor(
    private readonly client: LanguageClient,
    private readonly context: vscode.ExtensionContext,
  ) {
    this.listeners = [
      vscode.window.onDidChangeTextEditorSelection(({ textEditor }) => this.follow(textEditor)),
      vscode.window.onDidChangeActiveTextEditor((editor) => this.follow(editor)),
      vscode.workspace.onDidChangeTextDocument((event) => this.shift(event)),
      vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, {
        deserializeWebviewPanel: (panel, saved: Place | undefined) => this.restore(panel, saved),
      }),
    ];
  }

  show(): void {
    const editor = vscode.window.activeTextEditor;
    // The second call is how the keyboard gets into the view.
    if (this.panel) this.panel.reveal();
    else
      this.adopt(
        vscode.window.createWebviewPanel(VIEW_TYPE, "Struct Layout", {
          viewColumn: vscode.ViewColumn.Beside,
          preserveFocus: true,
        }),
      );
    this.follow(editor);
  }

  dispose(): void {
    clearTimeout(this.timer);
    for (const each of [this.panel, ...this.listeners]) each?.dispose();
  }

  /** After the window is reloaded. `saved` is the place that the view was showing. */
  private async restore(panel: vscode.WebviewPanel, saved: Place | undefined): Promise<void> {
    // A view in a hidden tab is restored late, and the user may have opened another by then.
    this.panel?.dispose();
    this.adopt(panel);
    this.follow(vscode.window.activeTextEditor);
    if (!saved) return;
    try {
      const document = await vscode.workspace.openTextDocument(vscode.Uri.parse(saved.uri));
      this.shown ??= { document, offset: document.offsetAt(new vscode.Position(saved.line - 1, saved.column - 1)) };
      this.refresh();
    } catch {
      // The file is gone, so the view waits for the cursor.
    }
  }

  private adopt(panel: vscode.WebviewPanel): void {
    this.panel = panel;
    panel.webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [] };
    panel.iconPath = vscode.Uri.joinPath(this.context.extensionUri, "client/icon.png");
    panel.webview.html = picturePage("Struct Layout", [], readPageAssets(this.context.asAbsolutePath("dist")));
    panel.webview.onDidReceiveMessage((message: FromView) =>
      message.kind === "go" ? this.go(message.place) : this.post(),
    );
    panel.onDidDispose(() => {
      this.panel = undefined;
      this.picture = undefined;
    });
  }

  private follow(editor: vscode.TextEditor | undefined): void {
    if (!isOurs(editor)) return;
    const { document, selection, viewColumn } = editor;
    // A click in the view moves the cursor, which must not then change the view.
    const isOurMove =
      this.sentTo?.uri.toString() === document.uri.toString() && this.sentTo.range.start.isEqual(selection.active);
    this.cursor = isOurMove ? undefined : { document, offset: document.offsetAt(selection.active) };
    this.column = viewColumn ?? this.column;
    this.refresh();
  }

  private shift({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    for (const anchor of new Set([this.cursor, this.shown])) {
      if (anchor?.document !== document) continue;
      for (const { rangeOffset, rangeLength, text } of contentChanges) {
        if (rangeOffset < anchor.offset)
          anchor.offset = Math.max(anchor.offset - rangeLength, rangeOffset) + text.length;
      }
    }
  }

  refresh(): void {
    clearTimeout(this.timer);
    // A request fails when the text moves on or the server restarts, and either brings another.
    if (this.panel) this.timer = setTimeout(() => this.update().catch(() => {}), FOLLOW_DELAY_MS);
  }

  private async update(): Promise<void> {
    this.request?.cancel();
    this.request = new vscode.CancellationTokenSource();
    const { token } = this.request;
    let picture: Picture | null = null;
    for (const anchor of new Set([this.cursor, this.shown])) {
      if (!anchor || anchor.document.isClosed) continue;
      const { document, offset } = anchor;
      const params = this.client.code2ProtocolConverter.asTextDocumentPositionParams(
        document,
        document.positionAt(offset),
      );
      picture = await this.client.sendRequest(LAYOUT, params, token);
      if (token.isCancellationRequested) return;
      if (!picture) continue;
      this.shown = anchor;
      break;
    }
    if (JSON.stringify(picture ?? undefined) === JSON.stringify(this.picture)) return;
    this.picture = picture ?? undefined;
    this.post();
  }

  private post(): void {
    const { picture, shown } = this;
    const at = shown?.document.positionAt(shown.offset);
    const place = shown &&
      at && { uri: shown.document.uri.toString(), label: "", line: at.line + 1, column: at.character + 1 };
    this.panel?.webview.postMessage({ picture, place } satisfies ToView);
  }

  private async go({ uri, line, column }: Place): Promise<void> {
    const at = new vscode.Position(line - 1, column - 1);
    this.sentTo = new vscode.Location(vscode.Uri.parse(uri), at);
    const isShowing = ({ document }: vscode.TextEditor): boolean =>
      document.uri.toString() === vscode.Uri.parse(uri).toString();
    const viewColumn = vscode.window.visibleTextEditors.find(isShowing)?.viewColumn ?? this.column;
    await vscode.window.showTextDocument(vscode.Uri.parse(uri), { viewColumn, selection: new vscode.Range(at, at) });
  }
}

import path from "node:path";
import type { Worker } from "node:worker_threads";
import {
  type CancellationToken,
  type ClientCapabilities,
  CodeActionKind,
  type Connection,
  DidChangeConfigurationNotification,
  DidChangeWatchedFilesNotification,
  ErrorCodes,
  type InitializeParams,
  type InitializeResult,
  type Location,
  MessageType,
  ResponseError,
  ShowMessageNotification,
  TextDocumentSyncKind,
  TextDocuments,
  type WorkDoneProgressServerReporter,
} from "vscode-languageserver";
import { createConnection } from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { version } from "../../../package.json";
import { Decider } from "./decider";
import { Engines, type ServerEvent } from "./engines";
import { DECIDE_COMMAND, HOVER, type Question, REVEAL_COMMAND, TELL_COMMAND } from "./messages";
import { CHECKED, LAYOUT, OVERVIEW, TARGETS } from "./protocol";

const SECTION = "structlens";

export function serve(hoverer: Worker): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  documents.listen(connection);
  connection.onInitialize((params) => new Server(connection, documents, params, hoverer).result());
  connection.listen();
}

/** Speaks the protocol, and leaves all analysis to other threads, so that it is never too busy to listen. */
class Server {
  private readonly capabilities: ClientCapabilities;
  private readonly engines: Engines;
  private folders: string[];
  private progress: Promise<WorkDoneProgressServerReporter | undefined> | undefined;
  private readonly complaints = new Set<string>();

  constructor(
    private readonly connection: Connection,
    documents: TextDocuments<TextDocument>,
    private readonly params: InitializeParams,
    hoverer: Worker,
  ) {
    const { capabilities, workspaceFolders, rootUri, initializationOptions } = params;
    this.capabilities = capabilities;
    const setup = { capabilities, packageDirectory: path.join(__dirname, "..") };
    this.engines = new Engines(hoverer, setup, (event) => this.report(event));
    this.folders = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    this.engines.tell({ kind: "settings", settings: initializationOptions?.[SECTION] ?? initializationOptions });
    connection.onInitialized(() => this.start());
    this.followFiles(documents);
    this.answerRequests(new Decider(connection, documents, this.engines, capabilities));
  }

  result(): InitializeResult {
    const { textDocument } = this.capabilities;
    const codeActionKinds = [CodeActionKind.QuickFix, CodeActionKind.RefactorRewrite];
    return {
      serverInfo: { name: "structlens", version },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        hoverProvider: true,
        inlayHintProvider: true,
        codeLensProvider: {},
        // Any other client takes only commands for actions.
        ...(textDocument?.codeAction?.codeActionLiteralSupport && { codeActionProvider: { codeActionKinds } }),
        executeCommandProvider: { commands: [DECIDE_COMMAND, REVEAL_COMMAND, TELL_COMMAND] },
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  }

  private start(): void {
    const { connection, engines } = this;
    const { workspace } = this.capabilities;
    engines.tell({ kind: "folders", uris: this.folders });
    if (workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        const kept = this.folders.filter((uri) => !removed.some((folder) => folder.uri === uri));
        this.folders = [...kept, ...added.map(({ uri }) => uri)];
        engines.tell({ kind: "folders", uris: this.folders });
      });
    }
    if (workspace?.didChangeConfiguration?.dynamicRegistration)
      this.logFailure(connection.client.register(DidChangeConfigurationNotification.type, { section: SECTION }));
    // An include can name a file of any extension.
    if (this.hearsOfDisk)
      this.logFailure(
        connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: "**/*" }] }),
      );
    connection.onDidChangeConfiguration(({ settings }) => this.logFailure(this.configure(settings?.[SECTION])));
    if (workspace?.configuration) this.logFailure(this.configure(undefined));
  }

  private get hearsOfDisk(): boolean {
    return this.capabilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;
  }

  private async configure(pushed: unknown): Promise<void> {
    const canAsk = this.capabilities.workspace?.configuration;
    const settings = pushed ?? (canAsk ? await this.connection.workspace.getConfiguration(SECTION) : undefined);
    if (settings !== undefined && settings !== null) this.engines.tell({ kind: "settings", settings });
  }

  private followFiles(documents: TextDocuments<TextDocument>): void {
    const { engines } = this;
    const tell = ({ uri, languageId, version }: TextDocument, text: string | undefined): void =>
      engines.tell({ kind: "document", uri, languageId, version, text });
    documents.onDidChangeContent(({ document }) => tell(document, document.getText()));
    documents.onDidClose(({ document }) => tell(document, undefined));
    // A client that watches nothing may have missed anything.
    const lookAtDisk = (): void => (this.hearsOfDisk ? undefined : engines.tell({ kind: "disk", events: undefined }));
    documents.onDidSave(lookAtDisk);
    documents.onDidOpen(lookAtDisk);
    this.connection.onDidChangeWatchedFiles(({ changes }) => engines.tell({ kind: "disk", events: changes }));
  }

  private answerRequests(decider: Decider): void {
    const { connection, engines } = this;
    let isShutDown = false;
    connection.onShutdown(() => {
      isShutDown = true;
    });
    const ask =
      (method: string) =>
      (params: Question["params"], token: CancellationToken): Promise<never> =>
        isShutDown
          ? Promise.reject(new ResponseError(ErrorCodes.InvalidRequest, "The server is shut down."))
          : engines.ask(method, params, token);
    connection.onHover(ask(HOVER));
    connection.languages.inlayHint.on(ask("textDocument/inlayHint"));
    connection.onCodeLens(ask("textDocument/codeLens"));
    connection.onCodeAction(ask("textDocument/codeAction"));
    connection.onRequest(LAYOUT, ask(LAYOUT.method));
    connection.onRequest(TARGETS, (token) => ask(TARGETS.method)(undefined, token));
    connection.onRequest(OVERVIEW, (token) => ask(OVERVIEW.method)(undefined, token));
    connection.onExecuteCommand(async ({ command, arguments: [argument] = [] }) => {
      if (command === REVEAL_COMMAND && argument) await this.reveal(argument);
      if (command === TELL_COMMAND && argument) await this.show(MessageType.Info, argument);
      if (command === DECIDE_COMMAND && argument)
        await decider.decide(argument).catch(({ message }: Error) => this.show(MessageType.Warning, message));
      return null;
    });
  }

  private async reveal({ uri, range }: Location): Promise<void> {
    const { connection } = this;
    if (this.capabilities.window?.showDocument?.support)
      await connection.window.showDocument({ uri, selection: range, takeFocus: true });
    else await this.show(MessageType.Info, `See line ${range.start.line + 1} of ${uri}`);
  }

  private report(event: ServerEvent): void {
    const { connection } = this;
    const { workspace } = this.capabilities;
    switch (event.kind) {
      case "diagnostics":
        this.logFailure(connection.sendDiagnostics(event.params));
        return;
      case "refresh":
        if (workspace?.inlayHint?.refreshSupport) this.logFailure(connection.languages.inlayHint.refresh());
        if (workspace?.codeLens?.refreshSupport) this.logFailure(connection.sendRequest("workspace/codeLens/refresh"));
        return;
      case "checked":
        // Some editors show a notification that they do not know as an error.
        if (this.params.capabilities.experimental?.structlensChecked)
          this.logFailure(connection.sendNotification(CHECKED));
        return;
      case "progress":
        this.showProgress(event.message);
        return;
      case "complaint":
        if (!this.complaints.has(event.message)) this.logFailure(this.show(MessageType.Warning, event.message));
        this.complaints.add(event.message);
        return;
      case "log":
        connection.console.error(event.message);
        return;
    }
  }

  private showProgress(message: string | undefined): void {
    const begin = async (): Promise<WorkDoneProgressServerReporter> => {
      const reporter = await this.connection.window.createWorkDoneProgress();
      reporter.begin("structlens");
      return reporter;
    };
    if (message !== undefined) this.progress ??= begin().catch(() => undefined);
    this.progress?.then((reporter) => (message === undefined ? reporter?.done() : reporter?.report(message)));
    if (message === undefined) this.progress = undefined;
  }

  private show(type: MessageType, message: string): Promise<void> {
    return this.connection.sendNotification(ShowMessageNotification.type, { type, message: `structlens: ${message}` });
  }

  /** A client that refuses a request of ours loses that feature, not the server. */
  private logFailure(sent: Promise<unknown>): void {
    sent.catch((error: Error) => this.connection.console.warn(error.message));
  }
}

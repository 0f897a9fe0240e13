import type { MessagePort } from "node:worker_threads";
import type { ClientCapabilities, TextDocumentPositionParams } from "vscode-languageserver-protocol";
import type { OpenFile } from "../ide/open-file";
import type { OpenFiles } from "../ide/open-files";
import { Session } from "../ide/session";
import type { Service } from "../service";
import { hoverIn } from "./answers";
import { applyChange } from "./changes";
import { type FromEngine, faultReport, PASSED, type Question, type ToEngine } from "./messages";
import type { Places } from "./places";

/** Time enough for an editor to name its open file. */
const HEAD_START_MS = 30;
const FILES_PREPARED = 3;

/**
 * Answers hovers in a large project while its check is out of date. It reads only what the open files need, and takes
 * twins and build options from a digest of the last check.
 */
export class HoverEngine {
  private readonly session: Session;
  /** The files that were last opened or edited, the latest last. */
  private recent: string[] = [];
  private preparation: NodeJS.Immediate | undefined;
  private hasStarted = false;

  constructor(
    private readonly port: MessagePort,
    service: Service,
    files: OpenFiles,
    private readonly places: Places,
    private readonly capabilities: ClientCapabilities,
  ) {
    // The other engine hears of the same settings, and complains of them.
    this.session = new Session(service, files, { pause() {}, complain() {} });
    port.on("message", (message: ToEngine) => this.receive(message));
    setTimeout(() => this.endHeadStart(), HEAD_START_MS);
  }

  private receive(message: ToEngine): void {
    if (message.kind === "cancel") return;
    if (message.kind === "question") {
      this.send({ kind: "answer", id: message.id, result: this.answer(message) });
      this.endHeadStart();
      return;
    }
    this.quietly(() =>
      message.kind === "digests" ? this.session.take(message.digests) : applyChange(message, this.session, this.places),
    );
    if (message.kind === "document") {
      const others = this.recent.filter((uri) => uri !== message.uri);
      this.recent = message.text === undefined ? others : [...others, message.uri].slice(-FILES_PREPARED);
    }
    this.prepare([...this.recent]);
  }

  private endHeadStart(): void {
    if (this.hasStarted) return;
    this.hasStarted = true;
    this.send({ kind: "started" });
  }

  private answer(question: Question): unknown {
    const params = question.params as TextDocumentPositionParams;
    try {
      const open = this.ownFile(params.textDocument.uri);
      return open ? hoverIn(open, params, this.places, this.capabilities) : PASSED;
    } catch (error) {
      this.send(faultReport(error));
      return PASSED;
    }
  }

  /** Reads files ahead of their next hover, with room for questions in between. */
  private prepare(uris: string[]): void {
    clearImmediate(this.preparation);
    const uri = uris.pop();
    if (uri === undefined) return;
    this.preparation = setImmediate(() => {
      this.quietly(() => {
        const open = this.ownFile(uri);
        open?.inspectors({ file: open.file, offset: 0, length: open.file.text.length });
      });
      this.prepare(uris);
    });
  }

  /** Undefined where the other engine's answer is worth the wait. */
  private ownFile(uri: string): OpenFile | undefined {
    const open = this.session.file(this.places.pathOf(uri));
    if (!open || open.project.isSmall(this.session.files)) return undefined;
    return open.project.digest?.readWithStrings.has(open.file.path) ? undefined : open;
  }

  /** Files may go while they are read. A fault that lasts comes up again in the next hover, and is reported then. */
  private quietly(action: () => void): void {
    try {
      action();
    } catch {
      this.session.startOver();
    }
  }

  private send(message: FromEngine): void {
    this.port.postMessage(message);
  }
}

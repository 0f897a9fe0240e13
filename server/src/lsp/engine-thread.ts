import type { Worker } from "node:worker_threads";
import { type CancellationToken, ErrorCodes, LSPErrorCodes, ResponseError } from "vscode-languageserver";
import type { EngineSetup, FromEngine, News, Question, Role, ToEngine } from "./messages";
import { startWorker } from "./workers";

export type EngineEvent = Exclude<FromEngine, { id: number }>;

export const TEXT_HAS_CHANGED = "The text has changed.";

const MOST_RESTARTS = 3;

/** An analysing thread as the protocol's side sees it. If it dies, of a full heap say, another takes its place. */
export class EngineThread {
  /** How many changes the present thread has been told of. */
  changeCount = 0;
  private worker: Worker | undefined;
  private early: ToEngine[] | undefined = [];
  private restarts = 0;
  private lastId = 0;
  private readonly asked = new Map<number, { resolve: (result: never) => void; reject: (error: Error) => void }>();
  /** The files that have diagnostics, which a new thread would not know to take back. */
  private readonly marked = new Set<string>();
  /** All that a new thread has to be told. */
  private readonly state = new Map<string, News>();

  constructor(
    private readonly role: Role,
    private readonly setup: EngineSetup,
    private readonly onEvent: (event: EngineEvent) => void,
  ) {}

  /** Until then, what it is told and asked is kept for it. `worker` is one that has been loading meanwhile. */
  start(worker = startWorker(this.role)): void {
    this.adopt(worker.threadId < 0 ? startWorker(this.role) : worker);
    const early = this.early ?? [];
    this.early = undefined;
    for (const message of early) this.post(message);
  }

  tell(change: News): void {
    if (change.kind === "document" && change.text === undefined) this.state.delete(change.uri);
    else if (change.kind !== "disk" && change.kind !== "digests")
      this.state.set(change.kind === "document" ? change.uri : change.kind, change);
    this.changeCount++;
    this.post(change);
  }

  ask<Result>(method: string, params: Question["params"], token: CancellationToken): Promise<Result> {
    const id = ++this.lastId;
    return new Promise((resolve, reject) => {
      const cancel = (): void => {
        this.post({ kind: "cancel", id });
        this.fail(id, LSPErrorCodes.RequestCancelled, "The request was cancelled.");
      };
      this.asked.set(id, { resolve, reject });
      if (!this.worker && !this.early) this.fail(id, LSPErrorCodes.RequestFailed, "The analysis has stopped.");
      else if (token.isCancellationRequested) cancel();
      else {
        token.onCancellationRequested(cancel);
        this.post({ kind: "question", id, method, params });
      }
    });
  }

  private post(message: ToEngine): void {
    this.early?.push(message);
    this.worker?.postMessage(message);
  }

  private adopt(worker: Worker): void {
    this.worker = worker;
    worker.postMessage(this.setup);
    worker.on("message", (message: FromEngine) => {
      if (message.kind === "failure") this.fail(message.id, ErrorCodes.InternalError, message.message);
      else if (message.kind === "overtaken") this.fail(message.id, LSPErrorCodes.ContentModified, TEXT_HAS_CHANGED);
      else if (message.kind === "answer") {
        this.asked.get(message.id)?.resolve(message.result as never);
        this.asked.delete(message.id);
      } else {
        if (message.kind === "diagnostics")
          this.marked[message.params.diagnostics.length > 0 ? "add" : "delete"](message.params.uri);
        this.onEvent(message);
      }
    });
    worker.on("error", ({ message }) => {
      for (const id of this.asked.keys()) this.fail(id, ErrorCodes.InternalError, message);
      this.worker = undefined;
      for (const uri of this.marked) this.onEvent({ kind: "diagnostics", params: { uri, diagnostics: [] } });
      this.marked.clear();
      this.onEvent({ kind: "progress", message: undefined });
      this.onEvent({ kind: "state", changeCount: 0, isChecked: false });
      if (++this.restarts <= MOST_RESTARTS) {
        this.onEvent({ kind: "log", message: `The analysis stopped, and starts again: ${message}` });
        this.restart();
      } else this.onEvent({ kind: "complaint", message: `The analysis has stopped: ${message}` });
    });
  }

  private restart(): void {
    this.adopt(startWorker(this.role));
    this.changeCount = this.state.size;
    for (const change of this.state.values()) this.post(change);
  }

  private fail(id: number, code: number, message: string): void {
    this.asked.get(id)?.reject(new ResponseError(code, message));
    this.asked.delete(id);
  }
}

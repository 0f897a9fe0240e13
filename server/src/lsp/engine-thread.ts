import path from "node:path";
import { Worker } from "node:worker_threads";
import { type CancellationToken, ErrorCodes, LSPErrorCodes, ResponseError } from "vscode-languageserver";
import type { Change, EngineSetup, FromEngine, Question, ToEngine } from "./messages";

export type EngineEvent = Exclude<FromEngine, { id: number }>;

const MOST_RESTARTS = 3;

/** The analysing thread as the protocol's side sees it. If it dies, of a full heap say, another takes its place. */
export class EngineThread {
  private worker: Worker | undefined;
  private restarts = 0;
  private lastId = 0;
  private readonly asked = new Map<number, { resolve: (result: never) => void; reject: (error: Error) => void }>();
  /** The files that have diagnostics, which a new thread would not know to take back. */
  private readonly marked = new Set<string>();
  /** All that a new thread has to be told. */
  private readonly state = new Map<string, Change>();

  constructor(
    private readonly setup: EngineSetup,
    private readonly onEvent: (event: EngineEvent) => void,
  ) {
    this.start();
  }

  tell(change: Change): void {
    if (change.kind === "document" && change.text === undefined) this.state.delete(change.uri);
    else if (change.kind !== "disk") this.state.set(change.kind === "document" ? change.uri : change.kind, change);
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
      if (!this.worker) this.fail(id, LSPErrorCodes.RequestFailed, "The analysis has stopped.");
      else if (token.isCancellationRequested) cancel();
      else {
        token.onCancellationRequested(cancel);
        this.post({ kind: "question", id, method, params });
      }
    });
  }

  private post(message: ToEngine): void {
    this.worker?.postMessage(message);
  }

  private start(): void {
    this.worker = new Worker(path.join(__dirname, "engine.js"), { workerData: this.setup });
    this.worker.on("message", (message: FromEngine) => {
      if (message.kind === "failure") this.fail(message.id, message.code, message.message);
      else if (message.kind === "answer") {
        this.asked.get(message.id)?.resolve(message.result as never);
        this.asked.delete(message.id);
      } else {
        if (message.kind === "diagnostics")
          this.marked[message.params.diagnostics.length > 0 ? "add" : "delete"](message.params.uri);
        this.onEvent(message);
      }
    });
    this.worker.on("error", ({ message }) => {
      for (const id of this.asked.keys()) this.fail(id, ErrorCodes.InternalError, message);
      this.worker = undefined;
      for (const uri of this.marked) this.onEvent({ kind: "diagnostics", params: { uri, diagnostics: [] } });
      this.marked.clear();
      this.onEvent({ kind: "progress", message: undefined });
      if (++this.restarts <= MOST_RESTARTS) {
        this.onEvent({ kind: "log", message: `The analysis stopped, and starts again: ${message}` });
        this.start();
      } else this.onEvent({ kind: "complaint", message: `The analysis has stopped: ${message}` });
    });
    for (const change of this.state.values()) this.post(change);
  }

  private fail(id: number, code: number, message: string): void {
    this.asked.get(id)?.reject(new ResponseError(code, message));
    this.asked.delete(id);
  }
}

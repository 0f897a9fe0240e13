import type { Worker } from "node:worker_threads";
import { type CancellationToken, LSPErrorCodes, ResponseError } from "vscode-languageserver";
import type { Digests } from "../ide/session";
import { type EngineEvent, EngineThread, TEXT_HAS_CHANGED } from "./engine-thread";
import { type Change, type EngineSetup, HOVER, type News, PASSED, type Question } from "./messages";

export type ServerEvent = Exclude<EngineEvent, { kind: "state" }>;

const TYPING_PAUSE_MS = 300;

/**
 * The two threads behind the protocol. One checks the workspace and can answer anything. While its check is out of
 * date, hovers go to the other, and so never wait for a step of that check.
 */
export class Engines {
  private readonly checker: EngineThread;
  private readonly hoverer: EngineThread;
  /** What the hoverer has not been told yet, in order. It catches up for a hover, and when typing pauses. */
  private readonly held = new Map<string, News>();
  private readonly versions = new Map<string, number>();
  /** Whether the checker's analysis is of the files as they are. Unknown until it has seen a change that may be none. */
  private isChecked: boolean | Promise<void> = false;
  /** Of a check that counts only if the changes since then prove to be none. */
  private digests: Digests | undefined;
  private readonly isHovering = new Int32Array(new SharedArrayBuffer(4));
  private hoverCount = 0;
  private releaseTimer: NodeJS.Timeout | undefined;
  private onKnown = (): void => {};

  constructor(loading: Worker, given: Omit<EngineSetup, "isHovering">, onEvent: (event: ServerEvent) => void) {
    const setup = { ...given, isHovering: this.isHovering };
    this.checker = new EngineThread("checker", setup, (event) =>
      event.kind === "state" ? this.follow(event) : onEvent(event),
    );
    let isChecking = false;
    this.hoverer = new EngineThread("hoverer", setup, (event) => {
      if (event.kind === "log") onEvent(event);
      // On a machine with few cores, the check would slow the first hover down.
      if (!isChecking) this.checker.start();
      isChecking = true;
    });
    this.hoverer.start(loading);
  }

  tell(change: Change): void {
    const isEdit = change.kind === "document" && change.text !== undefined && this.versions.has(change.uri);
    if (change.kind === "document") {
      if (change.text === undefined) this.versions.delete(change.uri);
      else this.versions.set(change.uri, change.version);
    }
    this.checker.tell(change);
    if (isEdit) {
      this.know(false);
      this.hold(change.uri, change);
      return;
    }
    if (this.isChecked === true)
      this.isChecked = new Promise((resolve) => {
        this.onKnown = resolve;
      });
    this.release();
    this.hoverer.tell(change);
  }

  async ask<Result>(method: string, params: Question["params"], token: CancellationToken): Promise<Result> {
    const uri = params?.textDocument?.uri;
    if (method !== HOVER || uri === undefined) return this.checker.ask(method, params, token);
    const version = this.versions.get(uri);
    const requireSameText = (): void => {
      if (this.versions.get(uri) !== version) throw new ResponseError(LSPErrorCodes.ContentModified, TEXT_HAS_CHANGED);
    };
    if (this.isChecked instanceof Promise) await this.isChecked.then(requireSameText);
    if (this.isChecked !== true) {
      this.release();
      this.countHovers(1);
      // If that thread has died, the other answers.
      const answer = await this.hoverer.ask<Result | typeof PASSED>(method, params, token).catch(() => PASSED);
      this.countHovers(-1);
      if (answer !== PASSED) return answer as Result;
      requireSameText();
    }
    return this.checker.ask(method, params, token);
  }

  private countHovers(change: number): void {
    this.hoverCount += change;
    Atomics.store(this.isHovering, 0, Math.min(this.hoverCount, 1));
    Atomics.notify(this.isHovering, 0);
  }

  private follow(event: Extract<EngineEvent, { kind: "state" }>): void {
    this.digests = event.isChecked ? (event.digests ?? this.digests) : undefined;
    if (!event.isChecked) this.know(false);
    else if (event.changeCount === this.checker.changeCount) {
      this.know(true);
      if (this.digests) this.hold("digests", { kind: "digests", digests: this.digests });
      this.digests = undefined;
    }
  }

  private know(isChecked: boolean): void {
    this.isChecked = isChecked;
    this.onKnown();
  }

  private hold(key: string, news: News): void {
    this.held.delete(key);
    this.held.set(key, news);
    clearTimeout(this.releaseTimer);
    this.releaseTimer = setTimeout(() => this.release(), TYPING_PAUSE_MS);
  }

  private release(): void {
    for (const news of this.held.values()) this.hoverer.tell(news);
    this.held.clear();
  }
}

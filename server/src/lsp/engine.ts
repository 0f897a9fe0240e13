import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import {
  type CodeActionParams,
  CodeActionTriggerKind,
  ErrorCodes,
  FileChangeType,
  LSPErrorCodes,
} from "vscode-languageserver";
import type { OpenFile } from "../ide/open-file";
import type { OpenFiles } from "../ide/open-files";
import type { Project } from "../ide/project";
import { Session } from "../ide/session";
import type { Service } from "../service";
import { allTargets, defaultDevices, defaultDotnetTargets, defaultHosts } from "../targets/registry";
import { Answers } from "./answers";
import { Publisher } from "./diagnostics";
import type { Change, EngineSetup, FromEngine, Question, ToEngine } from "./messages";
import type { Places } from "./places";
import { LAYOUT, TARGETS, type TargetInfo } from "./protocol";

/** Thrown through a long job whose result is no longer wanted. What it has read so far is kept. */
class Superseded {}

interface Waiting {
  readonly question: Question;
  /** Until then it waits for an analysis that is expected to be quick. */
  readonly patientUntil: number;
}

const CODE_ACTION = "textDocument/codeAction";
const QUICK_ANALYSIS_MS = 400;
const PATIENCE_MS = 1000;
const PROGRESS_EVERY_MS = 700;
const HINTS_DELAY_MS = 500;
const TYPING_ENDS_MS = 10_000;

/**
 * Decides what is worked on next. The analysis is synchronous, so it pauses between its steps: messages are then taken
 * off the port, questions are answered from the same caches, and a change to the files stops it.
 */
export class Engine {
  private readonly session: Session;
  private readonly publisher: Publisher;
  private readonly answers: Answers;
  private waiting: Waiting[] = [];
  private job: { readonly question: Question | undefined; isSuperseded: boolean } | undefined;
  private isPaused = false;
  /** The next step of a check, once its time has come. */
  private due: "faults" | "hints" | undefined;
  private checkTimer: NodeJS.Timeout | undefined;
  private settleTimer: NodeJS.Timeout | undefined;
  private nextProgressAt = 0;

  constructor(
    private readonly port: MessagePort,
    service: Service,
    files: OpenFiles,
    private readonly places: Places,
    setup: EngineSetup,
  ) {
    const complain = (message: string): void => this.send({ kind: "complaint", message });
    this.session = new Session(service, files, { pause: () => this.pause(), complain });
    this.publisher = new Publisher(this.session, places, setup, (message) => this.send(message));
    this.answers = new Answers(places, this.publisher, setup.capabilities);
    port.on("message", (message: ToEngine) => {
      this.receive(message);
      this.work();
    });
  }

  private send(message: FromEngine): void {
    this.port.postMessage(message);
  }

  private receive(message: ToEngine): void {
    if (message.kind === "question") {
      this.waiting.push({ question: message, patientUntil: performance.now() + PATIENCE_MS });
    } else if (message.kind === "cancel") {
      this.waiting = this.waiting.filter(({ question }) => question.id !== message.id);
      if (this.job?.question?.id === message.id) this.job.isSuperseded = true;
    } else {
      const changesResults = this.guarded(() => this.apply(message));
      if (changesResults && this.job) this.job.isSuperseded = true;
      if (changesResults || message.kind !== "disk") this.schedule("faults", this.session.settings.diagnostics.delay);
    }
  }

  private apply(change: Change): boolean {
    const { session, places } = this;
    switch (change.kind) {
      case "folders":
        return session.setFolders(places.setFolders(change.uris));
      case "settings":
        return session.configure(change.settings);
      case "disk":
        return session.noticeDisk(
          change.events?.flatMap(({ uri, type }) =>
            [places.pathOf(uri), places.unresolvedPathOf(uri)].map((path) => ({
              path,
              cameOrWent: type !== FileChangeType.Changed,
            })),
          ),
        );
      case "document": {
        const { uri, languageId, version, text } = change;
        // Their positions are those of the text before.
        for (const { question } of this.waiting.filter((each) => each.question.params?.textDocument?.uri === uri))
          this.reply(question, () => new Superseded());
        const now =
          text === undefined ? places.close(uri) : { path: places.open(uri, languageId, version, text), text };
        if (now.text === undefined) this.answers.forget(now.path);
        clearTimeout(this.settleTimer);
        this.settleTimer = setTimeout(
          () => this.answers.settleInlays() && this.send({ kind: "refresh" }),
          TYPING_ENDS_MS,
        );
        return session.edit(now.path, now.text);
      }
    }
  }

  private schedule(step: "faults" | "hints", delayMs: number): void {
    clearTimeout(this.checkTimer);
    this.due = undefined;
    this.checkTimer = setTimeout(() => {
      this.checkTimer = undefined;
      this.due = step;
      this.work();
    }, delayMs);
  }

  private work(): void {
    for (;;) {
      this.catchUp();
      const question = this.waiting[0]?.question;
      if (question) this.run(question, () => this.analyseFor(question));
      else if (this.due) this.run(undefined, () => this.check());
      else return;
    }
  }

  private pause(): void {
    if (!this.job || this.isPaused) return;
    this.catchUp();
    if (this.job.isSuperseded) throw new Superseded();
  }

  /** Takes in what has arrived, and answers all that need not wait. */
  private catchUp(): void {
    this.isPaused = true;
    for (let next = receiveMessageOnPort(this.port); next; next = receiveMessageOnPort(this.port))
      this.receive(next.message);
    for (const each of this.waiting)
      if (this.guarded(() => this.isReady(each)) !== false) this.reply(each.question, () => this.answer(each.question));
    this.isPaused = false;
  }

  private isReady({ question, patientUntil }: Waiting): boolean {
    const project = this.fileOf(question)?.project;
    if (!project) return true;
    if (question.method === CODE_ACTION) return isIdleGlance(question.params as CodeActionParams);
    return project.isAnalysed || project.costMs > QUICK_ANALYSIS_MS || performance.now() > patientUntil;
  }

  private run(question: Question | undefined, action: () => void): void {
    this.job = { question, isSuperseded: false };
    this.nextProgressAt = performance.now() + PROGRESS_EVERY_MS;
    try {
      action();
    } catch (error) {
      if (error instanceof Superseded) return;
      if (question) this.reply(question, () => error as Error);
      else this.logFault(error);
      // The same files would fail in the same way.
      if (!question) this.due = undefined;
    } finally {
      this.job = undefined;
      this.send({ kind: "progress", message: undefined });
    }
  }

  private analyseFor(question: Question): void {
    const open = this.fileOf(question);
    if (open) this.analyse(open.project);
    if (!open || question.method !== CODE_ACTION) return;
    const actions = this.answers.codeActions(open, question.params as CodeActionParams);
    this.reply(question, () => actions);
  }

  private check(): void {
    const { projects } = this.session;
    // Now, so that the room lasts through this check and the questions after it.
    globalThis.gc?.({ type: "minor" });
    for (const project of projects) this.analyse(project);
    const isFirstStep = this.due !== "hints";
    const isComplete = this.publisher.publish(projects, !isFirstStep);
    if (isFirstStep) this.send({ kind: "refresh" });
    this.due = undefined;
    // Something has arrived meanwhile, and brings a check of its own.
    if (this.checkTimer) return;
    if (isComplete) this.send({ kind: "checked" });
    else this.schedule("hints", HINTS_DELAY_MS);
  }

  private analyse(project: Project): void {
    project.analyse((phase, done, total) => {
      if (performance.now() < this.nextProgressAt) return;
      this.nextProgressAt = performance.now() + PROGRESS_EVERY_MS;
      this.send({ kind: "progress", message: `${phase}: ${done} of ${total}` });
    });
  }

  private fileOf({ params }: Question): OpenFile | undefined {
    return params?.textDocument && this.session.file(this.places.pathOf(params.textDocument.uri));
  }

  private answer(question: Question): unknown {
    const { answers } = this;
    const [open, params] = [this.fileOf(question), question.params as never];
    if (question.method === TARGETS.method) return targetList();
    switch (open && question.method) {
      case "textDocument/hover":
        return answers.hover(open as OpenFile, params);
      case "textDocument/inlayHint":
        return answers.inlayHints(open as OpenFile, params);
      case "textDocument/codeLens":
        return answers.codeLenses(open as OpenFile);
      case LAYOUT.method:
        return answers.picture(open as OpenFile, params);
      default:
        return null;
    }
  }

  /** An answer that is an error, or throws one, becomes a failure of that request alone. */
  private reply({ id }: Question, answer: () => unknown): void {
    this.waiting = this.waiting.filter(({ question }) => question.id !== id);
    try {
      const result = answer();
      if (result instanceof Error) throw result;
      if (!(result instanceof Superseded)) this.send({ kind: "answer", id, result });
      else this.send({ kind: "failure", id, code: LSPErrorCodes.ContentModified, message: "The text has changed." });
    } catch (error) {
      this.logFault(error);
      this.send({ kind: "failure", id, code: ErrorCodes.InternalError, message: String(error) });
    }
  }

  private guarded<Result>(action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      this.logFault(error);
      return undefined;
    }
  }

  private logFault(error: unknown): void {
    this.send({ kind: "log", message: `Internal error. Please report it.\n${(error as Error).stack ?? error}` });
  }
}

/** An editor asks for actions whenever the cursor moves, and with none of our diagnostics there, there are none. */
function isIdleGlance({ context }: CodeActionParams): boolean {
  const isAutomatic = context.triggerKind === CodeActionTriggerKind.Automatic;
  return isAutomatic && !context.diagnostics.some(({ source }) => source === "structlens");
}

function targetList(): TargetInfo[] {
  const defaults = [...defaultHosts, ...defaultDevices, ...defaultDotnetTargets];
  return allTargets.map((target) => {
    const { name, side, description } = target;
    return { name, side, description, isDefault: defaults.includes(target) };
  });
}

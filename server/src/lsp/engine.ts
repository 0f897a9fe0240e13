import { type MessagePort, receiveMessageOnPort } from "node:worker_threads";
import type { CodeActionParams } from "vscode-languageserver-protocol";
import { CodeActionTriggerKind } from "vscode-languageserver-types";
import type { OpenFile } from "../ide/open-file";
import type { OpenFiles } from "../ide/open-files";
import type { Project } from "../ide/project";
import { type Digests, Session } from "../ide/session";
import type { Service } from "../service";
import { Answers } from "./answers";
import { applyChange } from "./changes";
import { CodeActions } from "./code-actions";
import { Publisher } from "./diagnostics";
import { type Change, type EngineSetup, type FromEngine, faultReport, type Question, type ToEngine } from "./messages";
import type { Places } from "./places";

/** Thrown through a long job whose result is no longer wanted. What it has read so far is kept. */
class Superseded {}

interface Waiting {
  readonly question: Question;
  /** Until then it waits for an analysis that is expected to be quick. */
  readonly patientUntil: number;
}

const CODE_ACTION = "textDocument/codeAction";
const QUICK_ANALYSIS_MS = 400;
const LONGEST_YIELD_MS = 30;
const PATIENCE_MS = 1000;
const PROGRESS_EVERY_MS = 700;
const HINTS_DELAY_MS = 500;

/**
 * Decides what is worked on next. The analysis is synchronous, so it pauses between its steps: messages are then taken
 * off the port, questions are answered from the same caches, and a change to the files stops it.
 */
export class Engine {
  private readonly session: Session;
  private readonly publisher: Publisher;
  private readonly answers: Answers;
  private readonly actions: CodeActions;
  private waiting: Waiting[] = [];
  private job: { readonly question: Question | undefined; isSuperseded: boolean } | undefined;
  private isPaused = false;
  private changeCount = 0;
  private isChecked = false;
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
    private readonly setup: EngineSetup,
  ) {
    const complain = (message: string): void => this.send({ kind: "complaint", message });
    this.session = new Session(service, files, { pause: () => this.pause(), complain });
    this.publisher = new Publisher(this.session, places, setup);
    this.answers = new Answers(this.session, places, setup.capabilities);
    this.actions = new CodeActions(places, this.publisher, setup.capabilities);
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
    } else if (message.kind !== "digests") {
      const changesResults = this.guarded(() => this.apply(message));
      this.changeCount++;
      // A lone file that is opened changes no project, but brings one of its own.
      this.tellState(this.isChecked && changesResults === false && this.guarded(() => this.isAnalysed) === true);
      if (changesResults && this.job) this.job.isSuperseded = true;
      if (changesResults || message.kind !== "disk") this.schedule("faults", this.session.settings.diagnostics.delay);
    }
  }

  private apply(change: Change): boolean {
    const { session, places } = this;
    if (change.kind !== "document") return applyChange(change, session, places);
    const { uri } = change;
    // Their positions are those of the text before.
    for (const { question } of this.waiting.filter((each) => each.question.params?.textDocument?.uri === uri))
      this.reply(question, () => new Superseded());
    clearTimeout(this.settleTimer);
    this.settleTimer = setTimeout(() => this.settle(), session.settings.keepStaleFor * 1000);
    const before = places.pathOf(uri);
    const changesResults = applyChange(change, session, places);
    if (change.text === undefined && !session.files.has(before)) this.answers.forget(before);
    return changesResults;
  }

  /** What was kept while the user typed goes, and the next check publishes the files as they stand. */
  private settle(): void {
    if ([this.session.settle(), this.answers.settle()].includes(true)) this.schedule("faults", 0);
  }

  private get isAnalysed(): boolean {
    return this.session.projects.every(({ isAnalysed }) => isAnalysed);
  }

  private tellState(isChecked: boolean, digests?: Digests): void {
    this.isChecked = isChecked;
    this.send({ kind: "state", changeCount: this.changeCount, isChecked, digests });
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
    // Where cores are few, this work would slow the other thread's answer down.
    Atomics.wait(this.setup.isHovering, 0, 1, LONGEST_YIELD_MS);
    this.catchUp();
    if (this.job.isSuperseded) throw new Superseded();
  }

  /** Takes in what has arrived, and answers all that need not wait. */
  private catchUp(): void {
    this.isPaused = true;
    for (let next = receiveMessageOnPort(this.port); next; next = receiveMessageOnPort(this.port))
      this.receive(next.message);
    for (const each of this.waiting)
      if (this.guarded(() => this.isReady(each)) !== false)
        this.reply(each.question, () => this.answers.to(each.question, this.fileOf(each.question)));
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
    const actions = this.actions.at(open, question.params as CodeActionParams);
    this.reply(question, () => actions);
  }

  private check(): void {
    const { projects } = this.session;
    this.publishPreviews(projects);
    for (const project of projects) this.analyse(project);
    const isFirstStep = this.due !== "hints";
    const { updates, isComplete } = this.publisher.publish(projects, !isFirstStep);
    if (isFirstStep) this.tellState(this.isAnalysed, this.session.digests);
    for (const params of updates) this.send({ kind: "diagnostics", params });
    if (isFirstStep) this.send({ kind: "refresh" });
    this.due = undefined;
    // Something has arrived meanwhile, and brings a check of its own.
    if (this.checkTimer) return;
    if (isComplete) this.send({ kind: "checked" });
    else this.schedule("hints", HINTS_DELAY_MS);
  }

  private publishPreviews(projects: readonly Project[]): void {
    const changed = projects.filter(({ isAnalysed }) => !isAnalysed);
    const hasPreview = (project: Project): boolean => !project.isSmall(this.session.files) && project.makePreview();
    if (changed.length === 0 || !changed.every(hasPreview)) return;
    for (const params of this.publisher.publish(projects, false).updates) this.send({ kind: "diagnostics", params });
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

  /** An answer that is an error, or throws one, becomes a failure of that request alone. */
  private reply({ id }: Question, answer: () => unknown): void {
    this.waiting = this.waiting.filter(({ question }) => question.id !== id);
    try {
      const result = answer();
      if (result instanceof Error) throw result;
      if (!(result instanceof Superseded)) this.send({ kind: "answer", id, result });
      else this.send({ kind: "overtaken", id });
    } catch (error) {
      this.logFault(error);
      this.send({ kind: "failure", id, message: String(error) });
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
    this.send(faultReport(error));
  }
}

/** An editor asks for actions whenever the cursor moves, and with none of our diagnostics there, there are none. */
function isIdleGlance({ context }: CodeActionParams): boolean {
  const isAutomatic = context.triggerKind === CodeActionTriggerKind.Automatic;
  return isAutomatic && !context.diagnostics.some(({ source }) => source === "structlens");
}

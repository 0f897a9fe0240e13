/** What the thread that speaks the protocol and the threads that analyse send each other. */
import type { ClientCapabilities, FileEvent, PublishDiagnosticsParams } from "vscode-languageserver-protocol";
import type { Choices, Decision } from "../ide/decisions";
import type { Digests } from "../ide/session";

/** See `Engines`. */
export type Role = "checker" | "hoverer";

export const HOVER = "textDocument/hover";
export const LAYOUT_METHOD = "structlens/layout";
export const TARGETS_METHOD = "structlens/targets";
export const OVERVIEW_METHOD = "structlens/overview";
/** These two only pass between the threads. They take `DecisionParams`, and give an `Offer` and an `Addition`. */
export const CHOICES_METHOD = "choices";
export const ADDITION_METHOD = "addition";
/** Takes `DecisionParams`, asks the user, and writes the answer to structlens.json. */
export const DECIDE_COMMAND = "structlens.decide";
/** Takes a location, and has the editor show it. */
export const REVEAL_COMMAND = "structlens.reveal";

/** Takes a sentence, and has the editor show it. */
export const TELL_COMMAND = "structlens.tell";

/** The hoverer's answer to a question that it leaves to the checker. */
export const PASSED = "passed";

export interface DecisionParams {
  /** The file of the type that it is about. */
  readonly textDocument: { readonly uri: string };
  readonly decision: Decision;
  readonly typed?: string | undefined;
}

export interface Offer extends Choices {
  /** It may not exist yet. */
  readonly configurationUri: string;
}

export interface EngineSetup {
  readonly capabilities: ClientCapabilities;
  /** Holds `grammars` and `docs`. */
  readonly packageDirectory: string;
  /** Shared memory, whose one element is 1 while a hover waits for the hoverer. */
  readonly isHovering: Int32Array;
}

export interface Question {
  readonly kind: "question";
  readonly id: number;
  readonly method: string;
  readonly params: { readonly textDocument?: { readonly uri: string } } | undefined;
}

export type Change =
  | { readonly kind: "folders"; readonly uris: readonly string[] }
  | { readonly kind: "settings"; readonly settings: unknown }
  | {
      readonly kind: "document";
      readonly uri: string;
      readonly languageId: string;
      readonly version: number;
      /** Undefined once it is closed. */
      readonly text: string | undefined;
    }
  /** With no events, anything may have changed. */
  | { readonly kind: "disk"; readonly events: readonly FileEvent[] | undefined };

export type News = Change | { readonly kind: "digests"; readonly digests: Digests };

export type ToEngine = News | Question | { readonly kind: "cancel"; readonly id: number };

export type FromEngine =
  | { readonly kind: "answer"; readonly id: number; readonly result: unknown }
  | { readonly kind: "failure"; readonly id: number; readonly message: string }
  /** The question's text has changed since. */
  | { readonly kind: "overtaken"; readonly id: number }
  | { readonly kind: "diagnostics"; readonly params: PublishDiagnosticsParams }
  | { readonly kind: "progress"; readonly message: string | undefined }
  /** Whether every project has been analysed as it is after this many changes. */
  | { readonly kind: "state"; readonly changeCount: number; readonly isChecked: boolean; readonly digests?: Digests }
  | { readonly kind: "checked" | "refresh" }
  /** The hoverer has done what was waiting for it at the start. */
  | { readonly kind: "started" }
  | { readonly kind: "complaint" | "log"; readonly message: string };

export function faultReport(error: unknown): FromEngine {
  return { kind: "log", message: `Internal error. Please report it.\n${(error as Error).stack ?? error}` };
}

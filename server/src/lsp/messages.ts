/** What the thread that speaks the protocol and the thread that analyses send each other. */
import type { ClientCapabilities, FileEvent, PublishDiagnosticsParams } from "vscode-languageserver";

export interface EngineSetup {
  readonly capabilities: ClientCapabilities;
  /** Holds `grammars` and `docs`. */
  readonly packageDirectory: string;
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

export type ToEngine = Change | Question | { readonly kind: "cancel"; readonly id: number };

export type FromEngine =
  | { readonly kind: "answer"; readonly id: number; readonly result: unknown }
  | { readonly kind: "failure"; readonly id: number; readonly code: number; readonly message: string }
  | { readonly kind: "diagnostics"; readonly params: PublishDiagnosticsParams }
  | { readonly kind: "progress"; readonly message: string | undefined }
  | { readonly kind: "checked" | "refresh" }
  | { readonly kind: "complaint" | "log"; readonly message: string };

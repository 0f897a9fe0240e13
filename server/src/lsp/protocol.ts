/** What structlens adds to the Language Server Protocol. docs/editor.md describes it. */
import {
  NotificationType0,
  RequestType,
  RequestType0,
  type TextDocumentPositionParams,
} from "vscode-languageserver-protocol";
import type { Picture } from "../display/picture-data";
import { LAYOUT_METHOD, TARGETS_METHOD } from "./messages";

export interface TargetInfo {
  readonly name: string;
  readonly side: "host" | "device";
  readonly description: string;
  readonly isDefault: boolean;
}

export const LAYOUT = new RequestType<TextDocumentPositionParams, Picture | null, void>(LAYOUT_METHOD);
export const TARGETS = new RequestType0<TargetInfo[], void>(TARGETS_METHOD);
/** The diagnostics that have been sent are now those of the files as they stand. */
export const CHECKED = new NotificationType0("structlens/checked");

/** What structlens adds to the Language Server Protocol. docs/editor.md describes it. */
import {
  NotificationType0,
  RequestType,
  RequestType0,
  type TextDocumentPositionParams,
} from "vscode-languageserver-protocol";
import type { Picture } from "../display/picture-data";
import type { TargetInfo } from "../ide/targets-in-force";
import { LAYOUT_METHOD, OVERVIEW_METHOD, TARGETS_METHOD } from "./messages";
import type { Overview } from "./overview";

export interface PickParams {
  readonly title: string;
  readonly items: readonly { readonly label: string; readonly description: string }[];
  /** What to ask for where no item is right. */
  readonly prompt: string;
}

export const LAYOUT = new RequestType<TextDocumentPositionParams, Picture | null, void>(LAYOUT_METHOD);
export const OVERVIEW = new RequestType0<Overview, void>(OVERVIEW_METHOD);
export const TARGETS = new RequestType0<TargetInfo[], void>(TARGETS_METHOD);
/** The diagnostics that have been sent are now those of the files as they stand. */
export const CHECKED = new NotificationType0("structlens/checked");
/** To the client. It answers with an item's index, with what the user typed, or with null. */
export const PICK = new RequestType<PickParams, number | string | null, void>("structlens/pick");

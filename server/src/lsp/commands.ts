import type { Command } from "vscode-languageserver-types";
import { type Decision, titleOf } from "../ide/decisions";
import { capitalised } from "../model/text";
import { DECIDE_COMMAND, type DecisionParams } from "./messages";

/** `uri` is the file of the type that the decision is about. */
export function commandFor(decision: Decision, uri: string): Command {
  const params: DecisionParams = { textDocument: { uri }, decision };
  return {
    title: `${capitalised(titleOf(decision))} in structlens.json...`,
    command: DECIDE_COMMAND,
    arguments: [params],
  };
}

/** A link that runs a command, for the clients that take one in a hover. */
export function linkTo({ command, arguments: given }: Command): string {
  return `command:${command}?${encodeURIComponent(JSON.stringify(given))}`;
}

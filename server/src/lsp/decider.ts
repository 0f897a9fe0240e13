import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { applyEdits, findNodeAtLocation, getNodeValue, modify, type ParseError, parseTree } from "jsonc-parser";
import {
  CancellationToken,
  type ClientCapabilities,
  type Connection,
  MessageType,
  ShowMessageRequest,
  type TextDocuments,
} from "vscode-languageserver";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import type { Addition } from "../ide/decisions";
import type { Engines } from "./engines";
import { ADDITION_METHOD, CHOICES_METHOD, type DecisionParams, type Offer } from "./messages";
import { PICK } from "./protocol";

/** A message has room for only a few buttons. */
const MOST_BUTTONS = 8;

/** Asks the user for a decision, and writes the answer to structlens.json. */
export class Decider {
  constructor(
    private readonly connection: Connection,
    private readonly documents: TextDocuments<TextDocument>,
    private readonly engines: Engines,
    private readonly capabilities: ClientCapabilities,
  ) {}

  /** Throws an error that is meant for the user. */
  async decide(params: DecisionParams): Promise<void> {
    const offer = await this.engines.ask<Offer | null>(CHOICES_METHOD, params, CancellationToken.None);
    if (!offer) throw new Error("That file is no longer in the workspace.");
    const addition = await this.ask(offer, params);
    if (addition) await this.write(offer.configurationUri, addition);
  }

  private async ask({ title, choices, prompt }: Offer, params: DecisionParams): Promise<Addition | undefined> {
    const { connection } = this;
    if (this.capabilities.experimental?.structlensPick) {
      const items = choices.map(({ label, description }) => ({ label, description }));
      const answer = await connection.sendRequest(PICK, { title, items, prompt });
      if (typeof answer === "number") return choices[answer]?.addition;
      const typed: DecisionParams = { ...params, typed: answer?.trim() };
      return typed.typed ? this.engines.ask(ADDITION_METHOD, typed, CancellationToken.None) : undefined;
    }
    if (choices.length === 0) throw new Error("No host type was found in the workspace.");
    const actions = choices
      .slice(0, MOST_BUTTONS)
      .map(({ label, description }) => ({ title: description ? `${label} (${description})` : label }));
    const answer = await connection.sendRequest(ShowMessageRequest.type, {
      type: MessageType.Info,
      message: title,
      actions,
    });
    return choices[actions.findIndex((action) => action.title === answer?.title)]?.addition;
  }

  /** A file that is open is edited there, since it may have unsaved text. */
  private async write(uri: string, addition: Addition): Promise<void> {
    const { connection } = this;
    const open = this.documents.get(uri);
    const { fsPath } = URI.parse(uri);
    const exists = existsSync(fsPath);
    const before = open?.getText() ?? (exists ? readFileSync(fsPath, "utf8") : "");
    const { text, offset } = withAddition(before, addition);
    if (open) {
      const range = { start: open.positionAt(0), end: open.positionAt(before.length) };
      const { applied } = await connection.workspace.applyEdit({ changes: { [uri]: [{ range, newText: text }] } });
      if (!applied) throw new Error("The editor did not take the change to structlens.json.");
    } else {
      // A link that leads nowhere is not followed.
      writeFileSync(fsPath, text, { flag: exists ? "w" : "wx" });
      this.engines.tell({ kind: "disk", events: [{ uri, type: exists ? 2 : 1 }] });
    }
    const start = TextDocument.create(uri, "", 0, text).positionAt(offset);
    if (this.capabilities.window?.showDocument?.support)
      await connection.window.showDocument({ uri, selection: { start, end: start }, takeFocus: true });
  }
}

/** The configuration's text with one more item, and where that is. Its comments stay. */
function withAddition(written: string, { key, item }: Addition): { text: string; offset: number } {
  const byteOrderMark = written.startsWith("\ufeff") ? "\ufeff" : "";
  const before = written.slice(byteOrderMark.length).trim() === "" ? "{}\n" : written.slice(byteOrderMark.length);
  const errors: ParseError[] = [];
  const tree = parseTree(before, errors, { allowTrailingComma: true });
  const list = tree && findNodeAtLocation(tree, [key]);
  if (errors.length > 0 || tree?.type !== "object" || (list && list.type !== "array") || before.includes("\ufffd"))
    throw new Error("structlens.json cannot be read as it stands, so nothing was written.");
  const known = list?.children?.find((each) => JSON.stringify(getNodeValue(each)) === JSON.stringify(item));
  if (known) return { text: written, offset: known.offset };

  const indent = /^[ \t]+(?=")/m.exec(before)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const text = applyEdits(before, modify(before, [key, -1], item, { formattingOptions }));
  const added = findNodeAtLocation(parseTree(text) ?? tree, [key])?.children?.at(-1);
  return { text: byteOrderMark + text, offset: added?.offset ?? 0 };
}

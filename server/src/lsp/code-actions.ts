import type { ClientCapabilities, CodeActionParams } from "vscode-languageserver-protocol";
import {
  type CodeAction,
  CodeActionKind,
  CodeActionTriggerKind,
  type Command,
  type WorkspaceEdit,
} from "vscode-languageserver-types";
import { type Action, actionsAt, decisionsAt } from "../ide/actions";
import type { OpenFile } from "../ide/open-file";
import { groupBy } from "../model/collections";
import type { Edit, Fix } from "../model/edit";
import type { Span } from "../model/source";
import { capitalised } from "../model/text";
import { commandFor } from "./commands";
import type { Publisher } from "./diagnostics";
import { REVEAL_COMMAND, TELL_COMMAND } from "./messages";
import { type Places, positionOf, rangeOf, spanOf } from "./places";

/** Fixes and refactorings in the protocol's terms, as far as the client can take them. */
export class CodeActions {
  constructor(
    private readonly places: Places,
    private readonly publisher: Publisher,
    private readonly capabilities: ClientCapabilities,
  ) {}

  at(open: OpenFile, { range, context }: CodeActionParams): CodeAction[] {
    const wants = (kind: string): boolean => context.only?.some((only) => `${kind}.`.startsWith(`${only}.`)) ?? true;
    const isAsked = context.triggerKind !== CodeActionTriggerKind.Automatic;
    const analysis = open.project.analyse();
    const [stretch, problems] = [spanOf(open.file, range), this.publisher.problemsIn(open)];
    const actions = actionsAt(stretch, problems, isAsked && wants(CodeActionKind.RefactorRewrite), open, analysis);
    const decisions = decisionsAt(stretch, problems, isAsked, open).map((decision): CodeAction => {
      const command = commandFor(decision, this.places.uriOf(open.file.path));
      return { title: command.title, kind: CodeActionKind.QuickFix, command };
    });
    // Reordering mends a hint, and is a refactoring all the same.
    const asAsked = actions.map(
      (action): Action =>
        action.mends?.finding.severity === "hint" && !wants(CodeActionKind.QuickFix)
          ? { ...action, kind: "rewrite" }
          : action,
    );
    return [...asAsked.map((action) => this.codeAction(action, open)), ...decisions].filter(({ kind = "" }) =>
      wants(kind),
    );
  }

  private codeAction({ kind, change, mends, isPreferred }: Action, open: OpenFile): CodeAction {
    const supports = this.capabilities.textDocument?.codeAction;
    const action = {
      title: capitalised(change.title),
      kind: kind === "fix" ? CodeActionKind.QuickFix : CodeActionKind.RefactorRewrite,
      ...(mends && { diagnostics: [this.publisher.diagnosticOf(mends)] }),
      ...(isPreferred && supports?.isPreferredSupport && { isPreferred }),
    };
    if ("edits" in change)
      return { ...action, edit: this.workspaceEdit(change.edits), command: this.showing(change, open) };
    // Editors hide an action that is disabled, or the reason for it. So this one can be chosen, and then says it in full.
    const title = `Cannot ${change.title}: ${change.reason}`;
    return { ...action, title, command: { title, command: TELL_COMMAND, arguments: [`${title}.`] } };
  }

  /** A fix that leaves the open file as it is would otherwise go unseen. */
  private showing({ edits }: Fix, open: OpenFile): Command | undefined {
    const [first] = edits;
    if (!first || edits.some(({ span }) => span.file === open.file)) return undefined;
    const { file } = first.span;
    const own = edits.filter(({ span }) => span.file === file);
    // An include or a `using` that it adds at the top is not what the user wants to see.
    const chief = own.find(({ span }) => span.length > 0 || isInsideBraces(span)) ?? first;
    const linesIn = (text: string): number => text.split("\n").length;
    const linesAdded = own
      .filter(({ span }) => span.offset < chief.span.offset)
      .reduce(
        (sum, { span, text }) => sum + linesIn(text) - linesIn(file.text.slice(span.offset, span.offset + span.length)),
        0,
      );
    const { line, character } = positionOf(file, chief.span.offset);
    const start = { line: line + linesAdded, character };
    const location = { uri: this.places.uriOf(file.path), range: { start, end: start } };
    return { title: "Show the edit", command: REVEAL_COMMAND, arguments: [location] };
  }

  /** With versions where the client takes them, so that it refuses an edit to a text that has moved on. */
  private workspaceEdit(edits: readonly Edit[]): WorkspaceEdit {
    const { places } = this;
    const byUri = Array.from(
      groupBy(edits, ({ span }) => places.uriOf(span.file.path)),
      ([uri, own]) => [uri, own.map(({ span, text }) => ({ range: rangeOf(span), newText: text }))] as const,
    );
    if (!this.capabilities.workspace?.workspaceEdit?.documentChanges) return { changes: Object.fromEntries(byUri) };
    const documentChanges = byUri.map(([uri, own]) => ({
      textDocument: { uri, version: places.versionOf(uri) ?? null },
      edits: own,
    }));
    return { documentChanges };
  }
}

function isInsideBraces({ file, offset }: Span): boolean {
  return file.text.lastIndexOf("{", offset) > file.text.lastIndexOf("}", offset - 1);
}

import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import type { OverviewEntry } from "../../server/src/lsp/overview";
import { OVERVIEW } from "../../server/src/lsp/protocol";
import { groupBy } from "../../server/src/model/collections";
import { capitalised } from "../../server/src/model/text";

const VIEW = "structlens.overview";

const GROUPS = [
  { status: "differ", icon: "error", colour: "problemsErrorIcon.foreground" },
  { status: "unchecked", icon: "question", colour: "problemsWarningIcon.foreground" },
  { status: "agree", icon: "pass", colour: "testing.iconPassed" },
] as const;
const KIND_ICONS = { type: "symbol-struct", kernel: "symbol-method", import: "plug", file: "file" };
/** With more entries than this in a group, they start folded, and unchecked ones are listed under their causes. */
const MOST_UNFOLDED = 10;

type Node = vscode.TreeItem & { readonly children?: Node[] };

/** The view of all that crosses, by how it fared, and the status bar's counts of it. */
export class OverviewView implements vscode.TreeDataProvider<Node>, vscode.Disposable {
  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView(VIEW, { treeDataProvider: this, showCollapseAll: true });
  private readonly item = vscode.window.createStatusBarItem("structlens.counts", vscode.StatusBarAlignment.Right, 2);
  private roots: Node[] = [];
  private shown = "";

  constructor(private readonly client: LanguageClient) {
    this.item.name = "structlens counts";
    this.item.command = `${VIEW}.focus`;
    this.view.message = "Checking the workspace...";
  }

  async refresh(): Promise<void> {
    const { entries, isStale } = await this.client.sendRequest(OVERVIEW);
    const groups = GROUPS.map((group) => ({ ...group, own: entries.filter(({ status }) => status === group.status) }));
    const counts = groups.map(({ status, own }) => `${own.length} ${status}`);
    const stale = isStale ? " (stale)" : "";
    this.item.text = groups.map(({ icon }, index) => `$(${icon}) ${counts[index]}`).join("  ") + stale;
    this.item.tooltip = "structlens: the workspace's types, kernels and imports";
    this.item.accessibilityInformation = { label: `structlens: ${counts.join(", ")}${stale}` };
    if (entries.length > 0) this.item.show();
    else this.item.hide();
    this.view.description = isStale ? "stale" : undefined;
    this.view.message = entries.length > 0 ? undefined : "No kernel and no native import was found in the workspace.";

    // Drawing the tree again would take a tooltip away from under the mouse.
    const text = JSON.stringify(entries);
    if (text === this.shown) return;
    this.shown = text;
    this.roots = groups.filter(({ own }) => own.length > 0).map((group) => this.groupNode(group, group.own));
    this.changed.fire();
  }

  getChildren(node?: Node): Node[] {
    return node ? (node.children ?? []) : this.roots;
  }

  getTreeItem(node: Node): Node {
    return node;
  }

  dispose(): void {
    for (const each of [this.view, this.item, this.changed]) each.dispose();
  }

  private groupNode({ status, icon, colour }: (typeof GROUPS)[number], entries: readonly OverviewEntry[]): Node {
    // An id keeps a node folded or open from one check to the next, so it holds no line. It has to be unique.
    const seen = new Map<string, number>();
    const isLong = entries.length > MOST_UNFOLDED;
    const nodeOf = (entry: OverviewEntry): Node => {
      const key = [status, entry.kind, entry.name, entry.location.uri].join(" ");
      seen.set(key, (seen.get(key) ?? 0) + 1);
      return this.entryNode(entry, `${key} ${seen.get(key)}`, !isLong);
    };
    const causeNode = ([cause, same]: [string, OverviewEntry[]]): Node => ({
      id: `cause ${cause}`,
      label: capitalised(cause),
      description: String(same.length),
      tooltip: same[0]?.nextStep,
      collapsibleState: vscode.TreeItemCollapsibleState.Collapsed,
      children: same.map(nodeOf),
    });
    const children =
      isLong && status === "unchecked"
        ? Array.from(
            groupBy(entries, ({ cause = "" }) => cause),
            causeNode,
          )
        : entries.map(nodeOf);
    return {
      id: status,
      label: capitalised(status),
      description: String(entries.length),
      iconPath: new vscode.ThemeIcon(icon, new vscode.ThemeColor(colour)),
      collapsibleState: foldingOf(children, status !== "agree"),
      children,
    };
  }

  private entryNode(entry: OverviewEntry, id: string, isOpen: boolean): Node {
    const { kind, name, location, twins, reason, nextStep, problem, commands } = entry;
    const opening = (place: OverviewEntry["location"]): vscode.Command => {
      const { uri, range } = this.client.protocol2CodeConverter.asLocation(place);
      return { title: "Open", command: "vscode.open", arguments: [uri, { selection: range }] };
    };
    const line = (label: string | undefined, icon: string, command?: vscode.Command): Node[] =>
      label ? [{ label, tooltip: label, iconPath: new vscode.ThemeIcon(icon), command }] : [];
    const children = [
      ...line(reason, "info", opening(problem ?? location)),
      ...line(nextStep, "arrow-right", problem && opening(problem)),
      ...commands.flatMap((command) => line(command.title, "lightbulb", command)),
      ...twins.flatMap((twin) =>
        line(`Twin: ${twin.name}, ${placeText(twin.location)}`, "references", opening(twin.location)),
      ),
    ];
    return {
      id,
      label: name,
      description: `${kind} · ${placeText(location)}`,
      tooltip: [reason, nextStep].filter(Boolean).join("\n") || undefined,
      iconPath: new vscode.ThemeIcon(KIND_ICONS[kind]),
      command: opening(location),
      collapsibleState: foldingOf(children, isOpen && entry.status !== "agree"),
      children,
    };
  }
}

function foldingOf(children: readonly Node[], isOpen: boolean): vscode.TreeItemCollapsibleState {
  if (children.length === 0) return vscode.TreeItemCollapsibleState.None;
  return isOpen ? vscode.TreeItemCollapsibleState.Expanded : vscode.TreeItemCollapsibleState.Collapsed;
}

function placeText({ uri, range }: OverviewEntry["location"]): string {
  return `${vscode.workspace.asRelativePath(vscode.Uri.parse(uri))}:${range.start.line + 1}`;
}

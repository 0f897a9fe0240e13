import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { cached } from "../../model/collections";
import type { SourceFile } from "../../model/source";
import type { Files } from "../files";
import { basename, dirname, resolvePath } from "../paths";
import { conditionHolds } from "./conditions";

/** One element of an `ItemGroup`, with its properties expanded. */
export interface ProjectItem {
  readonly type: string;
  /** Its attributes and child elements, by their names in lower case. */
  readonly values: ReadonlyMap<string, string>;
}

const documents = new WeakMap<SourceFile, XmlElement | Error>();

/** What MSBuild would make of a project file, as far as that needs nothing to be run. */
export class Evaluation {
  readonly items: ProjectItem[] = [];
  /** Every symbol that some configuration defines. */
  readonly possibleSymbols = new Set<string>();
  /** Those that it defines only under a condition on the machine, or on a property that the build may be given. */
  readonly unsureSymbols = new Set<string>();
  readonly isSdkStyle: boolean;
  private readonly properties = new Map<string, string>();
  private readonly imported = new Set<string>();
  private readonly itemGroups: { group: XmlElement; path: string }[] = [];

  /** `framework` chooses one of several target frameworks, or replaces the only one. */
  constructor(
    readonly path: string,
    private readonly files: Files,
    private readonly framework?: string,
  ) {
    const root = this.rootOf(path);
    this.isSdkStyle =
      !root ||
      "Sdk" in root.attributes ||
      elementsIn(root).some((each) => each.name === "Sdk" || "Sdk" in each.attributes);
    const defaults = {
      configuration: "Debug",
      // An old project names its own default.
      platform: this.isSdkStyle || !/<Platform\b/.test(files.source(path)?.text ?? "") ? "AnyCPU" : "",
      msbuildversion: "18.0",
      msbuildprojectdirectory: dirname(path),
      msbuildprojectname: basename(path).replace(/\.\w+$/, ""),
      targetframework: framework ?? "",
    };
    for (const [name, value] of Object.entries(defaults)) this.properties.set(name, value);
    this.import(this.above("Directory.Build.props", dirname(path)));
    this.import(this.above("Directory.Packages.props", dirname(path)));
    this.import(path);
    this.import(this.above("Directory.Build.targets", dirname(path)));
    // Items see the final value of every property.
    for (const { group, path } of this.itemGroups) this.readItems(group, path);
  }

  property(name: string): string {
    return this.properties.get(name.toLowerCase()) ?? "";
  }

  get symbols(): string[] {
    return this.property("DefineConstants").split(/[;,\s]+/);
  }

  private above(name: string, directory: string): string | undefined {
    if (this.files.source(resolvePath(directory, name))) return resolvePath(directory, name);
    return dirname(directory) === directory ? undefined : this.above(name, dirname(directory));
  }

  private rootOf(path: string): XmlElement | undefined {
    const file = this.files.source(path)?.file;
    const root = file && cached(documents, file, () => parse(file.text));
    if (!(root instanceof Error)) return root;
    this.files.report(path, `it is not well-formed XML: ${root.message.split("\n")[0]}`);
    return undefined;
  }

  private import(path: string | undefined): void {
    if (path === undefined || this.imported.has(path)) return;
    this.imported.add(path);
    const root = this.rootOf(path);
    if (root) this.readChildren(root, path);
  }

  private readChildren(parent: XmlElement, path: string): void {
    for (const element of elementsIn(parent)) {
      const before = this.symbols;
      if (element.name === "PropertyGroup") this.readProperties(element, path);
      else if (element.name === "ItemGroup") this.itemGroups.push({ group: element, path });
      else if (element.name === "Import" && this.applies(element, path))
        this.import(resolvePath(dirname(path), this.expand(element.attributes.Project ?? "", path)));
      else if (element.name === "ImportGroup" && this.applies(element, path)) this.readChildren(element, path);
      else if (element.name === "Choose") {
        for (const branch of elementsIn(element)) this.noteSymbols(branch);
        const chosen = elementsIn(element).find((branch) => this.applies(branch, path));
        if (chosen) this.readChildren(chosen, path);
      }
      if ([element, ...(element.name === "Choose" ? elementsIn(element) : [])].some(isUnsure)) this.doubtAllBut(before);
    }
  }

  private readProperties(group: XmlElement, path: string): void {
    this.noteSymbols(group);
    for (const element of this.applies(group, path) ? elementsIn(group) : []) {
      const name = element.name.toLowerCase();
      const before = this.symbols;
      if (this.applies(element, path) && !(name === "targetframework" && this.framework))
        this.properties.set(name, this.expand(element.text.trim(), path).slice(0, 100_000));
      if (isUnsure(element)) this.doubtAllBut(before);
    }
  }

  private doubtAllBut(known: readonly string[]): void {
    for (const symbol of this.symbols) if (!known.includes(symbol)) this.unsureSymbols.add(symbol);
  }

  private noteSymbols(element: XmlElement): void {
    if (element.name !== "DefineConstants") for (const child of elementsIn(element)) this.noteSymbols(child);
    else for (const symbol of element.text.match(/\w+/g) ?? []) this.possibleSymbols.add(symbol);
  }

  private readItems(group: XmlElement, path: string): void {
    for (const element of this.applies(group, path) ? elementsIn(group) : []) {
      const given = [
        ...Object.entries(element.attributes),
        ...elementsIn(element).map(({ name, text }) => [name, text]),
      ];
      const values = new Map(
        given.map(([name = "", value = ""]) => [name.toLowerCase(), this.expand(value.trim(), path)]),
      );
      if (this.applies(element, path)) this.items.push({ type: element.name, values });
    }
  }

  private applies({ attributes: { Condition } }: XmlElement, path: string): boolean {
    const exists = (name: string): boolean => this.files.source(resolvePath(dirname(path), name)) !== undefined;
    return !Condition?.trim() || conditionHolds(Condition, (text) => this.expand(text, path), exists);
  }

  /** A property function that is not known stays as it is written, and so equals nothing. */
  private expand(text: string, path: string): string {
    const here = `${dirname(path)}/`;
    return text
      .replaceAll("\\", "/")
      .replace(/\$\(([\w-]+)\)/g, (_, name: string) =>
        /^MSBuildThisFileDirectory$/i.test(name) ? here : this.property(name),
      )
      .replace(
        /\$\(\[MSBuild\]::Get(Path|DirectoryName)OfFileAbove\(([^()]*)\)\)/gi,
        (_, kind: string, list: string) => {
          const args = list.split(",").map((each) => each.replace(/['`\s]/g, ""));
          const [name = "", start = "."] = kind === "Path" ? args : args.reverse();
          const found = this.above(name, resolvePath(here, start)) ?? "";
          return kind === "Path" || !found ? found : dirname(found);
        },
      );
  }
}

/** Whether its condition reads anything but the configuration and the framework, which are chosen here. */
function isUnsure({ attributes: { Condition = "" } }: XmlElement): boolean {
  return /\$\((?!Configuration\b|Platform\b|MSBuild|(\[MSBuild\]::Is)?TargetFramework)/i.test(Condition);
}

function parse(text: string): XmlElement | Error {
  try {
    return parseXml(text).root ?? new Error("it has no root element");
  } catch (error) {
    return error as Error;
  }
}

function elementsIn({ children }: XmlElement): XmlElement[] {
  return children.filter((child) => child instanceof XmlElement);
}

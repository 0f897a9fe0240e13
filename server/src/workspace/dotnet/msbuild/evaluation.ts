import { parseXml, XmlElement } from "@rgrove/parse-xml";
import { cached } from "../../../model/collections";
import { LIMITS } from "../../../model/limits";
import type { SourceFile } from "../../../model/source";
import type { System } from "../../../targets/target";
import type { Files } from "../../files";
import { dirname } from "../../paths";
import { booleanIn, truthOf } from "./conditions";
import { type Build, ElementReader, fileAbove } from "./element-reader";
import { listIn, UNKNOWN, unescaped } from "./expansion";
import { pathFrom, pathsMatching } from "./globs";
import { ALWAYS, Certainty, type Guard, Properties, plain } from "./properties";
import { setFirstProperties, setFrameworkProperties, setSdkProperties } from "./sdk";

/** One element of an `ItemGroup`, with its properties expanded. */
export interface ProjectItem extends Guard {
  /** In lower case. */
  readonly type: string;
  /** Its attributes and child elements, by their names in lower case. */
  readonly values: ReadonlyMap<string, string>;
  /** It comes before the SDK's default items, and so cannot remove them. */
  readonly isEarly: boolean;
}

/** What a build is asked for, where that is not the default. */
export interface Choices {
  /** It chooses one of several target frameworks, or replaces the only one. */
  readonly framework?: string | undefined;
  readonly configuration?: string | undefined;
  readonly platform?: string | undefined;
}

interface ItemGroup {
  readonly group: XmlElement;
  readonly path: string;
  readonly guard: Guard;
  readonly isEarly: boolean;
}

const TOOLSET_PROPS = /(^|[\\/])(Sdk|Microsoft\.Common)\.props$/i;
const TOOLSET_TARGETS = /(^|[\\/])(Sdk|Microsoft\.CSharp)\.targets$/i;
/** Files of the tools and of packages, which are taken to define no symbols. */
const INSTALLED =
  /\$\((MSBuild(Extensions|Tools|Bin|SDKs)Path|VSToolsPath|NuGetPackageRoot|Pkg)|packages[\\/]|\.paket/i;

const TESTS_CONFIGURATION = /'\s*\$\(Configuration\)[^']*'\s*==\s*'([^'|$]+)(?:\|(\w+)')?/i;

const documents = new WeakMap<SourceFile, XmlElement | Error>();

/** What MSBuild would make of a project file, as far as that needs nothing to be run. */
export class Evaluation implements Build {
  /** Also those whose conditions do not hold. */
  readonly items: ProjectItem[] = [];
  readonly properties = new Properties();
  readonly isSdkStyle: boolean;
  /** The configurations and the platforms that its conditions test for. */
  readonly tested = { configurations: new Set<string>(), platforms: new Set<string>() };
  /** Whether anything asked for the system that it is built on. */
  readsSystem = false;
  private readonly imported = new Set<string>();
  private readonly itemGroups: ItemGroup[] = [];
  private readonly targets: { element: XmlElement; path: string }[] = [];
  private stage: "start" | "props" | "body" | "targets" = "start";
  private lacksImport = false;
  private depth = 0;

  constructor(
    readonly projectPath: string,
    readonly files: Files,
    private readonly builtOn: System,
    { framework, configuration, platform }: Choices = {},
  ) {
    const root = this.rootOf(projectPath);
    const children = root ? elementsIn(root) : [];
    this.isSdkStyle =
      !root || "Sdk" in root.attributes || children.some((each) => each.name === "Sdk" || "Sdk" in each.attributes);
    if (framework) this.properties.setGlobal("TargetFramework", framework);
    setFirstProperties(this.properties, this.isSdkStyle, configuration);
    // An old project names its own default.
    if (platform || this.isSdkStyle || !/<Platform\b/.test(files.source(projectPath)?.text ?? ""))
      this.properties.setDefault("Platform", platform ?? "AnyCPU", Certainty.configured);
    if (!children.some(({ attributes }) => TOOLSET_PROPS.test(attributes.Project ?? ""))) this.importToolsetProps();
    this.import(projectPath, ALWAYS);
    this.importToolsetTargets();
    // Items see the final value of every property.
    for (const group of this.itemGroups) this.readItems(group);
    for (const { element, path } of this.targets) this.readTarget(element, path);
  }

  system(): System {
    this.readsSystem = true;
    return this.builtOn;
  }

  property(name: string): string {
    return unescaped(this.properties.get(name)?.text ?? "");
  }

  /** Whether another build may set a conditional symbol otherwise. */
  isOpenSymbol(name: string): boolean {
    const { openWords } = this.properties.get("DefineConstants") ?? plain("");
    return this.lacksImport || openWords.has(name) || openWords.has(UNKNOWN);
  }

  /** Whether the project's own files show a build that sets a symbol otherwise. */
  showsOtherSetting(name: string): boolean {
    return this.properties.get("DefineConstants")?.openWords.has(name) === true;
  }

  private rootOf(path: string): XmlElement | undefined {
    const file = this.files.source(path)?.file;
    const root = file && cached(documents, file, () => parse(file.text));
    if (!(root instanceof Error)) return root;
    this.files.report(path, `it is not well-formed XML: ${root.message.split("\n")[0]}`);
    return undefined;
  }

  private importToolsetProps(): void {
    if (this.stage !== "start") return;
    this.stage = "props";
    this.importNearest("Directory.Build.props");
    this.importNearest("Directory.Packages.props");
    if (this.isSdkStyle) setSdkProperties(this.properties, this.projectPath);
    this.stage = "body";
  }

  private importToolsetTargets(): void {
    if (this.stage === "targets") return;
    this.stage = "targets";
    setFrameworkProperties(this.properties);
    this.importNearest("Directory.Build.targets");
  }

  /** `ImportDirectoryBuildProps` turns such a file off, and `DirectoryBuildPropsPath` names another. */
  private importNearest(name: string): void {
    const [stem, directory] = [name.replaceAll(".", ""), dirname(this.projectPath)];
    const named = this.property(`${stem}Path`);
    const path = named ? pathFrom(directory, named) : fileAbove(name, directory, this.files);
    if (path && booleanIn(this.property(`Import${stem}`)) !== false) this.import(path, ALWAYS);
  }

  private import(path: string, guard: Guard): void {
    // A file that only another build imports here may yet be imported by this one.
    const key = guard.holds ? path : `unused ${path}`;
    if (this.imported.has(path) || this.imported.has(key)) return;
    this.imported.add(key);
    const root = this.rootOf(path);
    if (root) this.readChildren(root, path, guard);
    else if (guard.holds && path !== this.projectPath) this.lacksImport = true;
  }

  private readChildren(parent: XmlElement, path: string, outer: Guard): void {
    if (this.depth >= LIMITS.nesting) {
      this.lacksImport = true;
      return;
    }
    this.depth++;
    for (const element of elementsIn(parent)) {
      if (element.name === "ItemGroup")
        this.itemGroups.push({ group: element, path, guard: outer, isEarly: /^(start|props)$/.test(this.stage) });
      else if (element.name === "Target") this.targets.push({ element, path });
      else if (element.name === "Choose") this.readChoice(element, path, outer);
      else if (element.name === "Import") this.readImport(element, path, outer);
      else if (element.name === "ImportGroup" || element.name === "PropertyGroup") {
        const guard = this.guardOf(element, path, outer);
        if (isNever(guard)) continue;
        if (element.name === "ImportGroup") this.readChildren(element, path, guard);
        else this.readProperties(element, path, guard);
      }
    }
    this.depth--;
  }

  private readImport(element: XmlElement, path: string, outer: Guard): void {
    const { Project: written = "", Sdk: sdk } = element.attributes;
    if (TOOLSET_PROPS.test(written)) this.importToolsetProps();
    else if (TOOLSET_TARGETS.test(written)) this.importToolsetTargets();
    if (sdk || INSTALLED.test(written)) return;
    const guard = this.guardOf(element, path, outer);
    if (isNever(guard)) return;
    const reader = new ElementReader(this, path);
    const patterns = listIn(reader.expand(written)).map(unescaped);
    const certainty = Math.max(guard.certainty, reader.certainty);
    for (const pattern of patterns) {
      if (pattern.includes(UNKNOWN)) this.lacksImport = true;
      else
        for (const each of pathsMatching(pattern, dirname(path), this.files))
          this.import(each, { ...guard, certainty });
    }
  }

  private readChoice(choice: XmlElement, path: string, outer: Guard): void {
    let rest = outer;
    for (const branch of elementsIn(choice)) {
      const own = this.guardOf(branch, path, ALWAYS);
      const guard = both(rest, own);
      if (!isNever(guard)) this.readChildren(branch, path, guard);
      rest = both(rest, { ...own, holds: !own.holds });
    }
  }

  private readProperties(group: XmlElement, path: string, outer: Guard): void {
    for (const element of elementsIn(group)) {
      const guard = this.guardOf(element, path, outer);
      if (isNever(guard)) continue;
      const name = element.name.toLowerCase();
      const value = new ElementReader(this, path, [name]).valueOf(element.text.trim());
      const certainty = name === "platform" ? Certainty.configured : value.certainty;
      this.properties.assign(name, { ...value, certainty }, guard);
    }
  }

  /** Whether a target runs before the compiler is not known, so the symbols that it sets are in doubt. */
  private readTarget(target: XmlElement, path: string): void {
    for (const group of elementsIn(target).filter(({ name }) => name === "PropertyGroup"))
      for (const { name, text } of elementsIn(group).filter(({ name }) => /^DefineConstants$/i.test(name))) {
        const value = new ElementReader(this, path).valueOf(text.replace(/[@%]\(/g, UNKNOWN));
        this.properties.assign(name, value, { holds: false, certainty: Certainty.unsure });
      }
  }

  private readItems({ group, path, guard: outer, isEarly }: ItemGroup): void {
    const shared = this.guardOf(group, path, outer);
    for (const element of elementsIn(group)) {
      const reader = new ElementReader(this, path);
      const given = [
        ...Object.entries(element.attributes),
        ...elementsIn(element).map(({ name, text }) => [name, text]),
      ];
      const values = new Map<string, string>();
      for (const [name = "", value = ""] of given.filter(([name]) => name !== "Condition"))
        values.set(name.toLowerCase(), this.withItems(reader.expand(value.trim())));
      this.items.push({ type: element.name.toLowerCase(), values, isEarly, ...this.guardOf(element, path, shared) });
    }
  }

  /** `@(Name)` stands for the patterns of the earlier items of that type, where those only add. */
  private withItems(text: string): string {
    return text.replace(/@\(([^)]*)\)/g, (_, name: string) => {
      const items = this.items.filter(({ type, holds }) => holds && type === name.trim().toLowerCase());
      const patterns = items.map(({ values }) => (values.has("exclude") ? undefined : values.get("include")));
      const joined = patterns.join(";");
      const isKnown = /^\s*\w+\s*$/.test(name) && !patterns.includes(undefined) && joined.length < 100_000;
      return isKnown ? joined : UNKNOWN;
    });
  }

  private guardOf(element: XmlElement, path: string, outer: Guard): Guard {
    const condition = element.attributes.Condition?.trim();
    if (!condition || isNever(outer)) return outer;
    const [, configuration, platform] = TESTS_CONFIGURATION.exec(condition) ?? [];
    if (configuration) this.tested.configurations.add(configuration.trim());
    if (platform) this.tested.platforms.add(platform.trim());
    const assigned = [element, ...elementsIn(element)].map(({ name }) => name.toLowerCase());
    const reader = new ElementReader(this, path, assigned);
    // Only the conditions of these three take a relative path from the file that they are in.
    const isLocal = /^(Import|ImportGroup|PropertyGroup)$/.test(element.name);
    const holds = truthOf(condition, {
      expand: (text) => reader.expand(text),
      exists: (name) => reader.exists(pathFrom(dirname(isLocal ? path : this.projectPath), name)),
    });
    return both(outer, {
      holds: holds === true,
      certainty: holds === undefined ? Certainty.unsure : reader.certainty,
    });
  }
}

function isNever({ holds, certainty }: Guard): boolean {
  return !holds && certainty === Certainty.fixed;
}

function both(a: Guard, b: Guard): Guard {
  const failing = [a, b].filter(({ holds }) => !holds);
  if (failing.length === 0) return { holds: true, certainty: Math.max(a.certainty, b.certainty) };
  return { holds: false, certainty: Math.min(...failing.map(({ certainty }) => certainty)) };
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

import type { System } from "../../../targets/target";
import type { Files } from "../../files";
import { basename, dirname } from "../../paths";
import { type Context, expand, UNKNOWN, unescaped } from "./expansion";
import { pathFrom } from "./globs";
import { Certainty, type Properties, type Property, wordsIn } from "./properties";

/** What every text of one evaluation is read against. */
export interface Build {
  readonly projectPath: string;
  readonly files: Files;
  readonly properties: Properties;
  /** The system that the project is built on. */
  system(): System;
}

export function fileAbove(name: string, directory: string, files: Files): string | undefined {
  const path = pathFrom(directory, name);
  if (files.source(path)) return path;
  return dirname(directory) === directory ? undefined : fileAbove(name, dirname(directory), files);
}

/** Expands the texts of one element, and gathers how certain the properties that they read are. */
export class ElementReader implements Context {
  readonly projectDirectory: string;
  readonly fileDirectory: string;
  certainty: number = Certainty.fixed;
  private readonly openWords = new Set<string>();

  constructor(
    private readonly build: Build,
    private readonly path: string,
    /** The properties that the element sets. To test one of those for emptiness gives it a default. */
    private readonly assigned: readonly string[] = [],
  ) {
    this.projectDirectory = dirname(build.projectPath);
    this.fileDirectory = dirname(path);
  }

  expand(text: string): string {
    const expanded = expand(text, this);
    if (expanded.includes(UNKNOWN)) this.certainty = Certainty.unsure;
    return expanded;
  }

  valueOf(written: string): Property {
    const text = this.expand(written);
    const { certainty, openWords } = this;
    // A function of an unsure value, or a word that is joined from one, may come out as anything.
    if (certainty === Certainty.unsure && /\w\$\(|\)\w|\.To(Upper|Lower)|::/i.test(written))
      for (const word of wordsIn(unescaped(text))) openWords.add(word);
    return { text, certainty, openWords };
  }

  property(name: string): string {
    const reserved = this.reserved(name.toLowerCase());
    if (reserved !== undefined) return reserved;
    const known = this.build.properties.get(name);
    const isDefaulted = this.assigned.includes(name.toLowerCase());
    // The command line or the environment may give a property that no file sets.
    const certainty = known?.certainty ?? (isDefaulted ? Certainty.fixed : Certainty.unsure);
    this.certainty = Math.max(this.certainty, certainty);
    for (const word of known?.openWords ?? []) this.openWords.add(word);
    return known?.text ?? "";
  }

  system(): System {
    return this.build.system();
  }

  exists(path: string): boolean {
    const { files } = this.build;
    const name = basename(path).toLowerCase();
    return files.namesIn(dirname(path))?.some((each) => each.toLowerCase() === name) === true;
  }

  above(name: string, directory: string): string | undefined {
    return fileAbove(name, directory, this.build.files);
  }

  private reserved(name: string): string | undefined {
    if (name === "os" && !this.build.properties.get(name)) return this.system() === "windows" ? "Windows_NT" : "Unix";
    const [, subject, part] = /^msbuild(project|thisfile)(\w*)$/.exec(name) ?? [];
    const path = subject === "project" ? this.build.projectPath : this.path;
    const [, stem, extension] = /^(.*?)(\.[^.]*)?$/.exec(basename(path)) ?? [];
    switch (part) {
      case "":
      case "file":
        return basename(path);
      case "name":
        return stem;
      case "extension":
        return extension;
      case "fullpath":
        return path;
      case "directory":
        return subject === "project" ? this.projectDirectory : `${this.fileDirectory}/`;
      default:
        return undefined;
    }
  }
}

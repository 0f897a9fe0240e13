import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { activationEvents, contributes } from "../../package.json";
import { allTargets } from "../../server/src/targets/registry";
import { kindOf, LANGUAGES, languageFor } from "../../server/src/workspace/languages/registry";
import { repository } from "../support/project";

test("every target compiles the languages of one family", () => {
  for (const target of allTargets) {
    const families = LANGUAGES.filter((language) => language.isCompiledFor(target)).map(({ family }) => family);
    expect(new Set(families), target.name).toEqual(new Set([languageFor(target).family]));
  }
});

test.each(LANGUAGES)("$label compiles for its default targets, on the sides of its roles", (language) => {
  expect(language.defaultTargets.filter((target) => !language.isCompiledFor(target))).toEqual([]);
  expect(language.defaultTargets.map(({ side }) => side)).toEqual(expect.arrayContaining([...language.roles]));
});

test.each(LANGUAGES)("no other language has an extension of $label", (language) => {
  for (const extension of [...language.extensions, ...language.headerExtensions])
    expect(kindOf(`/p/a${extension}`)?.language.id, extension).toBe(language.id);
});

test("the manifest starts the extension, and offers its menu, in each language", () => {
  // VS Code has a language of its own for Unity's `.shader` files.
  const ids = [...LANGUAGES.flatMap(({ editorIds }) => editorIds.slice(0, 1)), "shaderlab"];
  const started = activationEvents.flatMap((event) => /^onLanguage:(.+)/.exec(event)?.[1] ?? []);
  expect(started.toSorted()).toEqual(ids.toSorted());
  expect(contributes.menus["editor/context"][0].when).toBe(`editorLangId =~ /^(${ids.join("|")})$/`);
});

test("the library's types offer each language", () => {
  const union = LANGUAGES.map(({ id }) => `"${id}"`).join(" | ");
  expect(readFileSync(`${repository}/server/src/api.ts`, "utf8")).toContain(`readonly language?: ${union};`);
});

import { describe, expect, test } from "vitest";
import { randomSource } from "../../scripts/compare/random-records.mjs";
import { singleSources, wholeProjects } from "../../scripts/fuzz/samples.mjs";
import { Bench, ROOT } from "../../scripts/fuzz/trial.mjs";
import { checkJson, layoutJson } from "../../server/src/cli/json";
import { grammars, repository } from "../support/project";

/** For a wider search: SEED=7 SAMPLES=500 npx vitest run test/layout/invariance.test.ts */
const SEED = Number(process.env.SEED ?? 1);
/** Of each language. */
const SAMPLES = Number(process.env.SAMPLES ?? 2);
const LANGUAGES = [".cs", ".cu", ".cpp", ".cl", ".c"];

const bench = await Bench.start(grammars);
const projects = wholeProjects(repository);
const sources = singleSources(repository);

function shuffled(items, { fraction }) {
  const ranks = new Map(items.map((item) => [item, fraction()]));
  return items.toSorted((a, b) => ranks.get(a) - ranks.get(b));
}

const languageOf = ({ files }) => LANGUAGES.find((ending) => Object.keys(files).some((name) => name.endsWith(ending)));

function someOf(samples, salt) {
  const all = shuffled(samples, randomSource(SEED * 100 + salt));
  return LANGUAGES.flatMap((language) => all.filter((sample) => languageOf(sample) === language).slice(0, SAMPLES)).map(
    ({ name, files }, index) => [name, files, randomSource(SEED * 1000 + index)],
  );
}

describe("the order of files changes nothing", () => {
  const SOME_TARGETS = ["x86_64-windows", "opencl32", "dotnet-x64"];
  const entriesOf = (parts) =>
    parts.flatMap((files, index) => Object.entries(files).map(([name, text]) => [`p${index}/${name}`, text]));
  const report = (order) => {
    const paths = order.map(([name]) => name).filter((name) => !/\.(csproj|props|def)$/.test(name));
    const request = { ...bench.load(Object.fromEntries(order)), paths };
    const laidOut = layoutJson(bench.service.layout({ ...request, targets: SOME_TARGETS }), ROOT);
    return [checkJson(bench.service.check(request), ROOT), laidOut];
  };

  test.each(["dotnet-opencl-float3", "cuda-align-macro"])("%s, beside a copy and in reverse", (name) => {
    const { files } = projects.find((each) => each.name === name);
    const entries = entriesOf([files, files]);
    expect(report(entries.toReversed())).toEqual(report(entries));
  });

  test.each(someOf(projects, 2))("%s, beside two other projects", (_name, own, random) => {
    const entries = entriesOf([own, random.pick(projects).files, random.pick(projects).files]);
    expect(report(shuffled(entries, random))).toEqual(report(entries));
  });
});

describe("no number depends on names, spacing or comments", () => {
  const numbers = (files) => {
    const { layouts, unresolved } = layoutJson(bench.service.layout(bench.load(files)), ROOT);
    const rows = layouts.map(({ target, size, align, fields }) => {
      const places = fields.map((field) => [field.offset, field.size, field.bitOffset, field.bitWidth]);
      return `${target} ${size} ${align} ${places.join(" ")}`;
    });
    return [...rows, ...unresolved.map(({ target }) => `${target} unresolved`)];
  };
  const verdicts = (files) => {
    const { findings, summary } = checkJson(bench.service.check(bench.load(files)), ROOT);
    const differOn32Bits = summary.differOn32Bits?.map(({ host }) => host);
    return {
      summary: { ...summary, differOn32Bits },
      findings: findings.map(({ severity, code, targets }) => `${severity} ${code} ${targets}`),
    };
  };

  /** Directives, comments and literals, which a change of spacing must leave whole. */
  const WHOLE =
    /^[ \t]*#(?:.*\\\r?\n)*.*|\/\/(?:.*\\\r?\n)*.*|\/\*[\s\S]*?\*\/|R"(\w*)\([\s\S]*?\)\1"|"""[\s\S]*?"""|@"[^"]*"|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\.)+'/;
  const betweenTokens = (text, spacing) =>
    text.replace(new RegExp(`${WHOLE.source}|( +|(?<=[;{(,]))`, "gm"), (whole, _delimiter, gap) => {
      return gap === undefined ? whole : spacing(gap);
    });
  const inSources = (files, change) =>
    Object.fromEntries(
      Object.entries(files).map(([name, text]) => [name, /\.(csproj|props)$/.test(name) ? text : change(text)]),
    );

  const CHANGES = {
    spacing: (files, { pick }) =>
      inSources(files, (text) => betweenTokens(text, (gap) => pick([gap, gap, "\t", "\n", "\n\n    "]))),
    comments: (files, { pick }) =>
      inSources(files, (text) =>
        betweenTokens(text, (gap) =>
          pick([gap, gap, gap, ' /* } int a; " */ ', " // struct { '\n", " /*\n#if 0\n*/ "]),
        ),
      ),
    names(files) {
      // Two types that only the likeness of their names pairs are parted by new ones.
      const { pairs } = bench.service.pairs(bench.load(files)).boundary;
      if (pairs.some(({ evidence }) => evidence.includes("near name"))) return files;
      const all = Object.values(files).join("\n");
      const defined = Array.from(
        all.matchAll(/\b(?:struct|union|class|enum) ([A-Z][a-z]\w*)\s*[{:]/g),
        ([, name]) => name,
      );
      // A name that is pasted together, or that is the library's own, cannot be changed by itself.
      const own = new Set(
        /##|namespace System/.test(all) ? [] : defined.filter((name) => !all.includes(`Set.${name}`)),
      );
      return inSources(files, (text) => text.replace(/\w+/g, (word) => (own.has(word) ? `Other${word}` : word)));
    },
  };
  /** A member may share its name with something that the language or a library declares. */
  const LIBRARY_WORDS = /^([xyzw]|value|type|size|first|second|packed|aligned|align|mode|half|array|pair|complex)$/;
  const ignoresLines = ({ files }) => !Object.values(files).some((text) => text.includes("__LINE__"));

  test.each(someOf(sources.filter(ignoresLines), 3))("layouts of %s", (_name, files, random) => {
    const before = numbers(files);
    for (const [what, change] of Object.entries(CHANGES)) expect(numbers(change(files, random)), what).toEqual(before);
  });

  test.each(someOf(sources.filter(ignoresLines), 5))("layouts of %s with its members renamed", (_name, files) => {
    const { layouts } = layoutJson(bench.service.layout(bench.load(files)), ROOT);
    const all = Object.values(files).join("\n");
    const isOwn = (name) => /^[a-z]\w*$/.test(name) && !LIBRARY_WORDS.test(name) && !all.includes("##");
    const names = new Set(layouts.flatMap(({ fields }) => fields.map(({ name }) => name)).filter(isOwn));
    const renamed = (text) =>
      text.replace(/^\s*#\s*(?:include|pragma).*|"[^"\n]*"|'.'|\\\w|\w+/gm, (word) =>
        names.has(word) ? `${word}_2` : word,
      );
    expect(numbers(inSources(files, renamed))).toEqual(numbers(files));
  });

  test.each(someOf(projects, 4))("findings in %s", (_name, files, random) => {
    const before = verdicts(files);
    for (const [what, change] of Object.entries(CHANGES)) expect(verdicts(change(files, random)), what).toEqual(before);
  });
});

import { describe, expect, test } from "vitest";
import { randomSource } from "../scripts/compare/random-records.mjs";
import { mutated } from "../scripts/fuzz/mutation.mjs";
import { singleSources, wholeProjects } from "../scripts/fuzz/samples.mjs";
import { Bench, ROOT } from "../scripts/fuzz/trial.mjs";
import { checkJson, layoutJson } from "../server/src/cli/json";
import { hoverAt } from "../server/src/ide/hover";
import { InlayKeeper } from "../server/src/ide/inlay-keeper";
import { lensesIn } from "../server/src/ide/lenses";
import { PLAIN_TEXT } from "../server/src/ide/markup";
import { grammars, repository } from "./support/project";

/** For a wider search: SEED=7 SAMPLES=500 npx vitest run test/properties.test.ts */
const SEED = Number(process.env.SEED ?? 1);
const SAMPLES = Number(process.env.SAMPLES ?? 8);

const bench = await Bench.start(grammars);
const projects = wholeProjects(repository);
const sources = singleSources(repository);

function shuffled(items, { below }) {
  const left = [...items];
  return items.map(() => left.splice(below(left.length), 1)[0]);
}

const someOf = (samples, salt) =>
  shuffled(samples, randomSource(SEED * 100 + salt))
    .slice(0, SAMPLES)
    .map(({ name, files }, index) => [name, files, randomSource(SEED * 1000 + index)]);

describe("after any edits, the editor answers as after a cold start", () => {
  const place = ({ file, offset, length }) => `${file.path}:${offset}+${length} of ${file.text.length}`;

  function answers(session, names) {
    const [project] = session.projects;
    const { findings } = project.analyse();
    const inFiles = names.map((name) => {
      const open = session.file(`${ROOT}/${name}`);
      if (!open) return undefined;
      const { file } = open;
      const words = [...file.text.matchAll(/\b[A-Z]\w+/g)].slice(0, 12);
      const inlays = new InlayKeeper().inlaysIn({ file, offset: 0, length: file.text.length }, open);
      return {
        hovers: words.map(({ index }) => hoverAt(open, index, PLAIN_TEXT)?.text),
        inlays: inlays.map(({ at, label }) => `${place(at)} ${label}`),
        lenses: lensesIn(open).map(({ span, title }) => `${place(span)} ${title}`),
      };
    });
    return {
      findings: findings.map(({ span, message, targets }) => `${place(span)} ${message} ${targets}`),
      problems: project.workspace.files.problems.map(({ file, reason }) => `${file} ${reason}`).sort(),
      inFiles,
    };
  }

  const EDITS = [
    (name, text, random) => mutated(name, text, text, random),
    (_name, text, { pick }) => text.replace(pick(["int ", "float ", "long ", "double "]), pick(["short ", "long "])),
    (_name, text, { pick }) => pick(["\n", "#pragma pack(1)\n", "#define float double\n", "// note\n"]) + text,
    () => undefined,
  ];

  test.each(someOf(projects, 1))("%s", (_name, files, random) => {
    const names = Object.keys(files);
    const now = { ...files };
    bench.load(files);
    const session = bench.session();
    answers(session, names);
    for (let step = 0; step < 6; step++) {
      const name = random.pick(names);
      const isUndone = now[name] === undefined || random.chance(0.25);
      now[name] = isUndone ? files[name] : random.pick(EDITS)(name, now[name], random);
      session.edit(`${ROOT}/${name}`, now[name]);
      if (step % 2 === 1) expect(answers(session, names)).toEqual(answers(bench.session(), names));
      else if (random.chance(0.5)) answers(session, [name]);
    }
  });
});

describe("the order of files changes nothing", () => {
  test.each(someOf(projects, 2))("%s, beside two other projects", (_name, own, random) => {
    const parts = [own, random.pick(projects).files, random.pick(projects).files];
    const entries = parts.flatMap((files, index) =>
      Object.entries(files).map(([name, text]) => [`p${index}/${name}`, text]),
    );
    const report = (order) => {
      const paths = order.map(([name]) => name).filter((name) => !/\.(csproj|props|def)$/.test(name));
      return checkJson(bench.service.check({ ...bench.load(Object.fromEntries(order)), paths }), ROOT);
    };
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
    return { summary, findings: findings.map(({ severity, code, targets }) => `${severity} ${code} ${targets}`) };
  };

  /** Directives, comments and literals, which a change of spacing must leave whole. */
  const WHOLE =
    /^[ \t]*#(?:.*\\\r?\n)*.*|\/\/.*|\/\*[\s\S]*?\*\/|R"(\w*)\([\s\S]*?\)\1"|"""[\s\S]*?"""|@"[^"]*"|"(?:[^"\\\n]|\\[\s\S])*"|'(?:[^'\\\n]|\\.)+'/;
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
      const all = Object.values(files).join("\n");
      const defined = Array.from(all.matchAll(/\b(?:struct|union) ([A-Z][a-z]\w*)\s*\{/g), ([, name]) => name);
      // A name that is pasted together, or that is the library's own, cannot be changed by itself.
      const own = new Set(/##|namespace System/.test(all) ? [] : defined);
      return inSources(files, (text) => text.replace(/\w+/g, (word) => (own.has(word) ? `Other${word}` : word)));
    },
  };
  const ignoresLines = ({ files }) => !Object.values(files).some((text) => text.includes("__LINE__"));

  test.each(someOf(sources.filter(ignoresLines), 3))("layouts of %s", (_name, files, random) => {
    const before = numbers(files);
    for (const [what, change] of Object.entries(CHANGES)) expect(numbers(change(files, random)), what).toEqual(before);
  });

  test.each(someOf(projects, 4))("findings in %s", (_name, files, random) => {
    const before = verdicts(files);
    for (const [what, change] of Object.entries(CHANGES)) expect(verdicts(change(files, random)), what).toEqual(before);
  });
});

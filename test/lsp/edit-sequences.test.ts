import { describe, expect, test } from "vitest";
import { randomSource } from "../../scripts/compare/random-records.mjs";
import { mutated } from "../../scripts/fuzz/mutation.mjs";
import { wholeProjects } from "../../scripts/fuzz/samples.mjs";
import { Bench, ROOT } from "../../scripts/fuzz/trial.mjs";
import { hoverAt } from "../../server/src/ide/hover";
import { InlayKeeper } from "../../server/src/ide/inlay-keeper";
import { lensesIn } from "../../server/src/ide/lenses";
import { PLAIN_TEXT } from "../../server/src/ide/markup";
import { grammars, repository } from "../support/project";

/** For a wider search: SEED=7 SAMPLES=500 npx vitest run test/lsp/edit-sequences.test.ts */
const SEED = Number(process.env.SEED ?? 1);
const SAMPLES = Number(process.env.SAMPLES ?? 8);

const bench = await Bench.start(grammars);
const projects = wholeProjects(repository);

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
    project.analyse();
    session.settle();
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

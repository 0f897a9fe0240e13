// Everything that the command line and the editor do with a project, in memory. It imports TypeScript, so it needs a bundler.
import { checkText } from "../../server/src/cli/check-text";
import { checkJson, layoutJson, pairsJson } from "../../server/src/cli/json";
import { layoutText } from "../../server/src/cli/layout-text";
import { pairsText } from "../../server/src/cli/pairs-text";
import { coloursFor } from "../../server/src/cli/terminal";
import { actionsAt } from "../../server/src/ide/actions";
import { hoverAt } from "../../server/src/ide/hover";
import { InlayKeeper } from "../../server/src/ide/inlay-keeper";
import { PictureKeeper } from "../../server/src/ide/layout-view";
import { lensesIn } from "../../server/src/ide/lenses";
import { PLAIN_TEXT } from "../../server/src/ide/markup";
import { OpenFiles } from "../../server/src/ide/open-files";
import { Session } from "../../server/src/ide/session";
import { Service } from "../../server/src/service";

export const ROOT = "/project";

const STYLE = { colours: coloursFor({}), cwd: ROOT };
const EMPTY_DISK = {
  stat: (path) => (path === "/" || path === ROOT ? { kind: "directory", size: 0 } : undefined),
  list: () => [],
  realPath: (path) => path,
};
const TARGETS = [[], ["x86_64-windows", "i386-linux", "opencl32", "cuda-windows"]];
const LEAKED_VALUE = /\bNaN\b|\[object Object\]|'undefined'/;

/** A service over files that are only in memory. */
export class Bench {
  static async start(grammars) {
    const bench = new Bench();
    bench.files = new OpenFiles(EMPTY_DISK);
    bench.service = await Service.start(bench.files, grammars);
    return bench;
  }

  load(files) {
    for (const path of this.files.paths) this.files.set(path, undefined);
    for (const [name, text] of Object.entries(files)) this.files.set(`${ROOT}/${name}`, text);
    return { cwd: ROOT, paths: ["."] };
  }

  /** An editor that has just been started on the files. */
  session() {
    const session = new Session(this.service, this.files, { pause() {}, complain() {} });
    session.setFolders([ROOT]);
    return session;
  }

  /** Throws on any fault. */
  try({ files, edited, random }) {
    // The core turns a stack overflow into "unresolved", which here would hide a recursion without end.
    Object.defineProperty(RangeError, Symbol.hasInstance, { value: () => false, configurable: true });
    try {
      const request = this.load(files);
      const step = random.below(3);
      if (step === 0) this.tryLayout({ ...request, targets: random.pick(TARGETS) });
      else if (step === 1) this.tryFix({ ...request, wastedPadding: 1 });
      else this.tryEditor(edited, random);
    } finally {
      delete RangeError[Symbol.hasInstance];
    }
  }

  tryLayout(request) {
    const result = this.service.layout(request);
    requireClean(layoutText(result, STYLE));
    for (const { name, target, size, align, fields } of layoutJson(result, ROOT).layouts) {
      const numbers = [size, align, ...fields.flatMap((field) => [field.offset, field.size])];
      if (!numbers.every((number) => Number.isSafeInteger(number) && number >= 0))
        throw new Error(`A layout has a number that cannot be\n${name} on ${target}: ${numbers}`);
      const outside = fields.find((field) => field.bitWidth === undefined && field.offset + field.size > size);
      if (outside) throw new Error(`A member lies outside its record\n${name}.${outside.name} on ${target}`);
    }
  }

  tryFix(request) {
    const result = this.service.fix(request);
    requireClean([...checkText(result, STYLE), ...pairsText(result, STYLE)]);
    JSON.stringify([checkJson(result, ROOT), pairsJson(result, ROOT)]);
  }

  tryEditor(name, { below }) {
    const open = this.session().file(`${ROOT}/${name}`);
    if (!open) return;
    const { file } = open;
    const analysis = open.project.analyse();
    new InlayKeeper().inlaysIn({ file, offset: 0, length: file.text.length }, open);
    lensesIn(open);
    const places = Array.from({ length: 12 }, () => below(file.text.length + 1));
    requireClean(places.map((offset) => hoverAt(open, offset, PLAIN_TEXT)?.text ?? ""));
    new PictureKeeper().pictureAt(open, places[0], () => undefined);
    actionsAt({ file, offset: places[0], length: 0 }, [], true, open, analysis);
  }
}

function requireClean(lines) {
  const line = lines.find((each) => LEAKED_VALUE.test(each));
  if (line !== undefined) throw new Error(`The output shows a value of JavaScript's\n${line}`);
}

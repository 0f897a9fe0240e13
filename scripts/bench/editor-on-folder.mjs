import { readFileSync } from "node:fs";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client, firstHovers, isInstalled, STRUCTLENS, spread, timed } from "./client.mjs";
import { largeProject } from "./large-project.mjs";
import { inFolderWith } from "./timing.mjs";

const PAUSE_MS = 50;
const BEFORE_EDIT_MS = 1500;
const EDITS = 3;

/** Each word that is followed by the name that it declares, or is a member, outside comments and strings. */
function placesIn(text) {
  const code = text.replace(/\/\/.*|\/\*[\s\S]*?\*\/|"(?:[^"\\\n]|\\.)*"|^\s*#.*/gm, (part) => part.replace(/./g, " "));
  return code.split("\n").flatMap((content, line) => {
    const words = content.matchAll(/\b[A-Za-z_]\w*(?= +\**[A-Za-z_]\w* *[;,=)[{])|(?<=\.|->)[A-Za-z_]\w*/g);
    return Array.from(words, ({ index }) => ({ line, character: index }));
  });
}

/** Hovers all over the file until its diagnostics have come, which is when the workspace has been checked. */
async function hoversUntilDiagnosed(client, places) {
  const times = [];
  do {
    times.push(await timed(() => client.hover(places[(times.length * 37) % places.length])));
    await sleep(PAUSE_MS);
  } while (!client.isDiagnosed);
  return times;
}

const summary = (times) => `${spread(times)} / ${Math.round(Math.max(...times))} (${times.length})`;

async function whileIndexing(client, places) {
  await client.requireHover(places[0]);
  const cold = await hoversUntilDiagnosed(client, places);
  const seconds = client.elapsed / 1000;
  const [afterEdit, later] = [[], []];
  const top = { line: 0, character: 0 };
  for (let step = 0; step < EDITS; step++) {
    await sleep(BEFORE_EDIT_MS);
    afterEdit.push(await timed(() => client.edit({ start: top, end: top }, " ").then(() => client.hover(places[0]))));
    later.push(...(await hoversUntilDiagnosed(client, places)));
  }
  const { megabytes } = client;
  await client.stop();
  return {
    "first check, s": +seconds.toFixed(1),
    "hovers meanwhile, ms: median / 95th / worst (count)": summary(cold),
    "hover after an edit": afterEdit.map(Math.round).join(" "),
    "hovers in later checks": summary(later),
    MB: megabytes,
  };
}

/** The places at which structlens has a hover, so that both servers are timed on an answer. */
async function answeredPlaces(client, places) {
  const answered = [];
  for (const place of places.filter((_, index) => index % Math.ceil(places.length / 400) === 0))
    if (await client.hover(place)) answered.push(place);
  await client.stop();
  if (answered.length === 0) throw new Error("The file has nothing to hover on.");
  return answered;
}

/** The first hover on one file of a folder, beside clangd's, and the hovers while the folder is being checked. */
export async function editorOnFolder({ folder, file, clangd, "clang-flag": fallbackFlags }, label = file) {
  if (!file) throw new Error("The part editor needs --file with --folder.");
  const [root, full] = [path.resolve(folder), path.resolve(folder, file)];
  const text = readFileSync(full, "utf8");
  const ours = () => Client.start(STRUCTLENS, root, full, text);
  const theirs = () => Client.start([clangd, "--background-index=false"], root, full, text, { fallbackFlags });
  const places = await answeredPlaces(await ours(), placesIn(text));
  const hasPeer = isInstalled(clangd);
  const [first, peerFirst] = await firstHovers(hasPeer ? [ours, theirs] : [ours], places[0]);
  const figures = { "first hover, ms": first };
  if (hasPeer) {
    const peer = await theirs();
    await peer.diagnosed();
    // A missing header would end its work early.
    const errors = peer.diagnostics.filter(({ severity }) => severity === 1);
    Object.assign(figures, { "clangd's first hover": peerFirst, "clangd's errors": errors.length });
    if (errors.length > 0) figures["the first of them"] = errors[0].message.split("\n")[0];
    await peer.stop();
  }
  Object.assign(figures, await whileIndexing(await ours(), places));
  return Object.fromEntries(Object.entries(figures).map(([name, value]) => [name, { [label]: value }]));
}

/** The same on 200 hosts, each with a kernel file and a header of 1,000 lines. */
export function editorOnGeneratedFolder(options) {
  const project = Object.entries(largeProject(1000));
  const copies = Array.from({ length: 200 }, (_, index) =>
    project.map((parts) => parts.map((each) => each.replace(/\b(types|steps|host)\./g, `$1${index}.`))),
  );
  return inFolderWith(Object.fromEntries(copies.flat()), (folder) =>
    editorOnFolder({ ...options, folder, file: "types7.h", clangd: "none" }, "600 generated files"),
  );
}

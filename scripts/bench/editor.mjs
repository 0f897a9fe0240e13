import path from "node:path";
import { Client, firstHovers, isInstalled, STRUCTLENS, spread, timed } from "./client.mjs";
import { editorOnFolder, editorOnGeneratedFolder } from "./editor-on-folder.mjs";
import { largeProject } from "./large-project.mjs";
import { inFolderWith } from "./timing.mjs";

const files = largeProject(10_000);
const lines = files["types.h"].split("\n");
const records = lines.flatMap((text, line) => (text.startsWith("typedef struct") ? [line] : []));

// Steps of a prime length visit the records in a scattered order.
const recordAt = (step) => records[(step * 37) % records.length];
const nameAt = (step) => ({ line: recordAt(step), character: "typedef struct ".length });

async function editing(client, editCount) {
  const hover = (step) => client.requireHover(nameAt(step));
  const edit = (step) => {
    const start = { line: recordAt(step) + 1, character: 0 };
    // Every other round over the records takes the member away again, so the file does not grow.
    const member = "char added; ";
    const adds = Math.floor(step / records.length) % 2 === 0;
    return client.edit({ start, end: { ...start, character: adds ? 0 : member.length } }, adds ? member : "");
  };
  await hover(0);
  await client.diagnosed();

  const [hovers, diagnostics, hoversAfterEdit, memory] = [[], [], [], []];
  for (let step = 0; step < editCount; step++) {
    if (step % 10 === 9) hoversAfterEdit.push(await timed(() => edit(step).then(() => hover(step))));
    else diagnostics.push(await timed(() => edit(step).then(() => client.diagnosed())));
    await client.diagnosed();
    hovers.push(await timed(() => hover(step + 11)));
    if ((step + 1) % Math.ceil(editCount / 8) === 0) memory.push(client.megabytes);
  }
  await client.stop();
  return {
    "hover, ms (median / 95th)": spread(hovers),
    "hover after an edit": spread(hoversAfterEdit),
    "diagnostics after an edit": spread(diagnostics),
    "MB at each eighth": memory.join(" "),
  };
}

/** The language server on a header of 10,000 lines, beside clangd where that is installed. */
const editorOnHeader = ({ edits, clangd }) =>
  inFolderWith(files, async (folder) => {
    const servers = [{ name: "structlens", command: STRUCTLENS, edits: Number(edits) }];
    if (isInstalled(clangd))
      servers.push({ name: "clangd", command: [clangd, "--background-index=false"], edits: Math.min(edits, 100) });
    const starts = servers.map(
      ({ command }) =>
        () =>
          Client.start(command, folder, path.join(folder, "types.h"), files["types.h"]),
    );
    const firsts = await firstHovers(starts, nameAt(0));
    const table = {};
    for (const [index, { name, edits }] of servers.entries())
      table[name] = { edits, "first hover, ms": firsts[index], ...(await editing(await starts[index](), edits)) };
    return table;
  });

export async function editor(options) {
  if (options.folder) return editorOnFolder(options);
  console.table(await editorOnHeader(options));
  return editorOnGeneratedFolder(options);
}

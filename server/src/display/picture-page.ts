import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { MOST_LANES, ROW_BITS } from "./byte-map";
import type { Picture } from "./picture-data";
import { escapeHtml, pictureHtml } from "./picture-html";

/** The built script and the style sheet of the layout view. */
export interface PageAssets {
  readonly script: string;
  readonly style: string;
}

export function readPageAssets(builtDirectory: string): PageAssets {
  const read = (name: string): string => readFileSync(`${builtDirectory}/${name}`, "utf8");
  return { script: read("view.js"), style: read("view.css") };
}

/** The policy forbids style attributes, so a piece is placed by its classes. */
function gridRules(): string {
  const rules = (count: number, rule: (index: number) => string): string =>
    Array.from({ length: count + 1 }, (_, index) => rule(index)).join("");
  return (
    rules(ROW_BITS, (bit) => `.from${bit}{grid-column-start:${bit + 1}}.to${bit}{grid-column-end:${bit + 1}}`) +
    rules(MOST_LANES, (lane) => `.lane${lane}{grid-row-start:${lane + 1}}.lanes${lane}{grid-row-end:span ${lane}}`)
  );
}

/** A page that loads nothing, and runs only its own script and style. It is drawn already, for a reader with no scripts. */
export function picturePage(title: string, pictures: readonly Picture[], { script, style }: PageAssets): string {
  const sheet = style + gridRules();
  const hash = (text: string): string => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;
  const sections = pictures.map(
    (picture) =>
      `<section data-picture="${escapeHtml(JSON.stringify(picture))}">\n${pictureHtml(picture, new Set())}\n</section>`,
  );
  return `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; style-src ${hash(sheet)}; script-src ${hash(script)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${escapeHtml(title)}</title>
<style>${sheet}</style>
</head>
<body>
<main>
${sections.join("\n") || '<section><p class="note">There is no struct to show.</p></section>'}
</main>
<script>${script}</script>
</body>
</html>
`;
}

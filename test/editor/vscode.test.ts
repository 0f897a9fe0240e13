// Installs the packaged extension in real VS Code (code-server), and uses it through Chromium.
// CODE_SERVER and CHROMIUM name the two programs. With SCREENSHOTS, pictures go into that folder.
import { execFileSync, spawn } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";

const repository = fileURLToPath(new URL("../..", import.meta.url));
const { CODE_SERVER = "code-server", CHROMIUM = "/usr/bin/chromium", SCREENSHOTS } = process.env;
const scratch = mkdtempSync(path.join(tmpdir(), "structlens-editor-"));
const project = path.join(scratch, "lights");
const VIEWPORT = { width: 1320, height: 720 };
const SETTINGS = {
  "workbench.colorTheme": "Dark Modern",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "task.saveBeforeRun": "never",
  "editor.quickSuggestions": { other: "off" },
  "terminal.integrated.gpuAcceleration": "off",
  // However slow the machine, typing does not count as stopped.
  "structlens.keepStaleFor": 3600,
};
const PACKET = `#include <stdint.h>

struct Packet {
    uint8_t version : 3, urgent : 1, channel : 4;
    long sequence;
    union {
        float ratio;
        double precise;
    };
    struct { uint16_t port; uint32_t address; } from;
    char payload[90];
};
`;
const HAZE = `typedef struct { float density; int steps; } Haze;
kernel void scatter(global const Haze *haze, global float *out) { out[0] = haze[1].density; }
`;

let server = null;
let browser = null;
let page = null;
let address = "";
const refusals = [];

const shot = (name) => SCREENSHOTS && page.screenshot({ path: path.join(SCREENSHOTS, `${name}.png`) });
/** Monaco writes spaces as no-break spaces. */
const textOf = async (locator) => (await locator.allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
const code = () => textOf(page.locator(".editor-instance .view-lines"));
const view = () => page.frameLocator('iframe.webview[src*="structlens"]').frameLocator("#active-frame");
const problemCount = () => page.locator("#status\\.problems a").getAttribute("aria-label");
const lens = () => textOf(page.locator(".codelens-decoration"));
const counts = () => page.locator('[id$="structlens.counts"]');
const targets = () => page.locator('[id$="structlens.targets"]');
const listed = (text) => page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
const row = (text) => page.locator(".part.panel .monaco-list-row", { hasText: text }).first();
const written = (name) => JSON.parse(readFileSync(path.join(project, name), "utf8"));
const position = () => textOf(page.locator("#status\\.editor\\.selection"));

/** The middle of a word, on the first line that holds some text. */
function pointAt(line, word) {
  return page
    .locator(".editor-instance .view-line", { hasText: line })
    .first()
    .evaluate((element, word) => {
      const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
      while (walker.nextNode() && !walker.currentNode.data.includes(word));
      const range = document.createRange();
      range.setStart(walker.currentNode, walker.currentNode.data.indexOf(word));
      range.setEnd(walker.currentNode, range.startOffset + word.length);
      const { x, y, width, height } = range.getBoundingClientRect();
      return [x + width / 2, y + height / 2];
    }, word);
}

/** From now on, notes each text that the elements of a selector have together. Gives a function that reads the notes. */
async function watch(body, selector) {
  const notes = await body.evaluateHandle((element, selector) => {
    const texts = new Set();
    const note = () => texts.add(Array.from(element.querySelectorAll(selector), (each) => each.textContent).join());
    new MutationObserver(note).observe(element, { subtree: true, childList: true, characterData: true });
    note();
    return texts;
  }, selector);
  return () => notes.evaluate((texts) => [...texts].map((text) => text.replaceAll("\u00a0", " ").trim()));
}

async function command(title) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await listed(title).click();
}

/** By its numbers, since a lens that arrives moves the lines from under a click. */
async function putCursor(line, column) {
  await page.locator("#status\\.editor\\.selection").click();
  await page.locator(".quick-input-box input").fill(`:${line}:${column}`);
  await listed(new RegExp(`line ${line}\\b`)).click();
  await expect.poll(position).toContain(`Ln ${line}, Col ${column}`);
}

async function hidePanel() {
  await page.locator('.part.panel [aria-label^="Hide Panel"]').click();
  await page.locator(".part.panel").waitFor({ state: "hidden" });
}

async function openFile(name) {
  await page.keyboard.press("Control+P");
  await page.locator(".quick-input-box input").fill(name);
  await listed(name).click();
  await page.locator(".tab.active", { hasText: name }).waitFor();
}

beforeAll(async () => {
  cpSync(path.join(repository, "examples/lights"), project, { recursive: true });
  writeFileSync(path.join(project, "packet.h"), PACKET);
  writeFileSync(path.join(project, "haze.cl"), HAZE);
  writeFileSync(path.join(project, "fog.c"), "struct Fog { float thickness; int count; };\n");
  writeFileSync(path.join(project, "Sample.cs"), "struct Sample {\n    public byte Kind;\n    public int Count;\n}\n");
  writeFileSync(path.join(project, "body.cu"), "struct Body {\n    float mass;\n    float4 where;\n};\n");
  mkdirSync(path.join(scratch, "data/User"), { recursive: true });
  writeFileSync(path.join(scratch, "data/User/settings.json"), JSON.stringify(SETTINGS));
  const places = [
    "--config",
    `${scratch}/config.yaml`,
    "--user-data-dir",
    `${scratch}/data`,
    "--extensions-dir",
    `${scratch}/extensions`,
  ];
  // It needs a newer Node than ours, which conda-forge installs beside it.
  const PATH = [...(path.isAbsolute(CODE_SERVER) ? [path.dirname(CODE_SERVER)] : []), process.env.PATH].join(
    path.delimiter,
  );
  const env = { ...process.env, PATH, EXTENSIONS_GALLERY: "{}" };
  execFileSync(CODE_SERVER, [...places, "--install-extension", path.join(repository, "structlens.vsix")], { env });
  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust", "--disable-proxy"];
  server = spawn(CODE_SERVER, [...places, "--bind-addr", "127.0.0.1:0", "--auth", "none", ...quiet], {
    env,
    detached: true,
  });
  address = await new Promise((resolve, reject) => {
    server.stdout.on("data", (data) => {
      const [found] = /http:\/\/127\.0\.0\.1:\d+/.exec(data) ?? [];
      if (found) resolve(found);
    });
    server.on("exit", () => reject(new Error("code-server stopped")));
  });
  browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: ["--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"],
  });
  page = await browser.newPage({ viewport: VIEWPORT });
  page.setDefaultTimeout(90_000);
  page.on(
    "console",
    (message) => /Content Security Policy.*sha256-/.test(message.text()) && refusals.push(message.text()),
  );
  await page.goto(`${address}/?folder=${project}`);
  await page.getByRole("treeitem", { name: "render.c" }).dblclick();
  await page.locator(".editor-instance .view-line").first().waitFor();
  await page.keyboard.press("Control+B");
});

afterEach(({ task }) => task.result?.state === "fail" && shot(`failed ${task.name.slice(0, 30)}`));

afterAll(async () => {
  await browser?.close();
  if (server) process.kill(-server.pid, "SIGKILL");
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

test("a problem is reported on both sides, with a lens and an inlay", async () => {
  await expect.poll(problemCount).toContain("Errors: 2");
  await expect.poll(code).toContain("≠ offset 16 on opencl64");
  await expect.poll(lens).toBe("24 bytes · differs from shade.cl on 4 hosts");
});

test("the lens leads to the kernel, which is read as OpenCL C and shows its padding", async () => {
  await page.locator(".codelens-decoration a").click();
  await expect.poll(code).toContain("12 bytes of tail padding");
  expect(await textOf(page.locator("#status\\.editor\\.mode"))).toContain("OpenCL C");
});

test("a hover shows the layout, and its link leads to the twin", async () => {
  await page.locator(".codelens-decoration", { hasText: "render.c" }).waitFor();
  await page.mouse.move(...(await pointAt("} Light;", "Light")));
  const hover = page.locator(".monaco-hover:visible");
  await expect.poll(() => textOf(hover)).toMatch(/size 48 · align 16 · padding 24[\s\S]*float4 +colour +16 +16/);
  await shot("hover");
  await hover.getByText("in render.c:5").click();
  await page.locator(".tab.active", { hasText: "render.c" }).waitFor();
  await expect.poll(position).toContain("Ln 5");
});

test("the layout view draws both sides, and a click goes to the member", async () => {
  await putCursor(6, 13);
  await command("structlens: Show Struct Layout");
  await expect.poll(() => textOf(view().locator(".verdict"))).toContain("'colour' is at offset 4");
  expect(await view().locator(".piece.diverges:not(.continued)").count()).toBe(2);
  await shot("layout-view");
  await view().locator('[data-key="map 0 range"]').first().click();
  await expect.poll(position).toContain("Ln 8");
});

test("while a member is typed, the error, the lens and the picture stay, marked as stale", async () => {
  await putCursor(6, 13);
  await page.keyboard.press("End");
  const body = page.locator("body");
  const problems = await watch(body, "#status\\.problems");
  const lenses = await watch(body, ".codelens-decoration");
  const verdicts = await watch(view().locator("body"), ".verdict");
  await page.keyboard.type("\nfl");
  await expect.poll(lens).toMatch(/· stale$/);
  await view().locator("section.stale .mark").waitFor();
  await expect.poll(() => textOf(counts())).toContain("(stale)");
  await shot("typing");
  await page.keyboard.type("oat extra;");
  await expect.poll(lens).toBe("28 bytes · differs from shade.cl on 4 hosts");
  await expect.poll(() => textOf(view().locator("section:not(.stale) .verdict"))).toContain("'colour' is at offset 8");
  expect(await problems()).toHaveLength(1);
  expect((await lenses()).filter((text) => !text.includes("differs from shade.cl"))).toEqual([]);
  expect((await verdicts()).filter((text) => !text.includes("'colour' is at offset"))).toEqual([]);
  await page.keyboard.press("Control+Shift+K");
  await expect.poll(lens).toBe("24 bytes · differs from shade.cl on 4 hosts");
});

test("the counts open the list of what was checked, with reasons and next steps", async () => {
  await expect.poll(() => textOf(counts())).toMatch(/1 differ\s+\d unchecked\s+\d agree$/);
  await counts().click();
  await row("'colour' is at offset 4").waitFor();
  await command("View: Toggle Maximized Panel");
  await row("No host twin was found").waitFor();
  await row("name the twin under").waitFor();
  await shot("overview");
  await row("'colour' is at offset 4").click();
  await expect.poll(position).toContain("Ln 7");
});

test("a problem's link opens its rule's page, rendered, whose own links work", async () => {
  await command("Problems: Focus on Problems View");
  await page.locator(".markers-panel a", { hasText: "layout-mismatch" }).first().click();
  const preview = page.frameLocator('iframe.webview[src*="markdown-language-features"]').frameLocator("#active-frame");
  await preview.locator("h1", { hasText: "layout-mismatch" }).waitFor();
  await shot("rule");
  await preview.locator("a", { hasText: "--fix" }).first().click();
  await page.locator(".tab.active", { hasText: "fixes.md" }).waitFor();
  await page.locator(".tab.active", { hasText: "fixes.md" }).click({ button: "middle" });
  await hidePanel();
  await page.locator(".tab", { hasText: "render.c" }).click();
});

test("a quick-fix clears the problem, and the view follows", async () => {
  await putCursor(7, 16);
  await page
    .locator(".lightBulbWidget, .codicon-gutter-lightbulb, .codicon-gutter-lightbulb-auto-fix")
    .first()
    .waitFor();
  await page.keyboard.press("Control+.");
  await page.locator(".action-widget .monaco-list-row.focused", { hasText: "Align 'colour' to 16" }).waitFor();
  await shot("quick-fix");
  await page.keyboard.press("Enter");
  await expect.poll(code).toContain("_Alignas(16) cl_float colour[4];");
  await expect.poll(problemCount).toBe("No Problems");
  await expect.poll(() => textOf(view().locator(".verdict"))).toBe("Host and device agree.");
});

test("the view follows the cursor, works by keyboard, and suits each theme", async () => {
  await openFile("packet.h");
  await expect.poll(code).toContain("6 bytes of tail padding");
  await putCursor(3, 10);
  await expect.poll(() => textOf(view().locator("h1"))).toBe("Packet");
  await view().locator('[data-key="map 0 precise"]').first().focus();
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await expect.poll(() => view().locator('.piece[data-path="from.port"]').count()).toBe(2);
  for (const key of ["ArrowDown", "ArrowDown", "ArrowRight", "Enter"]) await page.keyboard.press(key);
  await expect.poll(position).toContain("Ln 10, Col 23");
  for (const [theme, kind] of [
    ["Light Modern", "vscode-light"],
    ["Dark High Contrast", "vscode-high-contrast"],
    ["Dark Modern", "vscode-dark"],
  ]) {
    await command("Preferences: Color Theme");
    await page.getByPlaceholder("Select Color Theme").fill(theme);
    await listed(theme).click();
    await view().locator(`body.${kind}`).waitFor();
    await shot(kind);
  }
  expect(refusals).toEqual([]);
});

test("a narrow view shows both sides, and the whole name of each bit-field", async () => {
  await page.setViewportSize({ width: 750, height: 720 });
  const root = view().locator("html");
  await expect.poll(() => root.evaluate(({ clientWidth }) => clientWidth)).toBeLessThanOrEqual(352);
  await expect.poll(() => root.evaluate(({ scrollWidth, clientWidth }) => scrollWidth - clientWidth)).toBe(0);
  expect(await view().locator(".caption").allInnerTexts()).toEqual(
    Array(2).fill(["version:3", "urgent:1", "channel:4"]).flat(),
  );
  await shot("narrow");
  await page.setViewportSize(VIEWPORT);
});

test("a type with no twin gets one from a list, which is written to structlens.json", async () => {
  await counts().click();
  // A hidden list is drawn anew when it is shown.
  await row(/^Agree\s*2/).waitFor();
  await row("Pick a twin for 'Haze'").click();
  await listed("Fog").waitFor();
  await shot("twins");
  await listed("Fog").click();
  await page.locator(".tab.active", { hasText: "structlens.json" }).waitFor();
  expect(written("structlens.json").pairs).toMatchObject([{ host: "Fog", device: "Haze" }]);
  await row("Pick a twin for 'Haze'").waitFor({ state: "detached" });
  await hidePanel();
});

test("the status bar and the picker show the targets in force, and a choice applies at once", async () => {
  await page.locator(".tab", { hasText: "structlens.json" }).click({ button: "middle" });
  await page.locator(".tab", { hasText: "packet.h" }).click();
  await expect.poll(() => textOf(targets())).toContain("Default targets");
  writeFileSync(path.join(project, "structlens.json"), '{ "hosts": ["i386-linux"] }');
  await expect.poll(() => textOf(targets())).toContain("i386-linux (structlens.json)");
  await targets().click();
  await listed("Hosts (structlens.json)").waitFor();
  const ticked = page.locator('.quick-input-list .monaco-list-row:has([aria-checked="true"], input:checked)');
  await expect
    .poll(async () => (await ticked.allInnerTexts()).filter((text) => /-(linux|windows|macos)\s*\d\d-bit/.test(text)))
    .toEqual([expect.stringContaining("i386-linux")]);
  await shot("targets");
  await listed("armhf-linux").click();
  await page.locator(".quick-input-action .monaco-button", { hasText: "OK" }).first().click();
  await expect.poll(() => textOf(targets())).toContain("i386-linux, armhf-linux (settings)");
  await expect.poll(() => textOf(view().locator(".targets"))).toContain("armhf-linux");
  expect(written(".vscode/settings.json")).toEqual({ "structlens.hosts": ["i386-linux", "armhf-linux"] });
});

test.each([
  ["Sample.cs", "3 bytes of padding"],
  ["body.cu", "12 bytes of padding"],
])("%s shows its padding", async (name, inlay) => {
  await openFile(name);
  await expect.poll(code).toContain(inlay);
});

test("the task checks the saved files on the picked targets, and leaves the problems to the live check", async () => {
  await expect.poll(problemCount).toBe("No Problems");
  await command("Tasks: Run Task");
  await listed("structlens").click();
  await listed("structlens: check").click();
  await expect.poll(() => textOf(page.locator(".part.panel"))).toContain("Terminal will be reused");
  await command("View: Toggle Maximized Panel");
  await expect.poll(() => textOf(page.locator(".xterm-rows"))).toContain("armhf-linux");
  await shot("task");
  expect(await problemCount()).toBe("No Problems");
  await hidePanel();
});

test("the layout view is back after a reload", async () => {
  await openFile("packet.h");
  await putCursor(3, 10);
  await expect.poll(() => textOf(view().locator("h1"))).toBe("Packet");
  await command("File: Save All");
  await page.locator(".tab.dirty").waitFor({ state: "detached" });
  const loaded = page.waitForEvent("load");
  await command("Developer: Reload Window");
  await loaded;
  await view().locator("h1", { hasText: "Packet" }).waitFor();
});

test("a C# folder is checked with no file open, and its many unchecked imports are listed under their cause", async () => {
  const folder = path.join(scratch, "bindings");
  mkdirSync(folder);
  const bindings = ["use", ...Array.from({ length: 12 }, (_, index) => `lost${index}`)].map(
    (name) => `[System.Runtime.InteropServices.DllImport("n")] static extern void ${name}(float n);`,
  );
  writeFileSync(path.join(folder, "Native.cs"), `static class Native { ${bindings.join("\n")} }`);
  writeFileSync(path.join(folder, "n.h"), "void use(int n);");
  await page.goto(`${address}/?folder=${folder}`);
  await expect.poll(problemCount).toContain("Errors: 2");
  await counts().click();
  await command("View: Toggle Maximized Panel");
  const cause = page.locator('.part.panel .monaco-list-row[aria-level="2"]', { hasText: /12$/ });
  // A click is lost if the list is being drawn again.
  const opened = async () => {
    if ((await cause.getAttribute("aria-expanded")) === "false") await cause.click();
    return row("lost0").isVisible();
  };
  await expect.poll(opened, { interval: 1000 }).toBe(true);
  await shot("causes");
});

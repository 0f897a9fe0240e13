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
const SETTINGS = {
  "workbench.colorTheme": "Dark Modern",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "editor.minimap.enabled": false,
  "files.autoSave": "off",
  "task.saveBeforeRun": "never",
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

let server = null;
let browser = null;
let page = null;
const refusals = [];

const shot = (name) => SCREENSHOTS && page.screenshot({ path: path.join(SCREENSHOTS, `${name}.png`) });
/** Monaco writes spaces as no-break spaces. */
const textOf = async (locator) => (await locator.allInnerTexts()).join("\n").replaceAll("\u00a0", " ");
const code = () => textOf(page.locator(".editor-instance .view-lines"));
const view = () => page.frameLocator("iframe.webview").frameLocator("#active-frame");
const problemCount = () => page.locator("#status\\.problems a").getAttribute("aria-label");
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

async function command(title) {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: title }).first().click();
}

async function openFile(name) {
  await page.keyboard.press("Control+P");
  await page.locator(".quick-input-box input").fill(name);
  await page.locator(".quick-input-list .monaco-list-row", { hasText: name }).first().click();
  await page.locator(".tab.active", { hasText: name }).waitFor();
}

beforeAll(async () => {
  cpSync(path.join(repository, "examples/lights"), project, { recursive: true });
  writeFileSync(path.join(project, "packet.h"), PACKET);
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
  const address = await new Promise((resolve, reject) => {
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
  page = await browser.newPage({ viewport: { width: 1320, height: 720 } });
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
  await expect
    .poll(() => textOf(page.locator(".codelens-decoration")))
    .toBe("24 bytes · differs from shade.cl on 4 hosts");
});

test("the lens leads to the kernel, which is read as OpenCL C and shows its padding", async () => {
  await page.locator(".codelens-decoration a").click();
  await expect.poll(code).toContain("12 bytes of tail padding");
  expect(await textOf(page.locator("#status\\.editor\\.mode"))).toContain("OpenCL C");
});

test("a hover shows the layout, and its link leads to the twin", async () => {
  await page.mouse.move(...(await pointAt("} Light;", "Light")));
  const hover = page.locator(".monaco-hover:visible");
  await expect.poll(() => textOf(hover)).toMatch(/size 48 · align 16 · padding 24[\s\S]*float4 +colour +16 +16/);
  await shot("hover");
  await hover.getByText("in render.c:5").click();
  await page.locator(".tab.active", { hasText: "render.c" }).waitFor();
  await expect.poll(position).toContain("Ln 5");
});

test("the layout view draws both sides, and a click goes to the member", async () => {
  await page.mouse.click(...(await pointAt("cl_int kind", "kind")));
  await command("structlens: Show Struct Layout");
  await expect.poll(() => textOf(view().locator(".verdict"))).toContain("'colour' is at offset 4");
  expect(await view().locator(".piece.diverges:not(.continued)").count()).toBe(2);
  await shot("layout-view");
  await view().locator('[data-key="map 0 range"]').first().click();
  await expect.poll(position).toContain("Ln 8");
});

test("a quick-fix clears the problem, and the view follows", async () => {
  await page.mouse.click(...(await pointAt("cl_float colour", "colour")));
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
  await page.mouse.click(...(await pointAt("struct Packet", "Packet")));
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
    await page.locator(".quick-input-list .monaco-list-row", { hasText: theme }).first().click();
    await view().locator(`body.${kind}`).waitFor();
    await shot(kind);
  }
  expect(refusals).toEqual([]);
});

test("the status bar picks targets, which apply at once", async () => {
  await page.locator(".statusbar-item", { hasText: "Default targets" }).click();
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "i386-linux" }).click();
  await shot("targets");
  await page.locator(".quick-input-action .monaco-button", { hasText: "OK" }).first().click();
  await page.locator(".statusbar-item", { hasText: "x86_64-linux +" }).waitFor();
  await expect.poll(() => textOf(view().locator(".targets"))).toContain("i386-linux");
  expect(JSON.parse(readFileSync(path.join(project, ".vscode/settings.json"), "utf8"))["structlens.hosts"]).toContain(
    "i386-linux",
  );
});

test.each([
  ["Sample.cs", "3 bytes of padding"],
  ["body.cu", "12 bytes of padding"],
])("%s shows its padding", async (name, inlay) => {
  await openFile(name);
  await expect.poll(code).toContain(inlay);
});

test("the task fills the Problems panel from the files on the disk, where the fix is not saved", async () => {
  await expect.poll(problemCount).toBe("No Problems");
  await command("Tasks: Run Task");
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "structlens" }).first().click();
  await page.locator(".quick-input-list .monaco-list-row", { hasText: "structlens: check" }).first().click();
  await expect.poll(problemCount).toContain("Errors: 1");
  await shot("task");
});

/** The script of the layout view, in the editor and in the page that `layout --format html` writes. */
import type { Picture } from "../../../server/src/display/picture-data";
import { pictureHtml } from "../../../server/src/display/picture-html";
import type { FromView, ToView } from "./messages";

declare const acquireVsCodeApi:
  | (() => { postMessage(message: FromView): void; setState(state: unknown): void })
  | undefined;

const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;
const NOTHING_TO_SHOW = '<p class="note">Put the cursor in a struct, or on its name, to see its layout.</p>';

class Drawing {
  private readonly open = new Set<string>();

  constructor(
    private readonly section: HTMLElement,
    private picture: Picture | undefined,
  ) {
    section.addEventListener("click", ({ target }) => this.activate((target as HTMLElement).closest("button")));
    section.addEventListener("keydown", (event) => this.move(event));
    section.addEventListener("focusin", ({ target }) => this.highlight(target as HTMLElement));
    section.addEventListener("mouseover", ({ target }) => this.highlight(target as HTMLElement));
    section.addEventListener("mouseleave", () => this.highlight(section));
  }

  show(picture: Picture | undefined): void {
    if (picture?.name !== this.picture?.name) this.open.clear();
    this.picture = picture;
    const focused = document.hasFocus() ? (document.activeElement as HTMLElement | null)?.dataset.key : undefined;
    this.section.innerHTML = picture ? pictureHtml(picture, this.open) : NOTHING_TO_SHOW;
    this.section.classList.toggle("stale", picture?.isStale === true);
    if (focused) this.button(focused)?.focus();
  }

  private activate(button: HTMLButtonElement | null): void {
    const { toggle, place, key = "" } = button?.dataset ?? {};
    if (toggle !== undefined) {
      if (!this.open.delete(toggle)) this.open.add(toggle);
      this.show(this.picture);
    } else if (place && editor) editor.postMessage({ kind: "go", place: JSON.parse(place) });
    // A page has no source to go to, so it goes to the member's line in the list.
    else this.button(key.replace(/^map/, "list"))?.focus();
  }

  /** Up and down go through one side's members, left and right to the same member on another side. */
  private move(event: KeyboardEvent): void {
    const current = event.target as HTMLButtonElement;
    const [area = "", side = "", path = ""] = current.dataset.key?.split(" ") ?? [];
    const step = event.key === "ArrowDown" || event.key === "ArrowRight" ? 1 : -1;
    let next: HTMLButtonElement | undefined;
    if (event.key === "ArrowDown" || event.key === "ArrowUp") {
      const own = this.buttons(`${area} ${side} `);
      next = own[own.indexOf(current) + step];
    } else if (event.key === "ArrowLeft" || event.key === "ArrowRight") {
      const other = `${area} ${Number(side) + step} `;
      next = this.button(other + path) ?? this.buttons(other)[0];
    }
    if (!next) return;
    event.preventDefault();
    next.focus();
  }

  private highlight(target: HTMLElement): void {
    const path = target.closest<HTMLElement>("[data-path]:not(.hole)")?.dataset.path;
    for (const element of this.section.querySelectorAll<HTMLElement>("[data-path]")) {
      element.classList.toggle("current", element.dataset.path === path);
    }
  }

  private buttons(keyStart: string): HTMLButtonElement[] {
    const all = Array.from(this.section.querySelectorAll("button"));
    return all.filter(({ dataset, tabIndex }) => tabIndex >= 0 && dataset.key?.startsWith(keyStart));
  }

  private button(key: string): HTMLButtonElement | undefined {
    return this.buttons(key).find(({ dataset }) => dataset.key === key);
  }
}

const drawings = Array.from(document.querySelectorAll("section"), (section) => {
  const { picture } = section.dataset;
  return new Drawing(section, picture ? JSON.parse(picture) : undefined);
});

if (editor) {
  drawings[0]?.show(undefined);
  window.addEventListener("message", ({ data }: MessageEvent<ToView>) => {
    drawings[0]?.show(data.picture);
    if (data.place) editor.setState(data.place);
  });
  editor.postMessage({ kind: "ready" });
}

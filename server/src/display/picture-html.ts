import { countOf } from "../model/text";
import { type Item, itemsOf, type Piece, piecesIn, ROW_BITS, type Row, rowsFor } from "./byte-map";
import type { Picture, Place, Side, Verdict } from "./picture-data";

const COLOUR_COUNT = 8;
const STALE_MARK = '<span class="mark" title="From before the last edits">stale</span>';

export function escapeHtml(text: string): string {
  return text.replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** The picture as markup with no inline style or script. `open` holds the paths of the nested members that are open. */
export function pictureHtml(picture: Picture, open: ReadonlySet<string>): string {
  const { name, verdict, notes, sides } = picture;
  const items = sides.map((side) => itemsOf(side, (path) => open.has(path)));
  // Members of one name have one colour on every side.
  const paths = [...new Set(items.flat().flatMap(({ box, path }) => (box.name === undefined ? [] : [path])))];
  const colours = new Map(paths.map((path, index) => [path, `colour${index % COLOUR_COUNT}`]));
  const classesOf = ({ box, path }: Item): string =>
    [colours.get(path) ?? "hole", ...(box.diverges ? ["diverges"] : [])].join(" ");
  const rows = rowsFor(items, picture.cacheLine).map((row) => rowHtml(row, items, picture.cacheLine, classesOf));
  const lists = items.map((own, side) => `<td>${listHtml(own, side, classesOf)}</td>`);
  const ruler = `<td class="ruler">${Array.from({ length: ROW_BITS / 8 }, (_, byte) => `<span>+${byte}</span>`).join("")}</td>`;
  const map = `<table class="map"><thead><tr><td class="offset"></td>${sides.map(headingHtml).join("")}</tr>
<tr aria-hidden="true"><td></td>${ruler.repeat(sides.length)}</tr></thead>
<tbody>${rows.join("\n")}</tbody><tfoot><tr><td></td>${lists.join("")}</tr></tfoot></table>`;
  return [
    `<header><h1>${escapeHtml(name)}</h1>${picture.isStale ? STALE_MARK : ""}</header>`,
    verdict ? `<p class="verdict ${classOf(verdict)}">${escapeHtml(verdict.text)}</p>` : "",
    ...notes.map((note) => `<p class="note">${escapeHtml(note)}</p>`),
    sides.length > 0 ? map + keyHtml(picture) : "",
  ].join("\n");
}

function classOf({ agrees, isPartial }: Verdict): string {
  if (isPartial) return "partial";
  return agrees ? "agrees" : "differs";
}

function headingHtml({ name, heading, targets, place, size, align }: Side, side: number): string {
  const title = `${heading ? `<span class="role">${escapeHtml(heading)}</span> ` : ""}<b>${escapeHtml(name)}</b>`;
  const link = place ? ` ${goButton("place", side, "", place, escapeHtml(`${place.label}:${place.line}`))}` : "";
  return `<th scope="col"><div>${title}${link}</div><div class="total">${countOf(size, "byte")}, aligned to ${align}</div>
<div class="targets">${targets.map((target) => `<span>${escapeHtml(target)}</span>`).join(", ")}</div></th>`;
}

function rowHtml(row: Row, sides: readonly Item[][], cacheLine: number, classesOf: (item: Item) => string): string {
  const offset = (row.index * ROW_BITS) / 8;
  const startsLine = offset > 0 && offset % cacheLine === 0;
  const cells = sides.map((items, side) => {
    const pieces = piecesIn(row, items);
    const boxes = pieces.map((piece) => pieceHtml(piece, side, classesOf(piece.item)));
    const captions = pieces.filter(isCaptioned).map(({ item }) => captionHtml(item, side, classesOf(item)));
    const below = captions.length > 0 ? `<div class="captions">${captions.join(" ")}</div>` : "";
    return `<td><div class="row"><div class="bytes">${boxes.join("")}</div>${below}</div></td>`;
  });
  const label = row.count > 1 ? `<span title="${(row.count * ROW_BITS) / 8} more bytes">⋮</span>` : offset;
  const classes = [...(startsLine ? ["cache-line"] : []), ...(row.count > 1 ? ["run"] : [])].join(" ");
  return `<tr class="${classes}"><th scope="row" class="offset">${label}</th>${cells.join("")}</tr>`;
}

/** Whether a member's piece is too narrow for its name, which then goes below the row. */
function isCaptioned({ item: { box }, from, to, isFirst }: Piece): boolean {
  const isBitField = box.sizeBits % 8 !== 0 || box.offsetBits % 8 !== 0;
  return (
    isFirst &&
    box.name !== undefined &&
    box.holds === undefined &&
    (isBitField || to - from <= 8) &&
    box.name.length * 6 > to - from
  );
}

function captionHtml(item: Item, side: number, classes: string): string {
  const { box, path } = item;
  const width = box.sizeBits % 8 === 0 ? "" : `<span class="type">:${box.sizeBits}</span>`;
  const label = goButton(
    "map",
    side,
    path,
    box.place,
    escapeHtml(box.name ?? "") + width,
    `aria-label="${escapeHtml(describe(item))}"`,
  );
  return `<span class="caption ${classes}" data-path="${escapeHtml(path)}"><span class="swatch"></span>${label}</span>`;
}

function pieceHtml(piece: Piece, side: number, classes: string): string {
  const { item, from, to, lane, lanes, isFirst, isLast } = piece;
  const { box, path } = item;
  const shape = `from${from} to${to} lane${lane} lanes${lanes}${isFirst ? "" : " continued"}${isLast ? "" : " continues"}`;
  const start = `<div class="piece ${classes} ${shape}" data-path="${escapeHtml(path)}" title="${escapeHtml(describe(item))}">`;
  if (box.name === undefined || isCaptioned(piece)) return `${start}</div>`;
  // The first piece speaks for the member, so that the keyboard meets each member once.
  const access = isFirst ? `aria-label="${escapeHtml(describe(item))}"` : 'tabindex="-1" aria-hidden="true"';
  const label = goButton("map", side, path, box.place, isFirst ? escapeHtml(box.name) : "", access);
  return `${start}${isFirst ? toggleHtml("map", side, item) : ""}${label}</div>`;
}

function listHtml(items: readonly Item[], side: number, classesOf: (item: Item) => string): string {
  const rows = items.map((item) => {
    const { box, path, depth } = item;
    const indent = '<span class="indent"></span>'.repeat(depth);
    const name =
      box.name === undefined
        ? "<i>padding</i>"
        : `${goButton("list", side, path, box.place, escapeHtml(box.name))}${toggleHtml("list", side, item)} <span class="type">${escapeHtml(box.type ?? "")}</span>`;
    return `<tr class="${classesOf(item)}" data-path="${escapeHtml(path)}"><td>${offsetOf(item)}</td><td>${sizeOf(item)}</td><td>${indent}<span class="swatch"></span>${name}</td></tr>`;
  });
  return `<table class="list"><tr><th>offset</th><th>size</th><th>member</th></tr>${rows.join("")}</table>`;
}

function goButton(area: string, side: number, path: string, place: Place | undefined, html: string, more = ""): string {
  const target = place ? ` data-place="${escapeHtml(JSON.stringify(place))}"` : "";
  return `<button class="go" data-key="${area} ${side} ${escapeHtml(path)}"${target} ${more}>${html}</button>`;
}

function toggleHtml(area: string, side: number, { box, path, isOpen }: Item): string {
  if (box.holds === undefined) return "";
  const name = escapeHtml(path);
  return `<button class="toggle" data-key="${area} ${side} ${name} toggle" data-toggle="${name}" aria-expanded="${isOpen}" aria-label="Members of ${name}">${isOpen ? "▾" : "▸"}</button>`;
}

function keyHtml({ sides, cacheLine }: Picture): string {
  const boxes = sides.flatMap(({ records }) => records.flat());
  const entries: [isShown: boolean, className: string, text: string][] = [
    [boxes.some(({ name }) => name === undefined), "hole", "padding"],
    [boxes.some(({ diverges }) => diverges), "diverges", "first difference"],
    [sides.some(({ size }) => size > cacheLine), "line", `${cacheLine}-byte cache line, if the record starts on one`],
  ];
  const shown = entries.filter(([isShown]) => isShown);
  return `<p class="key">${shown.map(([, className, text]) => `<span class="${className}"><span class="swatch"></span>${text}</span>`).join(" ")}</p>`;
}

function describe(item: Item): string {
  const { box, path } = item;
  const subject = box.name === undefined ? "padding" : `${path}: ${box.type}`;
  const size = box.sizeBits % 8 === 0 ? countOf(box.sizeBits / 8, "byte") : countOf(box.sizeBits, "bit");
  return `${subject}, ${size} at offset ${offsetOf(item)}${box.diverges ? ", the first difference" : ""}`;
}

function offsetOf({ startBits }: Item): string {
  return `${Math.floor(startBits / 8)}${startBits % 8 === 0 ? "" : `:${startBits % 8}`}`;
}

function sizeOf({ box: { sizeBits } }: Item): string {
  return sizeBits % 8 === 0 ? String(sizeBits / 8) : `${sizeBits}b`;
}

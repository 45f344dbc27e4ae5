// Priority tables, balance sheets and difficulty numbers.

/** @import { Grid } from "../types.js" */
/** @import { Pack } from "../pack.js" */
import { button, h } from "../dom.js";
import { measure } from "./card.js";
import { control, explanation, worst } from "./field.js";

/** Enter and the arrow keys go up and down a column, as in a spreadsheet. @param {KeyboardEvent} event */
function travel(event) {
  if (event.shiftKey || (event.target instanceof HTMLTextAreaElement && event.key !== "Enter")) return;
  const by = { ArrowDown: 1, Enter: 1, ArrowUp: -1 }[event.key];
  const cell = event.target instanceof Element ? event.target.closest("td") : null;
  const row = by === 1 ? cell?.parentElement?.nextElementSibling : cell?.parentElement?.previousElementSibling;
  const input = by && cell && row?.children[cell.cellIndex].querySelector("input, textarea");
  if (!(input instanceof HTMLInputElement || input instanceof HTMLTextAreaElement)) return;
  event.preventDefault();
  input.focus();
  input.select();
}

/** @param {Pack} pack @param {Grid} grid */
export function gridView(pack, grid) {
  const head = grid.columns.map((name, column) => {
    const texts = [name, ...grid.rows.map((row) => row.cells[column].value || row.cells[column].default)];
    const width =
      Math.ceil(
        measure(
          texts.reduce((a, b) => (b.length >= a.length ? b : a)),
          12,
          600,
        ),
      ) + (grid.rows[0]?.cells[column].names ? 56 : 19);
    return h("th", { style: { width: `${width}px`, "min-width": `${Math.min(width, 130)}px` } }, name);
  });
  const rows = grid.rows.map(({ key, cells, problems, remove }) =>
    h(
      "tr",
      { "data-key": key, class: `${worst(problems)} ${key === pack.selected ? "selected" : ""}` },
      cells.map((cell, column) =>
        h(
          "td",
          {},
          control(pack, cell, `${grid.columns[column]} of ${cells[0].value}`, {
            owner: key,
            place: `cell ${column} ${grid.columns[column]}`,
          }),
        ),
      ),
      h(
        "td",
        "end",
        remove && button("×", () => pack.edit(remove), { class: "quiet", "aria-label": `Remove ${cells[0].value}` }),
      ),
    ),
  );
  const { add } = grid;
  const problems = grid.rows.flatMap((row) => [...row.problems, ...row.cells.flatMap((cell) => cell.problems)]);
  return h(
    "div",
    "sheet",
    h(
      "div",
      "frame",
      h("table", { onkeydown: travel }, h("thead", {}, h("tr", {}, head, h("th"))), h("tbody", {}, rows)),
    ),
    h(
      "div",
      "row",
      add && button("+ Add row", () => pack.edit(add)),
      grid.new_column && control(pack, grid.new_column, "Add column", { owner: "", place: "new column" }),
    ),
    h("p", "muted", grid.note),
    problems.slice(0, 3).map(explanation),
  );
}

// The frame round the views: their tabs, saving, and what must be known in any of them.

/** @import { Tab } from "./types.js" */
import { toast } from "./api.js";
import { button, fill, h, refill } from "./dom.js";
import { hasOwnUndo, standingRefusal } from "./edit/typing.js";
import { Session } from "./fight/session.js";
import { Pack } from "./pack.js";
import { balanceTab } from "./views/balance.js";
import { editTab } from "./views/edit.js";
import { playTab } from "./views/play.js";
import { replayTab } from "./views/replay.js";
import { watchTab } from "./views/watch.js";

const pack = await Pack.load();
const session = new Session(pack);
/** @type {Record<string, Tab>} */
const tabs = {
  Edit: editTab(pack, session),
  Play: playTab(pack, session),
  Replay: replayTab(),
  Watch: watchTab(),
  Balance: balanceTab(pack),
};
const [nav, statusBar, banners] = [h("nav"), h("div", "status"), h("div")];
const brand = h("div", "brand", h("img", { src: "icon.svg", alt: "" }), "Aggro studio");
fill(
  document.body,
  h("header", "top", brand, nav, statusBar),
  banners,
  h(
    "main",
    {},
    Object.values(tabs).map((tab) => tab.element),
  ),
);

function route() {
  const names = Object.keys(tabs);
  const current = names.find((name) => `#${name.toLowerCase()}` === location.hash) ?? "Edit";
  fill(
    nav,
    names.map((name) => h("a", { href: `#${name.toLowerCase()}`, "aria-current": name === current && "page" }, name)),
  );
  for (const name of names) tabs[name].element.hidden = name !== current;
  for (const name of names) tabs[name].show(name === current);
}

async function save() {
  // Leaving a field is what makes its edit.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  if (!(await pack.order({ do: "save" }))) return;
  const refusal = standingRefusal();
  if (refusal) toast(`What you typed is not saved, though every other edit is. ${refusal}`, "error");
  else toast("Saved");
}

function drawStatus() {
  const { status, index } = pack.view;
  const errors = index.problems.filter((problem) => problem.severity === "error").length;
  const unsaved = status.unsaved.length;
  document.title = `${unsaved ? "● " : ""}${status.name} · Aggro studio`;
  refill(statusBar, [{ ...status, revision: 0 }, errors], () => [
    h("span", "muted name", status.name),
    h(
      "a",
      { class: `pill ${errors ? "error" : "good"}`, href: "#edit" },
      errors ? `${errors} error${errors > 1 ? "s" : ""}` : "No errors",
    ),
    button("Undo", () => pack.order({ do: "undo" }), {
      disabled: !status.can_undo,
      title: "Ctrl+Z",
      "data-repeats": true,
    }),
    button("Redo", () => pack.order({ do: "redo" }), {
      disabled: !status.can_redo,
      title: "Ctrl+Shift+Z",
      "data-repeats": true,
    }),
    button(unsaved ? `Save ${unsaved} file${unsaved > 1 ? "s" : ""}` : "Save", save, {
      class: unsaved ? "primary" : "",
      title: status.unsaved.join("\n") || "Ctrl+S",
    }),
  ]);
  const conflict = (/** @type {string} */ file) =>
    h(
      "div",
      "banner error",
      h("span", {}, `${file} has changed on disk while you were editing it. Nothing can be saved until you choose.`),
      button("Reload it, and keep mine as a copy", () => pack.order({ do: "take-theirs", file, keep_mine: true })),
      button("Reload it, and drop my edits", () => pack.order({ do: "take-theirs", file, keep_mine: false })),
    );
  const notices = [pack.lost, ...status.notices].filter(Boolean);
  if (!status.can_save && unsaved)
    notices.push(
      "This pack is built in, so edits last only until the studio stops. To keep them, start from “aggro new DIR”.",
    );
  refill(banners, [status.conflicts, notices], () => [
    ...status.conflicts.map(conflict),
    ...notices.map((text) => h("div", "banner", text)),
  ]);
}

addEventListener("keydown", (event) => {
  const key = event.ctrlKey || event.metaKey ? event.key.toLowerCase() : "";
  if (key === "s") save();
  else if ((key === "z" || key === "y") && !hasOwnUndo(event))
    pack.order({ do: key === "y" || event.shiftKey ? "redo" : "undo" });
  else return;
  event.preventDefault();
});
addEventListener("hashchange", route);
pack.watch(drawStatus);
route();

// Lays out the result of a search.

import { button, download, fill, make, markup } from "../dom.js";
import { tr } from "../words.js";

/** @import { Picture, SearchResult } from "../answers.js" */
/** @typedef {{ task: string, name: string, body: object }} Job */

/** @param {string} drawn */
const scroller = (drawn) => Object.assign(markup(make("div", "scroller"), drawn), { tabIndex: 0 });

/** The view of a plan that the reader chose, if they did. @type {"list" | "table" | undefined} */
let chosenView;

/**
 * Fills `area` with a result.
 * @param {HTMLElement} area @param {SearchResult} result @param {Job} job
 */
export function showResult(area, result, { task, name }) {
  const badge = { optimal: "✓", infeasible: "✕", stopped: "?" }[result.status];
  const time = result.seconds < 1 ? `${Math.ceil(result.seconds * 1000)} ms` : `${result.seconds.toFixed(1)} s`;
  const save = (/** @type {[string, string | null]} */ [kind, text]) =>
    text && button("", () => download(`${name}-${task}.${kind}`, text), kind.toUpperCase());
  const [first, orders] = [make("div", "first-picture"), make("div", "orders")];
  fill(
    area,
    make("h2", "", make("span", `badge ${result.status}`, badge), make("span", "headline", result.headline)),
    ...result.summary.map((line) => make("p", "", line)),
    make(
      "div",
      "actions",
      make("span", "aside", tr(`${time} · Download`, `用时 ${time} · 下载`)),
      ...Object.entries(result.files).map(save),
    ),
    result.losses &&
      make("div", "losses", make("h3", "", tr("Where it lost ground", "失误之处")), scroller(result.losses)),
    ...(result.list_first ? [orders, first] : [first, orders]),
    make("div", "charts"),
  );
  showPictures(area, result.pictures);
  showOrders(orders, result, chosenView ?? (result.list_first ? "list" : "table"));
  // The edge of a small screen would cut through the figures of a table.
  const table = orders.querySelector(".figures");
  if (!chosenView && table && table.scrollWidth > table.clientWidth) showOrders(orders, result, "list");
}

/** @param {HTMLElement} area @param {Picture[]} pictures */
export function showPictures(area, pictures) {
  const figures = pictures.map(({ title, svg }) => make("figure", "", make("h3", "", title), markup(make("div"), svg)));
  area.querySelector(".first-picture")?.replaceChildren(...figures.slice(0, 1));
  area.querySelector(".charts")?.replaceChildren(...figures.slice(1));
}

/** @param {HTMLElement} area @param {SearchResult} result @param {"list" | "table"} view */
function showOrders(area, result, view) {
  const { html, list } = result;
  if (!html) return;
  if (!list) return void fill(area, make("h3", "", tr("Variants", "各个变体")), scroller(html));
  const choice = (/** @type {"list" | "table"} */ other, /** @type {string} */ title) => {
    const choose = () => {
      chosenView = other;
      showOrders(area, result, other);
      [...area.querySelectorAll("button")].find((it) => it.ariaPressed === "true")?.focus();
    };
    return Object.assign(button("quiet", choose, title), { ariaPressed: String(other === view) });
  };
  const table = scroller(view === "list" ? list : html);
  table.classList.add(view === "list" ? "list" : "figures");
  const choices = [choice("list", tr("List", "列表")), choice("table", tr("Table", "表格"))];
  fill(area, make("div", "actions", make("h3", "", tr("Orders", "指令")), ...choices), table);
  if (view === "table") leadWithOrders(table);
}

/**
 * Where a plan's table is too wide, brings the orders forward, since they matter most.
 * @param {Element} scroller
 */
function leadWithOrders(scroller) {
  if (scroller.scrollWidth <= scroller.clientWidth) return;
  for (const row of scroller.querySelectorAll("tr")) row.cells[0]?.after(row.querySelector(":not(.number)") ?? "");
}

// Draws the view that the address names, and draws it again whenever the log has changed.
import { addEntry, addTask, button } from "./actions.js";
import { ask, Gone } from "./api.js";
import { boardView } from "./board.js";
import { byId, h, patch } from "./dom.js";
import { entryView, filesView } from "./files.js";
import { icon } from "./icons.js";
import { inboxView, worktreesView } from "./inbox.js";
import { address, currentPlace } from "./links.js";
import { branchMark, emptyState, warning } from "./parts.js";
import { reportView } from "./periods.js";
import { plansView, planView } from "./plan.js";
import { searchView } from "./search.js";
import { taskView } from "./task.js";
import { number } from "./words.js";

// Between pulses. A change must show within two seconds, though not in a tab that nobody sees.
const pauseMs = 1000;
const hiddenPauseMs = 10e3;
// Ages and the state of linked files change with no event.
const redrawMs = 60e3;

/** @type {Record<string, {draw: (data: any, query: Place["query"]) => Drawn, tab?: string, shape?: string, under?: string}>} */
const views = {
  inbox: { draw: inboxView, tab: "Inbox" },
  board: { draw: boardView, tab: "Board" },
  plans: { draw: plansView, tab: "Plans", shape: "plan" },
  search: { draw: searchView, tab: "Search" },
  files: { draw: filesView, tab: "Files", shape: "folder" },
  worktrees: { draw: worktreesView, tab: "Worktrees", shape: "branch" },
  report: { draw: reportView, tab: "Report" },
  task: { draw: taskView, under: "board" },
  plan: { draw: planView, under: "plans" },
  entry: { draw: entryView },
};

/** @type {Pulse} */
let frame = { stamp: "", name: "", branch: "", waiting: 0, warnings: [] };
let trouble = "";

let title = "";
let shownSubject = "";
let drawnAt = 0;
let latestDraw = 0;

function drawFrame() {
  const { view } = currentPlace();
  const tabs = Object.entries(views).map(
    ([name, { tab, shape }]) =>
      tab &&
      h(
        "a",
        { href: address(name), "aria-current": (views[view]?.under ?? view) === name && "page" },
        icon(shape ?? name),
        tab,
        name === "inbox" && frame.waiting > 0 && h("span.count.urgent", {}, number(frame.waiting)),
        name === "search" && h("kbd", { "aria-hidden": "true" }, "/"),
      ),
  );
  patch(byId("sidebar"), [
    button("Skip to the content", () => byId("view").focus(), "skip"),
    h("div.brand", {}, h("strong", { dir: "auto" }, frame.name), frame.branch && branchMark(frame.branch)),
    h("nav", { "aria-label": "Views" }, tabs),
    h(
      "div.adders",
      {},
      button([icon("add"), "New task"], () => addTask(), "primary"),
      button("New note", () => addEntry()),
    ),
    h(
      `p.mark.pulse.${trouble ? "blocked" : "done"}`,
      {},
      icon(trouble ? "warning" : "done"),
      trouble ? "Not live" : "Live",
    ),
  ]);
  patch(byId("notices"), [trouble && h("div.trouble", {}, warning(trouble)), frame.warnings.map(warning)]);
  document.title = `${frame.waiting > 0 ? `(${frame.waiting}) ` : ""}${title} · ${frame.name} · worklog`;
}

/**
 * @param {Place} place
 * @returns {Promise<Drawn | undefined>} Nothing if what is on the screen should stay.
 */
async function fetchView({ view, query }) {
  try {
    if (!Object.hasOwn(views, view)) throw new Error("There is no such view.");
    return views[view].draw(await ask(view, query), query);
  } catch (error) {
    if (error instanceof Gone) return undefined;
    const advice = [/** @type {Error} */ (error).message, " ", button("Go back", () => history.back(), "quiet")];
    return { title: "Not shown", content: emptyState("warning", "This cannot be shown", advice) };
  }
}

async function drawView() {
  const turn = ++latestDraw;
  const place = currentPlace();
  const drawn = await fetchView(place);
  if (turn !== latestDraw || !drawn) return;
  const main = byId("view");
  const subject = address(place.view, { id: place.query.id, path: place.query.path, status: place.query.status });
  if (subject !== shownSubject) main.replaceChildren();
  main.dataset.view = place.view;
  patch(main, drawn.content);
  for (const field of main.querySelectorAll("input")) {
    if (field.hasAttribute("data-in-address") && field !== document.activeElement) field.value = field.defaultValue;
  }
  if (subject !== shownSubject) {
    scrollTo(0, 0);
    const start = main.querySelector("input[name=q]") ?? (shownSubject ? main : undefined);
    /** @type {HTMLElement | undefined} */ (start)?.focus({ preventScroll: true });
  }
  [shownSubject, title, drawnAt] = [subject, drawn.title, Date.now()];
  drawFrame();
}

/** @param {boolean} mustDraw */
async function takePulse(mustDraw) {
  const before = trouble;
  try {
    /** @type {Pulse | null} */
    const pulse = await ask("pulse", { seen: frame.stamp, wait: !mustDraw && !document.hidden && !trouble });
    [frame, trouble] = [pulse ?? frame, ""];
    if (mustDraw || pulse || (!document.hidden && Date.now() - drawnAt > redrawMs)) await drawView();
  } catch (error) {
    trouble = /** @type {Error} */ (error).message;
  }
  if (trouble !== before) drawFrame();
}

let toastTimer = 0;

/**
 * @param {Event} event
 * @param {boolean} isRefusal
 */
function toast(event, isRefusal) {
  const text = /** @type {CustomEvent<string>} */ (event).detail;
  const clear = () => byId("toast").replaceChildren();
  const content = [h("div.stored", {}, text), button("Dismiss", clear, "quiet")];
  byId("toast").replaceChildren(h(`div.card${isRefusal ? ".refusal" : ""}`, {}, content));
  clearTimeout(toastTimer);
  // A reply of several lines holds a warning, which should wait to be read.
  if (!isRefusal && !text.includes("\n")) toastTimer = setTimeout(clear, 6000);
}

addEventListener("reply", (event) => (toast(event, false), takePulse(true)));
addEventListener("refusal", (event) => toast(event, true));
addEventListener("hashchange", drawView);
addEventListener("focus", () => takePulse(true));
addEventListener("keydown", (event) => {
  const isTyping = event.target instanceof Element && event.target.closest("input, textarea, select, dialog");
  if (event.key !== "/" || isTyping || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  if (currentPlace().view !== "search") location.hash = address("search");
  else /** @type {HTMLElement | null} */ (document.querySelector("input[name=q]"))?.focus();
});

for (;;) {
  await takePulse(false);
  await new Promise((resolve) => {
    setTimeout(resolve, document.hidden ? hiddenPauseMs : pauseMs);
    document.onvisibilitychange = resolve;
  });
}

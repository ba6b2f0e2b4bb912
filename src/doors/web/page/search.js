import { h } from "./dom.js";
import { kindMark } from "./entry.js";
import { addressField } from "./forms.js";
import { address, currentPlace, entryAddress, taskAddress, taskLink } from "./links.js";
import { emptyState, heading, statusMark, when } from "./parts.js";
import { splitBy } from "./prose.js";
import { kindNames } from "./words.js";

// Long enough to pass over the keys within a word.
const pauseMs = 150;
const filters = ["", "task", "dead_end", "decision", "note", "question", "handoff", "rule", "work"];
let timer = 0;

/** @param {string} q */
function searchSoon(q) {
  clearTimeout(timer);
  timer = setTimeout(() => {
    const { view, query } = currentPlace();
    if (view === "search") location.replace(address("search", { q, kind: query.kind }));
  }, pauseMs);
}

/** @param {Hit} hit */
function hitCard(hit) {
  const href = hit.kind === "task" ? taskAddress(hit.id) : entryAddress(hit.id);
  const snippet = splitBy(hit.snippet, /\*\*([^*]+)\*\*/, (word) => h("mark", {}, word));
  const repeatsTitle = !hit.hasOwnTitle || hit.snippet.replaceAll("**", "") === hit.title;
  return h(
    `li.card${hit.supersededBy ? ".past" : ""}`,
    { "data-key": hit.id },
    h(
      "div.facts",
      {},
      hit.status ? statusMark(hit.status) : kindMark(hit.kind),
      !hit.status &&
        hit.task &&
        h("span.on-task", {}, "on ", taskLink({ task: hit.task, title: hit.taskTitle ?? hit.task })),
      when(hit.at),
      hit.supersededBy && h("span.relation", {}, "superseded"),
      hit.answeredBy && h("span.relation", {}, "answered"),
    ),
    h(`a.title.stored${hit.hasOwnTitle ? "" : ".untitled"}`, { href, dir: "auto" }, repeatsTitle ? snippet : hit.title),
    !repeatsTitle && h("div.stored", { dir: "auto" }, snippet),
  );
}

/**
 * @param {{hits: Hit[], more: boolean, problem?: string}} data
 * @param {Place["query"]} query
 * @returns {Drawn}
 */
export function searchView({ hits, more, problem }, { q = "", kind = "" }) {
  const tabs = filters.map((name) =>
    h(
      "a",
      { href: address("search", { q, kind: name }), "aria-current": name === kind && "true" },
      kindNames[name] ?? "All",
    ),
  );
  const nothing = q.trim()
    ? emptyState(
        "search",
        "Nothing matches",
        problem ?? "Search knows no synonyms and does not translate, so try other words.",
      )
    : emptyState("search", "Was it tried before?", 'Any word may match, and a "quoted phrase" must.');
  return {
    title: q ? `${q} · Search` : "Search",
    content: [
      heading("Search", undefined),
      addressField({ name: "q", label: "Search tasks and notes", value: q }, searchSoon, "oninput"),
      h("nav.tabs", { "aria-label": "Kinds" }, tabs),
      hits.length === 0 ? nothing : h("ul.hits", {}, hits.map(hitCard)),
      more &&
        hits.length < 1000 &&
        h("a.more", { href: address("search", { q, kind, limit: Math.min(hits.length * 4, 1000) }) }, "Show more"),
    ],
  };
}

// The report on a period: the stand-up first, then hours and counts. The live page and the saved one both draw it.
import { h } from "./dom.js";
import { bullets, byline, entryCard, entryContent, onTask } from "./entry.js";
import { entryIdLink, isLive, taskIdLink, taskLink } from "./links.js";
import {
  asElsewhere,
  cardHead,
  emptyState,
  heading,
  section,
  showMore,
  statusMark,
  taskMarks,
  warning,
} from "./parts.js";
import { activity, timeline, untimedRow } from "./timeline.js";
import { duration, kindNames, number } from "./words.js";

// A browser draws about this many cards in a second. The saved page holds the rest too, a click away.
const mostAtOnce = 3000;

/**
 * @param {NotedTask} task
 * @param {string} [otherwise] What to say if it has no note.
 * @param {Child} [actions]
 */
export const notedTask = (task, otherwise, actions) =>
  h(
    "article.card.entry",
    { "data-key": `${task.task} ${task.repo}` },
    cardHead(
      [
        statusMark(task.status),
        task.note && byline({ ...task.note, isElsewhere: false, repo: undefined }),
        taskIdLink(task.task),
        taskMarks(task),
      ],
      actions,
    ),
    h("h3", {}, taskLink(task)),
    task.note ? entryContent(task.note) : otherwise && h("p.soft", {}, otherwise),
  );

/** @param {Entry} entry */
const followUps = (entry) =>
  h(
    "article.card.entry",
    { "data-key": entry.id },
    h("div.facts", {}, onTask(entry), byline(entry), entryIdLink(entry.id)),
    bullets(entry.fields.followups, entry),
  );

/**
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => Child} draw
 * @returns {Child}
 */
function inBatches(items, draw) {
  if (isLive || items.length <= mostAtOnce) return items.map(draw);
  const onclick = () => more.replaceWith(h("div", {}, inBatches(items.slice(mostAtOnce), draw)));
  const more = h("button", { type: "button", onclick }, `Show more (${number(items.length - mostAtOnce)} left)`);
  return [items.slice(0, mostAtOnce).map(draw), more];
}

/**
 * @template Item
 * @param {string} title
 * @param {Some<Item>} some
 * @param {(item: Item) => Child} draw
 */
const listed = (title, some, draw) =>
  some.total > 0 && section(title, some.total, inBatches(some.items, draw), showMore(some));

/** @param {ReportData["standup"]} standup */
const standUp = ({ closed, doing, blocked, questions, decisions, followups, elsewhere }) => [
  listed("Closed", closed, (task) => notedTask(task)),
  listed("Being done", doing, (task) => notedTask(task, "No handoff yet.")),
  listed("Blocked", blocked, (task) => notedTask(task, "No reason was given.")),
  listed("Open questions", questions, (entry) => entryCard(entry)),
  listed("Decisions", decisions, (entry) => entryCard(entry)),
  listed("Follow-ups", followups, followUps),
  listed("In other worktrees now", elsewhere, (task) => notedTask(asElsewhere(task))),
];

/** @param {ReportData} data */
function figures(data) {
  const all = [
    [number(data.opened), "tasks opened"],
    [number(data.closed), "tasks closed"],
    [duration(data.countedSeconds), "counted"],
    [duration(data.elapsedSeconds), "elapsed, overlaps once"],
    [duration(data.unattendedSeconds), "unattended, not counted"],
  ];
  return h(
    "div.figures",
    {},
    all.map(([value, label]) => h("div.card", {}, h("b", {}, value), h("span.soft", {}, label))),
  );
}

/**
 * @param {string} title
 * @param {Record<string, number>} counts
 */
function countTable(title, counts) {
  const rows = Object.entries(counts).sort((a, b) => b[1] - a[1]);
  const row = (/** @type {[string, number]} */ [name, count]) =>
    h(
      "tr",
      {},
      h("th", { scope: "row" }, h("bdi", {}, Object.hasOwn(kindNames, name) ? kindNames[name] : name)),
      h("td", {}, number(count)),
      h("td", {}, h("div.bar.counted", { style: `width:${(100 * count) / rows[0][1]}%` })),
    );
  return rows.length > 0 && section(title, undefined, h("table.counts", {}, h("tbody", {}, rows.map(row))));
}

/**
 * @param {ReportData} data
 * @param {Child} [controls]
 * @returns {Child}
 */
export function report(data, controls) {
  const { period, zone, author, tasks } = data;
  const facts = [h("span", {}, period.text), h("bdi", {}, zone), author && h("span", {}, "by ", h("bdi", {}, author))];
  const lead = standUp(data.standup);
  const isTimed = (/** @type {TimedTask} */ task) => task.counted.length + task.unattended.length > 0;
  const [timed, untimed] = [tasks.items.filter(isTimed), tasks.items.filter((task) => !isTimed(task))];
  const advice = "No task was closed, worked on or blocked, and nothing was asked or decided.";
  return [
    heading(isLive ? "Report" : `Report on ${data.name}`, facts),
    controls,
    data.warnings.map(warning),
    lead.some(Boolean) ? lead : emptyState("report", "A quiet period", advice),
    section("Hours and counts", undefined, figures(data)),
    timed.length > 0 &&
      section(
        "Timeline",
        undefined,
        timeline(data.days, (row) => inBatches(timed, row)),
      ),
    untimed.length > 0 &&
      section("Tasks with no time counted", undefined, h("ul.rows", {}, inBatches(untimed, untimedRow))),
    showMore(tasks),
    data.days.some(({ events }) => events > 0) && section("Events written", undefined, activity(data.days)),
    h("div.pair", {}, countTable("Entries by kind", data.entries), countTable("Calls by tool", data.calls)),
    listed("All else that was recorded", data.record, (entry) => entryCard(entry)),
  ];
}

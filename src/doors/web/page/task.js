// One task, with its whole history.
import { addEntry, addTask, button, changeStatus, controlsFor, editTask } from "./actions.js";
import { labelLinks } from "./board.js";
import { h } from "./dom.js";
import { byline, detail, entryCard, entryMark } from "./entry.js";
import { icon } from "./icons.js";
import { address, entryIdLink, taskLink } from "./links.js";
import { fileList, heading, section, showMore, statusMark, taskList, taskMarks, when } from "./parts.js";
import { prose } from "./prose.js";
import { listOf, textOf } from "./words.js";

/** @type {Record<Status, [string, Status][]>} The usual next statuses. The dialog offers all. */
const moves = {
  todo: [
    ["Start", "doing"],
    ["Close", "done"],
  ],
  doing: [
    ["Block", "blocked"],
    ["Close", "done"],
  ],
  blocked: [
    ["Unblock", "todo"],
    ["Close", "done"],
  ],
  done: [["Reopen", "todo"]],
  dropped: [["Reopen", "todo"]],
};

/** @type {Record<string, [string, string]>} The shape and the verb of each event that is no entry. */
const changes = {
  create_task: ["add", "Created"],
  edit_task: ["edit", "Edited"],
  link_files: ["file", "Linked"],
  retract: ["dropped", "Retracted"],
  unknown: ["warning", "Written by a newer release"],
};

/** @param {Entry} event */
function changedFields({ fields, body }) {
  const set = ["title", "status", "priority", "labels", "needs", "parent", "unlink", "reason"]
    .filter((name) => name in fields)
    .map((name) => detail(name, prose(listOf(fields[name]).join(", ") || "(none)")));
  const description = h("details", {}, h("summary", {}, "As it was then"), prose(body));
  const paths = [fields.files].flat().map((file) => textOf(Object(file).path));
  return h("dl.details", {}, set, detail("files", prose(paths.join(", "))), detail("description", body && description));
}

/** @param {Entry} event */
function historyItem(event) {
  const change = changes[event.kind];
  const isBare = event.kind === "update_progress";
  const isRetracted = event.retractedFor !== undefined;
  if (!change && !isBare && !isRetracted) return entryCard(event, { ...controlsFor(event), isUnderTask: true });
  const target = textOf(event.fields.entry);
  return h(
    "div.change",
    { "data-key": event.id },
    h(
      "div.facts",
      {},
      change ? h("span.mark.kind", {}, icon(change[0]), change[1]) : entryMark(event),
      change && target && entryIdLink(target),
      isRetracted && h("span", {}, entryIdLink(event.id), ", since retracted"),
      byline(event),
    ),
    change && changedFields(event),
  );
}

/**
 * @param {TaskData} task
 * @returns {Drawn}
 */
export function taskView(task) {
  const { steps, needs, neededBy, files, history, partOf } = task;
  const graph = (/** @type {string} */ id) => h("a.more", { href: address("plan", { id }) }, "Show the graph");
  const facts = [
    statusMark(task.status),
    h("span.id", {}, task.task),
    when(task.at),
    taskMarks(task),
    labelLinks(task.labels),
    partOf && h("span.on-task", {}, "part of ", taskLink(partOf)),
  ];
  const tools = [
    moves[task.status].map(([verb, status]) => button(verb, () => changeStatus(task, status))),
    button("Edit", () => editTask(task)),
    button("Add step", () => addTask(task)),
    button("Add note", () => addEntry(task)),
  ];
  const main = [
    task.body && h("div.card.description", {}, prose(task.body, { files })),
    steps.total > 0 && section("Steps", steps.total, taskList(steps.items), showMore(steps), graph(task.task)),
    section("History", history.total, history.items.map(historyItem), showMore(history)),
  ];
  const aside = [
    needs.length > 0 && section("Needs", needs.length, taskList(needs)),
    neededBy.total > 0 && section("Needed by", neededBy.total, taskList(neededBy.items), showMore(neededBy)),
    needs.length + neededBy.total > 0 && graph(partOf?.task ?? task.task),
    files.length > 0 && section("Files", files.length, fileList(files)),
  ];
  return {
    title: task.title,
    content: [
      heading(task.title, facts),
      h("div.tools.toolbar", {}, tools),
      h("div.split", {}, h("div", {}, main), h("aside", {}, aside)),
    ],
  };
}

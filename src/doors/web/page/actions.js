// What a person can do, each as a call of the tool that an agent would use.
import { write } from "./api.js";
import { h } from "./dom.js";
import { form, openForm } from "./forms.js";
import { icon } from "./icons.js";

import { kindNames, listOf, statusNames, textOf } from "./words.js";

const writableKinds = ["note", "question", "decision", "dead_end", "handoff", "rule"];

/**
 * @param {string} text
 * @param {RegExp} separator
 */
const items = (text, separator) =>
  text
    .split(separator)
    .map((item) => item.trim())
    .filter(Boolean);

/**
 * @param {Child} label
 * @param {() => unknown} onclick
 * @param {string} look
 */
export const button = (label, onclick, look = "") => h(`button.${look}`, { type: "button", onclick }, label);

/**
 * A write with no form to show its refusal in.
 * @param {string} tool
 * @param {object} given
 */
const writeAtOnce = (tool, given) =>
  write(tool, given).catch((error) => dispatchEvent(new CustomEvent("refusal", { detail: error.message })));

/**
 * @param {Partial<TaskData>} task
 * @returns {import("./forms.js").Field[]}
 */
const taskFields = ({ title, body, priority = "normal", labels, needs, partOf }) => [
  { name: "title", label: "Title", value: title },
  { name: "body", label: "Description", hint: "Why, and what done means", rows: 6, value: body },
  { name: "priority", label: "Priority", choices: { high: "High", normal: "Normal", low: "Low" }, value: priority },
  { name: "labels", label: "Labels", hint: "With commas between", value: labels?.join(", "), isHalf: true },
  { name: "parent", label: "Part of", hint: "A task's id", value: partOf?.task, isHalf: true },
  {
    name: "needs",
    label: "Needs",
    hint: "Ids of tasks to finish first",
    value: needs?.map(({ task }) => task).join(", "),
    isHalf: true,
  },
  { name: "files", label: "Link files", hint: "Paths, with commas between", isHalf: true },
];

/**
 * @param {Record<string, string>} values
 * @param {string[]} names
 */
const taskArguments = (values, names) =>
  Object.fromEntries(
    names.map((name) => {
      if (name === "needs") return [name, items(values[name], /[\s,]/)];
      return [name, name === "labels" || name === "files" ? items(values[name], /,/) : values[name]];
    }),
  );

/** @param {Task} [partOf] */
export const addTask = (partOf) =>
  openForm(partOf ? "New step" : "New task", partOf?.title, {
    key: `add ${partOf?.task}`,
    fields: taskFields({ partOf }),
    submit: partOf ? "Add step" : "Add task",
    send: (values, touched) => write("create_task", taskArguments(values, ["title", "parent", ...touched])),
  });

/**
 * Only what the person touched is sent, so an agent's edit of another field meanwhile stands.
 * @param {TaskData} task
 */
export const editTask = (task) =>
  openForm("Edit task", task.task, {
    key: `edit ${task.task}`,
    fields: taskFields(task),
    submit: "Save",
    send: (values, touched) => write("edit_task", { task: task.task, ...taskArguments(values, touched) }),
  });

/**
 * @param {Task} task
 * @param {Status} status
 */
export const changeStatus = (task, status) =>
  openForm("Change status", task.title, {
    key: `status ${task.task} ${status}`,
    fields: [
      { name: "status", label: "Status", choices: statusNames, value: status },
      { name: "summary", label: "Summary", hint: "The outcome, or what blocks it", rows: 3 },
    ],
    submit: "Save",
    send: (values) => write("update_progress", { task: task.task, ...values }),
  });

/** @param {Task} [task] */
export const addEntry = (task) =>
  openForm("New note", task?.title ?? "For the repository as a whole", {
    key: `note ${task?.task}`,
    fields: [
      {
        name: "kind",
        label: "Kind",
        choices: Object.fromEntries(writableKinds.map((kind) => [kind, kindNames[kind]])),
        value: "note",
      },
      { name: "body", label: "Text", hint: "Make the first line stand alone", rows: 6 },
      { name: "files", label: "Link files", hint: "Those that the text names are linked anyway" },
    ],
    submit: "Record",
    send: ({ kind, body, files }) => write("log_entry", { task: task?.task, kind, body, files: items(files, /,/) }),
  });

/** @param {Entry} question */
const answerForm = ({ id }) =>
  form({
    key: `answer ${id}`,
    fields: [{ name: "body", label: "Your answer", rows: 2 }],
    submit: "Answer",
    send: ({ body }) => write("log_entry", { kind: "note", answers: id, body }),
  });

/** @param {Entry} entry */
function supersede({ id, kind, body, fields }) {
  const isDecision = kind === "decision";
  const decisionFields = [
    { name: "alternatives", label: "Alternatives, one a line", rows: 2, value: listOf(fields.alternatives).join("\n") },
    { name: "consequences", label: "Consequences", rows: 2, value: textOf(fields.consequences) },
  ];
  openForm("Supersede", "The old entry stays in the log, and agents are given this one instead.", {
    key: `supersede ${id}`,
    fields: [
      ...(isDecision || fields.title ? [{ name: "title", label: "Title", value: textOf(fields.title) }] : []),
      { name: "body", label: "What holds now", rows: 6, value: body },
      ...(isDecision ? decisionFields : []),
    ],
    submit: "Supersede",
    send: ({ body: text, alternatives, ...rest }) =>
      isDecision
        ? write("record_decision", { ...rest, decision: text, alternatives: items(alternatives, /\n/), supersedes: id })
        : write("log_entry", { ...rest, kind, body: text, supersedes: id }),
  });
}

/** @param {Entry} entry */
const retract = ({ id }) =>
  openForm("Retract", "For an entry that was wrong when written. If it is only outdated, supersede it.", {
    key: `retract ${id}`,
    fields: [{ name: "reason", label: "Reason", rows: 3 }],
    submit: "Retract",
    send: ({ reason }) => write("retract", { entry: id, reason }),
  });

/** @param {Entry} entry */
const isCurrent = (entry) => !entry.supersededBy && !entry.answeredBy && entry.retractedFor === undefined;

/**
 * The options of entryCard() for an entry that can be acted on.
 * @param {Entry} entry
 */
export function controlsFor(entry) {
  if (!isCurrent(entry) || entry.kind === "task") return {};
  const confirm = () => writeAtOnce("link_files", { entry: entry.id });
  return {
    actions: [
      writableKinds.includes(entry.kind) && button("Supersede", () => supersede(entry), "quiet"),
      button("Retract", () => retract(entry), "quiet"),
    ],
    footer: [
      entry.files.some((file) => file.isInDoubt) &&
        h(
          "div.facts",
          {},
          button([icon("work"), "Confirm"], confirm, "quiet.urged"),
          "that this still holds for the code as it is now",
        ),
      entry.kind === "question" && answerForm(entry),
    ],
  };
}

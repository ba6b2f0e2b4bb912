// The plans under way, and one plan as a graph of its needs.
import { addTask, button } from "./actions.js";
import { h } from "./dom.js";
import { box, layOut } from "./layout.js";
import { address, taskAddress, taskIdLink } from "./links.js";
import {
  asElsewhere,
  branchMark,
  emptyState,
  heading,
  section,
  showMore,
  statusMark,
  taskMarks,
  taskRow,
  when,
} from "./parts.js";

/** @param {Step} step */
const isReady = ({ status, waitsFor, branch }) => status === "todo" && waitsFor.length === 0 && branch === undefined;

/** @param {{step: Step, x?: number, y?: number}} node */
const nodeFor = ({ step, x = 0, y = 0 }) =>
  h(
    `a.card.node.is-${step.status}${step.isOutside ? ".outside" : ""}`,
    {
      "data-key": step.task,
      href: taskAddress(step.task),
      title: step.title,
      style: `left:${x}px;top:${y}px;width:${box.width}px;height:${box.height}px`,
    },
    h(
      "span.facts",
      {},
      statusMark(step.status),
      step.isOutside ? "outside" : isReady(step) && h("span.count.ready", {}, "ready"),
      step.branch !== undefined && branchMark(step.branch),
    ),
    h("span.clamped", { dir: "auto" }, step.title),
  );

/** @param {Step[]} steps */
function graph(steps) {
  const needed = new Set(steps.flatMap(({ needs }) => needs));
  const isTied = (/** @type {Step} */ step) => step.needs.length > 0 || needed.has(step.task);
  const { nodes, arrows, width, height } = layOut(steps.filter(isTied).map(asElsewhere));
  const loose = steps.filter((step) => !isTied(step)).map((step) => nodeFor({ step: asElsewhere(step) }));
  const lines = h("svg", { width, height, "aria-hidden": "true" }, h("path", { d: arrows.join("") }));
  return [
    h(
      "div.graph",
      { role: "group", "aria-label": "Graph of needs" },
      nodes.length > 0 && h("div.tied", { style: `width:${width}px;height:${height}px` }, lines, nodes.map(nodeFor)),
      loose.length > 0 && h("div.loose", {}, loose),
    ),
    h("p.soft", {}, nodes.length > 0 ? "An arrow leads from a step to one that needs it." : "No step needs another."),
  ];
}

/** @param {Step} step */
const stepRow = (step) =>
  taskRow({ ...step, waitsFor: [] }, step.needs.length > 0 && [h("span", {}, "needs"), step.needs.map(taskIdLink)]);

/**
 * @param {PlanData} data
 * @returns {Drawn}
 */
export function planView({ task, steps }) {
  const own = steps.items.filter(({ isOutside }) => !isOutside);
  const advice = "Add steps to this task, or give it needs, and they are drawn here.";
  return {
    title: task.title,
    content: [
      heading(
        task.title,
        [statusMark(task.status), taskIdLink(task.task), taskMarks(task)],
        button("Add step", () => addTask(task)),
      ),
      steps.total === 0
        ? emptyState("plan", "No steps and no needs", advice)
        : [graph(steps.items), section("In order", undefined, h("ul.rows", {}, own.map(stepRow)), showMore(steps))],
    ],
  };
}

/** @param {Task} task */
const planCard = (task) =>
  h(
    "li.card",
    { "data-key": task.task },
    h("a.title", { href: address("plan", { id: task.task }), dir: "auto" }, task.title),
    h("div.facts", {}, statusMark(task.status), taskMarks(task), when(task.at)),
  );

/**
 * @param {Some<Task>} plans
 * @returns {Drawn}
 */
export function plansView(plans) {
  const advice = "Ask an agent to plan some work, or open a task and add steps to it.";
  return {
    title: "Plans",
    content: [
      heading("Plans", "Open tasks that have steps, or that end a chain of needs"),
      plans.total === 0
        ? emptyState("plan", "No plan is under way", advice)
        : h("ul.tiles", {}, plans.items.map(planCard)),
      showMore(plans),
    ],
  };
}

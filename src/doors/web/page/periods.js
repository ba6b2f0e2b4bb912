// The live page's report, with the choice of its period.
import { h } from "./dom.js";
import { addressField } from "./forms.js";
import { address } from "./links.js";
import { report } from "./report.js";

const periods = {
  today: "Today",
  yesterday: "Yesterday",
  week: "This week",
  last_week: "Last week",
  month: "This month",
  all: "All",
};

/**
 * @param {ReportData} data
 * @param {Place["query"]} query
 * @returns {Drawn}
 */
export function reportView(data, query) {
  const { author, from, to } = query;
  const current = from || to ? "" : (query.period ?? "week");
  const tabs = Object.entries(periods).map(([period, name]) =>
    h("a", { href: address("report", { period, author }), "aria-current": period === current && "true" }, name),
  );
  /** @type {(name: string, label: string, type: string) => Child} */
  const field = (name, label, type) =>
    addressField({ name, label, type, value: query[name] }, (value) => {
      // A date changes at each key of its year, and the year 2 is never meant.
      if (type === "date" && value.startsWith("0")) return;
      location.hash = address("report", { ...query, ...(type === "date" && { period: "" }), [name]: value });
    });
  const controls = h(
    "div.tools.toolbar.periods",
    {},
    h("nav.tabs", { "aria-label": "Periods" }, tabs),
    h("div.tools", {}, field("from", "From", "date"), field("to", "To", "date"), field("author", "Author", "search")),
  );
  return { title: "Report", content: report(data, controls) };
}

// The saved page: the report, drawn from the data that the file holds.
import { byId, h } from "./dom.js";
import { report } from "./report.js";

/** @type {ReportData} */
const data = JSON.parse(byId("data").textContent ?? "");
document.title = `${data.name}, ${data.period.text}`;
byId("view").replaceChildren(h("div", {}, report(data)));

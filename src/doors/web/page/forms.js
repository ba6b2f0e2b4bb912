// Forms that lose nothing: what was typed outlasts a refusal, a closed dialog and a visit to another view.
import { h } from "./dom.js";

/**
 * @typedef {object} Field
 * @property {string} name
 * @property {string} label
 * @property {string} [value]
 * @property {string} [hint]
 * @property {number} [rows] For text of several lines.
 * @property {Record<string, string>} [choices] Their labels, by value.
 * @property {boolean} [isHalf]
 *
 * @typedef {object} Form
 * @property {string} key What its draft is kept under.
 * @property {Field[]} fields
 * @property {string} submit
 * @property {(values: Record<string, string>, touched: string[]) => Promise<void>} send
 */

/** @type {Map<string, Record<string, string>>} */
const drafts = new Map();

/**
 * @param {Field} field
 * @param {string} value
 */
function control({ name, label, hint, rows, choices, isHalf }, value) {
  if (choices) {
    const options = Object.entries(choices).map(([choice, text]) =>
      h("label", {}, h("input", { type: "radio", name, value: choice, checked: choice === value }), text),
    );
    return h("fieldset", {}, h("legend", {}, label), h("div.choices", {}, options));
  }
  const common = { name, dir: "auto", placeholder: hint, autocomplete: "off" };
  return h(
    `label.field${isHalf ? ".half" : ""}`,
    {},
    h("span", {}, label),
    rows ? h("textarea", { ...common, rows }, value) : h("input", { ...common, value }),
  );
}

/**
 * @param {Form} description
 * @param {() => void} [close] For a form in a dialog.
 */
export function form({ key, fields, submit, send }, close) {
  const refusal = h("p.refusal.stored", { role: "alert" });
  const button = h("button.primary", { title: "Ctrl+Enter" }, submit);
  const discard = () => (drafts.delete(key), element.reset(), close?.());
  const element = /** @type {HTMLFormElement} */ (
    h(
      "form.form",
      { "data-keep": true, "data-key": key },
      fields.map((field) => control(field, drafts.get(key)?.[field.name] ?? field.value ?? "")),
      refusal,
      h("div.buttons", {}, close && h("button", { type: "button", onclick: discard }, "Cancel"), button),
    )
  );
  element.addEventListener("input", ({ target }) => {
    const { name, value } = /** @type {HTMLInputElement} */ (target);
    drafts.set(key, { ...drafts.get(key), [name]: value });
  });
  element.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) (event.preventDefault(), element.requestSubmit());
  });
  element.addEventListener("submit", async (event) => {
    event.preventDefault();
    if (button.ariaBusy) return;
    button.ariaBusy = "true";
    try {
      const values = /** @type {Record<string, string>} */ (Object.fromEntries(new FormData(element)));
      await send(values, Object.keys(drafts.get(key) ?? {}));
      refusal.textContent = "";
      for (const area of element.querySelectorAll("textarea")) area.defaultValue = "";
      discard();
    } catch (error) {
      refusal.textContent = /** @type {Error} */ (error).message;
    }
    button.ariaBusy = null;
  });
  return element;
}

/**
 * The dialog stands outside the view, so no update touches it.
 * @param {string} title
 * @param {Child} subject
 * @param {Form} description
 */
export function openForm(title, subject, description) {
  const dialog = /** @type {HTMLDialogElement} */ (
    h("dialog", { "aria-label": title, onclose: () => dialog.remove() })
  );
  const about = subject && h("p.soft.subject", { dir: "auto" }, subject);
  dialog.append(
    h(
      "div",
      {},
      h("h2", {}, title),
      about,
      form(description, () => dialog.close()),
    ),
  );
  document.body.append(dialog);
  dialog.showModal();
  /** @type {HTMLElement | null} */ (dialog.querySelector(".field input, .field textarea"))?.focus();
}

/**
 * A field that keeps a part of the page's address.
 * @param {{name: string, label: string, value?: string, type?: string}} field
 * @param {(value: string) => void} change
 * @param {"oninput" | "onchange"} event
 */
export const addressField = ({ name, label, value, type = "search" }, change, event = "onchange") =>
  h("input", {
    type,
    name,
    value,
    dir: "auto",
    autocomplete: "off",
    placeholder: label,
    "aria-label": label,
    "data-key": name,
    "data-in-address": true,
    [event]: (/** @type {Event} */ { target }) => change(/** @type {HTMLInputElement} */ (target).value),
  });

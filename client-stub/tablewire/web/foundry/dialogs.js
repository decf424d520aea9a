import { escaped } from "./text.js";

/**
 * Ask with a form.
 * @param {string} title
 * @param {string} innerHTML Markup, in which all text is already escaped.
 * @param {string} confirm
 * @param {string} [decline]
 * @returns {Promise<FormData | null>} Null if it is declined or closed.
 */
export async function askForm(title, innerHTML, confirm, decline) {
  /** @type {(event: Event, button: HTMLButtonElement) => FormData} */
  const callback = (_, button) => new FormData(button.form ?? undefined);
  const buttons = [
    { action: "confirm", label: confirm, default: true, callback },
    ...(decline ? [{ action: "decline", label: decline }] : []),
  ];
  // Given a string, Foundry would strip attributes such as `autocomplete`.
  const content = Object.assign(document.createElement("div"), { innerHTML });
  const options = { window: { title }, content, buttons, rejectClose: false };
  const answer = await foundry.applications.api.DialogV2.wait(options);
  return answer instanceof FormData ? answer : null;
}

/** @type {(label: string, control: string) => string} */
export const formRow = (label, control) =>
  `<label class="form-group"><span>${escaped(label)}</span>${control}</label>`;

/** @param {string} text */
export const paragraph = (text) => `<p>${escaped(text)}</p>`;

/** @type {(name: string, label: string, checked?: boolean) => string} */
export const checkbox = (name, label, checked = false) =>
  formRow(label, `<input name="${name}" type="checkbox"${checked ? " checked" : ""}>`);

/** @type {(name: string, choices: [string, string][], chosen?: string) => string} */
export function selectOf(name, choices, chosen) {
  const options = choices.map(([value, label]) => {
    const selected = value === chosen ? " selected" : "";
    return `<option value="${encodeURIComponent(value)}"${selected}>${escaped(label)}</option>`;
  });
  return `<select name="${name}">${options.join("")}</select>`;
}

/** @type {(form: FormData, name: string) => string} The value chosen in a `selectOf`. */
export const chosenIn = (form, name) => decodeURIComponent(String(form.get(name)));

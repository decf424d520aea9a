/** Importing a roster from a file or pasted cells, after a look at what it would add. */

import { h } from "./dom.js";
import { showLinkSheet } from "./link-sheet.js";
import { messageOf, named, SEEN_AS, titled } from "./words.js";

/**
 * @import { Json } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

const PREVIEW_AFTER_MS = 300;
const MOST_ROWS = 200;
const EXAMPLE = "Name, Player, Max HP, Count\nMira, Alice, 12,\nGoblin, , 7, 4";

/** @param {Session} session */
export function showImport(session) {
  session.show(new ImportDialog(session));
}

class ImportDialog {
  title = "Import";
  wide = true;
  #session;
  /** @type {Blob | null} */
  #source = null;
  #pasted = "";
  #options = { templates: false, skip_existing: false, group: "", visibility: "" };
  /** @type {Json | null} What the server says of the source and the options as they are now. */
  #report = null;
  #problem = "";
  #busy = false;
  #edits = 0;

  /** @param {Session} session */
  constructor(session) {
    this.#session = session;
    this.#options.templates = session.pane === "library";
  }

  view = () => {
    const report = this.#report;
    const count = report && !report.refusal ? report.names.length : 0;
    const where = this.#options.templates ? "the library" : "the table";
    /** @param {DragEvent} event */
    const ondragover = (event) =>
      event.dataTransfer?.types.includes("Files") && event.preventDefault();
    return h(
      "form",
      { class: "action import", onsubmit: this.#submit, ondragover, ondrop: this.#onDrop },
      h(
        "div",
        { class: "stack fields" },
        this.#sources(),
        this.#choices(),
        report && preview(report),
      ),
      h(
        "div",
        { class: "outcome" },
        h("p", { class: "problem", role: "alert" }, this.#problem),
        h("p", { role: "status" }, this.#status()),
        h(
          "button",
          { class: "primary", disabled: !count || this.#busy },
          count ? `Add ${count} to ${where}` : "Import",
        ),
      ),
    );
  };

  #status() {
    const report = this.#report;
    if (this.#problem) return "";
    if (!this.#source) return "Nothing is added until you have seen it here.";
    if (!this.#session.table.online) return "Waiting for the connection…";
    if (!report) return "Reading…";
    if (this.#busy) return "Importing…";
    if (report.problems.length) return "Mend these rows first. An import is all or nothing.";
    if (report.refusal?.code === "already_exists") {
      return `Here already: ${named(report.existing)}. Tick “Skip names that are here” to add the rest.`;
    }
    const seats = report.seats.map((/** @type {Json} */ { name }) => name);
    const ready = seats.length
      ? `It makes a seat for ${named(seats)}.`
      : "One Undo takes it all back.";
    return report.refusal?.message ?? (report.names.length ? ready : "There is nothing new in it.");
  }

  #sources() {
    /** @param {{target: HTMLInputElement}} event */
    const onchange = ({ target }) => {
      const [file] = target.files ?? [];
      // Otherwise choosing the same file again, once it is mended, would be no change.
      target.value = "";
      if (file) this.#use(file, "");
    };
    /** @param {{target: HTMLTextAreaElement}} event */
    const oninput = ({ target: { value } }) =>
      this.#use(value.trim() ? new Blob([value]) : null, value);
    const name = this.#source instanceof File ? this.#source.name : "";
    return h(
      "div",
      { class: "pairs" },
      h(
        "label",
        { class: "drop" },
        h("input", { type: "file", class: "unseen", onchange }),
        h("b", {}, name || "Choose or drop a file"),
        h(
          "span",
          { class: "hint" },
          "CSV, .xlsx, or JSON from Foundry, Improved Initiative or Open5e",
        ),
      ),
      h(
        "label",
        { class: "field" },
        h("span", {}, "Or paste cells, with their headings"),
        h("textarea", { rows: 3, wrap: "off", placeholder: EXAMPLE, value: this.#pasted, oninput }),
      ),
    );
  }

  #choices() {
    const { templates, skip_existing, group, visibility } = this.#options;
    /** @type {(label: string, control: Child) => Child} */
    const field = (label, control) => h("label", { class: "field" }, h("span", {}, label), control);
    /** @type {(name: string, read?: (input: HTMLInputElement) => unknown) => unknown} */
    const setting =
      (name, read = ({ value }) => value) =>
      (/** @type {{target: HTMLInputElement}} */ { target }) => {
        Object.assign(this.#options, { [name]: read(target) });
        this.#previewSoon();
      };
    /** @type {(labels: Record<string, string>, value: string, onchange: unknown) => Child} */
    const select = (labels, value, onchange) =>
      h(
        "select",
        { value, onchange },
        Object.entries(labels).map(([value, label]) => h("option", { value }, label)),
      );
    const toLibrary = setting("templates", ({ value }) => value === "library");
    const places = { table: "The table", library: "The library" };
    const onchange = setting("skip_existing", ({ checked }) => checked);
    return h(
      "div",
      { class: "settings" },
      field("Add to", select(places, templates ? "library" : "table", toLibrary)),
      !templates && field("Group", h("input", { value: group, oninput: setting("group") })),
      !templates &&
        field(
          "Visibility",
          select({ "": "As usual", ...SEEN_AS }, visibility, setting("visibility")),
        ),
      h(
        "label",
        { class: "offer" },
        h("input", { type: "checkbox", checked: skip_existing, onchange }),
        "Skip names that are here",
      ),
    );
  }

  /** @param {DragEvent} event */
  #onDrop = (event) => {
    const [file] = event.dataTransfer?.files ?? [];
    if (!file) return;
    event.preventDefault();
    this.#use(file, "");
  };

  /** @type {(source: Blob | null, pasted: string) => void} */
  #use = (source, pasted) => {
    [this.#source, this.#pasted] = [source, pasted];
    this.#previewSoon();
  };

  #request() {
    const { templates, skip_existing, group, visibility } = this.#options;
    const placing = Object.entries(templates ? {} : { group: group.trim(), visibility });
    return {
      templates,
      skip_existing,
      ...Object.fromEntries(placing.filter(([, value]) => value)),
    };
  }

  #previewSoon() {
    const session = this.#session;
    const [edit, source] = [++this.#edits, this.#source];
    [this.#report, this.#problem] = [null, ""];
    session.redraw();
    setTimeout(async () => {
      if (edit !== this.#edits || !source) return;
      try {
        const report = await session.table.importRoster(source, {
          ...this.#request(),
          dry_run: true,
        });
        if (edit === this.#edits) this.#report = report;
      } catch (error) {
        if (edit === this.#edits) this.#problem = messageOf(error);
      }
      session.redraw();
    }, PREVIEW_AFTER_MS);
  }

  /** @param {SubmitEvent} event */
  #submit = async (event) => {
    event.preventDefault();
    const session = this.#session;
    if (this.#busy || !this.#source) return;
    this.#busy = true;
    session.redraw();
    try {
      const request = this.#request();
      const { seats } = await session.table.importRoster(this.#source, request);
      session.close(this);
      session.open(request.templates ? "library" : "table");
      if (seats.length) session.dialogsClosed().then(() => showLinkSheet(session, seats));
    } catch (error) {
      this.#problem = messageOf(error);
      if (session.dialog !== this) session.report(error, "The import");
    }
    this.#busy = false;
    session.redraw();
  };
}

/** @type {Record<string, (row: Json) => string | undefined>} */
const COLUMNS = {
  Name: ({ name }) => name,
  Health: ({ bar }) => bar && `${bar.value} / ${bar.max}${bar.temp ? ` +${bar.temp}` : ""}`,
  Status: ({ status }) => (status && status !== "up" ? titled(status) : ""),
  Player: ({ player, claimable }) => player ?? (claimable ? "to be claimed" : ""),
  Group: ({ group }) => group,
  Visibility: ({ visibility }) => SEEN_AS[visibility],
  Notes: ({ note, secret_note }) => [note, secret_note].filter(Boolean).join(" · "),
};

/** @type {Record<string, (problem: Json) => string | undefined>} */
const PROBLEM_COLUMNS = {
  Row: ({ row }) => String(row),
  Column: ({ column }) => column,
  Value: ({ value }) => (value === null ? "" : String(value)),
  // The message starts by saying where, for those who have no such table.
  Problem: ({ message }) => message.replace(/^Row \d+(, column ".*?")?(, value ".*")?: /s, ""),
};

/** @param {Json} report */
function preview({ rows, problems, unused, notices, existing, refusal }) {
  const remarks = [
    unused.length > 0 && `Columns that are not used: ${unused.join(", ")}.`,
    existing.length > 0 && !refusal && `Skipped, as they are here already: ${named(existing)}.`,
    ...notices,
  ].filter(Boolean);
  return [
    remarks.length > 0 &&
      h(
        "ul",
        { class: "caution" },
        remarks.map((text) => h("li", {}, text)),
      ),
    problems.length
      ? table("Problems", PROBLEM_COLUMNS, problems)
      : table("Preview", COLUMNS, rows),
  ];
}

/** @type {(label: string, columns: typeof COLUMNS, rows: Json[]) => Child} With no empty column. */
function table(label, columns, rows) {
  const used = Object.entries(columns).filter(([, cell]) => rows.some(cell));
  const head = h(
    "tr",
    {},
    used.map(([heading]) => h("th", { scope: "col" }, heading)),
  );
  const body = rows.slice(0, MOST_ROWS).map((row) =>
    h(
      "tr",
      {},
      used.map(([heading, cell]) => h("td", { "data-column": heading }, cell(row))),
    ),
  );
  return (
    rows.length > 0 &&
    h(
      "div",
      { class: "cells", role: "group", "aria-label": label, tabindex: 0 },
      h("table", {}, h("thead", {}, head), h("tbody", {}, body)),
      rows.length > MOST_ROWS && h("p", { class: "hint" }, `And ${rows.length - MOST_ROWS} more.`),
    )
  );
}

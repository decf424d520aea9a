/** The GM's templates and encounters, in place of the list of characters. */

import { openForm } from "./actions.js";
import { sheetList } from "./characters.js";
import { h } from "./dom.js";
import { showExport } from "./exporting.js";
import { showImport } from "./importing.js";
import { noteTexts } from "./notes.js";
import { folded } from "./words.js";

/**
 * @import { Json } from "../client.js"
 * @import { Child } from "./dom.js"
 * @import { Session } from "./session.js"
 */

// A bestiary has up to 2,000, and searching is quicker than scrolling.
const MOST_ROWS = 100;
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

/** @type {(text: string, name: string, onclick: () => unknown, look?: string) => Child} */
const rowButton = (text, name, onclick, look = "quiet") =>
  h("button", { class: look, onclick, "aria-label": `${text}: ${name}` }, text);

export class Library {
  #session;
  #frame;
  #search = "";

  /**
   * @param {Session} session
   * @param {HTMLElement} frame
   */
  constructor(session, frame) {
    this.#session = session;
    this.#frame = frame;
  }

  /** Show it, ready for a name to be typed. */
  open() {
    this.#search = "";
    this.#session.open("library");
    queueMicrotask(() =>
      /** @type {HTMLElement | null} */ (this.#frame.querySelector(".search"))?.focus(),
    );
  }

  view() {
    const session = this.#session;
    const search = h("input", {
      class: "search",
      type: "search",
      "aria-label": "Search the library",
      placeholder: session.narrow ? "Search" : "Search, or type a count first: 6 goblin",
      autocomplete: "off",
      value: this.#search,
      oninput: (/** @type {{target: HTMLInputElement}} */ { target }) => {
        this.#search = target.value;
        session.redraw();
      },
      onkeydown: this.#onSearchKey,
    });
    return [
      h(
        "div",
        { class: "tools", key: "library tools" },
        search,
        h("button", { onclick: () => showImport(session) }, "Import"),
        h("button", { onclick: () => showExport(session) }, "Export"),
      ),
      h(
        "section",
        { class: "library", key: "library", "aria-label": "Library", tabindex: -1 },
        this.#encounters(),
        this.#templates(),
      ),
    ];
  }

  /** "6 gob" asks for six goblins, unless a name in the library starts so. */
  get #sought() {
    const search = folded(this.#search);
    const { templates, encounters } = this.#session.library;
    const [, count, rest] = /^(\d+)\s+(.+)/.exec(search) ?? [];
    const isName = (/** @type {string} */ name) => folded(name).startsWith(search);
    if (!rest || Object.keys({ ...templates, ...encounters }).some(isName)) return { search };
    return { search: rest, count: Number(count) };
  }

  /** @param {"templates" | "encounters"} shelf Those that start with the search come first. */
  #matching(shelf) {
    const { search } = this.#sought;
    const words = search.split(/\s+/);
    const starts = (/** @type {string} */ name) => Number(folded(name).startsWith(search));
    return Object.keys(this.#session.library[shelf])
      .filter((name) => words.every((word) => folded(name).includes(word)))
      .sort((a, b) => starts(b) - starts(a) || byName(a, b));
  }

  /** @param {KeyboardEvent} event */
  #onSearchKey = (event) => {
    if (!["Enter", "Escape"].includes(event.key)) return;
    event.preventDefault();
    event.stopPropagation();
    const [[template], [encounter]] = [this.#matching("templates"), this.#matching("encounters")];
    if (event.key === "Escape") this.#session.open("table");
    else if (!this.#search.trim()) return;
    else if (template) this.#add(template);
    else if (encounter) this.#start(encounter);
  };

  /** @param {string} template */
  #add(template) {
    const session = this.#session;
    openForm(
      session,
      "add_character",
      { count: this.#sought.count },
      {
        title: `Add ${template}`,
        verb: "Add to the table",
        hint: "With no name, it takes the template's.",
        fixed: { template },
        hides: ["sheet"],
        first: ["count"],
        notice: undefined,
        schemas: {},
        onSent: () => session.open("table"),
      },
    );
  }

  /** @param {string} name */
  #start(name) {
    const session = this.#session;
    const onSent = () => session.open("table");
    const setup = { title: name, verb: "Add to the table", fixed: { name }, onSent };
    openForm(session, "start_encounter", {}, setup);
  }

  #encounters() {
    const session = this.#session;
    const { encounters, templates } = session.library;
    /** @param {string} name */
    const row = (name) => {
      const { members } = encounters[name];
      const edit = () =>
        openForm(
          session,
          "save_encounter",
          { members },
          { title: name, fixed: { name }, hint: "Each row is a template, and how many of it." },
        );
      return h(
        "li",
        { key: name },
        h("div", {}, h("b", {}, name), h("p", { class: "hint" }, members.map(member).join(", "))),
        rowButton("Edit", name, edit),
        rowButton("Remove", name, () => session.send("remove_encounter", { name })),
        rowButton("Start", name, () => this.#start(name), "go"),
      );
    };
    const make =
      Object.keys(templates).length > 0 &&
      h("button", { onclick: () => openForm(session, "save_encounter") }, "New encounter");
    const about = "An encounter is a list of templates, which all come to the table at once.";
    return this.#shelf("encounters", "Encounters", make, row, about);
  }

  #templates() {
    const session = this.#session;
    /** @param {string} name */
    const row = (name) => {
      const onclick = () => showTemplate(session, name);
      const figure = maximumOf(session, session.library.templates[name].sheet);
      return h(
        "li",
        { key: name },
        h("button", { class: "entry", onclick }, h("b", {}, name), " ", h("span", {}, figure)),
        rowButton("Add", name, () => this.#add(name), "go"),
      );
    };
    const make = h("button", { onclick: () => openForm(session, "save_template") }, "New template");
    const about =
      "A template is a monster or a hero to add again and again. Make one, import a bestiary, " +
      "or save a character from its More button.";
    return this.#shelf("templates", "Templates", make, row, about);
  }

  /**
   * @param {"templates" | "encounters"} shelf
   * @param {string} title
   * @param {Child} make
   * @param {(name: string) => Child} row
   * @param {string} about Shown while it is empty.
   */
  #shelf(shelf, title, make, row, about) {
    const names = this.#matching(shelf);
    const rest = names.length - MOST_ROWS;
    const none = this.#search.trim() ? "None matches." : about;
    return h(
      "div",
      { class: shelf },
      h(
        "div",
        { class: "row spread" },
        h("h2", {}, title, " ", h("small", {}, names.length)),
        make,
      ),
      h("ul", {}, names.slice(0, MOST_ROWS).map(row)),
      !names.length && h("p", { class: "hint" }, none),
      rest > 0 && h("p", { class: "hint" }, `And ${rest} more. Search to find them.`),
    );
  }
}

/** @param {Json} entry */
const member = ({ template, count, visibility }) =>
  `${template}${count > 1 ? ` ×${count}` : ""}${visibility === "hidden" ? " (hidden)" : ""}`;

/** @type {(session: Session, sheet: Json) => number | undefined} */
function maximumOf({ system }, sheet) {
  const { properties } = system.sheet;
  const name = Object.keys(properties).find((one) => properties[one]["x-bar"] === "max");
  return name && (sheet[name] ?? properties[name].default);
}

/** @type {(session: Session, name: string) => void} */
function showTemplate(session, name) {
  const remove = () => {
    session.show(null);
    session.send("remove_template", { name });
  };
  const view = () => {
    const template = session.library.templates[name];
    if (!template) return h("p", {}, "It is no longer in the library.");
    return [
      sheetList(session, template.sheet),
      noteTexts(template),
      h(
        "div",
        { class: "row" },
        h("button", { onclick: () => editTemplate(session, name) }, "Edit"),
        h("button", { onclick: remove }, "Remove"),
      ),
    ];
  };
  session.show({ title: name, view });
}

/** @type {(session: Session, name: string) => void} */
function editTemplate(session, name) {
  const template = () => session.library.templates[name];
  openForm(
    session,
    "save_template",
    {},
    {
      title: `Edit ${name}`,
      hint: "The characters that were made from it stay as they are.",
      fixed: { name },
      edits: template,
      suggests: undefined,
      // Saving replaces the whole sheet, and the form gives only what was typed.
      requests: ({ sheet }) => [
        { action: "save_template", args: { name, sheet: { ...template()?.sheet, ...sheet } } },
      ],
    },
  );
}

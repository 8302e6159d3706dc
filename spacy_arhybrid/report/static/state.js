// The state is in the URL hash, so the back button works and a view can be bookmarked.
// Every tab draws from it, and no change of tab removes a key:
//   tab, baseline                               the section, and the system of the paired tests
//   system, level, search, with, without, by.*  which errors are listed and stepped through
//   document, left, right, at                   the text, its two views, and the selected mention
const $ = (id) => document.getElementById(id);
const FILTER_PREFIX = "by.";

function readState() {
  const state = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (!systems.includes(state.system)) state.system = systems[0];
  const systemLevels = Object.keys(levels).filter((level) =>
    levels[level].systems.includes(state.system),
  );
  if (systemLevels.includes(state.level)) return state;
  // A selector's member has only the pronoun level, so chain filters are removed.
  if (state.level) for (const [name] of getFilters(state)) delete state[FILTER_PREFIX + name];
  state.level = systemLevels[0] ?? "pronoun";
  return state;
}

function getFilters(state) {
  return Object.entries(state)
    .filter(([key]) => key.startsWith(FILTER_PREFIX))
    .map(([key, value]) => [key.slice(FILTER_PREFIX.length), value]);
}

// Returns the state changes that remove every filter.
function getFilterReset() {
  const keys = Object.keys(readState()).filter((key) => key.startsWith(FILTER_PREFIX));
  return Object.fromEntries([...keys, "with", "without", "search"].map((key) => [key, null]));
}

// Returns the state changes that show the anaphor of `error` in its document.
function getErrorLocation(error) {
  return { tab: "documents", document: error.doc.id, at: error.anaphor.join("-") };
}

// Apply changes to the state, where null removes a key.
function updateState(changes, { replace = false } = {}) {
  const entries = Object.entries({ ...readState(), ...changes }).filter(
    ([, value]) => value !== null,
  );
  const url = new URL(`#${new URLSearchParams(entries)}`, location.href);
  if (replace) location.replace(url);
  else location.hash = url.hash;
}

// A button that changes the state. Its name lets it keep the focus when it is drawn again.
function renderStateButton(properties, changes, ...children) {
  return createElement(
    "button",
    { type: "button", onclick: () => updateState(changes), ...properties },
    ...children,
  );
}

function renderBar(fraction, className = "") {
  const fill = createElement("span", { className });
  fill.style.width = `${100 * fraction}%`;
  return fill;
}

function renderTable(columns, rows) {
  const renderHeading = (scope) => (content) => createElement("th", { scope }, content);
  const renderRow = ([label, ...cells]) =>
    createElement(
      "tr",
      {},
      renderHeading("row")(label),
      cells.map((cell) => createElement("td", {}, cell)),
    );
  const head = createElement(
    "thead",
    {},
    createElement("tr", {}, columns.map(renderHeading("col"))),
  );
  return createElement(
    "div",
    { className: "scrolls" },
    createElement("table", {}, head, createElement("tbody", {}, rows.map(renderRow))),
  );
}

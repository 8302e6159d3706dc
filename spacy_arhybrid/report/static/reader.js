// The Documents tab: two views of one text. The views are prerendered, and decoded on demand.
// The state holds the document, the view on each side, and the selected mention (`at`).
const SIDES = ["left", "right"];
// For each side: its element, the key of the view in it, and that view's selection function.
const panes = SIDES.map((side) => ({ side, element: $(`${side}-view`) }));
let decoded = {};
// The pane that the reader last scrolled. A scroll by the script never moves the other pane.
let leadingPane = null;

function decodeViews(doc) {
  if (decoded.doc === doc) return decoded.views;
  const bytes = Uint8Array.from(atob(doc.views), (character) => character.charCodeAt(0));
  const stream = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  decoded = { doc, views: new Response(stream).json() };
  return decoded.views;
}

function bindStep(id, changes) {
  Object.assign($(id), { disabled: !changes, onclick: () => updateState(changes) });
}

function drawDocumentList(state, doc, filtered) {
  const counts = new Map(countValues(filtered, "document"));
  const createOption = ({ id }) =>
    new Option(`${id} (${formatCount(counts.get(id) ?? 0, `${state.level} error`)})`, id);
  $("document").replaceChildren();
  for (const other of documents) $("document").add(createOption(other));
  $("document").selectedIndex = doc.index;
  const getChanges = (other) => other && { document: other.id, at: null };
  bindStep("previous", getChanges(documents[doc.index - 1]));
  bindStep("next", getChanges(documents[doc.index + 1]));
}

// The filters of the Errors tab stay in force, and two buttons step through the errors that pass.
function drawErrorSteps(state, doc, filtered) {
  const [start, end] = (state.at ?? "").split("-").map((offset) => Number(offset) || 0);
  const current = { doc, anaphor: [start, end ?? 0] };
  const compareErrors = (a, b) =>
    a.doc.index - b.doc.index || a.anaphor[0] - b.anaphor[0] || a.anaphor[1] - b.anaphor[1];
  const sorted = filtered.toSorted(compareErrors);
  const previous = sorted.findLast((error) => compareErrors(error, current) < 0);
  const next = sorted.find((error) => compareErrors(error, current) > 0);
  bindStep("previous-error", previous && getErrorLocation(previous));
  bindStep("next-error", next && getErrorLocation(next));
  const errorCount = formatCount(filtered.length, `${state.level} error`);
  $("back-to-errors").textContent = `${errorCount} of ${state.system}`;
  $("document-chips").replaceChildren(...renderChips(state));
}

// Scrolls only the pane, so that revealing a mention on one side cannot hide it on the other.
function revealMention(pane, mention) {
  const [box, frame] = [mention.getClientRects()[0], pane.element.getBoundingClientRect()];
  if (box.top >= frame.top && box.bottom <= frame.bottom) return;
  pane.element.scrollTop += box.top - frame.top - frame.height / 2;
}

// Shows `view`, which `key` identifies, and selects the mention at the offsets `at`.
function drawPane(pane, key, view, at) {
  if (pane.key === key && pane.at === at) return;
  if (pane.key !== key) {
    // view.py has escaped the document's text.
    pane.element.innerHTML = view;
    pane.element.scrollTop = 0;
    pane.select = attachViewHandlers(pane.element.firstElementChild, (offsets) => {
      pane.at = offsets;
      updateState({ at: offsets ?? null }, { replace: true });
    });
  }
  Object.assign(pane, { key, at, mention: pane.select(at) });
  leadingPane = null;
  if (pane.mention) revealMention(pane, pane.mention);
}

async function drawDocuments(state, isEntering) {
  const filtered = filterErrors(state);
  const id = state.document ?? state[`${FILTER_PREFIX}document`];
  const doc = documents.find((other) => other.id === id) ?? documents[0];
  drawDocumentList(state, doc, filtered);
  drawErrorSteps(state, doc, filtered);

  const views = await decodeViews(doc);
  if (JSON.stringify(state) !== JSON.stringify(readState())) return;
  // View 0 is the gold, and the systems' views follow it.
  const defaults = { left: 0, right: 1 + systems.indexOf(state.system) };
  for (const pane of panes) {
    const viewIndex = Number($(pane.side).options[state[pane.side]]?.value ?? defaults[pane.side]);
    $(pane.side).value = viewIndex;
    if (isEntering) pane.at = null;
    drawPane(pane, `${doc.index}/${viewIndex}`, views[viewIndex], state.at);
  }
  if (!isEntering || !state.at) return;
  $("right-view").querySelector(".arh-text").focus({ preventScroll: true });
  // In a narrow window the right pane is below the left one.
  panes[1].mention?.scrollIntoView({ block: "nearest" });
}

$("document").onchange = ({ target }) => updateState({ document: target.value, at: null });
for (const [index, pane] of panes.entries()) {
  $(pane.side).onchange = ({ target }) => updateState({ [pane.side]: target.value });
  for (const type of ["wheel", "pointerdown", "touchstart"]) {
    pane.element.addEventListener(type, () => (leadingPane = pane), { passive: true });
  }
  const [element, other] = [pane.element, panes[1 - index].element];
  const getScrollRange = ({ scrollHeight, clientHeight }) => scrollHeight - clientHeight;
  // With a selection, the panes scroll separately, so that one of them can keep it in view.
  element.onscroll = () => {
    if (leadingPane !== pane || pane.at) return;
    other.scrollTop = (element.scrollTop / getScrollRange(element)) * getScrollRange(other);
  };
}

// Draws the tab that the URL hash names, on load and on each hash change.
const TABS = {
  scores: drawScores,
  errors: drawErrors,
  systems: drawSystems,
  documents: drawDocuments,
  tables() {},
};
// The last scroll position and focused element of each tab.
const positionsByTab = {};
let shownTab = null;

function drawPage() {
  const state = readState();
  if (!Object.hasOwn(TABS, state.tab)) state.tab = "scores";
  const focused = document.activeElement;
  const savedPosition = state.tab === shownTab ? null : (positionsByTab[state.tab] ?? { top: 0 });
  positionsByTab[shownTab] = { top: scrollY, focused };
  shownTab = state.tab;
  for (const tab in TABS) $(tab).hidden = tab !== state.tab;
  for (const button of document.querySelectorAll("[data-sets]")) {
    button.ariaPressed = state[button.dataset.sets] === button.value;
  }
  if (savedPosition) scrollTo(0, savedPosition.top);
  TABS[state.tab](state, Boolean(savedPosition));
  if (focused !== document.body && !focused.offsetParent) {
    const focusCandidates = [
      savedPosition?.focused,
      document.getElementsByName(focused.name)[0],
      $(state.tab),
    ];
    focusCandidates.find((element) => element?.offsetParent).focus({ preventScroll: true });
  }
}

function switchLevel(level) {
  const levelSystems = levels[level].systems;
  const { system } = readState();
  // The two levels have different categories, so the filters are cleared.
  updateState({
    ...getFilterReset(),
    level,
    system: levelSystems.includes(system) ? system : levelSystems[0],
  });
}

for (const button of document.querySelectorAll("[data-sets]")) {
  const [key, value] = [button.dataset.sets, button.value];
  button.onclick = () => (key === "level" ? switchLevel(value) : updateState({ [key]: value }));
  button.disabled = key === "level" && !levels[value].systems.length;
}
history.scrollRestoration = "manual";
addEventListener("hashchange", drawPage);
drawPage();

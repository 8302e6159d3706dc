// The Scores tab. The paired tests are prerendered for each baseline, and the state picks one.
function drawScores(state) {
  const select = $("baseline");
  if (!select) return;
  const options = [...select.options];
  const selected =
    options.find((option) => option.value === state.baseline) ??
    options.find((option) => option.defaultSelected);
  selected.selected = true;
  for (const [index, table] of document.querySelectorAll(".comparison").entries()) {
    table.hidden = index !== selected.index;
  }
}

$("baseline")?.addEventListener("change", ({ target }) => updateState({ baseline: target.value }));

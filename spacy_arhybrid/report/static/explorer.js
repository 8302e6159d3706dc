// The Errors tab: charts that filter, and the list that they filter.
const PAGE_SIZE = 25;
const COLLAPSED_BARS = 7;
const MAX_BARS = 100;
const expandedCharts = new Set();
let listedQuery = null;

// The errors that pass the search and the comparison with other systems.
function searchErrors(state) {
  const searchText = (state.search ?? "").trim().toLowerCase();
  const matchesSearch = (error) =>
    [error.anaphor, error.antecedent, error.expected].some((span) =>
      getText(error.doc, span).replace(/\s+/g, " ").toLowerCase().includes(searchText),
    );
  return getErrors(state.system, state.level).filter(
    (error) =>
      (!state.with || error.madeBy.has(state.with)) &&
      !error.madeBy.has(state.without) &&
      (!searchText || matchesSearch(error)),
  );
}

function applyFilters(list, filters) {
  return list.filter((error) => filters.every(([name, value]) => getTrait(error, name) === value));
}

function filterErrors(state) {
  return applyFilters(searchErrors(state), getFilters(state));
}

// The values of a trait with their counts, largest first.
function countValues(list, name) {
  const counts = new Map();
  for (const error of list) {
    const value = getTrait(error, name);
    if (value !== undefined) counts.set(value, (counts.get(value) ?? 0) + 1);
  }
  return [...counts].sort((a, b) => b[1] - a[1]);
}

// A chart ignores its own filter, so that its other bars remain selectable.
function renderChart(name, list, filters) {
  const selected = filters.find(([other]) => other === name)?.[1];
  const counts = countValues(
    applyFilters(
      list,
      filters.filter(([other]) => other !== name),
    ),
    name,
  );
  if (!counts.length) return null;
  const isCollapsible = name !== "cause" && counts.length > COLLAPSED_BARS + 1;
  const limit = isCollapsible && !expandedCharts.has(name) ? COLLAPSED_BARS : MAX_BARS;
  const renderRow = ([value, count]) =>
    renderStateButton(
      {
        className: "bar",
        name: `${name}=${value}`,
        ariaPressed: value === selected,
        title: { cause: data.causes, kind: data.kinds }[name]?.[value] ?? value,
      },
      { [FILTER_PREFIX + name]: value === selected ? null : value },
      renderBar(count / counts[0][1], "fill"),
      createElement("span", { className: "label" }, name === "cause" ? formatName(value) : value),
      createElement("span", { className: "count" }, formatNumber(count)),
    );
  const toggleExpanded = () => {
    if (!expandedCharts.delete(name)) expandedCharts.add(name);
    drawPage();
  };
  const more = `Show ${counts.length > MAX_BARS ? `${MAX_BARS} of` : "all"} ${formatNumber(counts.length)}`;
  return createElement(
    "section",
    { className: "chart", ariaLabel: formatName(name) },
    createElement("h3", {}, formatName(name)),
    counts.filter(([value], rank) => rank < limit || value === selected).map(renderRow),
    isCollapsible &&
      createElement(
        "button",
        { className: "link", name, onclick: toggleExpanded },
        expandedCharts.has(name) ? "Show fewer" : more,
      ),
  );
}

function renderChips(state) {
  const renderChip = (label, key) =>
    renderStateButton(
      { className: "chip", title: "Remove this filter" },
      { [key]: null },
      `${label} \u00d7`,
    );
  return [
    ...(state.search ? [renderChip(`search: ${state.search}`, "search")] : []),
    ...getFilters(state).map(([name, value]) =>
      renderChip(
        `${formatName(name)}: ${name === "cause" ? formatName(value) : value}`,
        FILTER_PREFIX + name,
      ),
    ),
    ...(state.with ? [renderChip(`also made by ${state.with}`, "with")] : []),
    ...(state.without ? [renderChip(`not made by ${state.without}`, "without")] : []),
  ];
}

function drawErrors(state) {
  const { categories, systems: levelSystems } = levels[state.level];
  const [list, filters] = [searchErrors(state), getFilters(state)];
  const filtered = applyFilters(list, filters);
  const traits = [
    "cause",
    "kind",
    levelSystems.length > 1 && "made_by",
    ...categories,
    documents.length > 1 && "document",
  ];
  $("charts").replaceChildren(
    ...traits.map((name) => name && renderChart(name, list, filters)).filter(Boolean),
  );
  $("chips").replaceChildren(...renderChips(state));
  if (document.activeElement !== $("search")) $("search").value = state.search ?? "";

  const total = getErrors(state.system, state.level).length;
  const share = filtered.length < total ? `${formatNumber(filtered.length)} of ` : "";
  $("count").textContent = share + formatCount(total, "error");
  $("nothing").hidden = filtered.length > 0;
  $("nothing").textContent = total ? "No error passes these filters." : "No errors at this level.";
  Object.assign($("export"), {
    disabled: !filtered.length,
    onclick: () => downloadCsv(filtered, state.level),
  });

  // An unchanged query keeps the loaded pages and the scroll position.
  const query = JSON.stringify([
    state.system,
    state.level,
    state.search,
    state.with,
    state.without,
    filters,
  ]);
  if (query === listedQuery) return;
  listedQuery = query;
  scrollTo(0, 0);
  const appendPage = () => {
    const listedCount = $("list").children.length;
    const cards = filtered
      .slice(listedCount, listedCount + PAGE_SIZE)
      .map((error, i) => renderCard(error, listedCount + i));
    $("list").append(...cards);
    $("more").hidden = listedCount + PAGE_SIZE >= filtered.length;
    return cards[0];
  };
  $("list").replaceChildren();
  appendPage();
  $("more").onclick = () => appendPage().focus();
}

$("search").oninput = ({ target }) =>
  updateState({ search: target.value || null }, { replace: true });

// The Systems tab: common and unique errors. Each count links to its errors.
function renderCountButton(count, level, system, filters, ...decoration) {
  const changes = { ...getFilterReset(), tab: "errors", level, system, ...filters };
  return renderStateButton(
    { className: "amount", disabled: !count },
    changes,
    ...decoration,
    createElement("span", {}, formatNumber(count)),
  );
}

function renderPanel(title, note, content) {
  const parts = [
    createElement("h2", {}, title),
    note && createElement("p", { className: "note" }, note),
    content,
  ];
  return createElement("section", { className: "card" }, parts);
}

function renderDefinitions(definitions) {
  const entries = Object.entries(definitions).flatMap(([term, definition]) => [
    createElement("dt", {}, term),
    createElement("dd", {}, definition),
  ]);
  return createElement("dl", { className: "definitions" }, entries);
}

function renderOverlap(level, lists) {
  const names = [...lists.keys()];
  const all = names.length;
  const maxCount = Math.max(1, ...[...lists.values()].map((list) => list.length));
  const rows = [...lists].map(([system, list]) => {
    const countMadeBy = (count) => list.filter((error) => error.madeBy.size === count).length;
    const renderButton = (count) =>
      renderCountButton(countMadeBy(count), level, system, {
        [`${FILTER_PREFIX}made_by`]: describeOverlap(count, level),
      });
    // What every other system gets wrong is among the errors of any one of them.
    const otherSystem = names.find((name) => name !== system);
    const fixed = lists
      .get(otherSystem)
      .filter(({ madeBy }) => madeBy.size === all - 1 && !madeBy.has(system));
    const some = list.length - countMadeBy(all) - countMadeBy(1);
    return [
      system,
      createElement(
        "span",
        { className: "stack" },
        renderBar(countMadeBy(all) / maxCount, "all"),
        renderBar(some / maxCount, "some"),
        renderBar(countMadeBy(1) / maxCount, "one"),
      ),
      renderCountButton(list.length, level, system, {}),
      renderButton(all),
      renderButton(1),
      renderCountButton(fixed.length, level, otherSystem, {
        without: system,
        [`${FILTER_PREFIX}made_by`]: describeOverlap(all - 1, level),
      }),
    ];
  });
  const renderLegendKey = (className, label) =>
    createElement("span", { className: "key" }, createElement("i", { className }), label);
  const legend = [
    renderLegendKey("all", "all systems"),
    all > 2 && renderLegendKey("some", "some"),
    renderLegendKey("one", "one"),
  ];
  return createElement(
    "div",
    {},
    renderTable(
      ["System", legend, "Errors", "Common to all", "Only it makes", "Only it fixes"],
      rows,
    ),
    renderDefinitions(data.overlaps),
  );
}

function renderPairwise(level, lists) {
  const names = [...lists.keys()];
  const renderCell = (system, other) => {
    const count = lists.get(system).filter((error) => !error.madeBy.has(other)).length;
    return system === other ? "" : renderCountButton(count, level, system, { without: other });
  };
  return renderTable(
    ["Made by", ...names.map((name) => `not by ${name}`)],
    names.map((system) => [system, ...names.map((other) => renderCell(system, other))]),
  );
}

function renderBreakdown(name, level, lists) {
  const values = countValues([...lists.values()].flat(), name).slice(0, 2 * COLLAPSED_BARS);
  if (!values.length) return null;
  const counts = [...lists].map(([system, list]) => [system, new Map(countValues(list, name))]);
  const maxCount = Math.max(
    ...counts.flatMap(([, byValue]) => values.map(([value]) => byValue.get(value) ?? 0)),
  );
  const rows = values.map(([value]) => [
    name === "cause" ? formatName(value) : value,
    ...counts.map(([system, byValue]) => {
      // Only this package's resolvers have causes: for another system none is known, not zero.
      if (name === "cause" && !byValue.size) return "";
      const count = byValue.get(value) ?? 0;
      return renderCountButton(
        count,
        level,
        system,
        { [FILTER_PREFIX + name]: value },
        renderBar(count / maxCount, "fill"),
      );
    }),
  ]);
  const result = renderPanel(
    `By ${formatName(name)}`,
    "",
    renderTable([formatName(name), ...lists.keys()], rows),
  );
  result.classList.add("even");
  return result;
}

function drawSystems({ level }) {
  const lists = new Map(levels[level].systems.map((system) => [system, getErrors(system, level)]));
  const panels = [
    lists.size > 1 &&
      renderPanel(
        "Common and unique errors",
        "Choose a number to see its errors.",
        renderOverlap(level, lists),
      ),
    lists.size > 2 && renderPanel("One system against another", "", renderPairwise(level, lists)),
    ...["kind", "cause", ...levels[level].categories].map((name) =>
      renderBreakdown(name, level, lists),
    ),
  ];
  $("comparison").replaceChildren(...panels.filter(Boolean));
}

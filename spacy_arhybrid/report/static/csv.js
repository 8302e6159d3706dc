// Errors as a CSV file that is safe to open in a spreadsheet.

// An apostrophe keeps a formula from running. Some spreadsheets start a new cell at a semicolon.
function formatCsvCell(value) {
  if (typeof value !== "string") return value ?? "";
  const line = value.replace(/[\s\p{Cc}]+/gu, " ").trim();
  const escaped = line.replace(/(^|;)(?=[ "]*[=+\-@\uff1d\uff0b\uff0d\uff20])/g, "$1'");
  return `"${escaped.replaceAll('"', '""')}"`;
}

function buildCsvRecord(error, categories) {
  const { confidence, explanation, misled, proposals } = decodeReasons(error);
  const { level, kind, cause } = error.traits;
  const phrases = ["anaphor", "antecedent", "expected"].flatMap((name) => [
    [name, getText(error.doc, error[name])],
    [`${name}_start`, error[name]?.[0]],
    [`${name}_end`, error[name]?.[1]],
  ]);
  const formatParts = (parts) => parts.map((span) => getText(error.doc, span)).join(" | ");
  const formatProposal = ({ member, antecedent, right }) =>
    `${member}: ${getText(error.doc, antecedent) || "none"} (${right ? "right" : "wrong"})`;
  return Object.entries({
    system: error.system,
    document: error.doc.id,
    level,
    kind,
    cause,
    ...Object.fromEntries(phrases),
    ...Object.fromEntries(categories.map((name) => [name, error.traits[name]])),
    antecedent_parts: formatParts(error.antecedentParts),
    expected_parts: formatParts(error.expectedParts),
    confidence,
    explanation,
    misled,
    proposals: proposals.map(formatProposal).join(" | "),
    made_by: [...error.madeBy].join(" | "),
    context: getContext(error)
      .map(({ text }) => text)
      .join(""),
  });
}

function downloadCsv(list, level) {
  const records = list.map((error) => buildCsvRecord(error, levels[level].categories));
  const formatLine = (record, index) =>
    `${record.map((entry) => formatCsvCell(entry[index])).join(",")}\r\n`;
  // Without the byte-order mark, Excel does not read the file as UTF-8.
  const lines = [
    "\ufeff",
    formatLine(records[0], 0),
    ...records.map((record) => formatLine(record, 1)),
  ];
  const href = URL.createObjectURL(new Blob(lines, { type: "text/csv;charset=utf-8" }));
  createElement("a", { href, download: `${level}-errors.csv` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

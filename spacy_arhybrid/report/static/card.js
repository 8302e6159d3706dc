// One error, in its context.
const CONTEXT_LENGTH = 110;

// An error's phrases by role. A recall error's antecedent is the one that the system missed.
function getPhrases(error) {
  const listSpans = (parts, span) => (parts.length ? parts : [span].filter(Boolean));
  return {
    anaphor: [error.anaphor],
    predicted:
      error.traits.kind === "recall" ? [] : listSpans(error.antecedentParts, error.antecedent),
    expected: listSpans(error.expectedParts, error.expected),
  };
}

// The text around the phrases, in segments that list the phrases that contain them.
function getContext(error) {
  const phrases = Object.entries(getPhrases(error)).flatMap(([role, spans]) =>
    spans.map((span) => [role, span]),
  );
  const boundaries = [...new Set(phrases.flatMap(([, span]) => span))].sort((a, b) => a - b);
  const getTextAfter = (start) => {
    const part = getText(error.doc, [start, start + CONTEXT_LENGTH]);
    return getText(error.doc, [start + CONTEXT_LENGTH, start + CONTEXT_LENGTH + 1])
      ? part.replace(/\s+\S*$/, " \u2026")
      : part;
  };
  const getTextBefore = (end) => {
    const part = getText(error.doc, [end - CONTEXT_LENGTH, end]);
    return end > CONTEXT_LENGTH ? part.replace(/^\S*\s+/, "\u2026 ") : part;
  };
  const segments = boundaries.slice(1).map((end, i) => {
    const start = boundaries[i];
    const isLong = end - start > 2.5 * CONTEXT_LENGTH;
    const inside = phrases.filter(([, span]) => span[0] <= start && end <= span[1]);
    return {
      text: isLong
        ? `${getTextAfter(start).replace(/ \u2026$/, "")} [\u2026] ${getTextBefore(end).replace(/^\u2026 /, "")}`
        : getText(error.doc, [start, end]),
      roles: inside.map(([role]) => role),
    };
  });
  return [
    { text: getTextBefore(boundaries[0]), roles: [] },
    ...segments,
    { text: getTextAfter(boundaries.at(-1)), roles: [] },
  ];
}

function renderQuote(doc, span, className = "") {
  if (!span) return createElement("i", { className: "muted" }, "no antecedent");
  const characters = Array.from(getText(doc, span));
  const text =
    characters.length > 80 ? `${characters.slice(0, 79).join("")}\u2026` : characters.join("");
  return createElement(className ? "mark" : "span", { className }, text);
}

function renderQuotes(doc, spans, className) {
  if (!spans.length) return renderQuote(doc, null);
  return spans.flatMap((span, index) => [index > 0 && " + ", renderQuote(doc, span, className)]);
}

// A selector's explanation is long and concerns its members, so it collapses with them.
function renderProposals(doc, proposals, reason, open) {
  const right = proposals.filter((proposal) => proposal.right).length;
  const rows = proposals.map(({ member, antecedent, right, confidence, explanation, cause }) => [
    member,
    [
      createElement(
        "b",
        { className: right ? "right" : "wrong", role: "img", ariaLabel: right ? "right" : "wrong" },
        right ? "\u2713" : "\u2717",
      ),
      renderQuote(doc, antecedent),
      confidence !== null &&
        createElement("span", { className: "muted" }, ` ${formatPercent(confidence)}`),
    ],
    explanation,
    cause &&
      createElement("span", { className: "tag", title: data.causes[cause] }, formatName(cause)),
  ]);
  return createElement(
    "details",
    { className: "members", open },
    createElement("summary", {}, `${right} of ${proposals.length} members right`),
    renderTable(["Member", "Proposal", "Reason", "Cause"], rows),
    reason && createElement("p", { className: "note" }, `Selector: ${reason}`),
  );
}

function renderCard(error, index) {
  const { doc, traits, system } = error;
  const { level, kind, cause, ...categories } = traits;
  const { confidence, explanation, misled, proposals } = decodeReasons(error);
  const { predicted, expected } = getPhrases(error);
  const others = [...error.madeBy].filter((name) => name !== system);
  const renderField = (term, ...content) => [
    createElement("dt", {}, term),
    createElement("dd", {}, ...content),
  ];
  const renderTag = ([name, value]) =>
    createElement(
      "span",
      { className: "tag", title: formatName(name) },
      level === "chain" ? `${formatName(name)}: ${value}` : value,
    );
  const documentState = { ...getErrorLocation(error), left: null, right: null };
  return createElement(
    "li",
    { className: "card error", tabIndex: -1 },
    createElement(
      "div",
      { className: "head" },
      createElement("b", { className: `kind ${kind}`, title: data.kinds[kind] }, kind),
      createElement("span", { className: "tags" }, Object.entries(categories).map(renderTag)),
      renderStateButton(
        { className: "link", title: "Show in the document" },
        documentState,
        `${doc.id} \u2192`,
      ),
    ),
    createElement(
      "p",
      { className: "context" },
      getContext(error).map(({ text, roles }) =>
        roles.length
          ? createElement("mark", { className: roles.join(" "), title: roles.join(", ") }, text)
          : text.replace(/\n\s*\n/g, " \u00b6 "),
      ),
    ),
    createElement(
      "dl",
      {},
      kind !== "recall" &&
        renderField(
          "Predicted",
          renderQuotes(doc, predicted, "predicted"),
          createElement(
            "span",
            { className: "muted" },
            confidence !== null && ` confidence\u00a0${formatPercent(confidence)}`,
          ),
        ),
      renderField(
        kind === "recall" ? "Missed" : "Expected",
        renderQuotes(doc, expected, "expected"),
      ),
      misled > 0 && renderField("Misleads", formatCount(misled, "later pronoun")),
    ),
    createElement(
      "dl",
      {},
      cause && renderField("Cause", data.causes[cause]),
      explanation && !proposals.length && renderField("Reason", explanation),
      others.length > 0 && renderField("Also made by", others.join(", ")),
    ),
    proposals.length > 0 && renderProposals(doc, proposals, explanation, index === 0),
  );
}

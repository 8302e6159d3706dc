// Decodes the data that payload.py builds.
const data = JSON.parse(document.getElementById("data").textContent);
const { systems, levels } = data;
const documents = data.documents.map((doc, index) => ({ ...doc, index }));

// For each error key, the names of the systems that make that error.
const systemsByKey = [];
const errors = data.errors.map(
  ([system, doc, key, traits, anaphor, antecedent, expected, reasons, parts = [[], []]]) => {
    const madeBy = (systemsByKey[key] ??= new Set()).add(systems[system]);
    return {
      system: systems[system],
      doc: documents[doc],
      traits: data.traits[traits],
      madeBy,
      anaphor,
      antecedent,
      expected,
      antecedentParts: parts[0],
      expectedParts: parts[1],
      reasons,
    };
  },
);

function getErrors(system, level) {
  return errors.filter((error) => error.system === system && error.traits.level === level);
}

function decodeReasons(error) {
  const [confidence, explanation, misled, proposals] = error.reasons;
  return {
    confidence,
    explanation: data.strings[explanation],
    misled,
    proposals: proposals.map(([member, antecedent, right, confidence, explanation, cause]) => ({
      member: data.strings[member],
      antecedent,
      right,
      confidence,
      explanation: data.strings[explanation],
      cause: data.strings[cause],
    })),
  };
}

// Offsets count code points, as in Python. A JavaScript string counts an emoji twice.
function getText(doc, span) {
  if (!span) return "";
  doc.points ??= /[\u{10000}-\u{10ffff}]/u.test(doc.text) ? Array.from(doc.text) : doc.text;
  const part = doc.points.slice(Math.max(0, span[0]), span[1]);
  return Array.isArray(part) ? part.join("") : part;
}

function describeOverlap(count, level) {
  const all = levels[level].systems.length;
  if (count === 1) return "this system only";
  return count === all ? "all systems" : `${count} of ${all} systems`;
}

// The value that a chart counts and a filter compares.
function getTrait(error, name) {
  if (name === "document") return error.doc.id;
  if (name === "made_by") return describeOverlap(error.madeBy.size, error.traits.level);
  return error.traits[name];
}

const formatName = (name) => name.replaceAll("_", " ");
const formatNumber = (count) => count.toLocaleString("en");
const formatCount = (count, noun) => `${formatNumber(count)} ${noun}${count === 1 ? "" : "s"}`;
const formatPercent = (fraction) => `${Math.round(100 * fraction)}%`;

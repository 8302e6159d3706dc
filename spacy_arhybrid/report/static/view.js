// Arrows, tooltips and selection for a document view. It uses no id, so views are independent.
const MAX_DEFAULT_LINKS = 20;
const SVG = "http://www.w3.org/2000/svg";

// A curve from one box to another, ending in an arrowhead.
function createArrow(from, to, origin) {
  const getAnchorX = (box) => box.left + Math.min(box.width / 2, 40) - origin.left;
  const rows = Math.sign(Math.trunc((to.top - from.top) / (0.6 * from.height)));
  const [x1, y1] = [getAnchorX(from) + 3, (rows > 0 ? from.bottom : from.top) - origin.top];
  const [x2, y2] = [getAnchorX(to) - 3, (rows < 0 ? to.bottom : to.top) - origin.top];
  // Within a line, the curve keeps to the gap above it.
  const bend = rows
    ? Math.max(10, Math.abs(y2 - y1) / 2)
    : Math.min(19, 12 + Math.abs(x2 - x1) / 40);
  const [out, back] = [rows > 0 ? 1 : -1, rows < 0 ? 1 : -1];
  const path = document.createElementNS(SVG, "path");
  path.setAttribute(
    "d",
    `M${x1} ${y1}C${x1} ${y1 + out * bend} ${x2} ${y2 + back * bend} ${x2} ${y2}` +
      `m-3.5 ${5 * back}L${x2} ${y2}l3.5 ${5 * back}`,
  );
  return path;
}

// Returns a function that selects the mention at offsets such as "10-13", without scrolling. It
// returns that mention or, if the view lacks it, the closest one.
function attachViewHandlers(view, onSelect = () => {}) {
  const text = view.querySelector(".arh-text");
  const pieces = [...text.querySelectorAll(".arh-mention")];
  // A mention that crosses another has several pieces, and the first represents it.
  const mentionsByOffsets = new Map();
  for (const piece of pieces) {
    if (!mentionsByOffsets.has(piece.dataset.at)) mentionsByOffsets.set(piece.dataset.at, piece);
    // The tooltip replaces the browser's native one.
    piece.dataset.tip = piece.title;
    piece.removeAttribute("title");
  }
  const mentions = [...mentionsByOffsets.values()];
  // The anaphor of a split antecedent has several.
  const getAntecedents = (mention) =>
    mention.dataset.to.split(" ").map((offsets) => mentionsByOffsets.get(offsets));
  const anaphors = mentions.filter((mention) => mention.dataset.to);
  const getChainMentions = (chain) =>
    mentions.filter((other) => chain && other.dataset.chain === chain);

  const arrows = document.createElementNS(SVG, "svg");
  arrows.classList.add("arh-arrows");
  const tip = createElement("div", { className: "arh-tip", popover: "manual", role: "status" });
  const showAll = createElement("input", {
    type: "checkbox",
    checked: anaphors.length <= MAX_DEFAULT_LINKS,
  });
  if (anaphors.length)
    view.querySelector(".arh-summary").append(createElement("label", {}, showAll, "All links"));
  text.append(arrows);
  view.append(tip);
  Object.assign(text, { tabIndex: 0, role: "group" });
  // JupyterLab would intercept the arrow keys.
  text.dataset.lmSuppressShortcuts = true;
  text.ariaLabel = "Text. Left and right go to the next mention; up and down follow its chain.";

  let selected = null;
  let hovered = null;

  function drawArrows() {
    const current = hovered ?? selected;
    const origin = arrows.getBoundingClientRect();
    const getRect = (mention) => mention.getClientRects()[0];
    const paths = document.createDocumentFragment();
    for (const anaphor of text.offsetParent ? anaphors : []) {
      const related = selected?.dataset.chain && anaphor.dataset.chain === selected.dataset.chain;
      if (anaphor !== current && !(selected ? related : showAll.checked)) continue;
      const antecedents = getAntecedents(anaphor);
      for (const antecedent of antecedents) {
        const path = createArrow(getRect(anaphor), getRect(antecedent), origin);
        path.classList.toggle("arh-split", antecedents.length > 1);
        if (anaphor === current) path.classList.add("arh-strong");
        else path.style.stroke = anaphor.style.backgroundColor.replace(/[\d.]+\)$/, "1)");
        paths.append(path);
      }
    }
    arrows.replaceChildren(paths);
  }

  function positionTooltip() {
    if (!view.isConnected) return;
    const current = hovered ?? (document.activeElement === text ? selected : null);
    tip.textContent = current?.dataset.tip ?? "";
    tip.togglePopover(Boolean(tip.textContent));
    if (!tip.textContent) return;
    const box = current.getBoundingClientRect();
    const fitsBelow = box.bottom + tip.offsetHeight + 12 < innerHeight;
    tip.style.left = `${Math.max(4, Math.min(box.left, innerWidth - tip.offsetWidth - 20))}px`;
    tip.style.top = `${fitsBelow ? box.bottom + 8 : Math.max(0, box.top - tip.offsetHeight - 8)}px`;
  }

  function highlightSelection() {
    const { at, chain, to } = (hovered ?? selected)?.dataset ?? {};
    text.classList.toggle("arh-selecting", Boolean(selected));
    const linkEnds = [at, ...(to?.split(" ") ?? [])];
    for (const { classList, dataset } of pieces) {
      const isInChain = Boolean(chain) && dataset.chain === chain;
      classList.toggle("arh-lit", isInChain || linkEnds.includes(dataset.at));
      classList.toggle("arh-current", dataset.at === at);
    }
    drawArrows();
    positionTooltip();
  }

  function selectMention(mention) {
    [selected, hovered] = [mention ?? null, null];
    highlightSelection();
  }

  function selectAndNotify(mention) {
    mention?.scrollIntoView({ block: "nearest" });
    selectMention(mention);
    onSelect(mention?.dataset.at);
  }

  function setHovered(mention) {
    if (mention === hovered) return;
    hovered = mention;
    highlightSelection();
  }

  const getTargetMention = (event) =>
    mentionsByOffsets.get(event.target.closest(".arh-mention")?.dataset.at) ?? null;
  text.addEventListener("mouseover", (event) => setHovered(getTargetMention(event)));
  text.addEventListener("mouseleave", () => setHovered(null));
  text.addEventListener("click", (event) =>
    selectAndNotify(getTargetMention(event) === selected ? null : getTargetMention(event)),
  );
  // The tooltip has a fixed position, so it is moved on any scroll event.
  text.addEventListener("focus", () => {
    document.addEventListener("scroll", positionTooltip, true);
    positionTooltip();
  });
  text.addEventListener("blur", () => {
    document.removeEventListener("scroll", positionTooltip, true);
    if (view.isConnected) tip.togglePopover(false);
  });
  text.addEventListener("keydown", (event) => {
    const step = { ArrowLeft: -1, ArrowUp: -1, ArrowRight: 1, ArrowDown: 1 }[event.key];
    const alongChain = event.key === "ArrowUp" || event.key === "ArrowDown";
    if (event.altKey || event.metaKey || (!selected && (alongChain || !step))) return;
    if (event.key === "Escape") selectAndNotify(null);
    else if (!step) return;
    else {
      const list = alongChain ? getChainMentions(selected.dataset.chain) : mentions;
      selectAndNotify(list[list.indexOf(selected) + step] ?? selected);
    }
    event.preventDefault();
    event.stopPropagation();
  });
  view.querySelector(".arh-legend").addEventListener("click", (event) => {
    const [first] = getChainMentions(event.target.closest(".arh-chain")?.dataset.chain);
    if (first) selectAndNotify(first === selected ? null : first);
  });
  showAll.addEventListener("change", () => selectAndNotify(null));
  new ResizeObserver(drawArrows).observe(text);

  return (offsets) => {
    selectMention(mentionsByOffsets.get(offsets));
    if (!offsets || selected) return selected;
    const getDistance = (mention) => Math.abs(parseInt(mention.dataset.at) - parseInt(offsets));
    return mentions.toSorted((a, b) => getDistance(a) - getDistance(b))[0];
  };
}

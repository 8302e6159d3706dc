// Initializes each view once, when it first becomes visible, across all notebook outputs.
const INITIALIZED = Symbol.for("spacy_arhybrid.initialized");
const observer = new IntersectionObserver((entries) => {
  for (const { isIntersecting, target: view } of entries) {
    if (!isIntersecting) continue;
    observer.unobserve(view);
    view[INITIALIZED] ??= attachViewHandlers(view);
  }
});
for (const view of document.querySelectorAll(".arh-view"))
  if (!view[INITIALIZED]) observer.observe(view);

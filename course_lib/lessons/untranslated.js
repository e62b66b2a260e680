// Asks a browser that translates the page to leave formulas, code and printed results as they are.
if (!window.keepsCodeUntranslated) {
  window.keepsCodeUntranslated = true;
  const kept = ":is(code, pre, mjx-container, .math, .cm-editor):not([translate])";
  const mark = () => document.querySelectorAll(kept).forEach((each) => { each.translate = false; });
  new MutationObserver(mark).observe(document.documentElement, {childList: true, subtree: true});
  mark();
}

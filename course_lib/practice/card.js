// Enter presses the card's button. It does so as the key comes up, when the box has sent its text:
// ipywidgets' own event for Enter can reach Python before the last digit does.
if (!window.hasPracticeKeys) {
  window.hasPracticeKeys = true;
  const isAnswer = (event) => event.target.matches?.(".practice-card input");
  let wentDownIn = null;
  document.addEventListener("keydown", (event) => {
    const isPlain = event.key === "Enter" && !event.shiftKey && !event.ctrlKey && !event.isComposing;
    if (event.key === "Enter") wentDownIn = isPlain && isAnswer(event) ? event.target : null;
  }, true);
  document.addEventListener("keyup", (event) => {
    if (event.key !== "Enter" || event.target !== wentDownIn) return;
    wentDownIn = null;
    event.target.closest(".practice-card").querySelector(".widget-button").click();
  }, true);
  // The working may appear below the window's edge, and the keyboard is busy in the box.
  const inView = new ResizeObserver((changes) => {
    for (const { target } of changes) {
      if (target.contains(document.activeElement)) target.scrollIntoView({ block: "nearest" });
    }
  });
  // ipywidgets has no setting for what a screen reader calls the box, or for reading new text out.
  document.addEventListener("focusin", (event) => {
    if (!isAnswer(event)) return;
    event.target.ariaLabel = "Your answer";
    event.target.autocomplete = "off";
    const card = event.target.closest(".practice-card");
    for (const text of card.querySelectorAll(".widget-output")) text.ariaLive = "polite";
    inView.observe(card);
  });
}

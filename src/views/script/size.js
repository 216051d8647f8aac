// Keeps the card within the height that the chat allows, and tells the host how high it is.

const MAX_CARD_HEIGHT = 500;
let reportedHeight = 0;

function pageHeight() {
  return Math.ceil(document.body.getBoundingClientRect().height);
}

/**
 * The card is laid out to fit, but a host may have large type or little room. Then the chart goes first, and the facts
 * after it from the last one up. The details still hold them all.
 */
function fitCard() {
  const { height, maxHeight } = state.host.containerDimensions ?? {};
  const limit = Math.min(MAX_CARD_HEIGHT, height ?? maxHeight ?? MAX_CARD_HEIGHT);
  const spare = [...document.querySelectorAll(".chart"), ...[...document.querySelectorAll(".fact")].reverse()];
  for (const part of spare) part.removeAttribute("hidden");
  for (const part of spare) {
    if (pageHeight() > limit) part.setAttribute("hidden", "");
  }
}

function reportSize() {
  if (layout() === "card") fitCard();
  if (layout() === "fullscreen") {
    reportedHeight = 0;
  } else if (pageHeight() !== reportedHeight) {
    reportedHeight = pageHeight();
    tellHost("ui/notifications/size-changed", { height: reportedHeight });
  }
}

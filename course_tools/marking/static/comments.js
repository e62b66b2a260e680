// The comment box, its preview, and the comments that can be used again.

import { $, ask } from "./requests.js";

export const REUSE_KEYS = [..."qwertyui"];
const box = $("#comment");
let known = []; // in the order in which they were first seen, so that each keeps its key
let previewed = "";

const paragraphs = () => box.value.split("\n\n").map((each) => each.trim()).filter(Boolean);

export function forgetComments() {
  known = [];
}

export function showComment(text, ofTheClass) {
  known = [...new Set([...known, ...ofTheClass])];
  box.value = text;
  redraw();
}

// What has been typed of a new comment narrows the list.
function search() {
  const last = paragraphs().at(-1) ?? "";
  return document.activeElement === box && !known.includes(last) ? last.toLowerCase() : "";
}

export function reuse(place) {
  const comment = known[place];
  if (!comment) return;
  const now = paragraphs();
  if (search() && comment.toLowerCase().includes(search())) now.pop();
  box.value = (now.includes(comment) ? now.filter((each) => each !== comment) : [...now, comment]).join("\n\n");
  box.dispatchEvent(new Event("input"));
}

function redraw() {
  const [used, typed] = [paragraphs(), search()];
  const matches = known.filter((comment) => comment.toLowerCase().includes(typed));
  const buttons = known.map((comment, place) => {
    const button = Object.assign(document.createElement("button"), { className: "quiet", title: comment });
    const key = Object.assign(document.createElement("kbd"), { textContent: REUSE_KEYS[place]?.toUpperCase() ?? "+" });
    button.append(key, comment);
    button.ariaPressed = used.includes(comment);
    button.hidden = matches.length > 0 && !matches.includes(comment);
    button.onmousedown = (event) => event.preventDefault(); // the box keeps the focus
    button.onclick = () => reuse(place);
    return button;
  });
  $("#reuse").replaceChildren(...buttons);
  preview();
}

async function preview() {
  const text = box.value;
  if (text === previewed) return;
  previewed = text;
  const { html } = text ? await ask("preview", { text }).catch(() => ({ html: "" })) : { html: "" };
  if (text === box.value) $("#preview").innerHTML = html;
}

box.addEventListener("input", redraw);
box.addEventListener("blur", redraw);

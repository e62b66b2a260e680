// One answer after another. The page moves on only when the server has said that a mark is saved.

import { REUSE_KEYS, forgetComments, reuse, showComment } from "./comments.js";
import { $, $$, alarm, ask, number, say, showCount } from "./requests.js";

// It outlasts a reload, so that a marker's own answer is never "open elsewhere".
const marker = (sessionStorage.marker ??= crypto.getRandomValues(new Uint32Array(4)).join("-"));

let question = null; // while this view is showing
let scheme = ""; // the version of it that is showing
let outOf = 0;
let points = {}; // by item
let answer = null; // as the server last gave it
let met = null; // the ticked items, or null until the marker has decided something
let typed = null; // the text of a mark that replaces their sum
let seen = []; // the answers behind this one
let overtaken = false;
let busy = 0;
let turn = Promise.resolve();

const draftKey = () => `${location.pathname}${question}`;
const itemsShown = () => $$(".item").map((item) => item.dataset.item);
const round = (value) => Math.round(value * 1e9) / 1e9;
const sum = (items) => round(items.reduce((total, item) => total + (points[item] ?? 0), 0));
const marking = () => ({ met: met && [...met].sort(), typed, comment: $("#comment").value.trim() });
const saved = () => ({ met: answer.met, typed: answer.typed?.toString() ?? null, comment: answer.comment.trim() });
const markIsKept = () => JSON.stringify({ ...marking(), comment: "" }) === JSON.stringify({ ...saved(), comment: "" });
const together = (...texts) => [...new Set(texts.flatMap((text) => text.split("\n\n")))].filter(Boolean).join("\n\n");
const decided = () => met !== null || typed !== null;
export const unsaved = () => Boolean(answer) && JSON.stringify(marking()) !== JSON.stringify(saved());

// Requests go one at a time. Resolves to whether `work` went well.
function inTurn(work) {
  busy += 1;
  document.body.ariaBusy = $("#comment").readOnly = true;
  turn = turn.then(work).then(
    (outcome) => outcome !== false,
    (error) => {
      alarm(`${unsaved() ? "NOT SAVED. " : ""}${error.message}`, { "Try again": () => inTurn(work) });
      say(unsaved() ? "Not saved" : "");
      return false;
    },
  );
  return turn.finally(() => (document.body.ariaBusy = $("#comment").readOnly = --busy > 0));
}

export function enter(name) {
  return inTurn(async () => {
    [question, scheme, seen] = [name, "", []];
    forgetComments();
    const left = Object.keys(drafts()).at(-1) ?? "";
    show(await send("take", { after: left.slice(0, -1), marked_too: $("#review").checked }));
  });
}

// Asks for an answer, and for the mark scheme too if that has changed.
async function send(action, values) {
  const reply = await ask(action, { question, marker, names: $("#names").checked, ...values });
  if (reply.scheme !== scheme) {
    const now = await ask("scheme", { question });
    [scheme, outOf, $("#scheme").innerHTML] = [now.version, now.out_of, now.html];
    $("#out-of").textContent = `of ${outOf}`;
    fit($("#scheme"), 15, 12);
  }
  return reply;
}

export function leave() {
  return inTurn(async () => {
    if (!question) return true;
    if (!(await setAside())) return false;
    await ask("release", { question, marker });
    question = answer = null;
  });
}

function show(reply) {
  answer = reply.answer;
  overtaken = false;
  alarm();
  showClass(reply);
  $("#paper").hidden = $("#commenting").hidden = !answer;
  $("#finished").hidden = Boolean(answer);
  $("#finished h2").textContent = !reply.progress.waiting ? "Every answer is marked"
    : $("#review").checked ? `That was the last. Still to mark: ${reply.progress.waiting}`
    : `Other markers have the last ${reply.progress.waiting} open`;
  const draft = answer && drafts()[answer.id];
  const blank = { met: null, typed: null, comment: "" };
  // Of a draft for an answer that has changed since, only the words are kept.
  const words = () => ({ comment: together(answer.comment, draft.comment) });
  const kept = draft?.version === answer?.version ? draft : draft?.comment && words();
  const now = { ...(answer ? saved() : blank), ...kept };
  [met, typed] = [now.met, now.typed];
  showComment(now.comment, reply.comments);
  if (answer) showAnswer(answer);
  changed();
  if (unsaved()) say(kept === draft ? "Your unsaved work on this answer is back" : "Your unsaved comment is back");
  if (unsaved() && kept !== draft) alarm("This answer or its mark has changed since you typed that comment. Check it.");
}

function showWho({ id, who, waiting }) {
  $("#who").textContent = (who || `Answer ${id.slice(0, 5)}`) + (waiting ? "" : " · marked already");
}

function showAnswer({ id, who, waiting, html }) {
  showWho({ id, who, waiting });
  $("#answer").innerHTML = html;
  $("#answer").dataset.id = id;
  $("#answer").scrollTop = 0;
  $("#answer").focus();
  fit($("#answer"), 19, 13);
  for (const picture of $$("#answer img")) picture.onload = () => fit($("#answer"), 19, 13);
}

function showClass({ progress, points: now }) {
  points = now;
  Object.assign($("progress"), { max: progress.total, value: progress.total - progress.waiting });
  $("#progress").textContent = `${progress.total - progress.waiting} of ${progress.total} marked`;
  showCount($$("nav [data-question]").find((tab) => tab.dataset.question === question), progress.waiting);
  for (const item of $$(".item")) {
    if (document.activeElement !== $(".points", item)) $(".points", item).value = points[item.dataset.item];
  }
  const most = sum(Object.keys(points).filter((item) => points[item] > 0));
  $("#sum").hidden = !Object.keys(points).length || most === outOf;
  $("#sum").textContent = `The items add up to ${most}, but the question is out of ${outOf}.`;
}

// The largest type at which it needs no scrolling.
function fit(element, largest, smallest) {
  for (let size = largest; size >= smallest; size--) {
    element.style.fontSize = `${size}px`;
    if (element.scrollHeight <= element.clientHeight) return;
  }
}

function changed() {
  for (const item of $$(".item")) $("[type=checkbox]", item).checked = Boolean(met?.includes(item.dataset.item));
  if (document.activeElement !== $("#mark")) {
    $("#mark").value = typed ?? (met ? Math.min(Math.max(sum(met), 0), outOf) : (answer?.mark ?? ""));
  }
  keepDraft();
}

// What is not saved yet outlasts a crash of the browser or of the server.
const drafts = () => JSON.parse(localStorage.getItem(draftKey()) ?? "{}");

function keepDraft() {
  if (!answer) return;
  const draft = unsaved() ? { ...marking(), version: answer.version } : undefined;
  localStorage.setItem(draftKey(), JSON.stringify({ ...drafts(), [answer.id]: draft }));
}

function decide(items, mark = null) {
  [met, typed] = [items, mark];
  changed();
}

// To tick an item and untick it again decides nothing. No points at all are given with 0.
function toggle(item) {
  if (!item) return;
  const now = met?.includes(item) ? met.filter((each) => each !== item) : [...(met ?? []), item];
  const isAsSaved = JSON.stringify([...now].sort()) === JSON.stringify(saved().met ?? []);
  if (isAsSaved) decide(saved().met, saved().typed);
  else decide(now);
}

async function save() {
  if (overtaken) return false;
  const mine = marking();
  const values = { ...mine, typed: number(typed ?? ""), keep_mark: markIsKept(), answer: answer.id, version: answer.version };
  say("Saving…");
  const reply = await ask("save", { question, ...values }, { signal: AbortSignal.timeout(20000) });
  if (reply.overtaken) {
    askWhoseCounts(await send("reopen", { answer: answer.id }));
    return false;
  }
  Object.assign(answer, reply);
  [met, typed] = [saved().met, saved().typed];
  changed();
  say(decided() ? `Saved: ${reply.mark} of ${outOf}` : "Saved, with no mark");
  return true;
}

// A change to a mark is saved. A first mark may be half-way, so it stays a draft.
async function setAside() {
  if (!unsaved()) return true;
  if (!answer.waiting || overtaken) return save();
  say("That answer is kept as a draft");
  return true;
}

function askWhoseCounts(reply) {
  const theirs = reply.answer;
  const isOther = theirs.version.slice(0, 16) !== answer.version.slice(0, 16);
  const now = isOther ? `The answer, its points or its mark scheme is no longer the same. It is out of ${outOf}. Read it again.`
    : `Another marker ${theirs.mark === null ? "changed it" : `gave it ${theirs.mark} of ${outOf}`}.`;
  // What they added is never lost: their words join the box, and their mark stands if this marker gave none.
  const words = theirs.comment.trim() === saved().comment ? "" : theirs.comment.trim();
  const mine = marking().comment === saved().comment && words ? "" : marking().comment;
  if (words) showComment(together(words, mine), reply.comments);
  if (markIsKept()) [met, typed] = [theirs.met, theirs.typed?.toString() ?? null];
  overtaken = true;
  showClass(reply);
  showAnswer(theirs);
  changed();
  say("Not saved");
  alarm(`NOT SAVED. This answer changed while you had it open. ${now}${words && " Their comment is now in the box."}`, {
    "Drop mine": () => {
      localStorage.setItem(draftKey(), JSON.stringify({ ...drafts(), [answer.id]: undefined }));
      show(reply);
    },
    "Save mine instead": () => {
      [answer, overtaken] = [theirs, false];
      goOn(true);
    },
  });
}

function goOn(mustSave) {
  return inTurn(async () => {
    if (answer && (unsaved() || (mustSave && answer.waiting)) && !(await save())) return false;
    const reply = await send("take", { after: answer?.id ?? "", marked_too: $("#review").checked });
    if (answer && answer.id !== reply.answer?.id) seen.push(answer.id);
    show(reply);
  });
}

function goBack() {
  return inTurn(async () => {
    if (!seen.length || !(await setAside())) return false;
    show(await send("reopen", { answer: seen.at(-1) }));
    seen.pop();
  });
}

function saveAndGoOn() {
  // A second press of Enter must not give the next student 0.
  if (decided() || !answer.waiting) goOn(true);
  else say("Give a mark first: 0 for no points, or → to skip");
}

function showQuestion() {
  $("#asked").open = !$("#asked").open;
  $("#scheme").scrollTop = $("#asked").open ? $("#asked").offsetTop : 0;
}

async function showNotebook() {
  $("#notebook div").innerHTML = (await ask("whole_notebook", { question, answer: answer.id })).html;
  $("#notebook").showModal();
}

// Tells the server that the answer is still open, and fetches what other markers have changed.
export function renew() {
  const work = async () => {
    if (!question || overtaken) return;
    if (!answer) return show(await send("take", {}));
    refresh(await send("reopen", { answer: answer.id }));
  };
  turn = turn.then(work).catch((error) => say(error.message));
}

function refresh(reply) {
  if (reply.answer.version !== answer.version) return unsaved() ? askWhoseCounts(reply) : show(reply);
  const follows = markIsKept(); // an item's new points move a mark that was typed over ticks
  answer = reply.answer;
  if (follows) [met, typed] = [saved().met, saved().typed];
  showClass(reply);
  showWho(answer);
  changed();
}

// Returns whether the key has a meaning here.
export function press(key) {
  const items = itemsShown();
  const always = { ArrowLeft: goBack, ArrowRight: () => goOn(false), s: showQuestion };
  const onAnswer = {
    Enter: saveAndGoOn,
    a: () => (items.length ? decide(items.filter((item) => points[item] >= 0)) : decide(null, `${outOf}`)),
    c: () => $("#comment").focus(),
    m: () => ($("#mark").focus(), $("#mark").select()),
    v: () => inTurn(showNotebook),
    0: () => (items.length ? decide([]) : decide(null, "0")),
  };
  for (let digit = 1; digit <= 9; digit++) {
    onAnswer[digit] = () => (items.length ? toggle(items[digit - 1]) : digit <= outOf && decide(null, `${digit}`));
  }
  REUSE_KEYS.forEach((letter, place) => (onAnswer[letter] = () => reuse(place)));
  const action = question && (always[key] ?? (answer && onAnswer[key]));
  if (action && !busy) action();
  return Boolean(action);
}

function setPoints(box) {
  const item = box.closest(".item").dataset.item;
  const text = box.value;
  inTurn(async () => {
    await ask("set_points", { question, item, points: number(text) ?? points[item] });
    alarm();
    say("Every mark with that tick has changed");
    if (answer) refresh(await send("reopen", { answer: answer.id }));
    else show(await send("take", {}));
  });
}

$("#scheme").addEventListener("keydown", ({ target, key }) => {
  if (key === "Escape" && target.matches(".points")) target.value = points[target.closest(".item").dataset.item];
});
$("#scheme").addEventListener("change", ({ target }) => {
  if (target.matches(".points")) {
    if (target.value !== `${points[target.closest(".item").dataset.item]}`) setPoints(target);
  } else if (answer && !busy) toggle(target.closest(".item").dataset.item);
  else changed();
  $("#answer").focus();
});
$("#mark").addEventListener("input", () => decide(met, $("#mark").value.trim() || null));
$("#mark").addEventListener("blur", changed);
$("#comment").addEventListener("input", keepDraft);
$("#review").addEventListener("change", () => (answer ? $("#answer").focus() : goOn(false)));
addEventListener("resize", () => question && (fit($("#scheme"), 15, 12), fit($("#answer"), 19, 13)));
addEventListener("pagehide", () => question && ask("release", { question, marker }, { keepalive: true }));

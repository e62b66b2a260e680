// The views with a list on the left and one entry on the right. The server writes their HTML.

import { $, $$, alarm, ask, number, say, showCount } from "./requests.js";

const LISTS = { queue: "queue", students: "class_list", copied: "findings", history: "history_list" };
const LARGEST_FILE = 100e6;
const names = () => ({ names: $("#names").checked });
const DETAILS = {
  stale: () => ask("show_stale"),
  absent: () => ask("show_absent"),
  cause: (cause) => ask("show_cause", { cause }),
  unsound: (why) => ask("show_unsound", { why }),
  history: (part) => ask("show_history", { part }),
  file: (name) => ask("show_unplaced", { name }),
  student: (student) => ask("show_student", { student }),
  finding: (finding) => ask("show_finding", { finding, ...names() }),
};

let view = null;
let latest = 0; // replies to earlier clicks are dropped
let shown = ""; // the entry's HTML, as the server gave it
export let working = false;

const isEdited = (field) =>
  field.type === "checkbox" ? field.checked !== field.defaultChecked
  : field.options ? [...field.options].some((each) => each.selected !== each.defaultSelected)
  : field.value !== field.defaultValue;
const fields = () => $$("#detail :is(input, textarea, select)[name]:not([type=file])");
export const edited = () => Boolean(view) && fields().some(isEdited);

export function mayLeave() {
  if (edited() && !confirm("What you typed here is not saved. Leave it?")) return false;
  for (const form of $$("#detail form")) form.reset();
  if (view) keepDraft();
  return true;
}

export async function fetchList(name) {
  const reply = await ask(LISTS[name], name === "copied" ? names() : {});
  if ("count" in reply) showCount($(`nav [href="#${name}"]`), reply.count);
  return reply.html;
}

export function leave() {
  view = null;
  latest += 1;
}

const placeInList = () => Math.max(0, $$("#list a").findIndex((a) => a.ariaCurrent));

// Resolves to whether it could be done now.
export async function refresh() {
  if (working || edited()) return false;
  if (view) await enter(...parts(location.hash), { reload: true, place: placeInList() });
  return true;
}

// `place` is where in the list to go if the entry is no longer in it.
export async function enter(name, kind, id, { reload = false, place = 0 } = {}) {
  const mine = ++latest;
  if (view !== name) {
    $("#search").value = shown = "";
    $("#list").replaceChildren();
    delete $("#detail").dataset.showing;
    $("#detail").innerHTML = '<section class="empty soft">Reading the class…</section>';
  }
  if (view !== name || reload) {
    const html = await fetchList(name);
    if (mine !== latest) return;
    [view, $("#list").innerHTML] = [name, html];
    narrow($("#search"), $$("#list a"));
  }
  const entries = $$("#list a");
  const wanted = entries.find((a) => decodeURIComponent(a.hash) === `#${name}/${kind}/${id}`);
  const stays = !wanted && kind === "student" && edited(); // with what is typed on their sheet
  const entry = stays ? location : (wanted ?? entries[Math.min(place, entries.length - 1)]);
  for (const a of entries) a.ariaCurrent = a === entry ? "true" : null;
  if (!entry) return showDetail($("#list template")?.innerHTML ?? "", "");
  history.replaceState(null, "", entry.hash);
  if (!reload || !wanted) entry.scrollIntoView?.({ block: "nearest" });
  const [, entryKind, entryId] = parts(entry.hash);
  const { html } = await DETAILS[entryKind](entryId);
  if (mine === latest) showDetail(html, entryId, reload && (wanted || stays));
}

// What is typed outlasts another button, a reload, and a crash of the browser or of the server.
const key = (field) => `${field.form.dataset.action} ${field.name} ${field.type === "checkbox" && field.value}`;
const draftKey = () => `${location.pathname}sheet/${$("#detail").dataset.showing}`;
const version = () => $$("#detail [name^=version]").map((field) => field.value).join();

function keepDraft() {
  const typed = fields().filter(isEdited).map((field) => [key(field), { value: field.value, checked: field.checked }]);
  if (typed.length) localStorage.setItem(draftKey(), JSON.stringify({ typed, version: version() }));
  else localStorage.removeItem(draftKey());
}

// When the same entry is shown again, what is unfolded and in focus stays so.
function showDetail(html, id, isSame) {
  if (isSame && html === shown) return;
  const open = isSame ? $$("#detail details[open] > summary").map((each) => each.textContent) : [];
  const focused = isSame && fields().includes(document.activeElement) && key(document.activeElement);
  $("#detail").innerHTML = shown = html;
  $("#detail").dataset.showing = id;
  const draft = JSON.parse(localStorage.getItem(draftKey()));
  const typed = new Map(draft?.typed);
  for (const each of $$("#detail summary")) each.parentNode.open ||= open.includes(each.textContent);
  for (const field of fields()) {
    if (typed.has(key(field))) Object.assign(field, typed.get(key(field)));
    if (isEdited(field) && field.closest("details")) field.closest("details").open = true;
    if (key(field) === focused) field.focus();
  }
  if (edited()) say("What you typed is not saved yet");
  if (edited() && draft.version !== version()) alarm("This has changed since you typed here. Check it before you save.");
  keepDraft();
  if (!isSame) $("#detail").scrollTop = 0;
}

export function parts(hash) {
  const [name, kind = "", ...id] = decodeURIComponent(hash.slice(1)).split("/");
  return [name, kind, id.join("/")];
}

export function press(key) {
  if (view && key === "a") $("#detail [data-accept] .primary")?.click();
  const step = { j: 1, k: -1 }[key];
  const entries = $$("#list a:not([hidden])");
  if (view && step) entries[entries.findIndex((a) => a.ariaCurrent) + step]?.click();
  return Boolean(view && step);
}

function narrow(box, rows) {
  const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
  for (const row of rows) row.hidden = !plain(row.textContent).includes(plain(box.value)) && !$(":checked", row);
}

async function readFile(file) {
  if (file.size > LARGEST_FILE) throw new Error(`${file.name} is over ${LARGEST_FILE / 1e6} MB.`);
  const reader = new FileReader();
  reader.readAsDataURL(file);
  await new Promise((onload, onerror) => Object.assign(reader, { onload, onerror }));
  return { name: file.name, content: reader.result.split(",")[1] ?? "" };
}

// Points at the box that holds no mark, or one out of range.
function numberIn(field) {
  try {
    const value = number(field.value);
    if (isEdited(field) && (value < 0 || value > Number(field.dataset.most))) {
      throw new Error(`${field.value} is not between 0 and ${field.dataset.most ? Number(field.dataset.most) : "1000"}.`);
    }
    field.ariaInvalid = null;
    return value;
  } catch (error) {
    field.ariaInvalid = true;
    if (field.closest("details")) field.closest("details").open = true;
    field.focus();
    throw new Error(`${field.ariaLabel}: ${error.message}`);
  }
}

// A field called "a[]" goes into the list a, and "a:b" into the object a.
async function valuesOf(form, button) {
  const values = button?.name ? { [button.name]: true } : {};
  for (const field of $$("[name]:not(button)", form)) {
    const [, name, list, key] = field.name.match(/^(\w+)(\[\])?(?::(.*))?$/);
    const value = field.type === "checkbox" ? field.checked
      : field.type === "file" ? await readFile(field.files[0])
      : field.inputMode === "decimal" ? numberIn(field) : field.value;
    if (list) values[name] = [...(values[name] ?? []), ...(value ? [field.value] : [])];
    else if (key) (values[name] ??= {})[key] = value;
    else values[name] = value;
  }
  return values;
}

$("#detail").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (working) return;
  const [form, button, from, place] = [event.target, event.submitter, location.hash, placeInList()];
  const again = (keep) => enter(...(keep ? parts(location.hash) : [view, "", ""]), { reload: true, place });
  document.body.ariaBusy = working = button.disabled = true;
  say("slow" in form.dataset ? "Grading…" : "Saving…");
  let done = false;
  try {
    const reply = await ask(form.dataset.action, await valuesOf(form, button));
    done = true;
    alarm();
    say(reply.message);
    form.reset();
    keepDraft();
    shown = "";
    if (view && location.hash === from) await again(view !== "copied");
  } catch (error) {
    say(done ? "" : "Not done");
    alarm(`${done ? "" : "NOT DONE. "}${error.message}`, { "Show it as it is now": () => (alarm(), again(true)) });
  }
  document.body.ariaBusy = working = button.disabled = false;
  dispatchEvent(new Event("decided"));
});
$("#detail").addEventListener("click", ({ target }) => {
  if (!target.dataset.all) return;
  for (const each of $$("select", target.form)) each.value = target.dataset.all;
  keepDraft();
});
$("#detail").addEventListener("input", ({ target }) => {
  if (target.matches("[data-filter]")) narrow(target, $$(".people label"));
  else keepDraft();
});
$("#search").addEventListener("input", () => narrow($("#search"), $$("#list a")));

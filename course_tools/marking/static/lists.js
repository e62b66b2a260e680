// The views with a list on the left and one entry on the right. The server writes their HTML.

import { $, $$, alarm, ask, number, say, showCount } from "./requests.js";

const LISTS = { queue: "queue", students: "class_list", copied: "findings" };
const LARGEST_FILE = 100e6;
const names = () => ({ names: $("#names").checked });
const DETAILS = {
  stale: () => ask("show_stale"),
  file: (name) => ask("show_unplaced", { name }),
  student: (student) => ask("show_student", { student }),
  finding: (finding) => ask("show_finding", { finding, ...names() }),
};

let view = null;
let latest = 0; // replies to earlier clicks are dropped
export let working = false;
export let edited = false; // something is typed into a form and not sent

export function mayLeave() {
  edited &&= !confirm("What you typed here is not saved. Leave it?");
  return !edited;
}

export async function fetchList(name, fresh) {
  const reply = await ask(LISTS[name], { fresh, ...(name === "copied" && names()) });
  if ("count" in reply) showCount($(`nav [href="#${name}"]`), reply.count);
  return reply.html;
}

export function leave() {
  view = null;
  latest += 1;
}

// `place` is where in the list to go if the entry is no longer in it.
export async function enter(name, kind, id, { reload = false, place = 0 } = {}) {
  const mine = ++latest;
  if (view !== name) {
    $("#search").value = "";
    $("#list").replaceChildren();
    delete $("#detail").dataset.showing;
    $("#detail").innerHTML = '<section class="empty soft">Reading the class…</section>';
  }
  if (view !== name || reload) {
    const html = await fetchList(name, view !== name);
    if (mine !== latest) return;
    [view, $("#list").innerHTML] = [name, html];
    narrow($("#search"), $$("#list a"));
  }
  const entries = $$("#list a");
  const wanted = entries.find((a) => decodeURIComponent(a.hash) === `#${name}/${kind}/${id}`);
  const entry = wanted ?? entries[Math.min(place, entries.length - 1)];
  for (const a of entries) a.ariaCurrent = a === entry ? "true" : null;
  if (!entry) {
    $("#detail").innerHTML = $("#list template")?.innerHTML ?? "";
    return;
  }
  history.replaceState(null, "", entry.hash);
  entry.scrollIntoView({ block: "nearest" });
  const [, entryKind, entryId] = parts(entry.hash);
  const { html } = await DETAILS[entryKind](entryId);
  if (mine !== latest) return;
  $("#detail").innerHTML = html;
  edited = false;
  $("#detail").dataset.showing = entryId;
  if (!reload || !wanted) $("#detail").scrollTop = 0;
}

export function parts(hash) {
  const [name, kind = "", ...id] = decodeURIComponent(hash.slice(1)).split("/");
  return [name, kind, id.join("/")];
}

export function press(key) {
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

// A field called "a[]" goes into the list a, and "a:b" into the object a.
async function valuesOf(form) {
  const values = {};
  for (const field of $$("[name]", form)) {
    const [, name, list, key] = field.name.match(/^(\w+)(\[\])?(?::(.*))?$/);
    const value = field.type === "checkbox" ? field.checked
      : field.type === "file" ? await readFile(field.files[0])
      : field.inputMode === "decimal" ? number(field.value) : field.value;
    if (list) values[name] = [...(values[name] ?? []), ...(value ? [field.value] : [])];
    else values[name] = key ? { ...values[name], [key]: value } : value;
  }
  return values;
}

$("#detail").addEventListener("submit", async (event) => {
  event.preventDefault();
  if (working) return;
  const [form, from] = [event.target, location.hash];
  const place = $$("#list a").findIndex((a) => a.ariaCurrent);
  const again = (keep) => enter(...(keep ? parts(location.hash) : [view, "", ""]), { reload: true, place });
  document.body.ariaBusy = working = $("button", form).disabled = true;
  say("slow" in form.dataset ? "Grading…" : "Saving…");
  let done = false;
  try {
    const reply = await ask(form.dataset.action, await valuesOf(form));
    [done, edited] = [true, false];
    alarm();
    say(reply.message);
    if (view && location.hash === from) await again(view !== "copied");
    if (view !== "queue") await fetchList("queue", false);
  } catch (error) {
    say(done ? "" : "Not done");
    alarm(`${done ? "" : "NOT DONE. "}${error.message}`, { "Show it as it is now": () => (alarm(), again(true)) });
  }
  document.body.ariaBusy = working = $("button", form).disabled = false;
});
$("#detail").addEventListener("input", ({ target }) => {
  if (target.matches("[data-filter]")) narrow(target, $$(".people label"));
  else edited = true;
});
$("#search").addEventListener("input", () => narrow($("#search"), $$("#list a")));

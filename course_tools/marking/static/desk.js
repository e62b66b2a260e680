// Chooses the view from the address, and hands keys to it.

import * as byQuestion from "./by_question.js";
import * as lists from "./lists.js";
import { $, $$, alarm, ask, showCount } from "./requests.js";

const POLL_SECONDS = 5;
let showing = "";
let [version, runs] = ["", ""]; // of the class, when the counts were last shown

async function go(options, from = location.href) {
  const [name, kind, id] = lists.parts(location.hash);
  const wanted = name === "question" ? decodeURIComponent(location.hash) : `#${name}`;
  const tab = $$("nav a").find((a) => decodeURIComponent(a.hash) === wanted) ?? $("nav a");
  if (!lists.mayLeave() || !(await byQuestion.leave())) return history.replaceState(null, "", from);
  if (decodeURIComponent(tab.hash) !== wanted) history.replaceState(null, "", tab.hash);
  showing = tab.hash;
  alarm();
  for (const a of $$("nav a")) a.ariaCurrent = a === tab ? "page" : null;
  const { question } = tab.dataset;
  $("#question").hidden = !question;
  $("#browse").hidden = Boolean(question);
  if (question) {
    lists.leave();
    return byQuestion.enter(question);
  }
  await lists.enter(tab.hash.slice(1), kind, id, options).catch((error) => {
    alarm(error.message, { "Try again": () => go({ reload: true }) });
  });
}

// Shows what any marker, Formgrader or a command has changed.
async function follow() {
  const now = await ask("counts");
  const tabs = $$("nav [data-question]");
  showCount($('nav [href="#queue"]'), now.queue);
  for (const tab of tabs) showCount(tab, now.questions[tab.dataset.question]?.waiting ?? "?");
  if (Object.keys(now.questions).join() !== tabs.map((tab) => tab.dataset.question).join()) {
    alarm("The assignment's questions have changed.", { Reload: () => location.reload() });
  }
  if (now.version !== version && (!version || (await lists.refresh()))) version = now.version;
  if (now.runs !== runs) await lists.fetchList("copied");
  runs = now.runs;
}

async function keepFollowing() {
  byQuestion.renew();
  if (!document.hidden) await follow().catch(() => {}); // a save says so if the server is down
  setTimeout(keepFollowing, POLL_SECONDS * 1000);
}

function press(key) {
  const general = { n: () => $("#names").click(), "?": () => $("#keys").showModal() }[key];
  general?.();
  return Boolean(general) || byQuestion.press(key) || lists.press(key);
}

addEventListener("keydown", (event) => {
  const { target, ctrlKey, metaKey, altKey } = event;
  const typing = target.matches("textarea, select, input:not([type=checkbox])");
  // The row of digits counts as digits on any layout.
  let key = event.key === "?" ? "?" : (event.code.match(/^Digit(\d)/)?.[1] ?? event.key);
  if (key.length === 1) key = key.toLowerCase();
  if ($("dialog[open]") || event.isComposing) return;
  if (key === "Escape" || (key === "Enter" && target.matches(".points, #by"))) {
    target.blur();
    return $("#answer").focus();
  }
  if (key === "Enter" && (target.id === "mark" || (target.id === "comment" && (ctrlKey || metaKey)))) {
    $("#answer").focus();
  } else if (typing || ctrlKey || metaKey || altKey || (key === "Enter" && target.matches("button, a, summary"))) {
    return;
  }
  if (event.repeat ? key === "Enter" || /^\w$/.test(key) : press(key)) event.preventDefault();
});

addEventListener("click", ({ target, detail }) => {
  const { key } = target.closest("[data-key]")?.dataset ?? {};
  if (key) press(key);
  // After a click with the mouse, Enter still means "save and go on".
  if (detail && target.closest("#question :is(button, summary), [data-question]")) $("#answer").focus();
  target.closest("[data-close]")?.closest("dialog").close();
});
$("#show-keys").addEventListener("click", () => press("?"));
$("#names").addEventListener("change", () => (showing === "#copied" ? go({ reload: true }) : byQuestion.renew()));
addEventListener("hashchange", (event) => go({}, event.oldURL));
addEventListener("beforeunload", (event) => (byQuestion.unsaved() || lists.working || lists.edited()) && event.preventDefault());

history.replaceState(null, "", location.pathname + location.hash); // the token is not for onlookers
$("#by").value = localStorage.name ?? "";
$("#by").addEventListener("input", () => (localStorage.name = $("#by").value));
addEventListener("decided", () => follow().catch(() => {}));
await go();
keepFollowing();

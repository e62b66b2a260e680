// Talks to the server, and says how that went.

export const $ = (selector, within = document) => within.querySelector(selector);
export const $$ = (selector, within = document) => [...within.querySelectorAll(selector)];

export async function ask(action, values = {}, options = {}) {
  const headers = { "X-XSRFToken": decodeURIComponent(document.cookie.match(/\b_xsrf=([^;]*)/)?.[1]) };
  const body = JSON.stringify({ ...values, by: $("#by").value });
  const response = await fetch(`api/${action}`, { method: "POST", headers, body, ...options }).catch(() => {
    throw new Error("The server does not answer. Is `course mark` still running?");
  });
  if (!response.ok) throw new Error(await response.text());
  return response.json();
}

export function say(text) {
  $("#status").textContent = text;
}

// `choices` maps each button's label to what it does. Without any text, the alarm goes away.
export function alarm(text = "", choices = {}) {
  $("#alarm").hidden = !text;
  $("#alarm p").textContent = text;
  const buttons = Object.entries(choices).map(([textContent, onclick]) =>
    Object.assign(document.createElement("button"), { textContent, onclick }),
  );
  $("#alarm span").replaceChildren(...buttons);
}

export function showCount(tab, count) {
  if (!tab) return;
  $(".count", tab).textContent = count;
  $(".count", tab).classList.toggle("zero", !count);
}

// Null for an empty box. A comma may stand for the point.
export function number(text) {
  if (!text.trim()) return null;
  if (!/^\s*[-+]?(\d+[.,]?\d*|[.,]\d+)\s*$/.test(text)) throw new Error(`“${text}” is not a number.`);
  return Number(text.replace(",", "."));
}

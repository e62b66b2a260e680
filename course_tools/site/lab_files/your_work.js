// Opens the notebook that the address names, and shows the bar that says where the work is kept.

import { Notebooks } from "./notebooks.js";

const PATIENCE_SECONDS = 20;
const LAST_OPENED = `${location.pathname} last opened`;
const BAR = `
  <a href="../../index.html">The book</a>
  <span>Your work is kept in this browser only. To hand it in or keep it safe, download it.</span>
  <button type="button" id="download">Download this notebook</button>
  <button type="button" id="upload">Upload a notebook</button>
  <input type="file" accept=".ipynb" multiple hidden>
  <a href="../../your_work.html" target="_blank">Help</a>
  <p id="news" role="status"></p>
  <p id="busy" role="status" hidden>A cell is still running. If it never ends, restart Python, which
    keeps all that you typed. <button type="button">Restart Python</button></p>`;
const STYLE = `
  #your-work { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 16px; padding: 4px 10px;
    font: var(--jp-ui-font-size1) var(--jp-ui-font-family); color: var(--jp-ui-font-color1);
    background: var(--jp-layout-color2); }
  #your-work a { color: inherit; text-decoration: underline; }
  #your-work button { font: inherit; cursor: pointer; }
  #your-work p { flex-basis: 100%; margin: 0; padding: 4px 8px; background: #ffe9b8; color: #1d2733; }
  #your-work p:empty { display: none; }
  #main.jp-LabShell { top: var(--bar-height) !important; }`;

const pause = (milliseconds) => new Promise((resume) => setTimeout(resume, milliseconds));
const nameOf = (path) => path.split("/").pop();
const find = (selector) => document.querySelector(`#your-work ${selector}`);
const say = (words) => find("#news").append(`${words} `);
const documents = () => [...app.shell.widgets("main")].filter((widget) => widget.context);
const open = (path) => app.commands.execute("docmanager:open", { path });

function showBar() {
  document.head.appendChild(document.createElement("style")).textContent = STYLE;
  const bar = Object.assign(document.createElement("aside"), { id: "your-work", innerHTML: BAR });
  document.body.prepend(bar);
  new ResizeObserver(() => {
    document.body.style.setProperty("--bar-height", `${bar.offsetHeight}px`);
    app.shell.fit();
  }).observe(bar);
  find("#download").onclick = () =>
    app.commands.isEnabled("docmanager:download")
      ? app.commands.execute("docmanager:download")
      : alert("Open a notebook first.");
  find("#upload").onclick = () => find("input").click();
  find("input").onchange = ({ target }) => upload([...target.files]).then(() => (target.value = ""));
  find("#busy button").onclick = () => app.commands.execute("notebook:restart-kernel");
  // JupyterLite names a download after its whole path.
  addEventListener("click", ({ target }) => (target.download &&= nameOf(target.download)), true);
}

async function upload(files) {
  find("#news").replaceChildren();
  await Promise.all(documents().map((widget) => widget.context.save()));
  for (const file of files) {
    const notebook = await file.text().then(JSON.parse).catch(() => null);
    const isCell = (cell) => cell?.metadata && cell.source !== undefined;
    if (!file.name.endsWith(".ipynb") || !notebook?.metadata || !notebook.cells?.every?.(isCell)) {
      say(`${file.name} is not a notebook, or is damaged.`);
      continue;
    }
    const path = await notebooks.upload(file.name, notebook);
    await documents().find((widget) => widget.context.path === path)?.context.revert();
    say(`${file.name} is now ${path}.`);
    if (file === files.at(-1)) await open(path);
  }
  await bringCorrections();
}

async function bringCorrections() {
  for (const path of await notebooks.update()) {
    say(`The course has changed: ${nameOf(path)} is new, and your earlier copy is beside it.`);
  }
}

function watchForEndlessCells() {
  let seconds = 0;
  setInterval(() => {
    const isBusy = app.shell.currentWidget?.sessionContext?.session?.kernel?.status === "busy";
    seconds = isBusy ? seconds + 1 : 0;
    find("#busy").hidden = seconds < PATIENCE_SECONDS;
  }, 1000);
  app.commands.commandExecuted.connect((_, { id }) => {
    if (id.includes("interrupt")) seconds = PATIENCE_SECONDS; // which cannot stop a cell here
  });
}

// On a busy computer one automatic save can overtake another, and be taken for someone else's.
function saveInTurn(_, context) {
  const save = context.save.bind(context);
  let last = Promise.resolve();
  context.save = () => (last = last.catch(() => {}).then(save));
}

// The layout is not kept, as each of its notebooks would start Python. A reload keeps this one.
function rememberCurrent() {
  const path = app.shell.currentWidget?.context?.path;
  if (!path) return;
  localStorage.setItem(LAST_OPENED, path);
  history.replaceState(null, "", `?${new URLSearchParams({ copy: path })}`);
}

async function firstToOpen() {
  const newest = (path) => notebooks.newest.get(path) ?? path;
  const paths = [asked.get("copy"), newest(asked.get("path")), localStorage.getItem(LAST_OPENED)];
  for (const path of [...paths, newest(Object.keys(notebooks.site)[0])].filter(Boolean)) {
    if (await app.serviceManager.contents.get(path).catch(() => null)) return path;
    if (path === asked.get("path")) say(`This course has no ${nameOf(path)} at present.`);
  }
}

// A kernel that starts before this is ready sees no files. JupyterLite offers no other way to it.
async function serviceWorker() {
  const plugin = "@jupyterlite/application-extension:service-worker-manager";
  await app.activatePlugin(plugin);
  const registered = app.pluginRegistry._plugins.get(plugin).service.ready;
  const active = registered.then(() => navigator.serviceWorker.ready).catch(() => {});
  await Promise.race([active, pause(30_000)]);
}

// An explorer needs the cells above it, so those are run too.
async function runDownTo(panel, id) {
  await panel.context.ready;
  await panel.sessionContext.ready;
  const index = panel.content.widgets.findIndex((cell) => cell.model.id === id);
  if (index < 0) return;
  const show = () => {
    panel.content.activeCellIndex = index;
    panel.content.scrollToItem(index, "start").catch(() => {}); // a later scroll may overtake it
  };
  show();
  await app.commands.execute("notebook:run-all-above");
  if (app.shell.currentWidget !== panel) return;
  show();
  await app.commands.execute("notebook:run-cell");
  show();
}

const asked = new URLSearchParams(window.askedFor);
while (!window.jupyterapp) await pause(20);
const app = window.jupyterapp;
showBar();
app.docRegistry.addWidgetExtension("Notebook", { createNew: saveInTurn });
const notebooks = await Notebooks.of(app.serviceManager.contents);
await bringCorrections().catch(() => say("The site could not be checked for corrections."));
const path = await firstToOpen();

await serviceWorker();
await app.restored;
app.shell.currentChanged.connect(rememberCurrent);
watchForEndlessCells();
navigator.storage?.persist?.(); // or the browser may clear the work when the disk runs low
if (path) {
  const launchers = [...app.shell.widgets("main")].filter((widget) => !widget.context);
  const panel = await open(path);
  launchers.forEach((widget) => widget.close());
  app.commands.execute("filebrowser:go-to-path", { path, dontShowBrowser: true });
  if (asked.has("cell")) await runDownTo(panel, asked.get("cell"));
}

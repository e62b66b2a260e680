// Tells the student where their work is kept, and saves it in a form that opens again.

const WIDGET = "application/vnd.jupyter.widget-view+json";
const WELCOME = "lessons/00_welcome.ipynb";
const BAR = `
  <a href="../../index.html">The book</a>
  <span>Your work is kept in this browser only. To hand it in or keep it safe, download it.</span>
  <button type="button">Download this notebook</button>
  <a href="../../your_work.html" target="_blank">Help</a>`;
const STYLE = `
  #your-work { display: flex; flex-wrap: wrap; align-items: center; gap: 2px 16px; padding: 4px 10px;
    font: var(--jp-ui-font-size1) var(--jp-ui-font-family); color: var(--jp-ui-font-color1);
    background: var(--jp-layout-color2); }
  #your-work a { color: inherit; text-decoration: underline; }
  #your-work button { font: inherit; cursor: pointer; }
  #main.jp-LabShell { top: var(--bar-height) !important; }`;

// A widget lives only as long as its kernel, so an explorer is saved as its still picture.
// On a server, workspace/stills.py does this.
function keepStills(contents) {
  const save = contents.save.bind(contents);
  contents.save = (path, model) => {
    for (const output of (model?.content?.cells ?? []).flatMap((cell) => cell.outputs ?? [])) {
      if (output.data?.["text/html"]) delete output.data[WIDGET];
    }
    return save(path, model);
  };
}

async function download(app) {
  if (!app.commands.isEnabled("docmanager:download")) return alert("Open a notebook first.");
  await app.commands.execute("docmanager:save"); // what is downloaded is the saved file
  await app.commands.execute("docmanager:download");
}

function showBar(app) {
  document.head.appendChild(document.createElement("style")).textContent = STYLE;
  const bar = Object.assign(document.createElement("aside"), { id: "your-work", innerHTML: BAR });
  bar.querySelector("button").onclick = () => download(app);
  document.body.prepend(bar);
  new ResizeObserver(() => {
    document.body.style.setProperty("--bar-height", `${bar.offsetHeight}px`);
    app.shell.fit();
  }).observe(bar);
}

const hasPath = new URLSearchParams(location.search).has("path");
while (!window.jupyterapp) await new Promise((resume) => setTimeout(resume, 50));
const app = window.jupyterapp;
keepStills(app.serviceManager.contents);
showBar(app);
// Asks the browser not to clear the work by itself when the disk runs low.
navigator.storage?.persist?.();
await app.restored;
if (!hasPath && ![...app.shell.widgets("main")].some((widget) => widget.context)) {
  app.commands.execute("docmanager:open", { path: WELCOME });
}

// The student's notebooks, which the browser keeps, and the site's, which may have changed since.
// These are the rules of course_tools/workspace, for a workspace that no program can lay out.

const WIDGET = "application/vnd.jupyter.widget-view+json";
const PROGRESS_CELL = "progress";
const text = (cell) => [cell.source].flat().join("");
const isFilledIn = (cell) => cell.metadata.filled_in === text(cell);
const folderOf = (path) => path.split("/").slice(0, -1).join("/");
const firstCopy = (path) => path.replace(/\.v\d+\.ipynb$/, ".ipynb");
const copyNumber = (path) => Number(path.match(/\.v(\d+)\.ipynb$/)?.[1] ?? 1);
const fromSite = async (path) =>
  (await fetch(new URL(path, import.meta.url), { cache: "no-cache" })).json();
const encoded = (path) => path.split("/").map(encodeURIComponent).join("/");

// lab.py stamps each of the site's notebooks with this, as `given`.
async function typedIn(notebook) {
  const cells = notebook.cells.filter((cell) => !isFilledIn(cell) && text(cell).trim());
  const bytes = new TextEncoder().encode(JSON.stringify(cells.map(text)));
  return btoa(String.fromCharCode(...new Uint8Array(await crypto.subtle.digest("SHA-256", bytes))));
}

async function isUntouched(notebook) {
  return notebook.metadata.course_site?.given === (await typedIn(notebook));
}

// A notebook from elsewhere has no version, so the text that is not for editing has to tell.
function hasTextOf(theirs, ours) {
  const bare = (cell) => text(cell).replace(/\[([^[\]]*)\]\([^)]*\)/g, "$1");
  const isGiven = (cell) => cell.metadata.nbgrader?.locked ?? cell.cell_type === "markdown";
  const texts = new Set(theirs.cells.map(bare));
  return ours.cells.every((cell) => !isGiven(cell) || isFilledIn(cell) || texts.has(bare(cell)));
}

export class Notebooks {
  newest = new Map(); // by the site's path: the newest copy, where the browser holds one
  #seen = new Map(); // by path: the cells as they were last read or written

  // `site` has each of the site's notebooks by its path: its version and its filled-in text.
  constructor(contents, site) {
    Object.assign(this, { contents, site });
    const [get, save] = [contents.get.bind(contents), contents.save.bind(contents)];
    contents.get = async (path, options) => this.#onRead(path, await get(path, options));
    contents.save = async (path, model) =>
      (await this.#needsWriting(path, model)) ? save(path, model) : get(path, { content: false });
  }

  static async of(contents) {
    return new Notebooks(contents, await fromSite("notebooks.json"));
  }

  // Brings corrections. Returns the new copies that stand beside work.
  async update() {
    const beside = [];
    await this.#keepFolder("lessons");
    await this.#keepFolder("assignments");
    await this.#findCopies();
    for (const [first, copy] of this.newest) {
      const theirs = await this.#read(copy).catch(() => null);
      const version = theirs?.metadata?.course_site?.version;
      if (!theirs?.cells || version === this.site[first].version) continue;
      const ours = await fromSite(`files/${encoded(first)}`);
      if (!version && hasTextOf(theirs, ours)) continue;
      const path = await this.#putBeside(first, ours);
      if (path !== copy) beside.push(path);
    }
    return beside;
  }

  // Puts a download back where it belongs, and never over other work. Returns its path.
  async upload(name, notebook) {
    const plain = firstCopy(name.replace(/ ?\(\d+\)\.ipynb$/, ".ipynb"));
    const names = (path) => [path.split("/").pop(), path.replaceAll("/", "_")];
    const known = Object.keys(this.site).find((path) => names(path).includes(plain));
    await this.#findCopies();
    return this.#putBeside(known ?? `lessons/${plain}`, notebook);
  }

  async #putBeside(first, notebook) {
    const copies = await this.#copiesOf(first);
    let path = copies.at(-1) ?? first;
    const held = copies.length && (await this.#read(path));
    if (held && !(await isUntouched(held)) && (await typedIn(held)) !== (await typedIn(notebook))) {
      path = first.replace(/\.ipynb$/, `.v${copyNumber(path) + 1}.ipynb`);
    }
    this.#seen.delete(path);
    await this.contents.save(path, { type: "notebook", format: "json", content: notebook });
    if (first in this.site) this.newest.set(first, path);
    return path;
  }

  async #findCopies() {
    this.newest.clear();
    const folders = new Set(Object.keys(this.site).map(folderOf));
    for (const path of (await Promise.all([...folders].map((f) => this.#keptIn(f)))).flat()) {
      if (firstCopy(path) in this.site) this.newest.set(firstCopy(path), path);
    }
  }

  async #copiesOf(first) {
    return (await this.#keptIn(folderOf(first))).filter((path) => firstCopy(path) === first);
  }

  // The newest copies last. A listing has the content only of the files that the browser keeps.
  async #keptIn(folder) {
    const { content } = await this.contents.get(folder, { content: true });
    const paths = content.filter((file) => file.content).map((file) => file.path);
    return paths.sort((a, b) => copyNumber(a) - copyNumber(b));
  }

  async #read(path) {
    return (await this.contents.get(path, { content: true, format: "json" })).content;
  }

  // So that the work in a folder stays within reach if the site drops that folder.
  async #keepFolder(folder) {
    if (!folder || this.#seen.has(folder)) return;
    this.#seen.set(folder, "");
    await this.contents.save(folder, { type: "directory", format: "json" });
  }

  #onRead(path, model) {
    const notebook = model.content;
    if (!notebook?.cells) return model;
    const now = this.site[firstCopy(path)]?.filled_in;
    for (const cell of now === undefined ? [] : notebook.cells.filter(isFilledIn)) {
      cell.source = cell.metadata.filled_in = this.#linkedToNewest(now);
    }
    // A saved progress table knows of neither later work nor corrected checks, so it is not shown.
    for (const cell of notebook.cells.filter((cell) => cell.id === PROGRESS_CELL && cell.outputs)) {
      Object.assign(cell, { outputs: [], execution_count: null });
    }
    this.#seen.set(path, signature(notebook));
    return model;
  }

  #linkedToNewest(markdown) {
    for (const [first, copy] of this.newest) {
      const [from, to] = [first, copy].map((path) => encoded(path.replace(/^lessons\//, "")));
      markdown = markdown.replaceAll(`${from})`, `${to})`);
    }
    return markdown;
  }

  // Opening a notebook changes its metadata. Saving that would make a second tab say "File Changed".
  async #needsWriting(path, model) {
    const notebook = model?.content;
    if (!notebook?.cells) return true;
    // A widget lives only as long as its kernel, so it is saved as its still. See stills.py.
    for (const output of notebook.cells.flatMap((cell) => cell.outputs ?? [])) {
      if (output.data?.["text/html"]) delete output.data[WIDGET];
    }
    const isKnown = await this.contents.get(path, { content: false }).catch(() => null);
    if (isKnown && this.#seen.get(path) === signature(notebook)) return false;
    await this.#keepFolder(folderOf(path));
    this.#seen.delete(path); // until it is read again, since this write may fail
    return true;
  }
}

function signature(notebook) {
  return JSON.stringify(notebook.cells.map((cell) => [cell.cell_type, text(cell), cell.outputs]));
}

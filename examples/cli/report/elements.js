// Parts of the page. Text only ever goes in as text nodes, so no name can become markup.

/** @typedef {string | Node} Content */

/** @param {string} id */
function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {string} id @param {...Content} content */
function fill(id, ...content) {
  byId(id).replaceChildren(...content);
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} properties
 * @param {...Content} content
 */
function element(tag, properties, ...content) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...content);
  return made;
}

/**
 * Sentences in which no line ends inside a flag, or between a number and its unit.
 * @param {string} text
 */
function prose(text) {
  return text
    .replace(/(\d) (s|min|h|d)\b/g, "$1\u00a0$2")
    .split(/(--[a-z-]+)/)
    .map((part, i) => (i % 2 ? element("code", {}, part) : part));
}

/** @param {string} title @param {string} detail */
function titled(title, detail) {
  return element("span", {}, title, element("small", {}, detail));
}

/**
 * The first cell of each row names it.
 * @param {string[]} columns
 * @param {Content[][]} rows
 */
function table(columns, rows) {
  if (rows.length === 0) return element("p", { className: "note" }, "None.");
  /** @param {Content} content @param {number} column */
  const cell = (content, column) => {
    if (column === 0) return element("th", { scope: "row" }, content);
    const made = element("td", {}, content);
    made.dataset.label = columns[column];
    return made;
  };
  const head = element("tr", {}, ...columns.map((name) => element("th", { scope: "col" }, name)));
  const body = rows.map((row) => element("tr", {}, ...row.map(cell)));
  return element("table", {}, element("thead", {}, head), element("tbody", {}, ...body));
}

/** @param {string} hue One of the stylesheet's colours. */
function swatch(hue) {
  const made = element("i", {});
  made.style.background = `var(--${hue})`;
  return made;
}

/** @param {{label: string, hue: string}[]} entries */
function legend(entries) {
  return entries.map(({ label, hue }) => element("span", {}, swatch(hue), label));
}

/** @param {{label: string, parts: {hue: string, size: number}[], figure: string}[]} rows */
function bars(rows) {
  const longest = Math.max(...rows.map(({ parts }) => sum(parts.map(({ size }) => size))));
  return rows.flatMap(({ label, parts, figure }) => {
    const pieces = parts.map(({ hue, size }) => {
      const piece = swatch(hue);
      piece.style.width = percent(size / (longest || 1), 2);
      return piece;
    });
    return [
      element("span", {}, label),
      element("div", { className: "track" }, ...pieces),
      element("span", {}, figure),
    ];
  });
}

/** @param {string} text */
function snippet(text) {
  const code = element("pre", { tabIndex: 0 }, text);
  const copy = element("button", {}, "Copy");
  copy.onclick = async () => {
    getSelection()?.selectAllChildren(code);
    try {
      await navigator.clipboard.writeText(text);
      copy.textContent = "Copied";
    } catch {
      // A page served over plain HTTP may not use the clipboard.
      copy.textContent = "Selected";
    }
  };
  return element("div", { className: "snippet" }, code, copy);
}

/** @param {number[]} values */
function sum(values) {
  return values.reduce((total, value) => total + value, 0);
}

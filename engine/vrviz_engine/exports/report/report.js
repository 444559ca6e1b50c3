"use strict";
// Names only ever reach the page as text nodes. A set is an array: its size, then its names.

const PAGE = 20;
const FOLDED = 6;
const collator = new Intl.Collator("en", { numeric: true });
const whole = new Intl.NumberFormat("en");
const places = new Intl.NumberFormat("en", { minimumFractionDigits: 3, maximumFractionDigits: 3 });

function element(tag, text, properties = {}) {
  return Object.assign(document.createElement(tag), { textContent: text }, properties);
}

function figure(value, integral) {
  if (value === null) return "–";
  if (value === Infinity) return "∞";
  const size = Math.abs(value);
  if (size >= 1e9) return value.toExponential(1);
  if (integral) return whole.format(value);
  return size >= 0.01 || size === 0 ? places.format(value) : value.toPrecision(2);
}

function showSet(cell, set, words, most) {
  const [size, ...names] = set;
  // What was searched for comes first, so that folding cannot hide it.
  const found = (name) => words.some((word) => name.toLowerCase().includes(word));
  if (names.length > most) names.sort((a, b) => found(b) - found(a));
  cell.replaceChildren(...names.slice(0, most).map((name) => element("bdi", name)));
  if (names.length > most) {
    const onclick = () => showSet(cell, set, words, Infinity);
    cell.append(element("button", `+${whole.format(size - most)}`, { onclick }));
  } else if (size > names.length) {
    cell.append(element("small", `and ${whole.format(size - names.length)} not in this report`));
  }
}

function compare(a, b) {
  if (Array.isArray(a)) return a[0] - b[0] || collator.compare(a[1], b[1]);
  return typeof a === "string" ? collator.compare(a, b) : (a > b) - (a < b);
}

function fill(root, { columns, rows }) {
  const [search, count, previous, next, head, body] = [
    "input", "output", ".previous", ".next", "thead tr", "tbody",
  ].map((selector) => root.querySelector(selector));
  // JSON has no infinity.
  const conviction = columns.indexOf("conviction");
  if (conviction >= 0) for (const row of rows) row[conviction] ??= Infinity;
  const numeric = columns.map((_, c) => rows.some((row) => typeof row[c] === "number"));
  const integral = columns.map((_, c) => rows.every((row) => !(row[c] % 1)));
  const texts = new Map(rows.map((row) => [
    row, row.flat().filter((value) => typeof value === "string").join("\n").toLowerCase(),
  ]));
  let first = 0;

  function drawCell(value, c, words) {
    const cell = element("td", "", { className: numeric[c] ? "number" : columns[c] });
    if (numeric[c]) cell.textContent = figure(value, integral[c]);
    else if (Array.isArray(value)) showSet(cell, value, words, FOLDED);
    else cell.textContent = value === true ? "yes" : value || "";
    return cell;
  }

  function draw(start) {
    first = start;
    const words = search.value.toLowerCase().split(/\s+/).filter(Boolean);
    const shown = rows.filter((row) => words.every((word) => texts.get(row).includes(word)));
    const end = Math.min(first + PAGE, shown.length);
    body.replaceChildren(...shown.slice(first, end).map((row) => {
      const line = element("tr", "");
      line.append(...row.map((value, c) => drawCell(value, c, words)));
      return line;
    }));
    const [from, to, of] = [first + 1, end, shown.length].map(whole.format);
    count.value = shown.length ? `${from}–${to} of ${of}` : "Nothing matches";
    previous.disabled = first === 0;
    next.disabled = end === shown.length;
  }

  function sortBy(heading, c) {
    const falling = heading.ariaSort ? heading.ariaSort === "ascending" : numeric[c];
    for (const other of head.children) other.ariaSort = null;
    heading.ariaSort = falling ? "descending" : "ascending";
    rows.sort((a, b) => a[c] === null || b[c] === null
      ? (a[c] === null) - (b[c] === null)
      : compare(a[c], b[c]) * (falling ? -1 : 1));
    draw(0);
  }

  columns.forEach((title, c) => {
    const heading = element("th", "", { className: numeric[c] ? "number" : "", scope: "col" });
    const onclick = () => sortBy(heading, c);
    heading.append(element("button", title === "number" ? "#" : title, { onclick }));
    head.append(heading);
  });
  search.oninput = () => draw(0);
  previous.onclick = () => draw(first - PAGE);
  next.onclick = () => draw(first + PAGE);
  draw(0);
}

for (const [title, table] of Object.entries(JSON.parse(document.getElementById("tables").text))) {
  if (table.rows.length) fill(document.querySelector(`#${title} .table`), table);
}

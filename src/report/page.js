// A click on a column's heading sorts its table, and another reverses the order.
const keys = {
  Int: BigInt,
  Float: (text) => (text === "NaN" ? Infinity : Number(text)),
  // A time beyond the calendar is written in microseconds.
  Time: (text) => (text.endsWith("Z") ? Date.parse(text) : text / 1000),
};
const collator = new Intl.Collator("en", { numeric: true });

document.addEventListener("click", ({ target }) => {
  const heading = target.closest("th");
  if (!heading) return;
  const isAscending = heading.ariaSort !== "ascending";
  for (const other of heading.parentNode.cells) other.ariaSort = null;
  heading.ariaSort = isAscending ? "ascending" : "descending";

  const key = keys[heading.className];
  const compare = key ? (left, right) => (left > right) - (left < right) : collator.compare;
  const body = heading.closest("table").tBodies[0];
  const rows = [...body.rows].map((row) => [(key ?? String)(row.cells[heading.cellIndex].textContent), row]);
  rows.sort(([left], [right]) => (isAscending ? compare(left, right) : compare(right, left)));
  body.replaceChildren(...rows.map(([, row]) => row));
});

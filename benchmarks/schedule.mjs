// Reads the programs of a schedule as a chart and as a table. Prints the median time in ms of a new rate of interest
// for each, and then for the same schedule as a spreadsheet.

import assert from "node:assert/strict";
import { json } from "node:stream/consumers";
import { HyperFormula } from "hyperformula";
import { interpreterOf } from "../dsh_lsp/client/interpreter/index.js";

const TODAY = "2027-03-12";
const MOVES = 240;

const [chart, table] = (await json(process.stdin)).map((program) => {
  const interpreter = interpreterOf(program);
  return (rate) => interpreter.view(interpreter.start(TODAY).set("rate", rate), TODAY).nodes.at(-1);
});

// The first row holds the monthly rate, the payment, the loan and the slider. Each other row is a month.
const months = Array.from({ length: 360 }, (_, index) => index + 1);
const cells = months.map((above) => [`=C${above}*$A$1`, `=$B$1-A${above + 1}`, `=C${above}-B${above + 1}`]);
const workbook = HyperFormula.buildFromArray([["=D1/1200", "=-PMT(A1,360,C1)", 300_000, 1], ...cells], {
  licenseKey: "gpl-v3",
});
const sheet = (rate) => workbook.setCellContents({ sheet: 0, row: 0, col: 3 }, rate);

const works = [chart, table, sheet];
const times = works.map(() => []);
for (let move = 1; move <= MOVES; move++) {
  works.forEach((work, index) => {
    const began = performance.now();
    work(move / 20);
    times[index].push(performance.now() - began);
  });
}

const halfway = workbook.getCellValue({ sheet: 0, row: 180, col: 2 });
assert.equal(chart(MOVES / 20).series[2].values[179].toFixed(2), halfway.toFixed(2));
assert.equal(
  table(MOVES / 20)
    .rows[179][3].join("")
    .replace(/[$,]/g, ""),
  halfway.toFixed(2),
);
console.log(JSON.stringify(times.map((each) => each.sort((a, b) => a - b)[MOVES / 2])));

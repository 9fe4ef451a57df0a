// Runs programs on the browser's interpreter, in Node. It reads `[{program, states}]`, and writes what each state gives.
// A state holds the values that differ from the start.

import { json } from "node:stream/consumers";
import { blocks, fieldsOf, submittedMessage } from "../../dsh_lsp/client/form/submission.js";
import { interpreterOf } from "../../dsh_lsp/client/interpreter/index.js";

const { today, runs } = await json(process.stdin);
const results = runs.map(({ program, states }) => {
  const interpreter = interpreterOf(program);
  return states.map((changes) => {
    const state = new Map([...interpreter.start(today), ...Object.entries(changes)]);
    const view = interpreter.view(state, today);
    const fields = view.ask ? fieldsOf(view.nodes, interpreter.isPlain) : [];
    const blocked = fields.filter(({ control }) => blocks(control, interpreter.isPlain)).map(({ key }) => key);
    const message = view.ask ? submittedMessage(view, fields, " A note. ") : null;
    return { state: Object.fromEntries(state), view, steps: interpreter.steps, blocked, message };
  });
});
console.log(JSON.stringify(results));

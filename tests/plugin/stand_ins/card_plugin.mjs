// A stand-in for the card plugin, which is on no registry. It shares no code with dsh-lsp, knows only the kinds that
// these tests use, and like the real one compiles from the arguments and stops at the first error.
//
// A call with `store` has that stored as its program, so that a test can make one that is damaged or too new.

export const name = "intelligent-ui";
export const inject = ["tools", "systemPrompt"];

const fail = (path, message) => {
  throw new Error(`intelligent-ui: ${path}: ${message}`);
};

const LEVELS = [["||"], ["&&"], ["==", "!="], ["<", "<=", ">", ">="], ["+", "-"], ["*", "/", "%"]];
const TOKEN = /\d+\.?\d*|\.\d+|[A-Za-z_]\w*|'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*"|[=!<>]=|&&|\|\||\S/g;

function expression(text, path, ids) {
  if (text.length > 1024) fail(path, "expression is too long");
  const tokens = text.match(TOKEN) ?? [];
  const take = (...wanted) => wanted.includes(tokens[0]) && tokens.shift();
  const expect = (token) => take(token) || fail(path, `expected ${token}`);
  function operand() {
    const token = tokens.shift() ?? "";
    if (token === "-" || token === "!") return { t: "un", op: token, a: operand() };
    if (token === "(") return [conditional(), expect(")")][0];
    if (token === "true" || token === "false") return { t: "lit", v: token === "true" };
    if (/^\.?\d/.test(token)) return { t: "lit", v: Number(token) };
    if (/^['"]./.test(token)) return { t: "lit", v: token.slice(1, -1).replace(/\\(.)/g, "$1") };
    return ids.includes(token) ? { t: "ref", name: token } : fail(path, `unknown name ${token}`);
  }
  function binary(level) {
    if (level === LEVELS.length) return operand();
    let a = binary(level + 1);
    for (let op; (op = take(...LEVELS[level])); ) {
      const b = binary(level + 1);
      a = op === "&&" ? { t: "and", a, b } : op === "||" ? { t: "or", a, b } : { t: "bin", op, a, b };
    }
    return a;
  }
  function conditional() {
    const c = binary(0);
    return take("?") ? { t: "cond", c, a: conditional(), b: expect(":") && conditional() } : c;
  }
  const tree = conditional();
  return tokens.length ? fail(path, `unexpected ${tokens[0]}`) : tree;
}

const typed = (type) => (value, path) => (typeof value === type ? value : fail(path, `must be a ${type}`));
const plain = typed("string");
const number = typed("number");

const listOf = (item) => (value, path, card) =>
  Array.isArray(value) ? value.map((each, i) => item(each, `${path}[${i}]`, card)) : fail(path, "must be an array");

function rich(value, path, { ids }) {
  const pieces = plain(value, path).split(/\{=([^}]*)\}/);
  const parts = pieces.map((v, i) => (i % 2 ? { k: "expr", e: expression(v.trim(), path, ids) } : { k: "lit", v }));
  return { parts: parts.filter((part) => part.v !== "" || !value) };
}

function image(value, path, { config }) {
  const hosts = (config.imageHosts ?? []).map((host) => host.trim().toLowerCase());
  return !hosts.length || hosts.includes(new URL(value).hostname) ? value : fail(path, "host is not allowed");
}

/** A key that ends in `?` is optional. */
const record = (fields) => (value, path, card) => {
  const known = Object.keys(fields).map((key) => key.replace("?", ""));
  for (const key of Object.keys(value ?? {})) if (!known.includes(key)) fail(`${path}.${key}`, "unknown field");
  const given = Object.entries(fields).map(([key, check], i) => [known[i], check, !key.endsWith("?")]);
  const wanted = given.filter(([key, , isRequired]) => isRequired || value?.[key] !== undefined);
  return Object.fromEntries(wanted.map(([key, check]) => [key, check(value?.[key], `${path}.${key}`, card)]));
};

const KINDS = {
  text: { text: rich },
  codeblock: { code: plain },
  stat: { label: rich, value: rich, "hint?": rich },
  table: { columns: listOf(plain), rows: listOf(listOf(rich)) },
  image: { src: image },
  slider: { id: plain, label: rich, min: number, max: number, "step?": number, "initial?": number },
};

function node(value, path, card) {
  const fields = KINDS[value?.kind] ?? fail(`${path}.kind`, "unknown kind");
  const compiled = record({ kind: plain, ...fields })(value, path, card);
  return value.kind === "slider" ? { step: 1, initial: value.min, ...compiled } : compiled;
}

function compile(args, isAsk, config) {
  if ("spec" in args === "source" in args) fail("arguments", "give spec or source");
  let spec = args.spec;
  try {
    spec ??= JSON.parse(args.source);
  } catch {
    fail("source", "not JSON");
  }
  const ids = Array.isArray(spec?.controls) ? spec.controls.map((control) => control?.id) : [];
  const { title, controls } = record({ title: plain, controls: listOf(node) })(spec, "spec", { ids, config });
  const program = { v: 7, kind: isAsk ? "ask" : "deliver", title, nodes: controls };
  if (!isAsk) return program;
  const submit = { label: "提交", allowNote: true, noteLabel: "备注" };
  return { ...program, ask: record({ prompt: plain })(args.ask, "ask"), submit };
}

export function apply(ctx, config = {}) {
  ctx.systemPrompt.section({ name, order: 2400, text: "Draw cards with render_ui, and then stop." });
  for (const tool of ["render_ui", "ask_with_ui"]) {
    const program = (args) => args.store ?? compile(args, tool === "ask_with_ui", config);
    ctx.tools.register({
      name: tool,
      description: "Draws a card.",
      parameters: { type: "object", properties: { spec: { type: "object" }, source: { type: "string" } } },
      isConcurrencySafe: () => true,
      execute: async (args) => ({ title: program(args).title }),
      output: {
        schema: { type: "object" },
        render: (args) => [{ type: "text", text: `Drew "${program(args).title}".` }],
        presentationMeta: program,
      },
    });
  }
}

# Each hook runs once over all files: a long run spreads itself over the cores.
- id: dsh-lsp
  name: dsh-lsp check
  description: Report every mistake in DeepSeek Harness cards.
  entry: dsh-lsp check --force-exclude --with-users
  language: python
  files: (?i)\.dshx?\.jsonl?$
  require_serial: true

- id: dsh-lsp-fix
  name: dsh-lsp check --fix
  description: Apply the safe fixes to DeepSeek Harness cards, and report what is left.
  entry: dsh-lsp check --force-exclude --with-users --fix
  language: python
  files: (?i)\.dshx?\.jsonl?$
  require_serial: true

- id: dsh-lsp-format
  name: dsh-lsp format
  description: Lay out DeepSeek Harness cards.
  entry: dsh-lsp format --force-exclude
  language: python
  files: (?i)\.dshx?\.json$
  require_serial: true

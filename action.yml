name: dsh-lsp
description: Check DeepSeek Harness cards, and show the findings on the lines of a pull request.

inputs:
  paths:
    description: Files, folders or wildcards, one to a line.
    default: .
  strict:
    description: Fail on warnings too (true or false).
    default: "false"
  args:
    description: More flags for `dsh-lsp check`, separated by blanks.
    default: ""
  sarif-file:
    description: Also write the findings to this file as SARIF.
    default: ""
  working-directory:
    description: The folder that the paths start from.
    default: .
  python-version:
    description: The Python that runs dsh-lsp, 3.11 or later. The job's own Python is left as it is.
    default: "3.12"

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: ${{ inputs.python-version }}
        update-environment: false

    - id: install
      name: Install dsh-lsp
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # With update-environment off, nothing tells this Python where its libpython is. It looks only in
        # /opt/hostedtoolcache, which is wrong in a container and on most self-hosted runners.
        [[ "$RUNNER_OS" != Linux ]] || export LD_LIBRARY_PATH="${PYTHON%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        venv="$RUNNER_TEMP/dsh-lsp"
        "$PYTHON" -m venv --without-pip "$venv" # Giving it a pip of its own would take longer than the rest.
        scripts="$venv/bin"
        [[ "$RUNNER_OS" != Windows ]] || scripts="$venv/Scripts"
        "$PYTHON" -m pip --python "$venv" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "scripts=$scripts" >> "$GITHUB_OUTPUT"

    # The inputs come in as variables, so that the shell never reads them as code.
    - name: Check
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      env:
        SCRIPTS: ${{ steps.install.outputs.scripts }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_STRICT: ${{ inputs.strict }}
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
        PYTHONUTF8: "1"
      run: |
        if [[ "${RUNNER_OS:-}" == Linux ]]; then
          python="$(readlink -f "$SCRIPTS/python")"
          export LD_LIBRARY_PATH="${python%/bin/*}/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}"
        fi
        set -o noglob
        words=()
        for word in $INPUT_ARGS; do words+=("$word"); done
        case "$INPUT_STRICT" in
          true) words+=(--strict) ;;
          false) ;;
          *) echo "::error::The input strict must be true or false."; exit 2 ;;
        esac
        words+=(--)
        while read -r path; do
          [[ -z "$path" ]] || words+=("$path")
        done <<< "$INPUT_PATHS"
        if [[ -n "$INPUT_SARIF_FILE" ]]; then
          mkdir -p -- "$(dirname -- "$INPUT_SARIF_FILE")"
          # Whatever goes wrong here goes wrong below too, where it is shown and decides the status.
          "$SCRIPTS/dsh-lsp" check --format sarif "${words[@]}" > "$INPUT_SARIF_FILE" 2> /dev/null || true
          [[ -s "$INPUT_SARIF_FILE" ]] || rm -- "$INPUT_SARIF_FILE" # The flags were refused.
        fi
        "$SCRIPTS/dsh-lsp" check --format github "${words[@]}"

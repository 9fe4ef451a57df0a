-- dsh-lsp for Neovim 0.12 or later. Copy this file into ~/.config/nvim/plugin/, and have `dsh-lsp` on PATH.

-- A dotted file type keeps JSON's colours and indentation, but not a JSON server, which would repeat our findings.
vim.filetype.add({ pattern = { [".*%.dshx?%.json"] = "json.dsh" } })
-- Fences with these tags look like `json` ones.
vim.treesitter.language.register("json", { "dsh", "dshx" })

-- A command acts on the card at the cursor.
local function add_command(client, buffer, name, description, command, options)
  vim.api.nvim_buf_create_user_command(buffer, name, function()
    local position = vim.lsp.util.make_position_params(0, client.offset_encoding).position
    local arguments = { vim.uri_from_bufnr(buffer), vim.tbl_extend("force", options, { position = position }) }
    client:exec_cmd({ title = description, command = command, arguments = arguments }, { bufnr = buffer })
  end, { desc = description })
end

local function holds_cards(buffer)
  return vim.bo[buffer].filetype == "json.dsh" or #vim.fn.matchbufline(buffer, [[\v(```|\~\~\~)dshx?>]], 1, "$") > 0
end

-- When settings change or a warning is silenced, Neovim's own handler renews only the findings of closed files.
local function renew_findings(_, _, context)
  local client = assert(vim.lsp.get_client_by_id(context.client_id))
  local identifier = client.server_capabilities.diagnosticProvider.identifier
  for buffer in pairs(client.attached_buffers) do
    local params = { textDocument = vim.lsp.util.make_text_document_params(buffer), identifier = identifier }
    client:request("textDocument/diagnostic", params, nil, buffer)
  end
  return vim.NIL
end

vim.lsp.config("dsh-lsp", {
  cmd = { "dsh-lsp", "server" },
  -- The server is silent about JSON and Markdown that hold no card.
  filetypes = { "json.dsh", "json", "jsonl", "markdown", "markdown.mdx", "mdx" },
  root_markers = { { "dsh-lsp.toml", "pyproject.toml" }, ".git" },
  -- These override dsh-lsp.toml. For example: { ["compile-on-save"] = true }
  settings = { ["dsh-lsp"] = vim.empty_dict() },
  handlers = { ["workspace/diagnostic/refresh"] = renew_findings },
  on_attach = function(client, buffer)
    add_command(client, buffer, "DshCompile", "Write the card's program", "dsh-lsp.compile", { write = true })
    add_command(client, buffer, "DshPreview", "Open the card in a browser", "dsh-lsp.preview", {})
    if holds_cards(buffer) then
      vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
      vim.lsp.codelens.enable(true, { bufnr = buffer })
      -- Remove these two lines if a plugin does your completion. A snippet expands only when taken from the menu.
      vim.bo[buffer].completeopt = "menuone,noinsert,popup"
      vim.lsp.completion.enable(true, client.id, buffer)
    end
  end,
})

vim.lsp.enable("dsh-lsp")

-- dsh-lsp for Neovim 0.12 or later. Copy this file into ~/.config/nvim/plugin/, and have `dsh-lsp` on PATH.

-- A dotted file type keeps JSON's colours and indentation, but not a JSON server, which would repeat our findings.
vim.filetype.add({ pattern = { [".*%.dsh%.json"] = "json.dsh" } })

local function add_command(client, buffer, name, description, command, options)
  vim.api.nvim_buf_create_user_command(buffer, name, function()
    local arguments = { vim.uri_from_bufnr(buffer), options }
    client:exec_cmd({ title = description, command = command, arguments = arguments }, { bufnr = buffer })
  end, { desc = description })
end

vim.lsp.config("dsh-lsp", {
  cmd = { "dsh-lsp", "server" },
  -- The server is silent about JSON and Markdown that hold no card.
  filetypes = { "json.dsh", "json", "jsonl", "markdown" },
  root_markers = { { "dsh-lsp.toml", "pyproject.toml" }, ".git" },
  -- These override dsh-lsp.toml. For example: { ["compile-on-save"] = true }
  settings = { ["dsh-lsp"] = vim.empty_dict() },
  on_attach = function(client, buffer)
    add_command(client, buffer, "DshCompile", "Write the card's program", "dsh-lsp.compile", { write = true })
    add_command(client, buffer, "DshPreview", "Open the card in a browser", "dsh-lsp.preview")
    if vim.bo[buffer].filetype == "json.dsh" then
      vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
      vim.lsp.codelens.enable(true, { bufnr = buffer })
      -- Remove these two lines if a plugin does your completion. A snippet expands only when taken from the menu.
      vim.bo[buffer].completeopt = "menuone,noinsert,popup"
      vim.lsp.completion.enable(true, client.id, buffer)
    end
  end,
})

vim.lsp.enable("dsh-lsp")

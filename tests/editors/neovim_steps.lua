-- What a user does in Neovim, as functions for the tests to call.

local PATIENCE = 60000
local steps = {}

function steps.wait(condition)
  assert(vim.wait(PATIENCE, condition, 20), "gave up waiting")
end

function steps.text()
  return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true), "\n") .. "\n"
end

function steps.open(name)
  vim.cmd.edit(name)
  steps.wait(function()
    return vim.fn.exists(":DshCompile") == 2
  end)
end

function steps.go_to(text)
  assert(vim.fn.search("\\V" .. text, "cw") > 0, text .. " is not in the buffer")
end

--- Each finding's code, and the text that it marks.
function steps.findings()
  steps.wait(function()
    return #vim.diagnostic.get(0) > 0
  end)
  return vim.tbl_map(function(found)
    return { found.code, vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] }
  end, vim.diagnostic.get(0))
end

function steps.text_after(action)
  local before = steps.text()
  action()
  steps.wait(function()
    return steps.text() ~= before
  end)
  return steps.text()
end

function steps.wait_for_file(name)
  steps.wait(function()
    return vim.uv.fs_stat(name) ~= nil
  end)
end

return steps

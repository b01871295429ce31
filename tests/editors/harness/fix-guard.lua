-- Opens a route that lacks its guard, takes two of its fixes, and prints what it saw as JSON.
local config, file = unpack(arg)

local function wait_for(what, probe)
  local function is_there()
    return probe() and true or false
  end
  assert(vim.wait(60000, is_there, 50), "gave up waiting for " .. what)
  return probe()
end

local function breach()
  return vim.iter(vim.diagnostic.get(0)):find(function(finding)
    return finding.code == "breaks-convention" and finding.severity < vim.diagnostic.severity.HINT
  end)
end

local function fix(title)
  local finding = wait_for("the finding", breach)
  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return vim.startswith(action.title, title)
    end,
  })
  return finding
end

-- The user dismisses the question of trust, which none of this needs.
vim.lsp.handlers["window/showMessageRequest"] = function()
  return vim.NIL
end

dofile(config)
vim.cmd.edit(file)
local route = vim.api.nvim_get_current_buf()

local level = vim.diagnostic.severity[fix("Go to").severity]
local opened = wait_for("the guard's file", function()
  return vim.api.nvim_get_current_buf() ~= route and vim.api.nvim_buf_get_name(0)
end)

vim.api.nvim_set_current_buf(route)
fix("Wrap it in")
local found = wait_for("the lens", function()
  return breach() == nil
    and vim.iter(vim.lsp.codelens.get({ bufnr = 0 })):find(function(it)
      return it.lens.command and vim.startswith(it.lens.command.title, "wrapped in")
    end)
end)
vim.cmd("silent write")
io.stdout:write(vim.json.encode({ level = level, opened = opened, lens = found.lens.command.title }))

-- Opens a file with the shipped configuration, runs its "not in AGENTS.md" lens, and prints what
-- it saw as JSON.
local config, file, answer = unpack(arg)

local function wait_for(what, probe)
  assert(vim.wait(60000, probe, 50), "gave up waiting for " .. what)
end

local function unlisted_lens()
  for _, found in ipairs(vim.lsp.codelens.get({ bufnr = 0 })) do
    if found.lens.command and found.lens.command.title:find("not in AGENTS.md", 1, true) then
      return found.lens
    end
  end
end

local function finding_codes()
  return vim.tbl_map(function(finding)
    return finding.code
  end, vim.diagnostic.get(0))
end

-- The user: the first choice is the one that trusts. An offer made unasked is dismissed.
local has_run_lens, was_asked = false, false
vim.lsp.handlers["window/showMessageRequest"] = function(_, request)
  was_asked = has_run_lens
  return has_run_lens and answer == "trust" and request.actions[1] or vim.NIL
end

dofile(config)
vim.lsp.config("agentsmap", { init_options = { autoWrite = false } })
vim.cmd.edit(file)
wait_for("the lens and the finding", function()
  return unlisted_lens() ~= nil and #vim.diagnostic.get(0) > 0
end)

local lens = unlisted_lens()
local findings = finding_codes()

has_run_lens = true
vim.api.nvim_win_set_cursor(0, { lens.range.start.line + 1, 0 })
vim.ui.select = function(choices, _, choose)
  choose(vim.iter(choices):find(function(choice)
    return choice.lens.command.title == lens.command.title
  end))
end
vim.lsp.codelens.run()
wait_for("the question of trust", function()
  return was_asked
end)

if answer == "trust" then
  wait_for("the lens and the finding to go", function()
    return unlisted_lens() == nil and not vim.list_contains(finding_codes(), "not-in-agents-md")
  end)
else
  -- Time for a module to run, if one were going to.
  vim.wait(2000)
end
io.stdout:write(vim.json.encode({ lens = lens.command.title, findings = findings }))

-- Opens AGENTS.md with the shipped configuration, and edits it while its block changes.
local config, page = unpack(arg)

local function wait_for_text(text)
  local function is_on_screen()
    return table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, true)):find(text, 1, true) ~= nil
  end
  assert(vim.wait(60000, is_on_screen, 50), "gave up waiting for " .. text)
end

local function add_page(name)
  vim.fn.writefile(vim.split(page, "\n"), "app/routes/" .. name .. ".tsx")
end

dofile(config)
vim.lsp.config("agentsmap", { init_options = { evaluate = true } })
vim.cmd.edit("AGENTS.md")
wait_for_text("/api/health")
add_page("a1")
wait_for_text("/a1")

-- The buffer is modified, though its text is that of the file.
local saved = vim.fn.readfile("AGENTS.md")
vim.cmd("normal! ggix")
vim.cmd("normal! gg0x")
-- A script never reaches the main loop, which sends this.
vim.api.nvim_exec_autocmds("BufModifiedSet", {})
vim.wait(1000)
add_page("a2")
local function is_stale()
  return vim.iter(vim.diagnostic.get(0)):any(function(finding)
    return finding.code == "stale-manifest"
  end)
end
assert(vim.wait(60000, is_stale, 50), "gave up waiting for the block to be stale")
assert(vim.deep_equal(vim.fn.readfile("AGENTS.md"), saved), "it wrote beneath the edit")

vim.api.nvim_buf_set_lines(0, 0, 0, true, { "First." })
vim.cmd.write()
add_page("a3")
wait_for_text("/a3")

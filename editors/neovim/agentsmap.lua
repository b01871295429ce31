-- For Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/agentsmap.lua.

local function file_buffers()
  return vim.iter(vim.fn.getbufinfo({ bufloaded = 1 })):filter(function(buffer)
    return buffer.name ~= "" and vim.bo[buffer.bufnr].buftype == ""
  end)
end

-- The server writes no file that is on this list.
local function unsaved()
  return file_buffers()
    :map(function(buffer)
      return buffer.changed == 1 and vim.uri_from_bufnr(buffer.bufnr) or nil
    end)
    :totable()
end

vim.api.nvim_create_autocmd({ "BufModifiedSet", "BufWritePost", "BufUnload" }, {
  group = vim.api.nvim_create_augroup("agentsmap", {}),
  callback = vim.schedule_wrap(function()
    for _, client in ipairs(vim.lsp.get_clients({ name = "agentsmap" })) do
      client:notify("agentsmap/unsaved", { uris = unsaved() })
    end
  end),
})

-- Neovim does not watch its files, so it would neither show a new block nor save over it.
local function reload_prose()
  file_buffers():each(function(buffer)
    local is_prose = vim.bo[buffer.bufnr].filetype == "markdown"
    if is_prose and buffer.changed == 0 and vim.uv.fs_stat(buffer.name) then
      vim.cmd.checktime({ tostring(buffer.bufnr), mods = { emsg_silent = true } })
    end
  end)
end

vim.lsp.config("agentsmap", {
  cmd = { "agentsmap", "lsp" },
  filetypes = {
    "typescript",
    "typescriptreact",
    "javascript",
    "javascriptreact",
    "svelte",
    "astro",
    "vue",
    "python",
    "markdown",
    "json",
    "jsonc",
    "env",
  },
  root_markers = {
    ".agents-md.json",
    { "package.json", "pyproject.toml", "manage.py", "requirements.txt" },
    ".git",
  },
  workspace_required = true,
  init_options = {
    autoWrite = true,
    -- They would only repeat the code lenses.
    inlayHints = false,
    statusNotifications = true,
  },
  before_init = function(params)
    params.initializationOptions.unsaved = unsaved()
  end,
  handlers = { ["agentsmap/status"] = reload_prose },
  on_attach = function(_, buffer)
    if vim.lsp.codelens.enable then
      vim.lsp.codelens.enable(true, { bufnr = buffer })
      return
    end
    -- Neovim 0.11 does not refresh lenses by itself.
    local function refresh()
      vim.lsp.codelens.refresh({ bufnr = buffer })
    end
    vim.api.nvim_create_autocmd({ "BufEnter", "CursorHold", "InsertLeave" }, {
      buffer = buffer,
      callback = refresh,
    })
    refresh()
  end,
})

vim.lsp.enable("agentsmap")

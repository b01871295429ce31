-- For Neovim 0.11 or later. Copy this file to ~/.config/nvim/plugin/agentsmap.lua.

vim.lsp.config("agentsmap", {
  cmd = { "agentsmap", "lsp" },
  filetypes = {
    "typescript",
    "typescriptreact",
    "javascript",
    "javascriptreact",
    "svelte",
    "astro",
    "markdown",
    "json",
    "jsonc",
    "env",
  },
  root_markers = { ".agents-md.json", "package.json" },
  workspace_required = true,
  init_options = {
    autoWrite = true,
    -- They would only repeat the code lenses.
    inlayHints = false,
  },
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

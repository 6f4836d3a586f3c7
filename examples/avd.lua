-- :AvdVerify FILE...  asks whether the author of the files wrote the current buffer, saved or not.
-- Copy this to ~/.config/nvim/plugin/. `vim.g.avd_options = { band = "pan" }` sets options.

local channel

local function daemon()
  if not channel then
    channel = vim.fn.jobstart({ "avd", "serve", "--stdio" }, {
      rpc = true,
      on_exit = function() channel = nil end,
    })
  end
  return channel
end

vim.api.nvim_create_user_command("AvdVerify", function(command)
  local known = {}
  for _, pattern in ipairs(command.fargs) do
    local found = vim.fn.glob(pattern, true, true)
    for _, name in ipairs(#found > 0 and found or { pattern }) do
      table.insert(known, vim.fn.fnamemodify(name, ":p"))
    end
  end
  local params = vim.tbl_extend("force", vim.g.avd_options or {}, {
    known_paths = known,
    unknown = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\n"),
  })
  local ok, result = pcall(vim.rpcrequest, daemon(), "verify", params)
  if not ok then
    return vim.notify(result, vim.log.levels.ERROR)
  end
  local finding = ("%s (probability of one author: %.3f)"):format(result.verdict, result.probability)
  vim.notify(table.concat(vim.list_extend({ finding }, result.warnings), "\n"))
end, { nargs = "+", complete = "file" })

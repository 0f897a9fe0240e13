-- What the steps in neovim.test.ts are written with.

--- Waits until `get` gives something, and returns that.
local function await(what, get)
  local value
  assert(vim.wait(120000, function() value = get() return value and true end, 50), "gave up waiting for " .. what)
  return value
end

--- Opens a file, with the cursor on some text.
local function open(name, text)
  vim.cmd.edit(name)
  assert(vim.fn.search("\\V" .. text, "c") > 0, name .. " does not hold " .. text)
  await("the server", function() return vim.lsp.get_clients({ bufnr = 0, name = "structlens" })[1] end)
end

local function errors()
  return vim.diagnostic.get(nil, { severity = vim.diagnostic.severity.ERROR })
end

local function inlay_hints()
  local labels = vim.tbl_map(function(each) return each.inlay_hint.label end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
  return #labels > 0 and labels
end

--- The text of the window that `K` opens.
local function hover()
  vim.lsp.buf.hover()
  local window = await("the hover", function() return vim.b.lsp_floating_preview end)
  return table.concat(vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false), "\n")
end

--- Answers the next lists, each with the item that holds one of these texts.
local function choose(...)
  local wanted = { ... }
  vim.ui.select = function(items, options, done)
    local text = table.remove(wanted, 1)
    local item = vim.iter(items):find(function(each) return options.format_item(each):find(text, 1, true) end)
    done(assert(item, text .. " is not offered"))
  end
end

--- Prints what the steps return as JSON, and quits.
local function run(steps)
  vim.schedule(function()
    local ok, result = pcall(steps)
    if ok then io.stdout:write(vim.json.encode(result)) else io.stderr:write(tostring(result)) end
    vim.cmd(ok and "qall!" or "cquit")
  end)
end

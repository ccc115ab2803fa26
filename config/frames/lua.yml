# Lua and LuaJIT.

machinery:
  functions:
    # These raise or catch an error for their caller.
    - ["^error", "^assert", "^pcall", "^xpcall", "^traceback", "^debug.traceback"]
  files:
    # Assertions fail for the test that called them: luassert's, and those that Neovim's plugins test with.
    - ["luassert/*", "test/functional/ui/screen.lua", "test/testutil.lua"]
    # LÖVE's own scripts, which run the game and its error handler.
    - '^[love "*'

standard:
  files:
    # Functions written in C: Lua's own and its host's.
    - ["^[C]", "^[builtin*"]
    # Neovim's table and string helpers and `vim.validate`, which fail on what their caller passed.
    - ["vim/shared.lua", "vim/_core/shared.lua"]

generic:
  messages:
    # Something is not installed; the same line ends unrelated reports.
    - "module '*' not found"
    # The machine ran out, or the user stopped it.
    - ["not enough memory", "Keyboard interrupt", "interrupted!"]
  alone:
    # Stock messages say what went wrong, and nothing of where.
    - ["a nil value", "stack overflow", "assertion failed!"]

raising:
  # The machinery above only passes a failure on, so a stack of nothing else does not name a crash.
  - "^*"

# Ruby. `modules` holds `standard` for a file under Ruby's own lib/ruby/N.N.N/.

machinery:
  files:
    # `require`, and the gems that wrap it.
    - ["kernel_require.rb*", "bundled_gems.rb", "zeitwerk/kernel.rb", "zeitwerk/core_ext/kernel.rb"]
    # Assertions fail for the test that called them.
    - ["lib/rspec/expectations/*", "lib/rspec/support.rb", "minitest/assertions.rb"]

standard:
  files:
    # Core methods that are written in Ruby.
    - "^<internal:*"
  modules:
    - "^standard"

generic:
  messages:
    # Something is not installed; the same line ends unrelated reports.
    - ["cannot load such file", "GemNotFound", "Gem::MissingSpecError"]
    # The network or the machine's set-up, not the program.
    - ["ECONNREFUSED", "ECONNRESET", "EADDRINUSE", "EACCES", "ENOSPC", "EPIPE", "NoMemoryError", "Interrupt"]
  alone:
    # Stock messages say what went wrong, and nothing of where.
    - ["for nil", "stack level too deep", "wrong number of arguments", "no implicit conversion"]

raising:
  # The machinery above only passes a failure on, so a stack of nothing else does not name a crash.
  - "^*"

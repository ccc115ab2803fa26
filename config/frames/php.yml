# PHP. `modules` holds `[internal]` for a function that is part of the interpreter.

machinery:
  functions:
    # Handlers that turn a warning into an exception.
    - ["HandleExceptions->*", "ErrorHandler::handle*", "ErrorHandler->handle*", "^trigger_error"]
    # An exception that a shutdown handler builds for a fatal error.
    - "*Exception->__construct"
    # These only pass a call on.
    - ["^call_user_func", "^call_user_func_array"]
    # Assertions fail for the test that called them.
    - ['^PHPUnit\Framework\Assert::*', '^PHPUnit\Framework\Constraint\*', '^Webmozart\Assert\*']

standard:
  functions:
    # Classes that come with PHP.
    - ["^PDO->*", "^PDOStatement->*", "^mysqli->*", "^mysqli_stmt->*", "^DateTime->*", "^Reflection*"]
  modules:
    - "^[internal]"

generic:
  messages:
    # A limit ran out; whichever code ran last is blamed.
    - ["Allowed memory size", "Maximum execution time", "No space left on device"]
    # The machine's set-up, not the program.
    - ["Connection refused", "Access denied for user", "Permission denied", "Failed opening required"]
  alone:
    # Stock messages say what went wrong, and nothing of where.
    - ["on null", "Undefined array key", "Undefined index", "Division by zero"]

raising:
  # The machinery above only passes a failure on, so a stack of nothing else does not name a crash.
  - "^*"

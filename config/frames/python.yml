# Python. `modules` are standard-library paths: the part of a file's path after lib/python3.N/, if it is in no package folder.

machinery:
  files:
    # The import system and `python -m` only pass control on.
    - ["<frozen importlib*", "<frozen runpy>", "<frozen zipimport>", "importlib/_bootstrap*.py"]
    # Test runners call every test, and assertions fail for their caller.
    - ["_pytest/*", "pluggy/*", "unittest/case.py"]
    # Shells and debuggers run the user's code.
    - ["IPython/core/interactiveshell.py", "pydevd*.py", "PyInstaller/loader/*"]
  functions:
    # Helpers that raise an exception again for their caller.
    - ["^reraise", "^raise_from", "^raise_with_traceback", "^_reraise", "^_call_with_frames_removed"]
  modules:
    - ["^runpy.py", "^importlib/__init__.py"]

standard:
  modules:
    - "^*"
  files:
    # Standard modules built into the interpreter.
    - "<frozen *"

generic:
  messages:
    # Something is not installed; the same line ends unrelated reports.
    - ["ModuleNotFoundError", "No module named", "DLL load failed", "cannot open shared object file"]
    - ["PackageNotFoundError", "DistributionNotFound"]
    # The user stopped it, or another program failed and said why elsewhere.
    - ["KeyboardInterrupt", "CalledProcessError", "SystemExit", "BrokenPipeError"]
    - ["failed with exit status", "failed with exit code", "InstallationSubprocessError"]
    # The machine's state, not the program.
    - ["MemoryError", "No space left on device", "Too many open files", "Address already in use", "CUDA out of memory"]
    - ["Connection refused", "CERTIFICATE_VERIFY_FAILED", "Name or service not known", "name resolution"]
  alone:
    # Stock messages say what went wrong, and nothing of where.
    - ["'NoneType' object", "index out of range", "KeyError", "AssertionError", "division by zero", "RecursionError"]
    - ["FileNotFoundError", "PermissionError", "UnicodeDecodeError", "UnicodeEncodeError", "Segmentation fault"]
    - ["values to unpack", "Expecting value"]

follow_on:
  # The parent of a process that has just printed its own traceback.
  - ["CalledProcessError", "InstallationSubprocessError"]

relays:
  # A bridge raises these for a failure in Rust or on a JVM, whose own trace says where.
  - ["PanicException", "Py4JJavaError"]

raising:
  # The machinery above only passes a failure on, so a stack of nothing else does not name a crash.
  - "^*"

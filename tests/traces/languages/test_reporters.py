"""The forms that error reporters, consoles and loggers give a trace."""

import pytest

from tests.traces.languages.samples import crash_in

# The text, then its language, its message, and its telling stack as (function, file).
FORMS = {
    "pretty-error": (
        "TypeError: no cart\n  \n  - cart.js:4 Cart.total\n    [shop]/lib/cart.js:4:12\n  \n  - main.js:9 \n"
        "    [shop]/main.js:9:1",
        ("javascript", "no cart", [("Cart.total", "[shop]/lib/cart.js"), (None, "[shop]/main.js")]),
    ),
    "Rollbar": (
        'TypeError: no cart\n  File "https://shop.example/cart.js", line 4, in [anonymous]\n'
        '  File "https://shop.example/cart.js", line 9, in total',
        ("javascript", "no cart", [(None, "https://shop.example/cart.js"), ("total", "https://shop.example/cart.js")]),
    ),
    "Chrome's console, glued": (
        "Uncaught TypeError: Cannot read property 'id' of nulltotal @ cart.js:4main @ shop.js:9",
        ("javascript", "Cannot read property 'id' of null", [("total", "cart.js"), ("main", "shop.js")]),
    ),
    "two V8 frames on a line": (
        "Error: no cart\n    at total (/srv/cart.js:4:1)    at main (/srv/shop.js:9:1)",
        ("javascript", "no cart", [("total", "/srv/cart.js"), ("main", "/srv/shop.js")]),
    ),
    "Node's place of the throw, and no frame": (
        "/srv/cart.js:4\n  cart.total()\n       ^\n\nTypeError: cart.total is not a function",
        ("javascript", "cart.total is not a function", [(None, "/srv/cart.js")]),
    ),
    "a V8 frame with its place on the next line": (
        "TypeError: no cart\nat total\n(C:\\shop\\cart.js:4:1)\nat main (shop.js:9:1)",
        ("javascript", "no cart", [("total", "C:\\shop\\cart.js"), ("main", "shop.js")]),
    ),
    "a Rust panic printed over a progress bar": (
        "thread 'main' panicked at src/cart.rs:4:5:7/9]\nno cart",
        ("rust", "no cart", [(None, "src/cart.rs")]),
    ),
    "Rust's inlined frames": (
        "thread 'main' panicked at 'no cart', src/cart.rs:4:5\nstack backtrace:\n   0: shop::total\n"
        "             at src/cart.rs:4\n      shop::main\n             at src/main.rs:9",
        ("rust", "no cart", [("shop::total", "src/cart.rs"), ("shop::main", "src/main.rs")]),
    ),
    "a Rust message that speaks of a panic": (
        "thread 'main' panicked at src/cart.rs:4:5:\nthe pricing task panicked",
        ("rust", "the pricing task panicked", [(None, "src/cart.rs")]),
    ),
    "an error that Node threw with no stack": (
        "/srv/cart.js:4\n  throw error;\n  ^\n\nError: ENOENT: no cart",
        ("javascript", "ENOENT: no cart", [(None, "/srv/cart.js")]),
    ),
    "a Go stack that starts on its log entry's line": (
        "2015/01/02 03:04:05 PANIC: no cart /src/cart.go:4 (0x4d1b6)\n/src/main.go:9 (0x4d2c7)",
        ("go", "no cart", [(None, "/src/cart.go"), (None, "/src/main.go")]),
    ),
    "better-panic": (
        "The application panicked (crashed).\n  no cart\nin src/cart.rs:4\nthread: main",
        ("rust", "no cart", [(None, "src/cart.rs")]),
    ),
    "miette": (
        "Error:   × Main thread panicked.\n  ├─▶ at src/cart.rs:4:5\n  ╰─▶ no cart\n  help: set the variable",
        ("rust", "no cart", [(None, "src/cart.rs")]),
    ),
    "a Go panic in italics": (
        "_panic: no cart\n\ngoroutine 1 [running]:\nmain.main()\n\t/src/main.go:9 +0x1d_",
        ("go", "no cart", [("main.main", "/src/main.go")]),
    ),
    "an old Go closure in a pager": (
        "panic: no cart\n\ngoroutine 1 [running]:\nmain.func<C2><B7>001()\n\t/src/main.go:9 +0x1d",
        ("go", "no cart", [("main.func·001", "/src/main.go")]),
    ),
    "a .NET class in lower case": (
        "Unhandled Exception: System.FormatException: no cart\n   at shop.main()",
        ("dotnet", "no cart", [("shop.main", None)]),
    ),
    "Errbit": (
        "KeyError: no cart\napp/cart.rb:4→ total\napp/shop.rb:9→ block in show",
        ("ruby", "no cart", [("total", "app/cart.rb"), ("block in show", "app/shop.rb")]),
    ),
    "exception_notification": (
        "A KeyError occurred in carts#show:\n\n  no cart\n  app/cart.rb:4:in `total'",
        ("ruby", "no cart", [("total", "app/cart.rb")]),
    ),
    "Ruby's report after a few words": (
        "It says: app/cart.rb:4:in `total': no cart (KeyError)",
        ("ruby", "no cart", [("total", "app/cart.rb")]),
    ),
    "Ruby's countdown, cut off": (
        "Traceback (most recent call last):\n\t9: from shop.rb:9:in `<main>'\n\t8: from cart.rb:4:in `total'",
        ("ruby", None, [("total", "cart.rb"), ("<main>", "shop.rb")]),
    ),
    "PHP on one line, with its folders hidden": (
        "Fatal error: Uncaught Error: no cart in [...]/shop/Cart.php:4 Stack trace: "
        "#0 [...]/shop/index.php(9): Cart->total() #1 {main} thrown in [...]/shop/Cart.php on line 4",
        ("php", "no cart", [("Cart->total", "[...]/shop/Cart.php"), ("{main}", "[...]/shop/index.php")]),
    ),
    "a Rust panic that a hook logged": (
        "ERROR: no cart\n\nstack backtrace:\n   0: shop::cart::total\n   1: shop::main",
        ("rust", "no cart", [("shop::cart::total", None), ("shop::main", None)]),
    ),
    "log-panics": (
        "thread 'main' panicked at 'no cart': src/cart.rs:4",
        ("rust", "no cart", [(None, "src/cart.rs")]),
    ),
    "Garry's Mod": (
        "[ERROR] lua/cart.lua:4: no cart\n  1. total - lua/cart.lua:4\n   2. unknown - lua/shop.lua:9",
        ("lua", "no cart", [("total", "lua/cart.lua"), (None, "lua/shop.lua")]),
    ),
    "Lambda's log, with the exception first": (
        '[ERROR] LookupError: no cart\nTraceback (most recent call last):\n  File "cart.py", line 4, in total',
        ("python", "no cart", [("total", "cart.py")]),
    ),
    "a PyTorch worker's exception": (
        'Traceback (most recent call last):\n  File "shop.py", line 9, in main\nLookupError: Caught in a worker.\n'
        'Original Traceback (most recent call last):\n  File "cart.py", line 4, in total\nLookupError: no cart',
        ("python", "no cart", [("total", "cart.py")]),
    ),
    "underscores that Markdown took for emphasis": (
        'Traceback (most recent call last):\n  File "cart.py", line 4, in **init**\nLookupError: no cart',
        ("python", "no cart", [("__init__", "cart.py")]),
    ),
    "a Cython module's start, in IPython": (
        "LookupError      Traceback (most recent call last)\nshop/cart.pyx in init shop.cart()\n\nLookupError: no cart",
        ("python", "no cart", [("shop.cart", "shop/cart.pyx")]),
    ),
    "a JVM message that runs on into its cause": (
        "java.lang.RuntimeException: Unable to start\ncom.example.Shop@7f with Intent { }:\n"
        "java.lang.IllegalStateException: no cart",
        ("jvm", "no cart", []),
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_reporters_form_is_read(form):
    text, expected = FORMS[form]
    crash = crash_in(text)
    frames = [(frame.function, frame.file) for frame in crash.stacks[0].frames]
    assert (crash.language, crash.message, frames) == expected

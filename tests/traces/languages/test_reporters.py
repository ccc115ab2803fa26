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

"""Traces that a handler, an error page or a log laid out in its own way."""

import pytest

from tests.traces.languages.samples import crash_in, crashes_in, functions

TOTAL = "example.com/shop.Total"
GO_FRAMES = f"{TOTAL}(0x1)\n\t/src/cart.go:4 +0x1d\nmain.main()\n\t/src/main.go:9 +0x2b"
RECOVERED = (
    "goroutine 1 [running]:\nruntime/debug.Stack()\n\t/go/src/runtime/debug/stack.go:24 +0x5e\n"
    f"panic({{0x1, 0x2}})\n\t/go/src/runtime/panic.go:785 +0x132\n{GO_FRAMES}"
)
PYTHON_FRAMES = '  File "shop/main.py", line 9, in main\n    total()\n  File "shop/cart.py", line 4, in total'
V8_FRAMES = "    at total (/srv/cart.js:4:12)\n    at main (/srv/main.js:9:1)"
RUBY_FRAMES = "/srv/cart.rb:4:in 'total'\n/srv/main.rb:9:in 'main'"
PHP_FRAMES = "#0 /srv/main.php(9): total()\n#1 /srv/index.php(2): main()\n#2 {main}"
GLIBC_FRAMES = "./shop(total+0x1d)[0x55d0c0de0001]\n./shop(main+0x2b)[0x55d0c0de0002]"
RUST_FRAMES = "0x55d0c0de0001 - core::panicking::panic_fmt", "0x55d0c0de0002 - shop::total"

# A layout, and the language, type, message and culprit that it shows.
LAYOUTS = {
    "Go, the value under the word": (
        f"panic: \nno cart\nat all\n\ngoroutine 1 [running]:\n{GO_FRAMES}",
        ("go", "panic", "no cart\nat all", TOTAL),
    ),
    "Go, the value among a handler's remarks": (
        f"Recovered from panic:\n\nruntime error: no cart\n\nCleaning up\n\n{RECOVERED}",
        ("go", "panic", "runtime error: no cart", TOTAL),
    ),
    "Go, the bare value above a recovered stack": (f"no cart\n{RECOVERED}", ("go", "panic", "no cart", TOTAL)),
    "Bubble Tea": (f"Caught panic:\n\nno cart\n\nCleaning up\n\n{RECOVERED}", ("go", "panic", "no cart", TOTAL)),
    ".NET, an inner exception and no frames": (
        "Unhandled exception. Shop.ClosedException:\nShop: 7\n ---> System.IO.IOException: no cart",
        ("dotnet", "System.IO.IOException", "no cart", None),
    ),
    "World of Warcraft": (
        'cart.lua:4: no cart\n[string "=[C]"]: in function `sum\'\n[string "@cart.lua"]:4: in function `total\'',
        ("lua", "error", "no cart", "total"),
    ),
    "Ginkgo": (
        f"Test Panicked\nno cart\n/go/src/runtime/panic.go:785\n\nFull Stack Trace\n{GO_FRAMES}",
        ("go", "panic", "no cart", TOTAL),
    ),
    "Delve": (
        f"0  0x000000000043a1c4 in runtime.raise\n   at /go/src/runtime/sys.s:1\n1  0x000000000043a1c5 in {TOTAL}\n"
        "   at ./cart.go:4",
        ("go", None, None, TOTAL),
    ),
    "Python, the exception first": (f"KeyError: no cart\n{PYTHON_FRAMES}", ("python", "KeyError", "no cart", "total")),
    "Streamlit": (f"KeyError: no cart\nTraceback:\n{PYTHON_FRAMES}", ("python", "KeyError", "no cart", "total")),
    "Azure Functions": (
        f"Exception: KeyError: no cart Stack:\n{PYTHON_FRAMES}",
        ("python", "KeyError", "no cart", "total"),
    ),
    "Poetry": (
        "  1  ~/shop/main.py:9 in main\n    → 9│ total()\n\n  KeyError\n\n  no cart\n\n  at ~/shop/cart.py:4 in total",
        ("python", "KeyError", "no cart", "total"),
    ),
    "Python, copied from a rendered page": (
        f"{PYTHON_FRAMES}\nTypeError: Cart.**init**() needs ‘tax’",
        ("python", "TypeError", "Cart.__init__() needs 'tax'", "total"),
    ),
    "Bun": (f"error: no cart\n{V8_FRAMES}", ("javascript", None, "no cart", "total")),
    "JavaScript under a line that tells of no failure": (
        f"Closing the shop\n{V8_FRAMES}",
        ("javascript", None, None, "total"),
    ),
    "Node's sum of lines": (
        "stack: 'Error: no cart\\n' +\n  '    at total (/srv/cart.js:4:12)\\n' +\n  '    at main (/srv/main.js:9:1)'",
        ("javascript", "Error", "no cart", "total"),
    ),
    "a negative column": (
        "Error: no cart\n    at total (/srv/cart.js:1:-25)",
        ("javascript", "Error", "no cart", "total"),
    ),
    "Create React App": (
        "Unhandled Rejection (TypeError): no cart\ntotal\nsrc/cart.js:4:12\n  3 | let sum\n> 4 | cart.items",
        ("javascript", "TypeError", "no cart", "total"),
    ),
    "Ruby, the bare message": (f"no cart\n{RUBY_FRAMES}", ("ruby", None, "no cart", "total")),
    "Ruby under a reporter's words": (f"It does not work\n\n{RUBY_FRAMES}", ("ruby", None, None, "total")),
    "Airbrake": (
        "**Error type:** `KeyError`\n**Error message:** `no cart`\n\n" + RUBY_FRAMES.replace("'", ""),
        ("ruby", "KeyError", "no cart", "total"),
    ),
    "Rollbar for Ruby": (
        'KeyError: no cart\n1 File "/srv/cart.rb" line 4 in total\n2 File "/srv/main.rb" line 9 in main',
        ("ruby", "KeyError", "no cart", "total"),
    ),
    "PHP, the bare message": (f"no cart\nStack trace:\n{PHP_FRAMES}", ("php", None, "no cart", "total")),
    "PHP, a labelled message": (f"**Error**: no cart\n\n{PHP_FRAMES}", ("php", None, "no cart", "total")),
    "Whoops": (
        "Error: no cart in file /srv/cart.php on line 4\nStack trace:\n  1. Error->() /srv/cart.php:4\n"
        "  2. Cart->total() /srv/main.php:9",
        ("php", "Error", "no cart", "Cart->total"),
    ),
    "Artisan": (
        "  LogicException\n\n  no cart\n\n  at app/Cart.php:4\n\n  1   app/Shop.php:9\n      Cart::total()",
        ("php", "LogicException", "no cart", "Cart::total"),
    ),
    "Visual Studio": (
        "System.IO.IOException was unhandled\n  Message=no cart\n  StackTrace:\n    at Shop.Cart.Total()",
        ("dotnet", "System.IO.IOException", "no cart", "Shop.Cart.Total"),
    ),
    "App Center": (
        "Shop.Cart.Total();Shop\n\nShop.App.Main();Shop\n\n### Reason ###\n\nSystem.IO.IOException: no cart",
        ("dotnet", "System.IO.IOException", "no cart", "Shop.Cart.Total"),
    ),
    "PHP, a wrapped headline alone": (
        "PHP Fatal error: Uncaught TypeError: no cart\nin /srv/cart.php:4",
        ("php", "TypeError", "no cart", None),
    ),
    "Honeybadger, through a Rake task": (
        "line 4 of [PROJECT_ROOT]/cart.rb: total\nline 9 of [PROJECT_ROOT]/shop.rake: each",
        ("ruby", None, None, "total"),
    ),
    "Neovim, the error on the next line": (
        "E5108: Error executing lua shop.lua:9: Error executing lua:\ncart.lua:4: no cart",
        ("lua", "error", "no cart", None),
    ),
    "Rust, the message first": ("no cart\nPanicked at src/cart.rs:4:5", ("rust", "panic", "no cart", None)),
    "Go, through a Windows console": (
        "goroutine 1 [running]:\nmain.func┬╖001()\n\t/src/main.go:4 +0x1d",
        ("go", None, None, "main.func·001"),
    ),
    "StackTracePlus": (
        "cart.lua:4: no cart\nStack Traceback\n=====\n(1) Lua local 'report' at file 'main.lua:70'\n\t tax = nil\n"
        "(2) Lua method 'total' at file 'cart.lua:4'",
        ("lua", "error", "no cart", "total"),
    ),
    "human-panic": (
        "Panic occurred in file 'src/cart.rs' at line 4\n'''\ncause = 'no cart'\nbacktrace = '''\n"
        + "\n".join(f"  {n}: {frame}" for n, frame in enumerate(RUST_FRAMES)),
        ("rust", "panic", "no cart", "shop::total"),
    ),
    "Rust, frames called so": (
        "\n".join(f"frame #{n}  - {frame}::h0123456789abcdef" for n, frame in enumerate(RUST_FRAMES)),
        ("rust", None, None, "shop::total::h0123456789abcdef"),
    ),
    "a handler that names the signal": (f"PID 7 received SIGBUS\n{GLIBC_FRAMES}", ("native", "SIGBUS", None, "total")),
    "a handler that numbers it": (f"Error: signal 11:\n{GLIBC_FRAMES}", ("native", "SIGSEGV", None, "total")),
    "Ceph": (
        "*** Caught signal (Aborted) **\n 1: (total(int)+0x1d) [0x55d0c0de]\n 2: (main()+0x2b) [0x55d0c0df]",
        ("native", "signal", "Aborted", "total"),
    ),
    "backward-cpp": (
        '#1    Object "./shop", at 0x55d0c0de, in run\n#0    Source "cart.cpp", line 4, in total [0x55d0c0df]',
        ("native", None, None, "total"),
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_layout_is_read_and_its_own_lines_read_the_same(layout):
    text, expected = LAYOUTS[layout]
    crash = crash_in(text)
    assert (crash.language, crash.type, crash.message, crash.culprit and crash.culprit.function) == expected
    assert crash_in(crash.text).signature == crash.signature


@pytest.mark.parametrize("call", ["(0xc0001>\n\t", "(<hidden>)\n\t", "(0xc0…)\n\t", "(0x1) "])
def test_a_go_call_above_its_place_may_be_damaged(call):
    crash = crash_in("goroutine 1 [running]:\n" + GO_FRAMES.replace("(0x1)\n\t", call))
    assert functions(crash.stacks[0]) == [TOTAL, "main.main"]


def test_a_place_far_under_a_panic_line_is_not_its_stack():
    crash = crash_in("panic: no cart\n\nI think\nthat it\ncomes from\n\n/src/cart.go:4")
    assert (crash.message, crash.stacks[0].frames) == ("no cart", ())


def test_a_package_file_gets_back_the_underscores_that_markdown_took():
    assert crash_in('File "C:\\shop\\cart_init_.py", line 4, in total').culprit.file == "C:\\shop\\cart\\__init__.py"


def test_a_notifiers_summary_and_backtrace_are_one_stack():
    summary = "A KeyError occurred in carts#show:\n\n  no cart\n  cart.rb:4:in 'total'\n\n---\nBacktrace:\n---\n"
    crash = crash_in(summary + RUBY_FRAMES)
    assert (crash.message, functions(crash.stacks[0])) == ("no cart", ["total", "main"])


@pytest.mark.parametrize("form", ["web-1  | {}", "2025-01-02T03:04:05Z {}", "[ERROR] {}", '- "{}"'])
@pytest.mark.parametrize(
    "headline",
    [
        "KeyError: 'cart'",
        "ReferenceError: cart is not defined",
        "uninitialized constant Shop::Cart",
        "System.IO.IOException: no cart",
    ],
)
def test_a_headline_alone_may_have_a_prefix_or_a_bullet(form, headline):
    assert crash_in(form.format(headline)).signature == crash_in(headline).signature


@pytest.mark.parametrize(
    ("first", "then"),
    [
        (f"{PYTHON_FRAMES}\nKeyError: no cart", 'File "run.py", line 2, in run\nsubprocess.CalledProcessError: 1'),
        (f"Error: no cart\n{V8_FRAMES}", "Error: Command failed: shop\n    at run (/srv/run.js:2:1)"),
        (
            f"panic: no cart\n{RECOVERED}",
            '03:04:05 ERROR Reconciler error {"error": "panic: no cart [recovered]"}\n'
            "example.com/loop.handle\n\t/src/loop.go:3\nexample.com/loop.next\n\t/src/loop.go:7",
        ),
    ],
)
def test_a_report_that_an_earlier_failure_happened_is_no_second_crash(first, then):
    assert [crash.message for crash in crashes_in(f"{first}\n\n{then}")] == ["no cart"]
    assert len(crashes_in(then)) == 1

"""Which stack of a report tells what went wrong, and what belongs to one crash."""

import pytest

from tests.traces.languages.samples import crash_in, crashes_in, fixture, functions

HANDLED = """\
Traceback (most recent call last):
  File "cart.py", line 3, in price
KeyError: 'tea'

During handling of the above exception, another exception occurred:

Traceback (most recent call last):
  File "cart.py", line 5, in price
{}ValueError: no price
"""
CULPRITS = {
    "a handler that raises leaves the blame with what it caught": (HANDLED.format(""), "price", "KeyError"),
    "a missed cache is no cause of what fails next": (
        HANDLED.format('  File "bank.py", line 9, in quote\n'),
        "quote",
        "ValueError",
    ),
    "faulthandler marks the thread that crashed": (
        """\
        Fatal Python error: Aborted

        Thread 0x01 (most recent call first):
          File "till.py", line 3 in wait

        Current thread 0x02 (most recent call first):
          File "cart.py", line 4 in total
        """,
        "total",
        "Fatal Python error",
    ),
    "a suppressed exception's cause is not the root": (
        """\
        java.io.IOException: no cart
            at shop.Cart.open(Cart.java:4)
            Suppressed: java.lang.Error: stuck
                at shop.Till.close(Till.java:4)
            Caused by: java.lang.Error: jammed
                at shop.Till.push(Till.java:9)
        """,
        "shop.Cart.open",
        "java.io.IOException",
    ),
    "a cause's own caller may be among the frames it shares": (
        """\
        java.lang.RuntimeException: no price
            at java.util.Optional.orElseThrow(Optional.java:1)
            at shop.Cart.price(Cart.java:4)
        Caused by: java.lang.NumberFormatException: one
            at java.lang.Integer.parseInt(Integer.java:1)
            ... 1 more
        """,
        "shop.Cart.price",
        "java.lang.NumberFormatException",
    ),
    "an exception quoted in a build tool's message owns the frames": (
        """\
        [ERROR] Failed to build: org.example.BuildException: Build failed
            [error]: A step threw an exception: java.lang.IllegalStateException: no cart
            at shop.Cart.open(Cart.java:4)
        """,
        "shop.Cart.open",
        "java.lang.IllegalStateException",
    ),
    "a servlet error page puts a heading over the cause": (
        "a.b.PageException: no\n shop.Page.show(Page.java:4)\n"
        "root cause\njava.io.IOError: stuck\n shop.Till.push(Till.java:9)",
        "shop.Till.push",
        "java.io.IOError",
    ),
    "Ruby's own crash report lists frames outermost first": (
        "shop.rb:3: [BUG] Segmentation fault\n-- Ruby level backtrace --\nshop.rb:9:in `<main>'\nshop.rb:3:in `total'",
        "total",
        "BUG",
    ),
    "a Ruby tool may hide the class": ("Error: no cart\ncart.rb:3:in `total'\nshop.rb:9:in `<main>'", "total", "Error"),
    "a PHP error page lists fields": (
        "Type: Shop\\Missing\nMessage: no cart\nFile: /srv/cart.php\n#0 /srv/index.php(9): Cart->total()",
        "Cart->total",
        "Shop\\Missing",
    ),
    "an emitted error is one crash": (
        """\
        Error: the till is closed
            at open (/srv/till.js:4:2)
        Emitted 'error' event on Till instance at:
            at emitError (/srv/events.js:9:2)
        """,
        "open",
        "Error",
    ),
    "a failed expectation has no type of its own": (
        "expect(received).toBe(expected)\n\nExpected: 4\nReceived: 3\n\n  at Object.toBe (cart.test.js:4:2)",
        "Object.toBe",
        "AssertionError",
    ),
    "gdb prints the main thread last": (
        """\
        Thread 2 (LWP 12):
        #0  0x00007f01 in wait_for_orders () at till.c:4
        #1  0x00007f02 in run () at till.c:9

        Thread 1 (LWP 11):
        #0  0x00007f03 in total () at cart.c:4
        #1  0x00007f04 in main () at cart.c:9
        """,
        "total",
        None,
    ),
    "a signal handler is not to blame": (
        "#0  report () at log.c:4\n#1  <signal handler called>\n#2  0x00007f03 in total () at cart.c:4",
        "total",
        None,
    ),
    "a debugger's stack of a panic belongs to that panic": (
        """\
        thread 'main' panicked at 'no cart', src/cart.rs:4:5
        (gdb) bt
        #0  0x00007f01 in rust_panic ()
        #1  0x00007f02 in shop::total () at src/cart.rs:4
        """,
        "shop::total",
        "panic",
    ),
    "an error's numbered causes are not frames": (
        "Error: no cart\n\nCaused by:\n    0: reading it\n    1: not found\n\nStack backtrace:\n   0: shop::open",
        "shop::open",
        "error",
    ),
    "the event log prints the root cause first": (
        """\
        Exception Info: System.IO.IOException
           at Shop.Cart..cctor()

        Exception Info: System.TypeInitializationException
           at Shop.Program.Main()
        """,
        "Shop.Cart..cctor",
        "System.IO.IOException",
    ),
    "Rake prints the cause last": (
        "Shop::Closed: no\n/srv/shop.rb:4:in `open'\n\nCaused by:\nIOError: stuck\n/srv/till.rb:9:in `push'",
        "push",
        "IOError",
    ),
    "Laravel prints the cause last": (
        """\
        [object] (RuntimeException(code: 0): no total at /srv/cart.php:4)
        #0 /srv/index.php(9): Cart->total()
        [previous exception] [object] (PDOException(code: 7): no table at /srv/prices.php:4)
        #0 /srv/cart.php(3): Prices->load()
        """,
        "Prices->load",
        "PDOException",
    ),
    "a Lua error raised again keeps its first traceback": (
        "cart.lua:4: no\nstack traceback:\ncart.lua:4: in function 'total'\nstack traceback:\nrun.lua:1: in main chunk",
        "total",
        "error",
    ),
}


@pytest.mark.parametrize(("text", "culprit", "kind"), CULPRITS.values(), ids=CULPRITS)
def test_the_culprit_is_in_the_telling_stack(text, culprit, kind):
    crash = crash_in(text)
    assert (crash.culprit.function, crash.type) == (culprit, kind)


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("python/plain", "python/chained"),
        ("jvm/plain", "jvm/suppressed"),
        ("javascript/plain", "javascript/awaited"),
        ("rust/short", "rust/unequal"),
        ("native/gdb", "native/asan"),
        ("dotnet/plain", "dotnet/mono"),
        ("php/plain", "php/xdebug"),
        ("lua/plain", "lua/raised"),
    ],
)
def test_two_reports_in_a_row_stay_two_crashes(one, other):
    found = crashes_in(fixture(one) + fixture(other))
    assert [crash.signature for crash in found] == [crash_in(fixture(name)).signature for name in (one, other)]


def test_the_compilers_own_report_leads_a_panic_that_says_nothing():
    assert crash_in(fixture("rust/compiler-2014")).lead == "no type for the cart"


def test_a_panics_location_keeps_its_crates_version_beside_a_backtrace():
    crash = crash_in(fixture("rust/quoted") + "stack backtrace:\n   0: cart::total")
    assert [(version.module, version.version) for version in crash.versions] == [("cart", "0.4.2")]


def test_rich_breaks_a_path_anywhere():
    crash = crash_in("""\
        ╭─ Traceback (most recent call last) ─╮
        │ /srv/shop/checkout/discounts/season │
        │ al.py:4 in total                    │
        ╰─────────────────────────────────────╯
        KeyError: 'tea'
        """)
    assert (crash.culprit.file, functions(crash.stacks[0])) == ("/srv/shop/checkout/discounts/seasonal.py", ["total"])


def test_node_names_the_file_that_does_not_parse():
    text = "/srv/cart.js:4\ncart?.total\n     ^\n\nSyntaxError: bad\n  at wrap (node:internal/modules/cjs:1:2)"
    assert crash_in(text).culprit.file == "/srv/cart.js"


def test_prose_under_a_cut_traceback_is_not_its_exception():
    crash = crash_in(
        'Traceback (most recent call last):\n  File "/usr/lib/python3.11/runpy.py", line 1, in run\n\nPlatform: Linux'
    )
    assert (crash.type, crash.cut_off) == (None, True)


@pytest.mark.parametrize(
    ("name", "last_line"),
    [
        ("python/plain", "Traceback"),
        ("jvm/plain", "Integer.parseInt"),
        ("native/gdb-asserted", "__GI_abort"),
        ("native/asan", "AddressSanitizer"),
        ("dotnet/plain", "Unhandled exception"),
    ],
)
def test_a_paste_that_ends_before_the_programs_own_frames_is_cut_off(name, last_line):
    text = fixture(name)
    assert crash_in(text[: text.index("\n", text.index(last_line))]).cut_off
    assert not crash_in(text).cut_off


def test_the_place_where_gdb_stopped_is_a_frame_without_a_backtrace():
    crash = crash_in(fixture("native/gdb").partition("#0")[0])
    assert (crash.type, functions(crash.stacks[0]), crash.culprit.line) == ("SIGSEGV", ["shop::price"], 10)


def test_a_bare_backtrace_of_an_assertion_signs_as_the_whole_session_does():
    text = fixture("native/gdb-asserted")
    assert crash_in(text[text.index("#0") :]).signature == crash_in(text).signature


def test_a_rust_assertion_is_not_the_headline_of_native_frames():
    text = "thread 'main' panicked at 'assertion failed: paid', a.rs:4\n#0  0x00007f01 in poll ()"
    assert [(crash.language, crash.type) for crash in crashes_in(text)] == [("rust", "panic"), ("native", None)]

"""The forms of one frame, beyond those in the fixtures."""

import pytest

from bot.traces import Frame
from bot.traces.languages import language_named

# The lines around a frame, in each language.
AROUND = {
    "python": "Traceback (most recent call last):\n{}\nKeyError: 1",
    "jvm": "java.lang.Error: no\n{}",
    "javascript": "Error: no\n{}\nat main (/srv/shop.js:1:1)",
    "rust": "stack backtrace:\n{}",
    "native": "Program received signal SIGSEGV, Segmentation fault.\n{}",
    "dotnet": "System.Exception: no\n{}",
    "ruby": "KeyError: no\n{}",
    "php": "Uncaught Error: no in /srv/cart.php:4\n{}",
    "lua": "stack traceback:\n{}",
}
FORMS = [
    ("python", 'File "cart.py", line 4', Frame(None, "cart.py", 4)),
    ("python", 'File "cart.py", line 4, in\ntotal(items)', Frame(None, "cart.py", 4)),
    ("python", 'File "cart.pyx", line 4, in shop.cart.total', Frame("shop.cart.total", "cart.pyx", 4)),
    ("python", "C:\\My Shop\\cart.py in total(items)\n----> 4 items[0]", Frame("total", "C:\\My Shop\\cart.py", 4)),
    (
        "jvm",
        "at app//shop.Cart.add(Cart.java:4) ~[shop-1.2.jar:1.2]",
        Frame("shop.Cart.add", "Cart.java", 4, "shop-1.2.jar"),
    ),
    ("jvm", "at shop.Cart.add(shop@1.2/Cart.java:4)", Frame("shop.Cart.add", "Cart.java", 4, "shop@1.2")),
    ("jvm", "at shop.Cart.add (Cart.java:4)", Frame("shop.Cart.add", "Cart.java", 4)),
    ("jvm", "shop.Cart.add(Cart.java:4)", Frame("shop.Cart.add", "Cart.java", 4)),
    ("jvm", "at shop.CartTest.adds an item(CartTest.kt:4)", Frame("shop.CartTest.adds an item", "CartTest.kt", 4)),
    ("jvm", "at a.b(SourceFile:4)", Frame("a.b", "SourceFile", 4)),
    (
        "javascript",
        "at async Cart.total (C:\\Shop (x86)\\cart.js:4:2)",
        Frame("Cart.total", "C:\\Shop (x86)\\cart.js", 4),
    ),
    ("javascript", "at total (eval at load (/srv/a.js:1:2), <anonymous>:4:1)", Frame("total", "<anonymous>", 4)),
    ("javascript", "at total (address at index.bundle:1:2345)", Frame("total", "index.bundle", 1)),
    ("javascript", "total @ cart.js:4", Frame("total", "cart.js", 4)),
    ("javascript", "total https://shop.example/cart.js:4", Frame("total", "https://shop.example/cart.js", 4)),
    (
        "rust",
        "0: <usize as shop::Price>::of\nat ./src/price.rs:4:5",
        Frame("<usize as shop::Price>::of", "./src/price.rs", 4),
    ),
    ("rust", "1: 0x7f00 - <unknown>", Frame(None)),
    ("native", "#0  0x00007f00 in total (a=1,\n    b=2)\n    at cart.c:4", Frame("total", "cart.c", 4)),
    ("native", "#0  0x00007f00 in ?? ()\n   from /lib/libshop.so", Frame(None, module="/lib/libshop.so")),
    (
        "native",
        "#0  Till<void ()>::operator()() const (this=0x1) at till.h:4",
        Frame("Till<void ()>::operator()", "till.h", 4),
    ),
    ("native", "#0  0x00007f00 in (anonymous namespace)::add(int) ()", Frame("(anonymous namespace)::add")),
    ("native", "#0 total /srv/cart.c:4:3 (shop+0x4b1)", Frame("total", "/srv/cart.c", 4, "shop")),
    ("native", "# C  [libshop.so+0x1139]  total+0x10", Frame("total", module="libshop.so")),
    ("native", "1: 0xb09980 shop::total() [shop]", Frame("shop::total", module="shop")),
    ("native", "@     0x7f3c1a02  shop::total()", Frame("shop::total")),
    ("native", "00 00a1`2b3f 7ffb`1c2d shop!total+0x12 [C:\\cart.c @ 4]", Frame("total", "C:\\cart.c", 4, "shop")),
    ("dotnet", "在 Shop.Cart.Add(Int32 id) 位置 D:\\Cart.cs:行号 4", Frame("Shop.Cart.Add", "D:\\Cart.cs", 4)),
    ("dotnet", "Cart.Update () (at Assets/Cart.cs:4)", Frame("Cart.Update", "Assets/Cart.cs", 4)),
    (
        "dotnet",
        "at async Task<int> Shop.Cart.Add(int id) in /srv/Cart.cs:line 4",
        Frame("Shop.Cart.Add", "/srv/Cart.cs", 4),
    ),
    ("dotnet", "at Shop.Cart.Add((int id, int count) item)", Frame("Shop.Cart.Add")),
    ("ruby", "# ./spec/cart_spec.rb:4:in `block in <main>'", Frame("block in <main>", "./spec/cart_spec.rb", 4)),
    ("ruby", "C:/Program Files/Shop/cart.rb:4:in 'total'", Frame("total", "C:/Program Files/Shop/cart.rb", 4)),
    ("ruby", "line 4 of [PROJECT_ROOT]/cart.rb: total", Frame("total", "[PROJECT_ROOT]/cart.rb", 4)),
    ("php", "#0 /srv/index.php(9): Cart::total('a(b)')", Frame("Cart::total", "/srv/cart.php", 4)),
    ("php", "#0 /srv/cart.php(4): in_array()", Frame("in_array", module="[internal]")),
    ("php", "Cart->total() at /srv/index.php:9", Frame("Cart->total", "/srv/cart.php", 4)),
    ("lua", "cart.lua:4: in method 'total'", Frame("total", "cart.lua", 4)),
    ("lua", '[string "a: b"]:4: in function <[string "a: b"]:1>', Frame(None, '[string "a: b"]', 4)),
]


@pytest.mark.parametrize(("language", "text", "frame"), FORMS)
def test_a_frame_is_read_as_printed_without_its_arguments(language, text, frame):
    (trace,) = language_named(language).read(AROUND[language].format(text).split("\n"))
    assert trace.stacks[0].frames[0] == frame

"""Stable names, and the versions that paths show."""

import pytest

from bot.traces import Frame, Version
from bot.traces.languages import language_named

SAME = [
    (
        "python",
        Frame("total", "/usr/lib/python3.9/site-packages/shop/cart.py"),
        Frame("Cart.total", r"C:\shop\cart.py"),
    ),
    ("python", Frame("<cell line: 4>", "<ipython-input-1-5e34>"), Frame(None, "Cell In[7]")),
    ("python", Frame("run", "/a/tmpab12cd34.py"), Frame("run", "/b/tmpzz_9y8x7.py")),
    ("jvm", Frame("shop.Cart.lambda$add$0"), Frame("shop.Cart.lambda$add$12")),
    ("jvm", Frame("shop.Cart$1.run"), Frame("shop.Cart$3.run")),
    ("jvm", Frame("shop.Cart$$Lambda$14/0x0008.run"), Frame("shop.Cart$$Lambda/0x7f3a.run")),
    ("jvm", Frame("shop.Cart$$EnhancerBySpringCGLIB$$1a2b.add"), Frame("shop.Cart$$EnhancerBySpringCGLIB$$ff09.add")),
    ("jvm", Frame("jdk.proxy2.$Proxy12.add"), Frame("com.sun.proxy.$Proxy7.add")),
    ("jvm", Frame("shop.Cart$HibernateProxy$Ab3dE9.add"), Frame("shop.Cart$HibernateProxy$zzQ1.add")),
    ("javascript", Frame("total", "https://a.example/cart.3f9a1c07.js?v=1"), Frame("total", "/b/cart.77e0b2d1.js")),
    ("javascript", Frame("Xe", "/assets/index-BxK3_a9Z.js"), Frame("t", "/assets/index-C0dq81Lm.js")),
    ("javascript", Frame("Object.total [as sum]", "node:cart"), Frame("exports.total", "cart.js")),
    ("rust", Frame("shop::total::h0123456789abcdef"), Frame("shop[1a2b3c4d]::total::{closure#0}")),
    ("rust", Frame("<shop::Cart<u8> as core::ops::Drop>::drop"), Frame("shop::Cart<T>::drop::{{closure}}")),
    ("rust", Frame("_$LT$shop..Cart$u20$as$u20$core..Drop$GT$::drop"), Frame("shop::Cart::drop")),
    ("rust", Frame(None, "/a/vendor/cart-0.4.2/src/total.rs"), Frame(None, r"C:\b\cart-0.5.0\src\total.rs")),
    ("native", Frame("_ZN4shop5totalEPKi"), Frame("shop::total<std::pair<int, int> >")),
    ("native", Frame("IA__g_free"), Frame("g_free.part.0")),
    ("native", Frame(None, module="/usr/lib/libshop.so.1.2"), Frame(None, module="/opt/libshop.so.3")),
    ("dotnet", Frame("Shop.Cart.<Total>d__4.MoveNext"), Frame("Shop.Cart.Total")),
    ("dotnet", Frame("Shop.Cart`1.<>c__DisplayClass3_0.<Add>b__0"), Frame("Shop.Cart`1.<>c.<Add>b__7_1")),
    ("ruby", Frame("block (2 levels) in total", "/a/cart.rb"), Frame("block in Shop::Cart#total", "/b/cart.rb")),
    ("ruby", Frame("_cart_html_erb__123_456", "cart.html.erb"), Frame("_cart_html_erb___987_654", "cart.html.erb")),
    ("php", Frame("Cart->{closure:/a/Cart.php:4}"), Frame("Cart::{closure}")),
    ("php", Frame("ContainerAb3dE9x\\Kernel->load"), Frame("ContainerZz01Qw2\\Kernel->load")),
    ("lua", Frame("show", "...are/nvim/lua/shop/cart.lua"), Frame("cart.show", "/usr/lua/shop/cart.lua")),
]
DIFFERENT = [
    ("python", Frame("<module>", "/a/shop/__init__.py"), Frame("<module>", "/a/till/__init__.py")),
    ("jvm", Frame("shop.Sha256.add"), Frame("shop.Sha512.add")),
    ("javascript", Frame("total", "/a/cart-checkout.js"), Frame("total", "/a/cart-discount.js")),
    ("javascript", Frame(None, "/node_modules/shop/index.js"), Frame(None, "/node_modules/till/index.js")),
    ("rust", Frame(None, "crates/shop/src/lib.rs"), Frame(None, "crates/till/src/lib.rs")),
    ("native", Frame("-[Cart total]"), Frame("-[Till total]")),
    ("lua", Frame(None, "/lua/shop/init.lua"), Frame(None, "/lua/till/init.lua")),
]
VERSIONS = [
    ("rust", Frame(None, "/vendor/shop-cart-0.23.25/src/lib.rs"), [Version("cargo", "shop-cart", "0.23.25")]),
    ("rust", Frame(None, "src/lib.rs"), []),
    ("jvm", Frame("a.B.c", module="shop-cart-5.3.14.jar"), [Version("maven", "shop-cart", "5.3.14")]),
    ("jvm", Frame("a.B.c", module="java.base"), []),
    ("ruby", Frame("a", "/ruby/gems/3.1.0/gems/shop-cart-7.0.8.7/lib/a.rb"), [Version("gem", "shop-cart", "7.0.8.7")]),
    ("ruby", Frame("a", "cart (7.1.3) lib/a.rb"), [Version("gem", "cart", "7.1.3")]),
    ("javascript", Frame("a", "/.pnpm/@shop+cart@1.2.0/index.js"), [Version("npm", "@shop/cart", "1.2.0")]),
    ("python", Frame("a", "/site-packages/shop-1.2.0-py3.11.egg/a.py"), [Version("pypi", "shop", "1.2.0")]),
]


@pytest.mark.parametrize(("language", "one", "other"), SAME)
def test_what_varies_by_machine_or_build_is_no_part_of_a_name(language, one, other):
    stable_name = language_named(language).stable_name
    assert stable_name(one) == stable_name(other) != ""


@pytest.mark.parametrize(("language", "one", "other"), DIFFERENT)
def test_different_code_keeps_different_names(language, one, other):
    stable_name = language_named(language).stable_name
    assert stable_name(one) != stable_name(other)


@pytest.mark.parametrize(("language", "frame", "versions"), VERSIONS)
def test_a_path_gives_its_packages_version(language, frame, versions):
    assert list(language_named(language).versions(frame)) == versions

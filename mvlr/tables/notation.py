"""What one cell of text can mean: 1,234.5, 1.234,5, $12, (12), 12%, 1.2万, a date, n/a."""

import functools
import re
from typing import Literal, NamedTuple

from mvlr.tables import dates

_ABSENT = """na n/a n.a. <na> nan nat null none \\n ? ?? / . .. ... … - -- --- – — ——
    missing unknown 0000-00-00 9999-12-31 暂无 暂无数据 暂无信息 暂无资料 无数据 暂缺 缺失
    缺失值 缺测 缺考 未知 不详 未填 未填写 未提供 空 空值 (空) 不适用
    #n/a #div/0! #value! #ref! #name? #num! #null! #spill! #calc!"""
MISSING = frozenset(["", "no data", "not available", "not applicable", *_ABSENT.split()])
MULTIPLES = {"K": 1e3, "k": 1e3, "M": 1e6, "m": 1e6, "mn": 1e6, "B": 1e9, "bn": 1e9}
MULTIPLES |= {"千": 1e3, "万": 1e4, "w": 1e4, "W": 1e4, "百万": 1e6, "千万": 1e7, "亿": 1e8}
INVISIBLE = "\0\u200b\u200e\u200f\ufeff"  # as exports and copying from the web leave them
MONEY = "[$£¥€₹₩₽₺₫₪₱฿¢]"

_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_TYPOGRAPHY = _FULL_WIDTH | str.maketrans("–−￥’\xa0\u2009\u202f\u3000", "--¥'    ", INVISIBLE)
_AMOUNT = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+])? ?"
    rf"(?P<money>[A-Z]{{0,2}}{MONEY}|(?:USD|EUR|GBP|CNY|RMB|JPY|CHF) ?)?"
    r" *(?P<inner>[-(])?(?P<digits>[.,]?[0-9](?:[0-9.,' ]*[0-9])?\.?)(?P<power>[eE][-+]?[0-9]+)?"
    rf" ?(?P<unit>(?:[^\W\d_²³]|{MONEY}|[%°℃㎡])(?: ?[^\W\d_]|[/㎡]){{0,7}}[23]?)?"
    r"(?P<minus>-)?(?P<close>\))?"
)
_DIGIT = re.compile("[0-9]")
# Thousands come in threes, or in twos before the last three as in India.
_DIGITS = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(([,' ]\d{3})+|(,\d\d)+,\d{3}))(\.\d*)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}([.' ]\d{3})+)(,\d+)?"),
}
_BARE = {".": str.maketrans("", "", ",' "), ",": str.maketrans(",", ".", ".' ")}
_MULTIPLE = re.compile(rf"(.*{MONEY}|[A-Z]{{3}} |)(?:([KkMmB]|mn|bn|[wW])$|([百千]?万|[千亿])(.*))")


class Form(NamedTuple):
    """All that a cell shows, apart from its value.

    Attributes:
        kind: What it looks like.
        ways: The decimal marks or orders of a date that give it a value. With two, the cell is
            ambiguous; a number's first is then the sign that it holds. Empty if any will do.
        unit: A number's currency or unit. For a date it is "short" as in Jan-20, or an order so
            rare in this form that it counts only if it is asked for, as "mdy" is in 03.04.2024.
        padded: Whether it is digits with a leading zero, which no amount has.
    """

    kind: Literal["missing", "number", "date", "truth", "word"]
    ways: tuple[str, ...] = ()
    unit: str = ""
    padded: bool = False


class Reading(NamedTuple):
    """A cell's form, and its value for each way of reading it; the way "" stands for any."""

    form: Form
    values: dict[str, float]

    @property
    def figure(self) -> float:
        """The value by the first way."""
        return next(iter(self.values.values()), float("nan"))


WORD = Reading(Form("word"), {})
_KNOWN = dict.fromkeys(MISSING, Reading(Form("missing"), {}))
_KNOWN |= {word: Reading(Form("truth"), {"": float(k)}) for k, word in enumerate(["false", "true"])}
_KNOWN |= {word: Reading(Form("number"), {"": float(word)}) for word in ("inf", "-inf", "infinity")}


@functools.lru_cache(maxsize=2**14)
def parse(text: str) -> Reading:
    """Every way to read a cell.

    Examples:
        >>> parse("$1,200").values, parse("(1 200,5)").values
        ({',': 1.2, '.': 1200.0}, {',': -1200.5})
    """
    text = text.strip() if text.isascii() else text.translate(_TYPOGRAPHY).strip()
    text = text[2:-1] if text.startswith('="') else text  # as exports keep Excel's hands off it
    if known := _KNOWN.get(text.lower()):
        return known
    if len(text) > 60 or not _DIGIT.search(text):
        return WORD
    amount = _amount(text)
    if amount and not amount.form.unit[:1].isalpha():
        return amount
    if dated := dates.moments(text):
        return _reading("date", *dated)
    if timed := dates.duration(text):
        return Reading(Form("number", unit=timed[1]), {"": timed[0]})
    return amount or WORD


def multiple(unit: str) -> tuple[float, str]:
    """The factor in a unit, and what is left.

    Examples:
        >>> multiple("$M"), multiple("万元"), multiple("km")
        ((1000000.0, '$'), (10000.0, '元'), (1, 'km'))
    """
    if not (match := _MULTIPLE.fullmatch(unit)):
        return 1, unit
    money, letters, sign, rest = match.groups("")
    return MULTIPLES[letters or sign], (money + rest).strip()


def _amount(text: str) -> Reading | None:
    if not (match := _AMOUNT.fullmatch(text)):
        return None
    opening, sign, money, inner, digits, power, unit, minus, closing = match.groups("")
    signs = opening + sign + inner + minus + closing
    if signs not in ("", "+", "-", "()"):
        return None
    values = {}
    for mark in ",." if "," in digits else ".,":
        if _DIGITS[mark].fullmatch(digits):
            bare = digits.translate(_BARE[mark])
            values[mark] = float("-" * (signs in ("-", "()")) + bare + power)
    # A float holds 15 digits, so a longer run of them can only be a code.
    padded = text.isdigit() and len(text) > 2 and (text[0] == "0" or len(text) > 17)
    return _reading("number", values, (money + unit).strip(), padded) if values else None


def _reading(
    kind: Literal["number", "date"], values: dict[str, float], unit: str, padded: bool = False
) -> Reading:
    if len(values) > 1 and len(set(values.values())) == 1:
        values = {"": next(iter(values.values()))}
    return Reading(_form(kind, unit, padded, *values), values)


@functools.lru_cache(maxsize=2**10)
def _form(kind: Literal["number", "date"], unit: str, padded: bool, *ways: str) -> Form:
    return Form(kind, tuple(way for way in ways if way and way != unit), unit, padded)

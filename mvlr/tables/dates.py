"""Dates and times as people write them, with no guess at whether 01/02 is in January."""

import contextlib
import functools
import math
import re
from datetime import date

DAY = 86_400e6  # Dates travel as whole microseconds, which floats hold exactly.
EPOCH = date(1970, 1, 1)
ORDERS = ("dmy", "mdy", "ymd")
MONTHS = "january february march april may june july august september october november december"

_NAMED = {name[:n]: k for k, name in enumerate(MONTHS.split(), 1) for n in (3, 4, 9)}
_NAME, _YEAR = r"(?P<m>[a-z]{3,9})\.?", r"(?P<y>(?:1[6-9]|20)\d\d)"
_DAYS = [
    r"(?P<y>\d{4}) ?[-/.年] ?(?P<m>\d\d?) ?[-/.月] ?(?P<d>\d\d?) ?[日号]?",
    r"(?P<a>\d\d?)(?P<sign>[-/])(?P<b>\d\d?)(?P=sign)(?P<c>\d{4}|\d\d)",
    r"(?P<a>\d\d?(?=.*\d{4})|\d\d)(?P<sign>\.)(?P<b>\d\d|\d(?=\.\d{4}))\.(?P<c>\d{4}|\d\d)",
    rf"(?P<d>\d\d?)(?:st|nd|rd|th)?[-/ ]?{_NAME},?[-/ ]?(?P<y>\d{{4}}|\d\d)",
    rf"{_NAME}[- ](?P<d>\d\d?)(?:st|nd|rd|th)?,?[- ](?P<y>\d{{4}})",
]
_TIMED = [*_DAYS, rf"{_YEAR}(?P<m>\d\d)(?P<d>\d\d)"]
_UNTIMED = [
    *_DAYS,
    rf"{_YEAR}(?:[-/m](?=\d\d)| ?年 ?)(?P<m>0?[1-9]|1[0-2]) ?(?:月份?)?",
    rf"(?P<m>0[1-9]|1[0-2])[-/]{_YEAR}",
    rf"{_NAME}[-/ ,]*{_YEAR}",
    rf"{_NAME}[-'](?P<y>\d\d)(?P<short>)",
    rf"{_YEAR}[- ]{_NAME}(?:[- ](?P<d>\d\d?))?",
    rf"{_YEAR}[- 年]?(?:q|第?(?=.季度))(?P<quarter>[1-4一二三四])(?:季度)?",
    rf"q(?P<quarter>[1-4])[-/ ]{_YEAR}",
]
_TIME = re.compile(
    r"(t|,? +|(?<=[日号]))(\d\d?)(?:([:.]?)(\d\d)(?:\3(\d\d)(?:[.,](\d{1,6})\d*)?)?|(?= ?[ap]))"
    r" ?(?:([ap])\.?m\.?)? ?(?:z|utc|gmt)?(?:([-+])(\d\d):?(\d\d)?)?$"
)
_WEEKDAY = re.compile(r"^(mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? | ?(星期|周)[一二三四五六日天]")
_CHINESE_TIME = re.compile(r"([上下]午)? ?(\d\d?)[时点:](\d*)(?:[分:](?:([\d.]+)秒?)?)?")
_DURATION = re.compile(r"(-?)(\d+):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?")

Moments = tuple[dict[str, float], str]


def moments(text: str) -> Moments | None:
    """The moment for each order that the cell fits, and its `Form.unit`; None if it is no date.

    The order "" stands for any. A year such as 45, whose century is unknown, gives infinity.
    """
    text = _WEEKDAY.sub("", text.lower())
    if not text.isascii() and (said := _CHINESE_TIME.search(text)):
        half, hour, minute, second = said.groups("")
        clock = f"{hour}:{minute:0>2}" + f":{second:0>2}" * bool(second)
        half = {"上午": "am", "下午": "pm"}.get(half, "")
        text = f"{text[: said.start()].removesuffix('t')} {clock}{half}{text[said.end() :]}"
    # However many moments a column has, it has few days, so each of those is read once.
    if not ((time := _TIME.search(text)) and (days := _midnights(text[: time.start()], True))):
        return _midnights(text, False)
    if (since := _since_midnight(time)) is None:
        return {}, ""
    return {order: midnight + since for order, midnight in days[0].items()}, days[1]


def compact(text: str) -> str:
    """A number such as 202403151030, 202403 or 2024.03 as a date; any other text as it is."""
    if timed := re.fullmatch(r"(\d{8})((?:\d\d){1,3})(\.0)?", text):
        return f"{timed[1]}T{timed[2]:0<6}"
    match = re.fullmatch(r"(\d{4})(?:(\d\d)(\d\d)?(?:\.0)?|\.(\d\d?))", text)
    return f"{match[1]}-{match[2] or match[4].ljust(2, '0')}-{match[3] or '01'}" if match else text


def duration(text: str) -> tuple[float, str] | None:
    """A time such as 1:30 in days, as a spreadsheet counts it, and its form."""
    if not (match := _DURATION.fullmatch(text)):
        return None
    sign, hours, minutes, seconds = match.groups()
    days = (3600 * int(hours) + 60 * int(minutes) + float(seconds or 0)) / 86_400
    return -days if sign else days, "h:mm:ss" if seconds else "h:mm"


@functools.lru_cache(maxsize=2**14)
def _midnights(text: str, timed: bool) -> Moments | None:
    shapes = _TIMED if timed else _UNTIMED
    match = next(filter(None, (re.fullmatch(shape, text) for shape in shapes)), None)
    if match is None:
        return None
    parts = {name: part for name, part in match.groupdict().items() if part is not None}
    if parts.get("m", "").isalpha() and parts["m"] not in _NAMED:
        return None
    orders, rare = {"": parts}, ""
    if "a" in parts:
        cells = parts["a"], parts["b"], parts["c"]
        fitting = ["dmy", "mdy"] + ["ymd"] * (len(cells[0]) == len(cells[2]) == 2)
        orders = {order: parts | dict(zip(order, cells, strict=True)) for order in fitting}
        rare = "mdy" * (parts["sign"] == ".")
    elif "d" in parts and len(parts["d"]) == len(parts["y"]):  # as in 15-Mar-24
        orders["ymd"], rare = parts | {"y": parts["d"], "d": parts["y"]}, "ymd"
    found = {}
    for order, each in orders.items():
        with contextlib.suppress(ValueError):
            found[order] = (_date(each) - EPOCH).days * DAY
            # Spreadsheets and the C library disagree on the century of the years 30 to 68.
            if len(each["y"]) == 2 and 30 <= int(each["y"]) <= 68:
                found[order] = math.inf
    if list(found) == [rare]:  # Unless that order is asked for, it is no date.
        found = {"": math.nan} | found
    return found, "short" if "short" in parts else rare


def _date(parts: dict[str, str]) -> date:
    year = int(parts["y"])
    if len(parts["y"]) == 2:
        year += 2000 if year < 69 else 1900
    if "quarter" in parts:
        month = 3 * ("1234一二三四".index(parts["quarter"]) % 4) + 1
    else:
        month = _NAMED.get(parts["m"]) or int(parts["m"])
    return date(year, month, int(parts.get("d", 1)))


def _since_midnight(time: re.Match[str]) -> int | None:
    """The microseconds in UTC, or None if no clock shows this time."""
    gap, hour, _mark, minute, second, fraction, half, sign, *zone = time.groups("")
    h, m, s, zone_h, zone_m = (int(part or 0) for part in (hour, minute, second, *zone))
    on_clock = (h, m, s) <= (24, 0, 0) and max(m, s - 1, zone_m) < 60 and zone_h <= 14
    is_slot = sign == "-" and gap != "t" and not second and (zone_h, zone_m) > (h, m)  # 8:00-09:00
    if is_slot or not on_clock:
        return None
    h = h % 12 + 12 * (half == "p") if half else h
    minutes = 60 * h + m - (60 * zone_h + zone_m) * (-1 if sign == "-" else 1)
    return 10**6 * (60 * minutes + s) + int(fraction.ljust(6, "0"))

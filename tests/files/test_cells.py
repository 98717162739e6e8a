"""Text becomes numbers, dates and labels by the same rules in files and in frames."""

import csv
import io
from datetime import datetime, timedelta, timezone

import numpy as np
import pandas as pd
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import mvlr
from mvlr import MvlrError

NAN = float("nan")


def noise(rows):
    return np.random.default_rng(0).normal(50, 10, rows).round(1).tolist()


@pytest.fixture(params=[dict, pd.DataFrame, pl.DataFrame])
def reads(request, agrees):
    """Asserts that the cells mean the values. Without an intercept, even one value is pinned."""

    def reads(cells, values, name="x", **options):
        y = noise(3 * len(cells))
        model = mvlr.fit(request.param({name: cells * 3, "y": y}), intercept=False, **options)
        agrees(model, {name: values * 3, "y": y})
        return model

    return reads


@pytest.mark.parametrize(
    ("cells", "values"),
    [
        (["1,234.5", "12", "1,000"], [1234.5, 12, 1000]),
        (["1.234,5", "12", "1.000"], [1234.5, 12, 1000]),
        (["1 234,5", "1\u202f000", "0,125"], [1234.5, 1000, 0.125]),
        (["1'234.5", "12,34,567"], [1234.5, 1234567]),
        (["$1,200", "-$5", "$-6", "($7)", "$ 8", "9"], [1200, -5, -6, -7, 8, 9]),
        (["12,50 €", "3 €"], [12.5, 3]),
        (["￥１２", "¥3.5"], [12, 3.5]),
        (["5%", "12.5 %", "0"], [0.05, 0.125, 0]),
        (["−1.5", "(2)", "3-", "+4", " 5 ", "1e3", ".5", "6."], [-1.5, -2, -3, 4, 5, 1e3, 0.5, 6]),
        (["1,5e3", "2"], [1500, 2]),
        (["1.125", "2.375"], [1.125, 2.375]),
        (["50 m²", "80 m²", "95m²", "7"], [50, 80, 95, 7]),
        (["1 kg", "2 kg", "3 kg"], [1, 2, 3]),
        (["12 bales", "40 bales", "31 bales"], [12, 40, 31]),
        (["350万", "420万"], [350, 420]),
        (["5m", "8m", "40"], [5, 8, 40]),
        (["850k", "1.2m", "3m"], [85e4, 1.2e6, 3e6]),
        (["北京", "北 京", "北\u3000京", "北京", "上海"], [*["北京"] * 4, "上海"]),
        (["1 year", "2 years", "3 Years"], [1, 2, 3]),
        (["1200 sq ft", "900 sq ft"], [1200, 900]),
        (["RMB12", "RMB 15"], [12, 15]),
        (['="12"', "–3"], [12, -3]),
        (["6w", "3m", "2w"], ["6w", "3m", "2w"]),
        (["1A", "1B", "2A"], ["1A", "1B", "2A"]),
        (["Llanelli", "Llanelli", "llanelli", "Bath"], [*["Llanelli"] * 3, "Bath"]),
        (["0500", *["120", "2500", "731"] * 9], [500, *[120, 2500, 731] * 9]),
        (["2019.09", "2019.1"], [datetime(2019, 9, 1), datetime(2019, 10, 1)]),
        (["1.2万", "8500", "3亿"], [12e3, 8500, 3e8]),
        (["1.2万元", "8500元"], [12e3, 8500]),
        (["9.6K", "1.2M", "850"], [9600, 1.2e6, 850]),
        (["$1.5M", "$250K", "$900"], [1.5e6, 25e4, 900]),
        (["0:30", "12:00", "36:00"], [1 / 48, 0.5, 1.5]),
        (["1", "2", "3", "4", "5", "NA", "n/a", "?", "", None], [1, 2, 3, 4, 5, *[NAN] * 5]),
        (["1", "2", "3", "4", "NaN", "#DIV/0!", "-", "暂无数据"], [1, 2, 3, 4, *[NAN] * 4]),
        (["None", "Brick", "NA", " "], ["None", "Brick", "NA", None]),
        (["3G", "4G", "5G"], ["3G", "4G", "5G"]),
        (["1", "2", "3+"], ["1", "2", "3+"]),
        (["0", "1", "2-10"], ["0", "1", "2-10"]),
        (["1班", "2班", "12班"], ["1班", "2班", "12班"]),
        (["1st", "2nd", "3rd"], ["1st", "2nd", "3rd"]),
        (["1 tier", "2 tier", "3 tier"], ["1 tier", "2 tier", "3 tier"]),
        (["z95838", "z95823"], ["z95838", "z95823"]),
        (["flat", "Flat ", "flat", "ｆｌａｔ", "flat.", "hut"], [*["flat"] * 5, "hut"]),
        (["caf\xe9", "cafe\u0301", "bar"], ["caf\xe9", "caf\xe9", "bar"]),
        (["hut\u200b", "hut", "bar"], ["hut", "hut", "bar"]),
        (["\ufeff1", "2\u200b"], [1, 2]),
        (["AA", "Aa", "aa"], ["AA", "Aa", "aa"]),
        (["mPa", "MPa"], ["mPa", "MPa"]),
        (["AABB", "aabb"], ["AABB", "aabb"]),
        (["a", "b", "c", "1.10", "1.1"], ["a", "b", "c", "1.10", "1.1"]),
        (["02134", "10001", "NA"], ["02134", "10001", None]),
        (["08", "12"], [8, 12]),
        (["007", "012.5"], [7, 12.5]),
    ],
)
def test_cells_are_read_as_meant(reads, cells, values):
    reads(cells, values)


def test_true_and_false():
    model = mvlr.fit({"x": ["TRUE", "false", "NA", "True", "FALSE"], "y": [5, 1, 0, 7, 3]})
    assert dict(zip(model.names, model.theta.round(9), strict=True)) == {
        "intercept": 2,
        "x[true]": 4,
    }


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["1", "2", "8O"], "'8O'. That is not a number"),
        (["1", "two"], "row 2, column 'x' holds 'two'. That is not a number"),
        (["1", "2", "5k"], "may have lost"),
        (["350万", "420万", "380"], "holds '380'.*may have lost"),
        (["3500万", "1.2亿", "3800"], "holds '3800'.*may have lost"),
        (["$650K", "$1.2M", "$650"], "holds '.650'.*may have lost"),
        (["20W", "150"], "holds '150'.*may have lost"),
        (["840m", "900m", "1.2km"], "Its unit, km,"),
        (["400m", "1500m", "3k", "10k"], "'400m'. Its m could be a multiple"),
        (["512B", "4.0K", "1.5M"], "'512B'. Its B could be a multiple"),
        (["600W", "1.2K"], "'600W'. Its W could be a multiple"),
        (["1.80m", "1.62m", "1.55m", "1.7", "170"], "holds 170 beside .* another unit"),
        (["180 cm", "162 cm", "1.75"], "holds 1.75 beside .* another unit"),
        (["7 MB", "8 MB", "5 Mb"], "Its unit, Mb,"),
        (["2024-03-15 08:00-09:00", "2024-03-15 09:00-10:00"], "not a date"),
        *(
            (["2024-03-15", "2024-03-16", f"2024-03-17 {time}"], "row 3, .* not a date")
            for time in ("10:30+99:99", "10:30:99", "10:60", "45:00 PM", "24:01")
        ),
        (["01.02.2024", "01.03.2024", "01.14.2024"], "row 3, .* not a date"),
        (["01.14.2024", "01.15.2024"], "not a date"),
        (["01-Mar-12", "02-Mar-12", "99-Mar-12"], "row 3, .* not a date"),
        (["24-03-28", "24-03-29", "24-03-30"], "pass: dates='ymd'$"),
        (["59:30", "1:02:10"], "hours or minutes"),
        (["1", "2", "10³"], "'10³'. That is not a number"),
        (["1", "2", "(3"], "is not a number"),
        (["1", "2", "1,23,4"], "is not a number"),
        (["pending"] * 7 + ["10", "25", "90"], "'pending'. That is not a number"),
        (["1 kg", "2 kg", "3 kg", "4 lb"], "'4 lb'. Its unit, lb,"),
        (["500", "750", "2 kg"], "'2 kg'. Its unit, kg,"),
        (["$1", "$3", "€2"], "'€2'. Its unit"),
        (["5%", "7"], "'7'. It has no % sign"),
        (["1.5", "2.5", "3,5"], "'3,5'. Its decimal mark"),
        (["1,5", "2,5", "3.5"], "'3.5'. Its decimal mark"),
        (["1,234", "5"], r"'1,234'.*could mark thousands[\s\S]*decimal='\.'$"),
        (["1.234", "836"], r"'1.234'.*could mark thousands[\s\S]*decimal=','$"),
        (["€1.234", "€2.500"], "decimal="),
        (["01/02/2024", "03/04/2024"], r"dates='dmy'\n.*dates='mdy'"),
        (["24/03/15", "24/03/16"], r"dates='dmy'\n.*dates='ymd'"),
        (["15.03.24", "16.03.24"], r"dates='dmy'\n.*dates='ymd'"),
        (["Jan-01", "Jan-02", "Jan-03"], "a month and a day"),
        ([f"2019.{k}" for k in range(1, 13)], "row 1, .* may hold months"),
        ([2019.3, 2019.11, 2020.1], "may hold months"),
        (["01.2019", "07.2019", "12.2020"], "may hold months"),
        ([1.2, 7.2001, 12.1999], "may hold months"),
        (["3/15/65"], "either century"),
        (["15-Mar-35"], "either century"),
        ([20240315] * 20 + [20240230], "row 21, .* not a date"),
        (["2024-01-01", "2024-01-02", "2024-02-30"], "row 3, .* not a date"),
        (["tbc"] * 1000 + [str(i) for i in range(500)], "row 1, .*'tbc'"),
    ],
)
def test_doubt_is_an_error(cells, message):
    with pytest.raises(MvlrError, match=message):
        mvlr.fit({"x": cells * 3, "y": noise(3 * len(cells))})


@pytest.mark.parametrize(
    ("cells", "options", "values"),
    [
        (["1,234"], {"decimal": ","}, [1.234]),
        (["1,234"], {"decimal": "."}, [1234]),
        (["1.234", "836"], {"decimal": ","}, [1234, 836]),
        (["01/02/2024"], {"dates": "mdy"}, [datetime(2024, 1, 2)]),
        (
            ["02.01.2024", "01.14.2024"],
            {"dates": "mdy"},
            [datetime(2024, 2, 1), datetime(2024, 1, 14)],
        ),
        (["02.01.2024", "14.01.2024"], {"dates": "mdy"}, [datetime(2024, 1, d) for d in (2, 14)]),
        (["02.01.2024"], {}, [datetime(2024, 1, 2)]),
        (
            ["24-Mar-01", "99-Mar-31"],
            {"dates": "ymd"},
            [datetime(2024, 3, 1), datetime(1999, 3, 31)],
        ),
        (["24-Mar-01"], {"dates": "mdy"}, [datetime(2001, 3, 24)]),
        ([2024031523, None], {}, [datetime(2024, 3, 15, 23), None]),
        (["400m", "3k"], {"numbers": "x"}, [4e8, 3e3]),
        (["1", "2", "many"], {"labels": ["X"]}, ["1", "2", "many"]),
        ([1.0, 2.5], {"labels": "x"}, ["1", "2.5"]),
        (["flat", "Flat"], {"labels": "x"}, ["flat", "Flat"]),
        (["350万", "380"], {"numbers": "x"}, [350e4, 380]),
        (["1班", "2班"], {"numbers": "x"}, [1, 2]),
        (["1", "2", "NR", "-999.0"], {"missing": ["nr", -999]}, [1, 2, NAN, NAN]),
        (["$99,000", "$5,000", "$9,999"], {"missing": [99, 9999]}, [99e3, 5e3, NAN]),
        (["5%", "7%", "-999%"], {"missing": [-9.99]}, [0.05, 0.07, NAN]),
        (["f", "m", "NA"], {"missing": "x=NA"}, ["f", "m", None]),
        (["24/03/15"], {"dates": "ymd"}, [datetime(2024, 3, 15)]),
        (["24/03/15"], {"dates": "dmy"}, [datetime(2015, 3, 24)]),
        (["24/03/15", "99/12/31"], {}, [datetime(2024, 3, 15), datetime(1999, 12, 31)]),
        (["24/03/15", "31/12/99"], {}, [datetime(2015, 3, 24), datetime(1999, 12, 31)]),
        (["5/3/85", "25/3/85"], {}, [datetime(1985, 3, 5), datetime(1985, 3, 25)]),
        ([20240315, None], {}, [datetime(2024, 3, 15), None]),
        ([202312.0, 202401.0], {}, [datetime(2023, 12, 1), datetime(2024, 1, 1)]),
        ([20240315, 19_500_000, 20_300_000], {}, [20240315, 19_500_000, 20_300_000]),
        ([20240315103059, None], {}, [datetime(2024, 3, 15, 10, 30, 59), None]),
        (["202403152359"], {}, [datetime(2024, 3, 15, 23, 59)]),
        ([202403152360, 202403152400], {}, [202403152360, 202403152400]),
        ([1.1987, 1.2013, 1.2045] * 2, {}, [1.1987, 1.2013, 1.2045] * 2),
        ([1950.3, 2010.8, 1999.1] * 2, {}, [1950.3, 2010.8, 1999.1] * 2),
        ([2019.3, 2019.11, 2020.1] * 2, {"numbers": ["x"]}, [2019.3, 2019.11, 2020.1] * 2),
        ([20240315], {"numbers": ["x"]}, [20240315]),
        (["0050", "0125"], {"numbers": ["x"]}, [50, 125]),
    ],
)
def test_options_and_other_cells_settle_doubt(reads, cells, options, values):
    reads(cells, values, **options)


@pytest.mark.parametrize(
    "text",
    [
        *("2024-03-15", "2024/3/15", "2024年3月15日", "15.03.2024", "15/03/2024", "3/15/24"),
        *("15-Mar-24", "March 15, 2024", "15 March 2024", "15th March 2024", "20240315"),
        *("2024-03-15 00:00", "2024-03-15T08:00:00+08:00", "2024-03-15T00:00:00Z", "20240315.0"),
        *(
            "Friday, March 15, 2024",
            "2024-Mar-15",
            "2024/03/15 上午12:00:00",
            "2024年3月15日 星期五",
        ),
        *("2024-03-15 00:00:00 GMT", "2024-03-15 12 AM", "2024-03-15 12:00 a.m.", "15/Mar/2024"),
        *("15/03/2024 00.00", "2024年03月15日00:00", "2024年3月15日 0时0分", "20240315 00:00"),
        *(
            "2024年3月15日 08:00:00+08:00",
            "2024年3月15日下午1点+13:00",
            "2024年3月15日T00:00:00.000",
        ),
        *("2024-03-14 24:00", "2024-03-14 19:00-05:00", "2024-03-15 08:00 GMT+08:00"),
        *("3/15/2024 12:00 AM", "20240315T000000", "2024-03-15T08:00+08:00"),
    ],
)
def test_dates(reads, text):
    reads([text, text, "NA"], [datetime(2024, 3, 15)] * 2 + [None])


@pytest.mark.parametrize(
    "text",
    [
        *("2020-04", "2020/04", "04/2020", "Apr 2020", "April 2020", "Apr-20", "2020年4月"),
        *("2020M04", "2020Q2", "2020-Q2", "Q2 2020", "2020年第二季度", "202004"),
    ],
)
def test_months_and_quarters(reads, text):
    reads([text], [datetime(2020, 4, 1)])


@pytest.mark.parametrize(
    ("text", "x"),
    [
        ("x;y\n1.234;0,5\n2.000;1,5", [1234, 2000]),
        ("x;y\n1.234;0.5\n2.000;1.5", [1.234, 2]),
        ('x,y\n"1,234",0.5\n"2,000",1.5', [1234, 2000]),
        ("x;z;y\n1.234;0,5;1\n2.000;1,5;3", [1234, 2000]),
    ],
)
def test_the_rest_of_the_file_tells_the_decimal_mark(fit, text, x):
    model = fit(text, features=["x"])
    assert model.predict({"x": x}) == pytest.approx(model.actual)


@pytest.mark.parametrize(
    "text",
    [
        "x;y\n1.234;5\n2.345;6",
        "x\ty\n1.234\t5\n836\t6\n",
        'x,y\n"20,5",21.450\n"22,1",23.12\n"25,3",26.875',
    ],
)
def test_a_file_that_proves_no_mark_or_both(fit, tiny_batches, text):
    with pytest.raises(MvlrError, match="decimal="):
        fit(text)


@pytest.mark.parametrize(
    ("early", "late", "values"),
    [
        (["01/02/2024", "03/02/2024"], "13/02/2024", [datetime(2024, 2, d) for d in (1, 3, 13)]),
        (["1", "2"], "1,5", [1, 2, 1.5]),
        (["1.500", "2.500"], "7,25", [1500, 2500, 7.25]),
        (["1,5", "2,5"], "1.234", [1.5, 2.5, 1234]),
        (["1.5", "2.5"], "$3", [1.5, 2.5, 3]),
        (["1.5", "2.5"], "NA", [1.5, 2.5, NAN]),
        (["90210", "60614"], "02134", ["90210", "60614", "02134"]),
        (["202401", "202402"], "202499", [202401, 202402, 202499]),
        (["true", "false"], "maybe", ["true", "false", "maybe"]),
        (["Flat", "hut"], "flat", ["flat", "hut", "flat"]),
    ],
)
def test_late_rows_change_the_reading_of_early_ones(fit, agrees, any_size, early, late, values):
    y = np.random.default_rng(0).integers(100, size=2300)
    cells = early * 700 + [late] * 900
    model = fit("x;y\n" + "".join(f"{x};{each}\n" for x, each in zip(cells, y, strict=True)))
    agrees(model, {"x": values[:2] * 700 + values[2:] * 900, "y": y})


@given(
    st.lists(st.integers(-(10**12), 10**12), min_size=2, unique=True),
    st.sampled_from([",.", ".,", " ,"]),
)
def test_formatted_amounts_are_read_exactly(cents, signs):
    cells = [f"{value / 100:,.2f}".translate(str.maketrans(",.", signs)) for value in cents]
    model = mvlr.fit({"x": range(len(cells)), "y": cells}, totals="keep", numbers="y")
    assert model.actual.tolist() == [value / 100 for value in cents]


@pytest.mark.parametrize(
    "name",
    ["zip", "ZIP Code", "postcode", "home_postal_code", "store_id", "storeId", "邮编", "SexCode"],
)
def test_recurring_numbers_named_as_codes_are_labels(reads, name):
    model = reads(["94110", "10001.0", "NA", "94110"], ["94110", "10001", None, "94110"], name)
    assert "holds codes" in model.notes[0]


@pytest.mark.parametrize("name", ["paid", "grid", "unzip", "lines of code", "LinesOfCode", "NO"])
def test_other_names_are_amounts(reads, name):
    reads([5, 70, 5], [5, 70, 5], name)


@pytest.mark.parametrize("name", ["NewCode", "NO", "Number", "index"])
def test_a_name_alone_makes_no_code_of_amounts(agrees, name):
    table = {name: [120, 45, 300, 81, 230, 64], "y": noise(6)}
    agrees(mvlr.fit(table), table)


@pytest.mark.parametrize(
    ("fitted", "new", "message"),
    [
        (["1 kg", "2 kg", "3 kg"], "2 lb", "Its unit, lb,"),
        (["$1", "$2", "$4"], "€2", "Its unit, €,"),
        (["1%", "2%", "4%"], "2", "no % sign"),
        ([1, 2, 4], "2%", "has a % sign"),
        (["1,5", "2,5", "4"], "1,250", "decimal="),
        (["1.000,5", "2,5", "4"], "1.250", "decimal="),
        ([1, 2, 4], "big", "not a number"),
    ],
)
def test_new_rows_are_held_to_the_fitted_notation(fitted, new, message):
    model, file = mvlr.fit({"x": fitted, "y": [2, 4, 7]}), io.StringIO()
    csv.writer(file).writerows([["x"], [new]])
    with pytest.raises(MvlrError, match=message):
        model.predict(io.StringIO(file.getvalue()))


def test_new_rows_use_the_fitted_reading_unless_they_prove_another(folder, tiny_batches):
    model = mvlr.fit({"d": ["01/02/2024", "03/02/2024", "13/02/2024"], "y": [1, 3, 13]})
    assert model.predict({"d": "05/02/2024"}) == pytest.approx([5])
    (folder / "new.csv").write_text("d\n02/05/2024\n02/06/2024\n02/07/2024\n02/14/2024\n")
    assert model.predict("new.csv") == pytest.approx([5, 6, 7, 14])


@pytest.mark.parametrize("order", [1, -1])
def test_any_column_in_any_batch_of_new_rows_proves_the_mark(folder, tiny_batches, order):
    model = mvlr.fit({"a": [1, 2, 3, 4], "b": [2, 1, 5, 3], "y": [1, 2, 3, 4]})
    rows = ["1.250,3"] * 20 + ['2,"3,5"']
    (folder / "new.csv").write_text("\n".join(["a,b", *rows[::order]]))
    with pytest.warns(mvlr.ExtrapolationWarning):
        assert model.predict("new.csv")[::order] == pytest.approx([1250] * 20 + [2])


@pytest.mark.parametrize("kind", ["dict", "pandas", "polars", "parquet"])
def test_long_whole_numbers_stay_apart_as_labels_and_groups(folder, kind):
    a, b = 2**60, 2**60 + 1
    table = {"g": [a, b, a, b, a, b, None], "x": [1, 2, 4, 3, 9, 5, 7], "y": [1, 4, 2, 5, 3, 6, 0]}
    pl.DataFrame(table).write_parquet("t.parquet")
    frame = pd.DataFrame(table).assign(g=pd.array(table["g"], "Int64"))
    data = {"dict": table, "pandas": frame, "polars": pl.DataFrame(table)}.get(kind, "t.parquet")
    model = mvlr.fit(data, features="g", labels="g")
    assert model.names == ("intercept", f"g[{b}]")
    assert model.predict(data)[:2] == pytest.approx([2, 5])
    by_words = mvlr.fit(table | {"g": [x and str(x) for x in table["g"]]}, groups="g", cv=2)
    assert mvlr.fit(data, groups="g", cv=2).cv_rmse == pytest.approx(by_words.cv_rmse)


def test_a_column_of_labels_may_be_called_intercept():
    assert mvlr.fit({"intercept": list("uvuv"), "y": [1, 2, 3, 5]}).columns[0].labels == ("u", "v")


def test_new_rows_ask_before_they_take_a_rare_order():
    model = mvlr.fit({"d": ["02.01.2024", "02.03.2024", "02.04.2024"], "y": [1, 3, 4]}, dates="mdy")
    with pytest.raises(MvlrError, match=r"pass: dates='mdy'$"):
        model.predict({"d": "02.05.2024"})
    assert model.predict({"d": "02.05.2024"}, dates="mdy") == pytest.approx([5])
    assert model.predict({"d": "05.02.2024"}, dates="dmy") == pytest.approx([5])
    model = mvlr.fit({"d": ["24/02/01", "24/02/03", "24/02/04"], "y": [1, 3, 4]}, dates="ymd")
    assert model.predict({"d": "05-Feb-24"}, dates="dmy") == pytest.approx([5])


def test_na_among_labels_is_noted_and_is_no_baseline():
    model = mvlr.fit({"sex": [*"fmfm", "NA", "NA"], "y": [1, 2, 3, 4, 5, 6]})
    assert model.baselines == {"sex": "f"}
    assert "'NA' was read as a label" in model.notes[0]


@pytest.mark.parametrize(
    ("name", "is_amount"),
    [("Week No", True), ("Carbon number", True), ("userid", False), ("Unnamed: 0.1", False)],
)
def test_counts_and_serial_numbers(name, is_amount):
    assert (
        name in mvlr.fit({"x": noise(24)[::-1], name: range(1, 25), "y": noise(24)}).names
    ) == is_amount


@pytest.mark.parametrize(
    ("cells", "options"),
    [
        (["12", "15", "19", "-9,999"], {"decimal": "."}),
        (["12%", "15%", "19%", "-9900%"], {}),
        (["12", "15", "19", "see\nbelow"], {"numbers": ["x"]}),
        ([12, 15, 19, 9999], {"features": ["log(x)"]}),
        (np.float32([1.2, 1.5, 1.9, -999.9]), {}),
        (["1", "2", "3", "abs"], {"features": ["log(x)"]}),
        (["1", "2", "3", "abs"], {"target": "x"}),
    ],
)
def test_the_likelier_answers_can_be_taken(cells, options):
    table = {"x": np.tile(cells, 3), "y": noise(12)}
    with pytest.raises(MvlrError) as doubt:
        mvlr.fit(table, **options)
    assert mvlr.fit(table, **options | doubt.value.options).rows == 9


def test_timestamps_in_any_of_their_forms(fit, agrees, any_size):
    rng = np.random.default_rng(0)
    moments = pd.Timestamp("2024-02-27") + pd.to_timedelta(rng.integers(5000, size=600), "min")
    forms = ["%F %T", "%FT%TZ", "%F %R", "%FT%T.000", "%F %T+00:00", "%d %b %Y %R"]
    cells = [moment.strftime(forms[k % 6]) for k, moment in enumerate(moments)]
    cells[300], y = "1900-01-01 00:00:00", rng.normal(size=600)
    text = pd.DataFrame({"t": cells, "y": y}).to_csv(index=False)
    clean = pd.DataFrame({"t": moments, "y": y}).drop(300)
    agrees(fit(text, missing="1900-01-01 00:00:00"), clean)
    with pytest.raises(mvlr.MvlrError, match="line 302, column 't' holds '2023-02-29 00:00:00'"):
        fit(text.replace("1900-01-01", "2023-02-29"))


@given(
    st.datetimes(datetime(1971, 1, 1), datetime(2099, 1, 1)),
    st.sampled_from(["%F ", "%FT", "%m/%d/%Y ", "%b %d %Y, ", "%A, %B %d, %Y "]),
    st.sampled_from(["%T.%f", "%T,%f", "%T.%f999", "%I:%M:%S.%f %p"]),
    st.integers(-12 * 60, 14 * 60),
)
def test_any_day_goes_with_any_time_and_zone(moment, day, time, minutes):
    ahead = timedelta(minutes=minutes)
    cell = moment.replace(tzinfo=timezone(ahead)).strftime(f"{day}{time}%z")
    model = mvlr.fit({"t": [cell], "y": [1]}, intercept=False, dates="mdy")
    days = (moment - ahead - datetime(1970, 1, 1)) / timedelta(days=1)
    assert 1 / model.theta[0] == pytest.approx(days, rel=1e-14, abs=0)


def test_a_date_declared_missing_in_a_frame(agrees):
    days = pd.to_datetime(["2024-01-01", "1900-01-01", "2024-01-05", "2024-01-06"])
    frame = pd.DataFrame({"t": days, "y": [1, 9, 4, 6]})
    agrees(mvlr.fit(frame, missing="1900-01-01"), frame.drop(1))


@pytest.mark.parametrize(
    "labels", [("2024-01-01 08:00", "2024-01-01 20:00"), ("5", "+5"), ("7", "007")]
)
def test_labels_that_look_like_figures_stay_as_written(fit, any_size, labels):
    rows = [f"{labels[k > 700]},{k % 7}.5,{k % 5}" for k in range(900)]
    model = fit("\n".join(["shift,x,y", *rows]), labels="shift")
    assert model.columns[0].labels == tuple(sorted(labels))

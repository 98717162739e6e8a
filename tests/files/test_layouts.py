"""Files as people save them give the same fit as a clean one, or a message with the cause."""

import csv
import io
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

import mvlr
from mvlr import MvlrError
from mvlr.language import speaking

CLEAN = "area,kind,price\n50,flat,115.5\n80,house,185\n100,flat,220\n"
TABLE = {"area": [50, 80, 100], "kind": ["flat", "house", "flat"], "price": [115.5, 185, 220]}
LONG = "x,g,y\n" + "".join(f"{i},{'ab'[i % 2]},{i}.5\n" for i in range(3000))

FORMS = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "tabs": CLEAN.replace(",", "\t"),
    "bars": CLEAN.replace(",", "|"),
    "spaces": CLEAN.replace(",", " "),
    "aligned": ' area  kind   price\n   50  "flat"\t115.5\n   80  house  185 \n  100  flat   220',
    "Chinese commas": CLEAN.replace(",", "，"),
    "R's row names": '"area" "kind" "price"\n"1" 50 flat 115.5\n"2" 80 house 185\n"3" 100 flat 220',
    "savetxt": "# " + CLEAN.replace(",", " "),
    "windows": CLEAN.replace("\n", "\r\n"),
    "old mac": CLEAN.replace("\n", "\r"),
    "no last line end": CLEAN.strip(),
    "bom": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "utf-16 without a mark": CLEAN.encode("utf-16-le"),
    "all quoted": re.sub(r"[^,\n]+", r'"\g<0>"', CLEAN),
    "padded": CLEAN.replace(",", " , "),
    "padded quotes": re.sub(r",([^,\n]+)", r', "\1"', CLEAN),
    "empty rows": "\n" + CLEAN.replace("\n", "\n\n  \n,,\n"),
    "margins": re.sub(r"(?m)^(.+)$", r",\1,,", CLEAN),
    "data ends in a separator": CLEAN.replace("5\n", "5,\n").replace("0\n", "0,\n"),
    "title": "Homes sold in 2024\n\n" + CLEAN,
    "title in a sheet": "Homes,,\nExported,2024-01-31,\nRows,3,\n,,\n" + CLEAN,
    "group names": "Home,,Sale\n" + CLEAN,
    "sep line": "sep=;\n" + CLEAN.replace(",", ";"),
    "footnote in a sheet": CLEAN + "Source: the land registry,,\n",
    "odd sep line": "sep=^\n" + CLEAN.replace(",", "^"),
    "subtotals": CLEAN.replace("100,", "Subtotal,,300.5\n100,") + "Subtotal,,220\nSum,,520.5",
    "totals": CLEAN + "Total,,520.5\nAverage,,173.5\n",
}


@pytest.mark.parametrize("form", FORMS)
def test_each_form_gives_the_clean_fit(fit, agrees, tiny_batches, form):
    agrees(fit(FORMS[form]), TABLE)


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "utf-16"])
def test_chinese_names_survive(fit, encoding):
    model = fit("面积,朝向,月租\n14,北,1200\n15,南,1050\n18,南,1500\n".encode(encoding))
    assert (model.target, model.names) == ("月租", ("intercept", "面积", "朝向[南]"))


def test_the_language_is_a_hint_for_the_encoding(fit):
    with speaking("zh"):
        assert fit(("sex,y\n" + "男,1\n女,3\n" * 30).encode("gbk")).names[1] == "sex[男]"
    assert fit("café,y\n1,2\n3,5\n".encode("cp1252")).names[1] == "café"


def test_another_encoding_is_noted_and_can_be_set(fit):
    assert "GB18030" in fit("面积,月租\n14,1200\n15,1050\n".encode("gbk")).notes[0]
    assert fit("цена,y\n1,2\n3,5\n".encode("cp1251"), encoding="cp1251").names[1] == "цена"


@pytest.mark.parametrize(
    "text", ["1.5,2\n3,4\n", "1,5;2\n3;4\n", "1,5 2\n3 4\n", "A title\n1.5,2\n3,4"]
)
def test_a_file_without_a_header_keeps_its_first_row(fit, agrees, text):
    agrees(fit(text), {"col1": [1.5, 3], "col2": [2, 4]})


@pytest.mark.parametrize(("text", "dropped"), [("x,y\n?,NA\n,3\n", 2), (",3\n", 1)])
def test_gaps_at_the_top_are_data(fit, text, dropped):
    model = fit(text + "1,2\n4,5\n")
    assert (model.rows, model.dropped) == (2, dropped)


@pytest.mark.parametrize(
    "top",
    [
        "0,1,2",
        "2019,2020,2021",
        "2010,2015,2020",
        "2021年,2022年,2023年",
        "400,450,500",
        "1,oops,3",
    ],
)
def test_a_doubtful_header_needs_a_word(fit, top):
    text = top + "\n5,7,9\n6,4,2\n1,1,8\n3,9,4\n"
    with pytest.raises(
        MvlrError, match=r"header=True[\s\S]*header=False|header=False[\s\S]*header=True"
    ):
        fit(text)
    model = fit(text, header=True)
    assert [*model.names[1:], model.target] == top.split(",")


@pytest.mark.parametrize("top", ["area,2024", "2024-01,2024-02"])
def test_names_that_look_like_figures(fit, top):
    model = fit(top + "\n80,185\n100,220\n")
    assert [model.names[1], model.target] == top.split(",")


def test_skip_settles_a_title_that_looks_like_data(fit, agrees):
    agrees(fit("1,2\n3,4\nx,y\n5,6\n7,9\n", skip=2), {"x": [5, 7], "y": [6, 9]})


def test_names_are_tidied_and_found_loosely(fit):
    text = ', Floor  Area ,x,x,"a,b"\n0,1,5,7,9\n1,2,6,9,8\n2,4,4,1,1\n3,3,8,2,7\n4,9,1,1,2\n'
    assert fit(text).names == ("intercept", "Floor Area", "x", "x (column 4)")
    for features in ["floor area ,X", "a,b"], ["floor area，X", "a,b"]:
        assert fit(text, "x (column 4)", features=features).names[1:] == ("Floor Area", "x", "a,b")
    with pytest.raises(MvlrError, match=r"no column 'z'.*Floor Area"):
        fit(text, "z")


def test_quotes_inside_cells(fit, tiny_batches):
    model = fit('g,y\n5" nail,1\n"a\nb, ""c""",2\n5" nail,3\n')
    assert model.columns[0].labels == ('5" nail', 'a\nb, "c"')


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (b"7,a,oops", "line 3,003, column 'y' holds 'oops'. That is not a number"),
        (b"7,a,inf", "line 3,003, column 'y' holds '?inf.* finite"),
        (b'7,a,"1,5"', "line 3,003, column 'y' holds '1,5'. Its decimal mark"),
        (b"7,a,1,5", "Line 3,003 of t.csv has 4 fields.*decimal comma"),
        (b"7,1.5", "Line 3,003 of t.csv has 2 fields"),
        (b'7,"a,1.5', "Line 3,003 of t.csv has a quotation mark"),
    ],
)
def test_an_odd_row_far_down_is_named(fit, any_size, row, message):
    with pytest.raises(MvlrError, match=message):
        fit(LONG.encode() + b"\n" + row + b"\n8,b,2.5\n")


def test_another_encoding_far_down_is_named(fit, batch_size):
    batch_size(2**16)
    with pytest.raises(MvlrError, match=r"line 50,002 .* encoding="):
        fit(b"g,y\n" + b"abc,1\n" * 50_000 + "北,2\n".encode("gbk"))


def test_footnotes_are_no_rows(fit, any_size):
    assert fit(LONG + "\nSource: us\nx in m, rounded\n").rows == 3000


def test_only_columns_in_use_cause_errors(fit, any_size):
    assert fit(LONG + "oops,a,1\n", features=["g"]).rows == 3001


@pytest.mark.parametrize("stray", ['12" pipe', 'pipe 12"', '""', '"a,"'])
def test_a_stray_quote_does_not_move_the_end_of_a_batch(fit, any_size, stray):
    notes = ['"a ""b""\n\n""\n"', '"c\nd"', stray]
    text = "x,y,note\n" + "".join(f"{i},{i % 7},{notes[i % 3]}\n" for i in range(2000))
    assert fit(text, "y", features="x").rows == 2000


def test_ditto_marks_swallow_no_rows(fit, any_size):
    text = "x,y,note\n" + "1,2,a\n" * 1000 + '2,5,"\n3,7,b\n5,11,"\n6,13,c\n'
    with pytest.raises(MvlrError, match=r"line 1,002 .* down to line 1,004\. If it is a ditto"):
        fit(text, "y", features="x")


def test_cells_of_several_lines_may_straddle_batches(fit, any_size):
    text = "g,x,y\n" + "".join(f'"a\nb\nc",{i},{i % 7}\n' for i in range(2000))
    assert "on line 6,002" in " ".join(fit(text + "d,,1\n").notes)


@pytest.mark.parametrize(
    ("content", "reading", "message"),
    [
        ("", {}, "is empty"),
        ("x,y\n", {}, "no rows"),
        (bytes(range(256)), {}, "is not text"),
        (b"PK\x03\x04 cut short", {}, "damaged"),
        (b"\x1f\x8b\x08", {}, "is packed"),
        ('[{"x": 1}]', {}, "JSON"),
        ("\ufeff<html><table><tr><td>1</td></tr></table>", {}, "is a web page"),
        (b"PAR1 cut short", {}, "Cannot read t.csv"),
        ('7 y 9-9\n2 y "\n3.5 y "\n1 1 000 z\n; 1 000 "', {}, "t.csv"),
        (CLEAN, {"encoding": "klingon"}, "no encoding"),
        (CLEAN, {"separator": "::"}, "one character"),
        (CLEAN, {"separator": 44}, "one character"),
        (CLEAN, {"sep": ","}, "no option 'sep'"),
        (CLEAN, {"skip": -1}, "0 or more"),
        (CLEAN, {"dates": "ydm"}, "dates must be one of"),
        (CLEAN, {"labels": "area", "numbers": "area"}, "both labels and numbers"),
        ("x,y\n1,2,5\n2,3,5\n", {}, "Line 2 .* decimal comma"),
        ("Report,2024\nx,y\n1,2\n3,4\n", {}, "line 2, .* 'x'"),
        ("x,y\nkg,m\n1,2\n3,4\n", {}, "line 2, .* 'kg'. That is not a number"),
    ],
)
def test_bad_input_is_explained(fit, content, reading, message):
    with pytest.raises(MvlrError, match=message):
        fit(content, **reading)


@given(
    st.lists(
        st.tuples(
            st.integers(-(10**9), 10**9),
            st.sampled_from(["a b", 'say "hi"', "x,y;z", "北", "two\nlines", "|"]),
            st.floats(-1e100, 1e100).filter(lambda y: abs(y) > 1e-100),
        ),
        min_size=1,
        max_size=6,
    ),
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n"]),
)
def test_what_csv_writes_is_read_back(rows, separator, end):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=end).writerows([("x", "g", "y"), *rows])
    options = {"features": ["g"], "intercept": False, "numbers": ["y"], "totals": "keep"}
    model = mvlr.fit(io.BytesIO(text.getvalue().encode()), decimal=".", **options)
    assert model.actual.tolist() == [y for _, _, y in rows]
    assert set(model.columns[0].labels) == {g for _, g, _ in rows}


def test_spaces_in_a_single_column_part_nothing():
    model = mvlr.fit({"city": ["New York", "San Jose"] * 2, "y": [1, 5, 3, 7]})
    assert model.predict(io.StringIO("city\nNew York\n\nSan Jose\n")) == pytest.approx([2, 6])
    assert mvlr.fit(io.StringIO("Homes\n1 2\n3 5\n")).theta == pytest.approx([0.5, 1.5])


@pytest.mark.parametrize("sign", ["，", "；", "¦"])
def test_any_sign_can_be_named_as_the_separator(fit, agrees, any_size, sign):
    model = fit("x,y\n1,2\n2,5\n4,6\n".replace(",", sign), separator=sign)
    agrees(model, {"x": [1, 2, 4], "y": [2, 5, 6]})


@pytest.mark.parametrize("start", ["", "\ufeff"])
def test_a_stream_of_text_is_decoded_already(start):
    model = mvlr.fit(io.StringIO(f"{start}面积,y\n1,2\n2,5\n"), encoding="gb18030")
    assert model.names == ("intercept", "面积")

"""Rows that are no observations, and rows that only look like that."""

import numpy as np
import pandas as pd
import pytest

import mvlr
from mvlr import MvlrError

RNG = np.random.default_rng(1)
MARKS = pd.DataFrame({"homework": RNG.integers(60, 100, 24), "exam": RNG.integers(30, 90, 24)})
PUPILS = MARKS.set_axis([f"Pupil {chr(65 + k)}x" for k in range(24)]).rename_axis("pupil")


def text(rows):
    return rows.replace("|", "\n")


@pytest.mark.parametrize(
    "rows",
    [
        "a,1,2|a,2,5|Subtotal,3,7|b,3,6|b,5,9|Subtotal,8,15|Grand Total,11,22",
        "a,1,2|a,2,5|a Total,3,7|b,3,6|b,5,9|b Total,8,15|Total:,11,22",
        "a,1,2|a,2,5|a Average,1.5,3.5|b,3,6|b,5,9|b Average,4,7.5",
        "a,1,2|a,2,5|小计,,7|b,3,6|b,5,9|小计,,15|合 计,2.75,22",
        "a,1,2|a,2,5|b,3,6|b,5,9|All,11,22",
        "a,1,2|a,2,5|b,3,6|b,5,9|,11,22",
        "a,1,2|a,2,5|b,3,6|b,5,9|Average,2.75,5.5",
        "a,1,2|a,2,5|b,3,6|b,5,9|Total,11,22|Mean,3,6",
        "a,1,2|a,2,5|b,3,6|b,5,9|Max,5,9|Min,1,2",
        "a,1,2|a,2,5|b,3,6|b,5,9|Median,2.5,5.5|Average,2.75,5.5",
        "a,1,2|a,2,5|b,3,6|b,5,9|Lower quartile,1.75,4.25|90th percentile,4.4,8.1|Max,5,9",
        "a,1,2|a,2,5|b,3,6|b,5,9|平均分,2.75,5.5|下四分位数,1.75,4.25|上四分位数,3.5,6.75",
        "a,1,2|a,2,5|合 计 ：,11,22|b,3,6|b,5,9",
        "a,1,2|a,2,5|a小计,3,7|b,3,6|b,5,9|b小计,8,15|N,4,4",
        "a,1,2|a,2,5|b,3,6|b,5,9|,11,22|Average,2.75,5.5",
        "World,11,22|a,1,2|a,2,5|b,3,6|b,5,9",
        "Total,11,22|a,1,2|a,2,5|b,3,6|b,5,9",
        "a,1,2|a,2,5|Total,11,22|b,3,6|b,5,9",
    ],
)
def test_statistics_are_left_out_wherever_they_stand(fit, agrees, tiny_batches, rows):
    model = fit(text("g,x,y|" + rows))
    agrees(model, {"g": list("aabb"), "x": [1, 2, 3, 5], "y": [2, 5, 6, 9]})
    assert "of totals or other statistics" in fit(text("g,x,y|" + rows), features="x").notes[0]


def test_a_description_under_a_table(fit, agrees):
    agrees(fit(pd.concat([PUPILS, PUPILS.describe().round(2)]).to_csv(index_label="pupil")), MARKS)


@pytest.mark.parametrize("caption", ["Class avg.", "班级平均分：", "Durchschnitt"])
def test_other_captions(fit, agrees, caption):
    agrees(fit(PUPILS.to_csv() + "{},{:.2f},{:.2f}\n".format(caption, *PUPILS.mean())), MARKS)


def test_a_pupil_called_max_is_no_maximum(fit, agrees):
    table = PUPILS.rename(index={PUPILS.index[-1]: "Max"})
    agrees(fit(table.to_csv()), MARKS)
    agrees(fit(table.to_csv() + "Average,{:.2f},{:.2f}\n".format(*table.mean())), MARKS)


def test_totals_without_a_caption(fit, agrees, tiny_batches):
    clean = {"x": list(range(1, 9)), "y": [k * k for k in range(1, 9)]}
    frame = pd.DataFrame({"x": [*clean["x"], 36], "y": [*clean["y"], 204]})
    agrees(fit(frame.to_csv(index=False)), clean)
    agrees(fit(frame.to_csv()), clean)
    agrees(mvlr.fit(frame), clean)
    agrees(mvlr.fit(frame.sample(frac=1, random_state=0)), clean)
    assert mvlr.fit(frame, "log(y)", features=["log(x)"]).theta == pytest.approx([0, 2])
    assert mvlr.fit(frame, totals="keep").rows == mvlr.fit(frame.to_numpy()).rows == 9


def test_a_caption_among_numbers_or_in_a_column_that_is_not_used(fit, agrees):
    rows = text("year,x,y|2020,1,2|2021,2,5|2022,4,6|Total,7,13")
    agrees(fit(rows, features=["x"]), {"x": [1, 2, 4], "y": [2, 5, 6]})
    agrees(fit(rows, features=["year"]), {"year": [2020, 2021, 2022], "y": [2, 5, 6]})


def test_totals_that_only_the_index_marks(agrees):
    summed = PUPILS.copy()
    summed.loc["Total"] = PUPILS.sum()
    keyed = PUPILS.reset_index().assign(form=list("uv") * 12)
    pivots = [
        keyed.pivot_table(list(MARKS), by, margins=True) for by in ("pupil", ["pupil", "form"])
    ]
    for data in summed, summed[::-1], *pivots, summed.to_dict():
        agrees(mvlr.fit(data, "exam"), MARKS)
    assert mvlr.fit(summed[["homework"]].to_numpy(), summed.exam).rows == 24
    assert mvlr.fit(MARKS[:5].set_axis(["Allen", "b", "c", "d", "Totalia"])).rows == 5


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("firm,y|Total,4|Shell,2|BP,2", "line 2, 'Total' suggests"),
        ("firm,y|Shell,4|BP,2|Total,2", "line 4, 'Total' suggests"),
        ("firm,y|a,500|b,400|a,118|Total 2024,1020", "line 5, 'Total 2024' suggests"),
        ("firm,y|合计 ：,4|Shell,2|BP,2", "line 2, '合计 ：' suggests"),
        ("pupil,y|满分,100|a,61|b,75", "line 2, '满分' suggests"),
        ("pupil,y|a,61|b,75|Pass rate,0.9", "line 4, 'Pass rate' suggests"),
        ("x,y|1,2|2,4|3,6|4,8|10,20", "on line 6 may be the sums"),
    ],
)
def test_a_row_in_doubt_needs_a_word(fit, rows, message):
    with pytest.raises(MvlrError, match=message):
        fit(text(rows))
    assert fit(text(rows), totals="keep").rows == rows.count("|")
    assert fit(text(rows), totals="drop").rows == rows.count("|") - 1
    if "firm" in rows:
        assert fit(text(rows), labels=["firm"]).rows == rows.count("|")


@pytest.mark.parametrize(
    "rows",
    [
        "x,y|1,3|1,3|2,6|4,12|8,24",
        "film,y|Up,1|Her,2|Total Recall,7",
        "grade,y|Good,1|Average,2",
        "grade,y|Poor,80|Good,120|Average,103|Poor,78|Good,123|Average,101",
        "attends,y|Some,2|Few,3|All,5|Some,2|Few,1|All,3|Some,2|Few,2|All,7",
        "state,a,b,c,y|AK,0,1,1,2|AL,1,0,1,7|AR,1,1,0,3|AZ,0,0,0,9|SD,1,0,0,3|TN,1,1,1,5",
        "state,x,y|ND,1,5|SD,2,1|ND,4,4|SD,3,9",
    ],
)
def test_rows_that_only_look_like_totals(fit, tiny_batches, rows):
    assert fit(text(rows)).rows == rows.count("|")


def test_a_grade_counts_towards_the_total_below_it(fit):
    assert fit(text("grade,y|Good,1|Poor,1|Average,2|Total,4")).actual.tolist() == [1, 1, 2]


def test_new_rows_all_stay(folder):
    model = mvlr.fit({"firm": ["Shell", "BP"] * 2, "x": [1, 2, 7, 14], "y": [1, 2, 7, 14]})
    (folder / "new.csv").write_text(text("firm,x|" + "BP,1|" * 7 + "BP,7|Total,14"))
    assert model.predict("new.csv") == pytest.approx([1] * 7 + [7, np.nan], nan_ok=True)

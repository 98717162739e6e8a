"""Saving and loading."""

import io
import json
import pickle
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import mvlr
from mvlr import files

# Saved by the first release. Every later one must read them, so they are never written again.
VERSION_1 = Path(__file__).with_name("version-1") / "plain.json"

DAY = np.array([0, 3, 4, 9, 11, 15, 20, 22])
TABLE = {
    "面积": [50, 80, 100, 130, 150, 70, 90, 125],
    "wall": ["brick", "wood", "wood", "brick", "stone", "stone", "brick", "wood"],
    "garage": [True, False, True, True, False, True, False, False],
    "sold": np.datetime64("2024-01-01") + np.array(DAY, "m8[D]"),
    "flat": [1] * 8,
    "price": [115.5, 183.25, 221.125, 290.75, 327.375, 160.625, 199.875, 270.0625],
}


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"solver": "gd"},
        {"intercept": False},
        {"robust": True, "cv": 4},
        {"target": "log(price)", "features": ["sold", "sold^2", "面积*wall"]},
    ],
)
def test_a_loaded_model_is_the_same(tmp_path, options):
    model = mvlr.fit(TABLE, **options)
    model.save(tmp_path / "m.json")
    for copy in (mvlr.load(tmp_path / "m.json"), pickle.loads(pickle.dumps(model))):
        assert_array_equal(copy.predict(TABLE, "prediction"), model.predict(TABLE, "prediction"))
        for name in (
            "names",
            "theta",
            "p",
            "vif",
            "r2",
            "f",
            "notes",
            "baselines",
            "costs",
            "cv_rmse",
        ):
            np.testing.assert_equal(getattr(copy, name), getattr(model, name))
        assert str(copy) == str(model)
    assert [path.name for path in tmp_path.iterdir()] == ["m.json"]


def test_the_file_is_strict_json_without_rows(tmp_path):
    mvlr.fit(TABLE).save(tmp_path / "m.json")
    text = (tmp_path / "m.json").read_text(encoding="utf-8")
    assert json.loads(text, parse_constant=pytest.fail)["version"] == 2
    assert not any(str(price) in text for price in TABLE["price"])


def test_version_1_still_opens(exact):
    wall = np.array(TABLE["wall"])
    X = np.column_stack(
        [TABLE["面积"], wall == "stone", wall == "wood", TABLE["garage"], DAY + 19723]
    )
    theta, stderr = exact(X, TABLE["price"])
    model = mvlr.load(VERSION_1)
    assert model.names[1:] == ("面积", "wall[stone]", "wall[wood]", "garage[true]", "sold")
    assert_allclose([model.theta, model.stderr], [theta, stderr], rtol=1e-12)
    assert_allclose(
        model.predict(TABLE, "prediction"), mvlr.fit(TABLE).predict(TABLE, "prediction"), rtol=1e-10
    )


@pytest.mark.parametrize("name", ["messy", "descent", "array"])
def test_version_1_predicts_as_its_release_did(tmp_path, name):
    then = json.loads(VERSION_1.with_stem("predictions").read_text(encoding="utf-8"))[name]
    saved = json.loads(VERSION_1.with_stem(name).read_text(encoding="utf-8"))
    mvlr.load(VERSION_1.with_stem(name)).save(tmp_path / "again.json")
    for model in mvlr.load(VERSION_1.with_stem(name)), mvlr.load(tmp_path / "again.json"):
        rows = io.StringIO(then["rows"]) if name != "array" else then["rows"]
        assert_allclose(
            model.predict(rows, "prediction"), np.array(then["predictions"], float), rtol=1e-13
        )
        for field in "theta", "stderr", "costs", "notes", "baselines", "rows", "rmse", "alpha":
            np.testing.assert_equal(getattr(model, field), saved[field])
        assert model.target in str(model)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda text: text[:300], "damaged"),
        (lambda text: text.replace('"rows": 8', '"rows": 9'), "damaged"),
        (lambda text: text.replace('"rows": 8,', ""), "damaged"),
        (lambda text: text.replace('"version": 1', '"version": 3'), "newer mvlr"),
        (lambda text: "", "not a model"),
        (lambda text: "a,b\n1,2\n", "not a model"),
        (lambda text: '{"theta": [1]}', "not a model"),
    ],
)
def test_bad_files(tmp_path, change, message):
    (tmp_path / "m.json").write_text(
        change(VERSION_1.read_text(encoding="utf-8")), encoding="utf-8"
    )
    with pytest.raises(mvlr.MvlrError, match=message):
        mvlr.load(tmp_path / "m.json")


def test_an_editor_may_change_the_layout(tmp_path):
    content = json.loads(VERSION_1.read_text(encoding="utf-8"))
    (tmp_path / "m.json").write_text(json.dumps(content, indent=4), "utf-8-sig", newline="\r\n")
    assert mvlr.load(tmp_path / "m.json").rows == 8


def test_bad_paths(tmp_path):
    with pytest.raises(mvlr.MvlrError, match="Cannot read"):
        mvlr.load(tmp_path / "absent.json")
    for path in (tmp_path, tmp_path / "absent" / "m.json"):
        with pytest.raises(mvlr.MvlrError, match="Cannot write"):
            mvlr.load(VERSION_1).save(path)


def test_saving_never_replaces_a_table(tmp_path):
    path = tmp_path / "homes.csv"
    path.write_text("x,y\n1,3\n2,5\n3,8\n", encoding="utf-8")
    with pytest.raises(mvlr.MvlrError, match="the table itself"):
        mvlr.fit(path).save(path)
    assert mvlr.fit(path).rows == 3
    for _ in range(2):
        mvlr.fit(path).save(tmp_path / "m.json")


def test_a_failed_write_keeps_the_old_file(tmp_path):
    def content():
        yield b"new"
        raise OSError(28, "No space left on device")

    (tmp_path / "old").write_bytes(b"old")
    with pytest.raises(mvlr.MvlrError, match="No space"):
        files.write_atomically(tmp_path / "old", content())
    assert [path.read_bytes() for path in tmp_path.iterdir()] == [b"old"]


def test_columns_come_back_with_their_spellings(tmp_path):
    model = mvlr.fit({"g": ["North", "north", "South", "South", "North"], "y": [1, 2, 5, 7, 3]})
    model.save(tmp_path / "m.json")
    assert mvlr.load(tmp_path / "m.json").columns == model.columns

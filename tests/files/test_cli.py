"""The command line, as a person or a script uses it."""

import csv
import io
import json
import os
import shlex
import signal
import subprocess
import sys
import time

import numpy as np
import polars as pl
import pytest

import mvlr
from mvlr import commands, datasets
from mvlr.cli import main

# price = 10 + 2 area + 5 rooms
HOUSES = "area,rooms,price\n50,1,115\n80,3,185\n100,2,220\n130,4,290\n150,3,325\n"


@pytest.fixture
def run(folder, capsys):
    (folder / "t.csv").write_text(HOUSES, encoding="utf-8")

    def run(command, status=0):
        assert main(shlex.split(command)) == status
        return capsys.readouterr()

    return run


def process(*arguments, env=None, **how):
    command = [sys.executable, "-m", "mvlr", *arguments]
    return subprocess.run(command, capture_output=True, env=os.environ | (env or {}), **how)


def rows_of(text):
    return list(csv.DictReader(io.StringIO(text)))


def test_the_first_line_names_the_default_target(run):
    out = run("fit t.csv").out
    assert out.startswith("The target is the last column: price")
    assert "price = 10 + 2 × area + 5 × rooms" in out
    assert "last column" not in run("fit t.csv --target PRICE").out


@pytest.mark.parametrize("solver", ["exact", "gd"])
def test_json(run, solver):
    result = json.loads(run(f"fit t.csv --json --solver {solver}").out)
    assert result.keys() >= {"target", "rows", "names", "theta", "stderr", "r2", "notes"}
    assert result["names"] == ["intercept", "area", "rooms"]
    assert result["theta"] == pytest.approx([10, 2, 5])
    assert (result["target"], result["rows"], result["vif"][0]) == ("price", 5, None)


@pytest.mark.parametrize(
    ("options", "names"),
    [
        ("--features rooms area", ["intercept", "rooms", "area"]),
        ("--features Rooms,area --no-intercept", ["rooms", "area"]),
        ("--features 'log(area)' rooms^2", ["intercept", "log(area)", "rooms^2"]),
        (
            "--features rooms --labels rooms --baseline rooms=3",
            ["intercept", "rooms[1]", "rooms[2]", "rooms[4]"],
        ),
        ("--ignore area --labels rooms", ["intercept", "rooms[2]", "rooms[3]", "rooms[4]"]),
    ],
)
def test_choosing_columns(run, options, names):
    assert json.loads(run(f"fit t.csv --json {options}").out)["names"] == names


def test_predict_keeps_every_row_and_matches_by_name(run, folder):
    run("fit t.csv --save m.json")
    (folder / "new.csv").write_text("id;ROOMS;area\n007;3;120\nb;;1\nc;3;900,5\n", encoding="utf-8")
    out, err = run("predict m.json new.csv --interval prediction")
    first, gap, far = rows_of(out)
    assert list(first) == ["id", "ROOMS", "area", "predicted_price", "low", "high", "far_outside"]
    assert (first["id"], float(first["predicted_price"])) == ("007", pytest.approx(265))
    assert (gap["predicted_price"], far["far_outside"]) == ("", "true")
    assert "1 row has a missing value, and so no prediction" in err
    assert "area = 900.5" in err


def test_predict_says_when_new_dates_prove_another_order(run, folder):
    (folder / "t.csv").write_text("d,y\n01/02/2024,1\n03/02/2024,3\n13/02/2024,13\n")
    (folder / "new.csv").write_text("d\n02/05/2024\n02/14/2024\n")
    run("fit t.csv --save m.json")
    assert "read as mdy, where the fitted ones were dmy" in run("predict m.json new.csv").err
    assert "read as" not in run("predict m.json t.csv").err


def test_predictions_stay_beside_their_rows_in_a_long_file(run, folder, any_size):
    run("fit t.csv --save m.json")
    lines = "".join(f"{i},{i % 4}\n" + "\n" * (i % 7 == 0) for i in range(3000))
    (folder / "new.csv").write_text(f"area,rooms\n{lines}Total,1\n", encoding="utf-8")
    run("predict m.json new.csv --output out.csv")
    table = pl.read_csv("out.csv", null_values="Total")
    assert table.row(-1, named=True)["predicted_price"] is None
    table = table.head(-1)
    assert table["area"].to_list() == list(range(3000))
    np.testing.assert_allclose(
        table["predicted_price"], 10 + 2 * table["area"] + 5 * table["rooms"]
    )


def test_whole_numbers_are_written_back_whole(run, folder):
    run("fit t.csv --save m.json")
    pl.DataFrame({"area": [120.5], "rooms": [3.0]}).write_parquet("new.parquet")
    assert "120.5,3," in run("predict m.json new.parquet").out


def test_text_stays_text_in_csv(run, folder, any_size):
    run("fit t.csv --save m.json")
    cells = ["=1+1", "@a", "+a", "-a", "-1+1", "+E1", "-E2", "-1.5", "-1e-5", "a=b"]
    lines = "".join(f"{cell},50,1\n" for cell in cells)
    (folder / "new.csv").write_text(f"=name,area,rooms\n{lines}", encoding="utf-8")
    written = [row["'=name"] for row in rows_of(run("predict m.json new.csv").out)]
    assert written == ["'" + cell for cell in cells[:7]] + cells[7:]


def test_a_failed_prediction_leaves_the_old_output(run, folder, any_size):
    run("fit t.csv --save m.json")
    (folder / "new.csv").write_text("area,rooms\n" + "50,1\n" * 5000 + "x,1\n", encoding="utf-8")
    (folder / "out.csv").write_bytes(b"old")
    assert "line 5,002" in run("predict m.json new.csv --output out.csv", 1).err
    assert (folder / "out.csv").read_bytes() == b"old"


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("fit absent.csv", "Cannot read absent.csv"),
        ("fit .", "Cannot read"),
        ("fit t.csv --target cost", "'area', 'rooms', 'price'"),
        ("fit t.csv --save ./t.csv", "already in use"),
        ("fit t.csv --report link.csv", "already in use"),
        ("fit t.csv --save a --report a", "already in use"),
        ("fit t.csv --report absent/a.html", "folder that exists"),
        ("predict m.json t.csv --output t.csv", "already in use"),
        ("predict t.csv t.csv", "not a model"),
    ],
)
def test_errors_go_to_standard_error_and_lose_nothing(run, folder, command, message):
    os.link("t.csv", "link.csv")
    assert message in run(command, 1).err
    assert (folder / "t.csv").read_text(encoding="utf-8") == HOUSES


def test_data_never_replaces_another_file(run, folder):
    run("data houses")
    assert "932 rows" in run("data houses").out
    assert (folder / "houses.csv").read_bytes() == datasets.path("houses").read_bytes()
    (folder / "concrete.csv").write_bytes(b"mine")
    assert "already here" in run("data concrete", 1).err
    assert (folder / "concrete.csv").read_bytes() == b"mine"


def test_help_has_examples(run):
    assert "mvlr fit houses.csv" in run("").out
    assert run("--version").out.startswith("mvlr 0.")


def test_standard_input_and_an_ascii_terminal():
    table = HOUSES.replace("area", "面积").encode("gbk")
    done = process("fit", "-", input=table, env={"PYTHONIOENCODING": "ascii"})
    assert (done.returncode, done.stderr) == (0, b"")
    assert rb"price = 10 + 2 * \u9762\u79ef + 5 * rooms" in done.stdout


def test_redirected_input_is_not_overwritten(run, folder):
    with (folder / "t.csv").open("rb") as file:
        assert b"already in use" in process("fit", "-", "--save", "t.csv", stdin=file).stderr


@pytest.mark.parametrize(
    "options",
    [
        {"cv": 2, "groups": "zip"},
        {"robust": True},
        {"penalty": "lasso"},
        {"penalty": "ridge", "strength": 30, "solver": "gd"},
    ],
)
def test_each_keyword_is_an_option(run, options):
    run("data houses")
    flags = commands.command(commands.flags(options), windows=False)
    result = json.loads(
        run(f"fit houses.csv --target price --features sqft type --json {flags}").out
    )
    model = mvlr.fit("houses.csv", "price", features=["sqft", "type"], **options)
    for name in "theta", "stderr", "held_out_rmse":
        np.testing.assert_allclose(np.array(result[name], float), getattr(model, name))


def test_json_shows_how_each_column_was_read(run, folder):
    rows = "".join(f"{k},{k * k} kg,{'ab'[k % 2]},x,{k % 5}\n" for k in range(1, 9))
    (folder / "t.csv").write_text(f"id,mass,g,spare,y\n{rows}9,,a,x,1\n", encoding="utf-8")
    columns = json.loads(run("fit t.csv --json --ignore spare").out)["columns"]
    assert [each["role"] for each in columns] == [
        "left out",
        "feature",
        "feature",
        "unused",
        "target",
    ]
    assert (columns[1]["reading"], columns[2]["baseline"]) == ("numbers in kg, 1 missing", "a")


def test_all_doubts_come_at_once_with_the_command_that_settles_them(run, folder):
    # `run` splits as sh does, and so would not undo the quoting of $ for PowerShell.
    name = "it's (x); y" if sys.platform == "win32" else "it's $(x); y"
    rows = [
        f"0{k}/02/2024,{x},{age},{k * k}"
        for k, x, age in zip(
            range(1, 9), ["5", "8O", *"731962"], [3, 4, -999, 5, 9, 2, 7, 1], strict=True
        )
    ]
    (folder / "a b.csv").write_text("\n".join([f"day,{name},age,y", *rows]), encoding="utf-8")
    *findings, command = run("fit 'a b.csv' --json", 1).err.splitlines()
    assert [line.split(" holds ")[1].split(".")[0] for line in findings if " holds '" in line] == [
        "'01/02/2024'",
        "'8O'",
        "'-999'",
    ]
    assert "--dates mdy" in findings[2]
    result = json.loads(run(command.removeprefix("mvlr ")).out)
    assert (result["rows"], result["names"][2]) == (6, name)


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        ("面积", "面积"),
        ("Price ($)", '"Price ($)"'),
        ("a&b", '"a&b"'),
        ("$x `y", '"`$x ``y"'),
        ('5" nail', '"5"" nail"'),
    ],
)
def test_quoting_for_cmd_and_powershell(word, quoted):
    assert commands.command([word], windows=True) == quoted


def test_predict_scores_itself_and_spares_rows_with_known_labels(run, folder, any_size):
    (folder / "t.csv").write_text("g,y\na,1\na,3\nb,5\nb,7\n", encoding="utf-8")
    run("fit t.csv --save m.json")
    (folder / "new.csv").write_text("g,y\na,5\nz,1\nb,2\nb,\n", encoding="utf-8")
    out, err = run("predict m.json new.csv")
    assert [round(float(row["predicted_y"] or 0), 9) for row in rows_of(out)] == [2, 0, 6, 6]
    assert "line 3, column 'g' holds 'z'" in err
    assert "in 2 rows: RMSE 3.53553, MAE 3.5, R² -4.556" in err
    (folder / "new.csv").write_text("g\nz\n", encoding="utf-8")
    assert run("predict m.json new.csv", 1).out == ""


def test_running_out_of_memory_is_a_message(run, monkeypatch):
    monkeypatch.setattr(np.linalg, "qr", lambda *_, **__: np.empty(2**59))
    assert "not enough memory" in run("fit t.csv", 1).err


@pytest.mark.skipif(sys.platform == "win32", reason="Windows ends a process without telling it")
def test_a_request_to_end_leaves_no_copy_of_standard_input(folder):
    command, env = [sys.executable, "-m", "mvlr", "fit", "-"], os.environ | {"TMPDIR": str(folder)}
    with subprocess.Popen(command, stdin=subprocess.PIPE, env=env) as child:
        while not list(folder.glob("mvlr-*/table")) and child.poll() is None:
            time.sleep(0.02)
        child.terminate()
        assert child.wait() == 128 + signal.SIGTERM
    assert list(folder.iterdir()) == []


def test_a_baseline_for_a_column_whose_name_holds_an_equals_sign(folder, capsys):
    (folder / "t.csv").write_text("a=b,y\np,1\np,2\nq=r,5\nq=r,7\n", encoding="utf-8")
    assert main(["fit", "t.csv", "--baseline", "a=b=q=r", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["theta"] == pytest.approx([6, -4.5])

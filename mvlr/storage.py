"""The model file: versioned JSON with a checksum."""

import json
import math
import os
import zlib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from mvlr.diagnostics import Findings
from mvlr.errors import MvlrError
from mvlr.files import plain, same_file, write_atomically
from mvlr.language import Message, _
from mvlr.prediction import Plane
from mvlr.solvers.design import Relation
from mvlr.tables.columns import Column
from mvlr.tables.new_rows import Reading
from mvlr.tables.schema import Schema
from mvlr.tables.terms import FUNCTIONS, Factor, Term

if TYPE_CHECKING:
    from mvlr.model import Model

FORMAT = "mvlr model"
VERSION = 2

_PLAIN = ("target", "rows", "dropped", "rmse", "null_rmse", "baselines", "solver", "alpha")
_ADDED = {"cv": None, "cv_rmse": None, "penalty": None, "strength": None, "robust": False}
_ARRAYS = ("theta", "stderr", "vif", "costs")


def write(model: "Model", path: str | os.PathLike[str]) -> None:
    """Write the fields, one to a line."""
    if model._file and same_file(path, model._file):
        raise MvlrError(
            _("{file} is the table itself. Save the model under another name.", file=str(path))
        )
    (schema, inputs, names, named), findings = model._reading, model.findings
    fields = {name: getattr(model, name) for name in (*_PLAIN, *_ADDED, "terms", *_ARRAYS)} | {
        "wald": model._wald,
        "held_out_rmse": findings.held_out,
        "swings": findings.swings,
        "notes": [note[:] for note in model.notes],
        "messages": findings.notes,
        "columns": list(schema.columns.values()),
        "features": [
            term._asdict() | {"factors": schema.recipes.get(term, ())} for term in schema.terms
        ],
        "inputs": inputs,
        "names": names,
        "named": named,
        "relations": [
            each._asdict() | {"weights": list(each.weights.items())} for each in model._relations
        ],
        "plane": model._plane,
    }
    content = {"format": FORMAT, "version": VERSION, **plain(fields)}
    content["checksum"] = _checksum(content)
    lines = (
        f" {json.dumps(key)}: {json.dumps(value, ensure_ascii=False)}"
        for key, value in content.items()
    )
    write_atomically(path, "{\n" + ",\n".join(lines) + "\n}\n")


def read(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The fields of the model in a file."""
    saved = _content(path)
    try:
        return _fields(_from_version_1(saved) if saved["version"] == 1 else saved)
    except (KeyError, TypeError, ValueError, AttributeError):
        message = _("{file} is damaged: a field is missing or malformed.", file=str(path))
        raise MvlrError(message) from None


def _content(path: str | os.PathLike[str]) -> dict[str, Any]:
    """The fields of a file that is whole, unchanged, and of a version that this one knows."""
    name = str(path)
    try:
        with Path(path).expanduser().open("rb") as file:
            start = file.read(64)  # A table passed by mistake may be huge.
            content = json.loads(start + file.read()) if b"{" in start else None
    except OSError as error:
        raise MvlrError(
            _("Cannot read {file}: {reason}.", file=name, reason=error.strerror)
        ) from None
    except (ValueError, RecursionError):
        raise MvlrError(
            _("{file} is damaged or is no model file: it is not valid JSON.", file=name)
        ) from None
    if not isinstance(content, dict) or content.get("format") != FORMAT:
        raise MvlrError(_("{file} is not a model saved by mvlr.", file=name))
    if isinstance(version := content.get("version"), int) and version > VERSION:
        message = _(
            "{file} was saved by a newer mvlr, in version {version} of the format. This one reads "
            "up to version {known}, so upgrade it.",
            file=name,
            version=version,
            known=VERSION,
        )
        raise MvlrError(message)
    if content.pop("checksum", None) != _checksum(content):
        message = _(
            "{file} is damaged: it has changed since it was saved. Fit and save again.", file=name
        )
        raise MvlrError(message)
    return content


def _checksum(content: dict[str, Any]) -> str:
    """Of the content alone, so that spacing, line ends and the order of keys may change."""
    return f"{zlib.crc32(json.dumps(content, sort_keys=True).encode()):08x}"


def _fields(saved: dict[str, Any]) -> dict[str, Any]:
    terms, recipes = [], dict[Term, tuple[Factor, ...]]()
    for each in saved["features"]:
        factors = tuple(Factor(**factor) for factor in each.pop("factors", ()))
        if not {factor.function for factor in factors} <= {"", *FUNCTIONS}:
            raise ValueError
        terms.append(term := Term(**each))
        recipes |= {term: factors} if factors else {}
    columns = {}
    for each in saved["columns"]:
        lists = {key: tuple(value) for key, value in each.items() if isinstance(value, list)}
        lists["spellings"] = tuple(map(tuple, each["spellings"]))
        columns[each["name"]] = Column(**each | lists | {"left_out": _said(each["left_out"])})
    relations = [
        Relation(
            _said(each["note"]), Term(**each["term"]), {Term(**t): w for t, w in each["weights"]}
        )
        for each in saved["relations"]
    ]
    schema, plane = Schema(columns, tuple(terms), recipes), saved["plane"]
    held_out = math.nan if saved["held_out_rmse"] is None else saved["held_out_rmse"]
    return dict(
        **{name: saved[name] for name in (*_PLAIN, *_ADDED)},
        **{name: np.array(saved[name], float) for name in _ARRAYS},
        terms=tuple(Term(**term) for term in saved["terms"]),
        _wald=saved["wald"],
        _reading=Reading(schema, tuple(saved["inputs"]), tuple(saved["names"]), saved["named"]),
        _relations=relations,
        _plane=Plane(
            float(plane["height"]), *(np.array(plane[name], float) for name in Plane._fields[1:])
        ),
        _findings=Findings(held_out, saved["swings"], _said(saved["messages"])),
    )


def _said(value: Any) -> Any:
    """Saved messages as ones that can be said again, also within other messages."""
    if isinstance(value, list):
        return list(map(_said, value))
    if isinstance(value, dict) and "forms" in value:
        return Message(value["forms"], {name: _said(fact) for name, fact in value["facts"].items()})
    return value


def _from_version_1(saved: dict[str, Any]) -> dict[str, Any]:
    """Version 1 had no terms but plain columns, and its notes were English sentences."""
    features = [
        *saved["features"],
        Term(len(saved["features"]), saved["target"], "number")._asdict(),
    ]
    columns = []
    for name, kind in ((each["column"], each["kind"]) for each in features):
        notation, labels = saved["notations"].get(name, {}), saved["labels"].get(name, [])
        column = Column(
            name,
            "number" if kind == "unused" else kind,
            notation.get("unit") or "",
            notation.get("decimal") or "",
            labels=labels,
            baseline=saved["baselines"].get(name),
        )
        if kind == "unused":
            reasons = (
                note for note in saved["notes"] if note.startswith(f"Left out {repr(name)[:-1]}")
            )
            column = column._replace(left_out=next(reasons, _("Left out {column!r}.", column=name)))
        columns.append(plain(column))
    names = [each["column"] for each in features]
    changed = {
        "features": [each for each in features if each["kind"] != "unused"],
        "columns": columns,
        "inputs": names[:-1],
        "names": names,
        "messages": saved["notes"],
        "relations": [],
        "swings": {},
        "wald": None,
        "held_out_rmse": None,
    }
    return saved | _ADDED | changed

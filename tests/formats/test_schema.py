"""The scene's schema, as a real validator reads it."""

import json
import tomllib

import jsonschema
import pytest

from shots import ROOT, muster

SCHEMA = json.loads((ROOT / "docs" / "scene.schema.json").read_text(encoding="utf-8"))
VALIDATOR = jsonschema.Draft7Validator(SCHEMA)
VALID_SCENE = """
    version = 1
    duration = 1
    obstacle = [{ circle = { at = [5, 5], radius = 1 } }]
    [[group]]
    name = "a"
    kind = "formation"
    count = 9
    at = [0, 0]
    shape = { kind = "block", files = 3 }
    speed = [1, 2]
    colour = "#C8402B"
    [[order]]
    group = "a"
    go = { to = [3, 0] }
"""


def test_the_file_is_what_the_program_prints():
    """To renew it: muster schema > docs/scene.schema.json"""
    assert json.loads(muster(ROOT, "schema").stdout) == SCHEMA
    jsonschema.Draft7Validator.check_schema(SCHEMA)


def test_every_example_and_template_is_valid():
    paths = [*ROOT.glob("scenes/**/*.toml"), *ROOT.glob("crates/cli/templates/*.toml")]
    assert len(paths) > 50
    for text in [VALID_SCENE, *(path.read_text(encoding="utf-8") for path in paths)]:
        VALIDATOR.validate(tomllib.loads(text))


@pytest.mark.parametrize(
    ("right", "wrong"),
    [
        ("version = 1", "version = 2"),
        ("duration = 1", ""),
        ("duration = 1", "duration = -1"),
        ("duration = 1", "duration = '1'"),
        ("radius = 1 }", "raduis = 1 }"),
        ("radius = 1 }", "radius = 1 }, polygon = [[0, 0], [1, 0], [0, 1]]"),
        ('"formation"', '"army"'),
        ("count = 9", "count = 9.5"),
        ("at = [0, 0]", "at = [0]"),
        ("at = [0, 0]", "at = [1e6, 0]"),
        ('"block"', '"wedge"'),
        ("[1, 2]", "[1, 2, 3]"),
        ("#C8402B", "red"),
        ("go = { to = [3, 0] }", ""),
        ("go = { to = [3, 0] }", "halt = false"),
        ("go = { to = [3, 0] }", "go = { to = [3, 0] }\nhalt = true"),
    ],
)
def test_what_the_program_refuses_is_invalid(tmp_path, right, wrong):
    text = VALID_SCENE.replace(right, wrong)
    (tmp_path / "scene.toml").write_text(text)
    assert muster(tmp_path, "check scene.toml").returncode == 2
    assert not VALIDATOR.is_valid(tomllib.loads(text))

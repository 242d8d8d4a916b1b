import pytest

pytest.register_assert_rewrite("shots")

from shots import HERE, shoot


@pytest.fixture(scope="session")
def fair(tmp_path_factory):
    """The folder of a shot that has some of everything."""
    folder = tmp_path_factory.mktemp("fair")
    outputs = "-o shot.csv -o shot.glb -o shot.usda -o shot.parquet --report report.json"
    said = shoot(folder, (HERE / "fair.toml").read_text(encoding="utf-8"), outputs)
    (folder / "said.txt").write_text(said, encoding="utf-8")
    return folder

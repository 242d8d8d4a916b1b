import pytest

pytest.register_assert_rewrite("shots")

from shots import HERE, run_scene


@pytest.fixture(scope="session")
def full_shot(tmp_path_factory):
    """The folder of a shot that uses every feature, exported in each data format."""
    folder = tmp_path_factory.mktemp("full_shot")
    outputs = "-o shot.csv -o shot.glb -o shot.usda -o shot.parquet --report report.json"
    stdout = run_scene(folder, (HERE / "all_features.toml").read_text(encoding="utf-8"), outputs)
    (folder / "stdout.txt").write_text(stdout, encoding="utf-8")
    return folder

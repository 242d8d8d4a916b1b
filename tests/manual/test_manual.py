"""Every example in the manual is run, here or by another test, and every link leads somewhere."""

import json
import os
import re
import shutil
import signal
import subprocess
import urllib.request

import pytest

from pages import FENCED, PAGES, ROOT, examples

# By language, the test that runs its examples, and what in it shows that it does.
RUN_ELSEWHERE = {
    "toml": ("crates/scene/tests/scenes/examples.rs", "```toml"),
    **{
        language: ("bindings/test", f"$(examples {language})")
        for language in ("c", "cpp", "csharp", "js", "python")
    },
}
CRATES_WITH_PAGES = ["crates/engine", "crates/scene", "bindings/bevy"]
TESTED_SCRIPTS = [".ci/run", "bindings/test", "bindings/install.sh", "bindings/blender/test"]
SERVERS = ["npm --prefix studio start", "npm --prefix bindings/js run sandbox"]
# The tests have Blender only as a Python module.
NOT_RUN = ("blender ",)


def read(name):
    return (ROOT / name).read_text("utf-8")


def commands(page=None):
    blocks = [example.text for example in examples("sh") if page in (None, example.page)]
    return [line.split(" #")[0].strip() for block in blocks for line in block.splitlines()]


def is_programs(command):
    return command.startswith(("muster ", "scripts/run "))


def test_each_example_is_in_a_language_that_is_tested():
    assert sum(page.read_text("utf-8").count("```") for page in PAGES) == 2 * len(examples())
    for page, language, _ in examples():
        if language == "rust":
            fronts = "".join(read(f"{crate}/src/lib.rs") for crate in CRATES_WITH_PAGES)
            included = re.findall(r'include_str!\("(?:\.\./)+(.*)"\)', fronts)
            assert page.name in [name.split("/")[-1] for name in included], page
        elif language not in ("sh", "ini", "text"):
            test, proof = RUN_ELSEWHERE[language]
            assert proof in read(test), page


def test_a_part_of_a_scene_is_from_a_tested_one():
    scene = read("crates/scene/tests/version1/every_key.toml")
    assert [example for example in examples("ini") if example.text not in scene] == []


def test_a_command_that_is_not_run_here_is_from_a_tested_script():
    scripts = re.sub(r'(?m)^ *#.*|"|\$away/', "", "".join(map(read, TESTED_SCRIPTS)))
    for command in commands():
        if not (is_programs(command) or command in SERVERS or command.startswith(NOT_RUN)):
            words = re.escape(command.replace('"', ""))
            assert re.search(rf"(?<![\w/-]){words}(?![\w/-])", scripts), command


@pytest.mark.parametrize(
    "page",
    [page for page in PAGES if any(map(is_programs, commands(page)))],
    ids=lambda page: page.name,
)
def test_the_programs_commands_succeed(page, tmp_path):
    """They run in order. `scripts/run` gives way to the program that is built already."""
    (tmp_path / "scenes").symlink_to(ROOT / "scenes")
    for name, scene in re.findall(r"(?s)Save this as `(.+?)`.*?```toml\n(.*?)```", read(page)):
        (tmp_path / name).write_text(scene, "utf-8")
    for command in filter(is_programs, commands(page)):
        line = re.sub("^muster", '"$MUSTER"', command.replace("scripts/run", "muster run", 1))
        home = os.environ | {"HOME": str(tmp_path)}
        subprocess.run(["bash", "-o", "pipefail", "-c", line], cwd=tmp_path, env=home, check=True)
        for output in re.findall(r" -o (\S+)", command):
            assert (tmp_path / output).stat().st_size > 0


@pytest.mark.parametrize("command", SERVERS)
def test_a_server_serves_its_page(command):
    assert command in commands()
    quiet = os.environ | {"BROWSER": "none", "NO_COLOR": "1"}
    with subprocess.Popen(
        command.split(), cwd=ROOT, env=quiet, stdout=subprocess.PIPE, start_new_session=True
    ) as server:
        try:
            told = (re.search(rb"Local: +(http://localhost:\d+/)", line) for line in server.stdout)
            address = next(filter(None, told))[1].decode()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            with direct.open(address, timeout=60) as page:
                assert b"<script" in page.read()
        finally:
            os.killpg(server.pid, signal.SIGTERM)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", FENCED.sub("", read(page)))
    return [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", FENCED.sub("", read(page))):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        assert target.exists() and (not anchor or anchor in anchors(target)), link


def test_the_front_page_lists_every_page():
    front = read("README.md")
    assert [page for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in front] == []


def test_rust_with_msvc_needs_no_cc(tmp_path):
    """The path has only what Git's shell on Windows has, and stand-ins for Rust's programs."""
    for name in ("bash", "dirname"):
        (tmp_path / name).symlink_to(shutil.which(name))
    for name, answer in [("rustc", "x86_64-pc-windows-msvc"), ("cargo", '"$@"')]:
        (tmp_path / name).write_text(f"#!/bin/sh\necho {answer}\n")
        (tmp_path / name).chmod(0o755)
    command = [ROOT / "scripts/run", "a.toml"]
    environment = {"PATH": str(tmp_path), "HOME": str(tmp_path)}
    assert subprocess.check_output(command, env=environment).endswith(b" -- run a.toml\n")


@pytest.mark.parametrize("folder", ["bindings/js", "studio"])
def test_the_scripts_of_npm_need_no_unix_shell(folder):
    for script in json.loads(read(f"{folder}/package.json"))["scripts"].values():
        for command in script.split(" && "):
            assert re.fullmatch(r"(node|npm|vite) [\w ./-]+", command), command

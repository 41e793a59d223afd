"""The package as a whole: its layers, its lazy import, and installing it elsewhere."""

import ast
import shutil
import subprocess
import sys
import sysconfig
import venv

import pytest

import topiclab as tl
from tests.samples import ROOT, run_python

LAYERS = [
    "progress",
    "atomic",
    "corpus",
    "models",
    "storage",
    "analysis",
    "display",
    "cli",
    "teaching",
]
PEERS = ("gensim", "tomotopy", "sklearn.decomposition", "sklearn.feature_extraction")


def test_imports_run_one_way_and_no_peer_is_inside():
    for path in (ROOT / "topiclab").rglob("*.py"):
        layer = path.relative_to(ROOT / "topiclab").parts[0].removesuffix(".py")
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                module = getattr(node, "module", None) or node.names[0].name
                assert not module.startswith(PEERS) or path.name == "inputs.py", path
                if module.startswith("topiclab."):
                    assert LAYERS.index(module.split(".")[1]) <= LAYERS.index(layer), path


def test_heavy_libraries_load_only_when_needed():
    code = """
import sys, topiclab as tl
print(*sorted({"numpy", "sklearn"} & set(sys.modules)), end="|")
tl.Corpus.from_texts(["plain café"])
print(*sorted({"kiwipiepy", "matplotlib", "numba"} & set(sys.modules)))
"""
    assert run_python(code) == "|"


def test_every_public_name_loads_and_is_in_the_reference():
    reference = (ROOT / "book/reference/api.md").read_text(encoding="utf-8")
    for name in tl.__all__:
        assert getattr(tl, name) is not None and name in reference


@pytest.mark.parametrize("origin", ["wheel", "git"])
def test_installs_outside_the_checkout_and_fits_a_model(origin, tmp_path):
    def run(*command, cwd=tmp_path):
        done = subprocess.run(list(map(str, command)), cwd=cwd, capture_output=True, text=True)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    project, environment = tmp_path / "project", tmp_path / "environment"
    shutil.copytree(ROOT / "topiclab", project / "topiclab", ignore=lambda *_: ["__pycache__"])
    for name in ["pyproject.toml", "README.md", "LICENSE"]:
        shutil.copy(ROOT / name, project)
    if origin == "wheel":
        run(sys.executable, "-m", "pip", "wheel", "--no-deps", project)
        (target,) = tmp_path.glob("*.whl")
    else:
        identity = ["-c", "user.name=test", "-c", "user.email=test@example.org"]
        for command in (
            ["init"],
            ["add", "."],
            [*identity, "commit", "--no-gpg-sign", "-m", "All"],
        ):
            run("git", *command, cwd=project)
        target = f"git+{project.as_uri()}"

    # A bare environment: only the dependencies that the package declares will be there.
    venv.create(environment)
    python = shutil.which(
        "python", path=sysconfig.get_path("scripts", "venv", {"base": environment})
    )
    pins = (ROOT / "requirements.txt").read_text().replace("-e .\n", "")
    (tmp_path / "pins.txt").write_text(pins)
    run(
        sys.executable,
        "-m",
        "pip",
        "--python",
        python,
        "install",
        "--no-compile",
        "-c",
        "pins.txt",
        target,
    )
    shutil.rmtree(project, ignore_errors=True)
    code = """
import topiclab as tl
model = tl.LDA(2, random_state=0).fit(["pizza cheese " * 9, "학교와 학생 " * 9])
tl.plot_top_words(model)[0].figure.savefig("words.png")
assert {frozenset(row) for row in model.top_words(2).values} == {
    frozenset(["pizza", "cheese"]), frozenset(["학교", "학생"])}
print(tl.__file__)
"""
    assert str(environment) in run(python, "-c", code)
    shutil.rmtree(environment)

"""Package the checkout, and install it into fresh environments as a user would."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.programs import ROOT, SEARCH_PATH

UV = Path(sys.executable).with_name("uv")


def run(*command, cwd=None, **settings):
    """The command's output, both streams. It must succeed."""
    environment = {**os.environ, "PATH": SEARCH_PATH, **settings}
    for name in ("PYTHONPATH", "VIRTUAL_ENV", "PYTHONDONTWRITEBYTECODE"):
        environment.pop(name, None)
    done = subprocess.run(
        command,
        cwd=cwd,
        env=environment,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    )
    assert done.returncode == 0, done.stdout
    return done.stdout


def package(folder):
    """What pip is given for a wheel, an sdist and a git URL of the working tree as it is now."""
    repository = folder / "repository"
    names = run("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard", cwd=ROOT)
    for name in names.split("\0"):
        if (ROOT / name).is_file():
            (repository / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, repository / name)
    author = ("-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=no")
    for arguments in (("init",), ("add", "."), (*author, "commit", "-m", "Test")):
        run("git", *arguments, cwd=repository)
    run(sys.executable, "-m", "hatchling", "build", "-d", folder, cwd=repository)
    return {
        "wheel": str(next(folder.glob("*.whl"))),
        "sdist": str(next(folder.glob("*.tar.gz"))),
        "git": f"git+{repository.as_uri()}",
    }


class Environment:
    def __init__(self, folder, python):
        run(UV, "venv", "--python", python, folder, cwd=folder.parent)
        self.folder = folder

    def install(self, *arguments):
        command = (UV, "pip", "install", "--python", self.folder, "--reinstall-package", "tokplay")
        run(*command, *arguments, cwd=self.folder)

    def run(self, program, *arguments, **options):
        return run(self.folder / "bin" / program, *arguments, **options)

"""Installs armlet each way, deletes the source, and uses the result as an ordinary user."""
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
AS_USER = {"user": 65534, "group": 65534, "extra_groups": []} if os.geteuid() == 0 else {}
ENVIRONMENT = {name: value for name, value in os.environ.items() if not name.startswith("MAKE")}


def run(*words, cwd, **options):
    options = {
        "env": ENVIRONMENT,
        "stdout": subprocess.PIPE,
        "stderr": subprocess.STDOUT,
        **options,
    }
    done = subprocess.run([str(word) for word in words], cwd=cwd, text=True, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


def files_in(folder):
    return [path for path in folder.rglob("*") if not path.is_dir()]


@pytest.fixture
def place():
    """A folder that every user can enter, which pytest's own are not."""
    with tempfile.TemporaryDirectory() as name:
        os.chmod(name, 0o755)
        yield Path(name)


def unpack_archive(place):
    run("make", "dist", f"BUILD={place}", cwd=ROOT)
    run("tar", "-xf", *place.glob("armlet-*.tar.gz"), cwd=place)
    return next(path for path in place.glob("armlet-*") if path.is_dir())


def use_as_a_student(place, prefix):
    home = place / "home"
    shutil.copytree(prefix / "share/doc/armlet/examples", home)
    home.chmod(0o777)
    (home / "cases").mkdir()
    (home / "cases/four.out").write_text("4! = 24\n")
    (home / "p.c").write_text('#include <stdio.h>\nint main(void) { printf("%zu", sizeof 1); }\n')

    def armlet(*words):
        environment = {"PATH": f"{prefix}/bin:/usr/bin:/bin", "HOME": str(home)}
        return run("armlet", *words, cwd=home, env=environment, **AS_USER)

    assert armlet("run", "recursion.s") == "4! = 24\n"
    assert armlet("run", "p.c") == "4"
    session = armlet(
        "debug", "recursion.s", "--batch", "-ex", "break done", "-ex", "c", "-ex", "bt"
    )
    assert "#4 " in session and " main " in session
    assert "\nrecursion.s,1,1," in armlet("grade", "--format", "csv", "cases", "recursion.s")
    assert (prefix / "share/bash-completion/completions/armlet").exists()
    assert list(prefix.glob("share/zsh/*/_armlet")) and list(
        prefix.glob("share/man/man1/armlet.1*")
    )


def test_from_the_archive_and_its_package(place):
    source = unpack_archive(place)
    prefix = place / "a student's tools"
    run("make", "install", "deb", f"PREFIX={prefix}", cwd=source, umask=0o077)
    package = Path(shutil.move(*source.glob("build/armlet_*.deb"), place))
    shutil.rmtree(source)
    use_as_a_student(place, prefix)

    fields = run("dpkg-deb", "--field", package, cwd=place)
    for field in ["Depends: libc6 (>= ", "gcc-arm-none-eabi", "glib2.0 (= ", "newlib (= "]:
        assert field in fields
    assert " root/root " in run("dpkg-deb", "--contents", package, cwd=place)
    run("dpkg-deb", "--extract", package, "deb", cwd=place)
    use_as_a_student(place / "deb", place / "deb/usr")


def test_from_a_clone(place):
    if not (ROOT / ".git").exists():
        pytest.skip("this is not a git checkout")
    run("git", "clone", "-q", ROOT.as_uri(), "the source", cwd=place)
    source = place / "the source"
    staged = ["DESTDIR=" + str(place / "stage area"), "PREFIX=/opt/arm tools"]
    run("make", "install", *staged, cwd=source)
    assert run("git", "status", "--porcelain", cwd=source) == ""
    shutil.copytree(place / "stage area/opt/arm tools", place / "moved here")
    run("make", "uninstall", *staged, cwd=source)
    assert files_in(place / "stage area") == []
    shutil.rmtree(source)
    use_as_a_student(place, place / "moved here")

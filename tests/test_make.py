"""What the Makefile installs, with real uv, and stand-ins for the packages and for both of their indexes."""

import os
import shutil
import ssl
import subprocess
import sysconfig
import threading
import venv
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
import trustme

UV = shutil.which("uv", path=sysconfig.get_path("scripts"))
PROJECT = """
[build-system]
requires = []
build-backend = "backend"
backend-path = ["."]
"""
BACKEND = """
import shutil
def build_editable(folder, *_, **__):
    return shutil.copy("project-1-py3-none-any.whl", folder).rpartition("/")[2]
"""

pytestmark = pytest.mark.skipif(not (UV and shutil.which("make")), reason="needs uv and make")


class Indexes(SimpleHTTPRequestHandler):
    """Serves files. As a proxy it forwards nothing: it poses as the host that was asked for, or refuses."""

    def do_CONNECT(self):
        if not self.server.reachable:
            self.send_error(502)
            return
        self.send_response(200)
        self.end_headers()
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.server.authority.issue_cert(self.path.partition(":")[0]).configure_cert(context)
        with context.wrap_socket(self.connection, server_side=True) as inner:
            Indexes(inner, self.client_address, self.server, directory=self.directory)


def write_wheel(folder, name, version, *needs):
    folder.mkdir(parents=True, exist_ok=True)
    info = f"{name}-{version}.dist-info"
    fields = ["Metadata-Version: 2.1", f"Name: {name}", f"Version: {version}", "Provides-Extra: dev"]
    with zipfile.ZipFile(folder / f"{name}-{version}-py3-none-any.whl", "w") as wheel:
        wheel.writestr(f"{info}/METADATA", "\n".join(fields + [f"Requires-Dist: {each}" for each in needs]))
        wheel.writestr(f"{info}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n")
        wheel.writestr(f"{info}/RECORD", "")


@pytest.fixture
def indexes(tmp_path):
    served = tmp_path / "served"
    write_wheel(served / "whl/cpu/torch", "torch", "2.9+cpu", "sympy")
    write_wheel(served / "mirror/torch", "torch", "2.10", "sympy", "cuda")
    for name in ("sympy", "cuda", "pytest"):
        write_wheel(served / "mirror" / name, name, "1")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Indexes, directory=served)) as server:
        server.authority, server.reachable = trustme.CA(), True
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def make(tmp_path, indexes):
    """Makes a target in a stand-in for the project, and gives what it said and what is installed."""
    shutil.copy(Path(__file__).parents[1] / "Makefile", tmp_path)
    (tmp_path / "pyproject.toml").write_text(PROJECT)
    (tmp_path / "backend.py").write_text(BACKEND)
    write_wheel(tmp_path, "project", "1", "torch>=2.6", "pytest; extra == 'dev'")
    venv.create(tmp_path / ".venv", symlinks=True)
    programs, address = tmp_path / ".venv/bin", f"http://127.0.0.1:{indexes.server_port}"
    (programs / "uv").symlink_to(UV)
    for name in ("monitor", "pytest"):
        (programs / name).symlink_to(shutil.which("true"))
    indexes.authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    env = {
        "PATH": f"{programs}{os.pathsep}{os.environ['PATH']}",
        "HTTPS_PROXY": address,
        "PIP_INDEX_URL": f"{address}/mirror",
        "SSL_CERT_FILE": tmp_path / "authority.pem",
        "UV_CACHE_DIR": tmp_path / "cache",
        "UV_NO_CONFIG": "1",
    }

    def run(target, *, gpu=False):
        (programs / "nvidia-smi").unlink(missing_ok=True)
        (programs / "nvidia-smi").symlink_to(shutil.which("true" if gpu else "false"))
        done = subprocess.run(["make", target], cwd=tmp_path, env=env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout, {each.stem for each in tmp_path.glob(".venv/lib/*/site-packages/*.dist-info")}

    return run


def test_with_no_gpu_a_run_takes_the_cpu_build_and_only_the_tests_add_their_tools(make):
    said, installed = make("run")

    assert "No NVIDIA GPU" in said and "usual" not in said
    assert installed == {"project-1", "torch-2.9+cpu", "sympy-1"}
    assert make("test")[1] == installed | {"pytest-1"}


def test_the_usual_build_is_taken_where_the_cpu_build_is_out_of_reach(make, indexes):
    indexes.reachable = False

    said, installed = make("run")

    assert "Taking the usual one" in said
    assert installed == {"project-1", "torch-2.10", "sympy-1", "cuda-1"}


def test_with_a_gpu_the_usual_build_is_taken(make):
    said, installed = make("run", gpu=True)

    assert "CPU build" not in said and "torch-2.10" in installed

"""Plugins installed into a folder, as pip would leave them."""

from hashlib import sha256

HEAD = "from autoloop_core.api import *\nAUTOLOOP_API = 1\n"


def install(folder, name, code, distribution=None):
    distribution = distribution or f"outside_{name}"
    info = folder / f"{distribution}-1.2.dist-info"
    info.mkdir(parents=True)
    (info / "METADATA").write_text(f"Metadata-Version: 2.1\nName: {distribution}\nVersion: 1.2\n")
    (info / "entry_points.txt").write_text(f"[autoloop.plugins]\n{name} = {distribution}\n")
    (folder / f"{distribution}.py").write_text(code)
    (info / "RECORD").write_text(f"{distribution}.py,sha256={sha256(code.encode()).hexdigest()},\n")


def provide(home, kind, use, body, folder=None):
    """Install a plugin whose class has this body, where the home's commands find it."""
    code = (
        f"{HEAD}class Made({kind.title()}):\n{body}\n@hookimpl\ndef autoloop_{kind}s():\n"
        f"    return [Descriptor({use!r}, Settings, lambda _: Made())]\n"
    )
    install(folder or home.root / "site", f"{'notify' if kind == 'notifier' else kind}_{use}", code)
    home.env["PYTHONPATH"] = str(home.root / "site")


def install_in(home, name, code, distribution=None):
    install(home.root / "site", name, code, distribution)
    home.env["PYTHONPATH"] = str(home.root / "site")

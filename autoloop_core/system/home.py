"""Where one autoloop keeps its files."""

import os
from pathlib import Path
from typing import NamedTuple

from ..model.ids import run_id
from . import files


class Home(NamedTuple):
    data: Path
    config: Path

    @classmethod
    def at(cls, folder: Path) -> "Home":
        folder = folder.expanduser().resolve()
        return cls(folder, folder / "config.toml")

    @classmethod
    def find(cls) -> "Home":
        if chosen := os.environ.get("AUTOLOOP_HOME"):
            return cls.at(Path(chosen))
        import platformdirs

        folders = platformdirs.PlatformDirs("autoloop", appauthor=False)
        return cls(folders.user_data_path.resolve(), folders.user_config_path.resolve() / "config.toml")

    def create(self) -> None:
        """The folder's permissions are the only access control, so they are set even where it was there."""
        self.data.mkdir(mode=0o700, parents=True, exist_ok=True)
        if not files.is_private(self.data):
            files.make_private(self.data)

    @property
    def variables(self) -> dict[str, str]:
        """What leads a child's `autoloop` to this home. The platform's folders need nothing."""
        return {"AUTOLOOP_HOME": str(self.data)} if self.config.parent == self.data else {}

    @property
    def database(self) -> Path:
        return self.data / "autoloop.db"

    @property
    def runs(self) -> Path:
        return self.data / "runs"

    @property
    def work(self) -> Path:
        return self.data / "work"

    @property
    def trees(self) -> Path:
        return self.data / "trees"

    @property
    def loops(self) -> Path:
        return self.data / "loops"

    def run_folder(self, run: int) -> Path:
        return self.runs / run_id(run)

    def input_file(self, run: int) -> Path:
        return self.run_folder(run) / "input.json"

"""Makes the files that an admin downloads, each in a process of its own.

That takes pandas, scikit-learn and up to half a minute, while the web process must stay small and
answer webhooks at once.
"""

import logging
import subprocess
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from flask import Response, send_file

from label_ranker.errors import NO_MEMORY, Problem
from label_ranker.projects.fresh_reads import FreshReader
from label_ranker.runtime.supervisor import start_child_process

log = logging.getLogger(__name__)
_MODEL = "model.npz"
DOWNLOADS = ("labels.csv", "labels.json", _MODEL)
# The child leaves a `Problem`'s text here. Any other error goes to its stderr, which is our log.
_PROBLEM_FILE = "problem.txt"


def send_download(data_folder: Path, project_id: int, name: str, *, predict: bool) -> Response:
    """Reply with one of `DOWNLOADS`, or raise the `Problem` that kept it from being made."""
    with TemporaryDirectory(dir=data_folder) as folder:
        path, problem = Path(folder, name), Path(folder, _PROBLEM_FILE)
        command = [sys.executable, "-m", __name__, str(project_id), str(path)]
        # The child ends when its input closes, and so with this process, even a killed one.
        with subprocess.Popen(command + ["predict"] * predict, stdin=subprocess.PIPE) as child:
            code = child.wait()
        if code:
            why = problem.read_text("utf-8") if problem.exists() else None
            log.warning("Project %d: no %s. %s", project_id, name, why or f"Exit code {code}.")
            raise Problem(why or "The file could not be made; see the server's log.")
        if predict and name != _MODEL:
            name = f"{path.stem}-with-predictions{path.suffix}"
        saved_as = f"project-{project_id}-{name}"
        # The open file outlives its folder.
        return send_file(path.open("rb"), download_name=saved_as, as_attachment=True)


def _make_in_child(project_id: int, path: Path, *, predict: bool) -> None:
    service = start_child_process()
    from label_ranker.insights.export.labels_file import save_labels
    from label_ranker.insights.export.model_file import save_model

    try:
        if path.name == _MODEL:
            save_model(service.store, service.pipeline, project_id, path)
        else:
            reader = FreshReader(service, project_id)
            save_labels(service, reader, path, with_model=predict, progress=lambda *_: None)
    except (Problem, MemoryError) as error:
        why = str(error) if isinstance(error, Problem) else NO_MEMORY
        path.with_name(_PROBLEM_FILE).write_text(why, "utf-8", "backslashreplace")
        raise SystemExit(1) from None


if __name__ == "__main__":
    _make_in_child(int(sys.argv[1]), Path(sys.argv[2]), predict="predict" in sys.argv[3:])

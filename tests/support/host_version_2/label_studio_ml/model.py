import os
from pathlib import Path

(Path(os.environ.get("MODEL_DIR", ".")) / "cache.db").touch()


class LabelStudioMLBase:
    def __init__(self, project_id=None, label_config=None):
        self.project_id, self.label_config = project_id, label_config
        self.setup()

    def setup(self):
        pass

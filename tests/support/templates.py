"""Label Studio's Community templates. `python -m tests.support.templates` writes their table."""

from pathlib import Path

import yaml

from label_ranker.demo.server import RELEASE, install_label_studio
from label_ranker.labelling.config import read_config

PAGE = Path(__file__).parents[2] / "docs" / "reference" / "configs.md"
HEADING = "## Templates\n"  # From here to its end, the page is written by this module.


def community_templates():
    venv = install_label_studio().parents[1]
    files = sorted(venv.glob("lib/*/site-packages/label_studio/annotation_templates/**/*.yml"))
    templates = [yaml.safe_load(file.read_text(encoding="utf-8")) for file in files]
    return [template for template in templates if template["type"] == "community"]


def page():
    def distinct(names):
        return ", ".join(dict.fromkeys(names))

    rows = []
    for template in community_templates():
        config = read_config(template["config"])
        kinds = distinct(field.kind.name for field in config.read_fields)
        data = kinds.replace("media", "file names")
        learnt = distinct(q.description.replace(", multiple", " (multiple)") for q in config.learnt)
        if config.questions and not learnt:
            learnt = "coverage only; learnt with `--embedding-field`"
        others = distinct(f"`{tag}`" for _, tag in config.unlearnt)
        cells = template["group"], template["title"], learnt or "coverage only", data, others
        rows.append(f"| {' | '.join(cells)} |\n")
    before, _ = PAGE.read_text(encoding="utf-8").split(HEADING)
    return (
        f"{before}{HEADING}\nThis is what `connect` makes of each of the {len(rows)} Community "
        f"templates of Label Studio {RELEASE}. A test connects each one,\nand checks that the "
        'ranking is served. "Coverage only" means that '
        "[no question is learnt](#controls-that-are-not-learnt).\n"
        "`python -m tests.support.templates` writes this section.\n\n"
        "| Group | Template | Learns from | Reads | Does not learn from |\n|---|---|---|---|---|\n"
    ) + "".join(rows)


if __name__ == "__main__":
    PAGE.write_text(page(), encoding="utf-8")

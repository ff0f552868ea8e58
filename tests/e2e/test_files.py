"""`label-ranker rank` on what a real Label Studio exports, and back."""

import json

from label_ranker.demo.data import choice
from label_ranker.labelling.origins import decision_mark
from tests.support.examples import texts
from tests.support.live import run_cli


def test_exports_are_ranked_and_the_result_is_imported_in_its_order(label_studio, people, tmp_path):
    admin = label_studio.admin
    project_id, truth = admin.create_filled_project(texts(20))
    skipped, *labelled = list(truth)[:7]
    people[0].submit(skipped, "", result=[], was_cancelled=True)
    for task_id in labelled:
        for person in people[:2]:
            person.submit(task_id, truth[task_id])
    classes = len({truth[task_id] for task_id in labelled})

    ranked = {}
    for kind, name in {"JSON": "full.json", "JSON_MIN": "min.json", "CSV": "flat.csv"}.items():
        query = {"exportType": kind, "download_all_tasks": "true"}
        export = admin.request("GET", f"/api/projects/{project_id}/export", params=query)
        (tmp_path / name).write_bytes(export.content)
        said = run_cli({}, "rank", tmp_path / name, "-o", tmp_path / f"{kind}.json")
        assert f"6 labelled in 'label' with {classes} classes" in said
        assert "Text: 'item'. Ignored:" in said
        assert "TF-IDF" not in said
        ranked[kind] = json.loads((tmp_path / f"{kind}.json").read_text())

    order = [task["id"] for task in ranked["JSON"] if task["data"]["rank"]]
    assert (len(order), order[-1]) == (14, skipped)
    for kind in ("JSON_MIN", "CSV"):
        assert {int(row["id"]) for row in ranked[kind] if row["rank"]} == set(order[:-1])

    project = {"title": "Ranked", "label_config": texts(20).label_config}
    for kind, annotations in (("JSON", 12), ("CSV", 0)):
        new_id = admin.call("POST", "/api/projects/", json=project)["id"]
        upload = {"file": ("ranked.json", (tmp_path / f"{kind}.json").read_bytes())}
        admin.call("POST", f"/api/projects/{new_id}/import", files=upload)
        assert people[2].next_task(new_id)["data"]["rank"] == 1
        tasks = admin.call("GET", "/api/tasks/", params={"project": new_id})
        assert (tasks["total"], tasks["total_annotations"]) == (len(ranked[kind]), annotations)


def test_an_export_shows_machine_labels_and_decisions(label_studio, people, tmp_path):
    admin = label_studio.admin
    project_id, truth = admin.create_filled_project(texts(4))
    decided, answered, *copied = truth
    for task_id, person in [(decided, 0), (decided, 1), (answered, 0)]:
        people[person].submit(task_id, "sport")
    decision = {"result": choice("food"), "import_id": decision_mark("label")}
    admin.call("POST", f"/api/tasks/{decided}/annotations/", json=decision)
    for task_id in (answered, *copied):
        row = {"task": task_id, "model_version": "other", "result": choice("money")}
        admin.call("POST", "/api/predictions/", json=row)
    admin.call(
        "POST",
        "/api/dm/actions",
        params={"id": "predictions_to_annotations", "project": project_id},
        json={"selectedItems": {"all": True, "excluded": []}, "model_version": "other"},
    )
    query = {"exportType": "JSON", "download_all_tasks": "true"}
    export = admin.request("GET", f"/api/projects/{project_id}/export", params=query)
    (tmp_path / "full.json").write_bytes(export.content)

    said = run_cli({}, "rank", tmp_path / "full.json", "--text-features", "tfidf")

    assert "4 rows, 2 labelled in 'label' with 2 classes ('food', 'sport')" in said
    assert "Annotations that a machine made are no labels: 3." in said

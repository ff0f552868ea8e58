"""What the project's page shows of the next tasks, and when it offers the model."""

import re
from dataclasses import replace

import numpy as np
import pytest

from label_ranker.insights.next_tasks import why_ranked
from label_ranker.insights.report import ModelDoubt, Reason
from label_ranker.label_studio.priorities import shunned_priority
from label_ranker.label_studio.session import Session
from label_ranker.labelling.read_task import ATTACHED, ReadTask
from label_ranker.options.table import Options
from tests.support.crowds import features_of
from tests.support.examples import images
from tests.support.simulated_project import SimulatedProject, choices

TRUTH = np.arange(120) % 2


@pytest.fixture
def simulated(service, read):
    said = {"q": ["ab"[number] for number in TRUTH]}
    return SimulatedProject(service, choices("q", "ab"), features_of(TRUTH, apart=8), said)


def serve(service, task_ids):
    slots = service.store.slots(7)
    slots.append(task_ids)
    slots.record({i: (i + 1, 0.5 + place / 100) for place, i in enumerate(task_ids)})


def doubt(confidence, **more):
    rival = {"rival": "b", "rival_confidence": 1 - confidence}
    return ModelDoubt(question="q", label="a", confidence=confidence, **rival | more)


@pytest.mark.parametrize(
    ("reason", "options", "words"),
    [
        (Reason(doubt=doubt(0.6)), {}, "Unsure between “a” (60%) and “b” (40%)."),
        (Reason(doubt=doubt(0.6, rival=None, rival_confidence=None)), {}, "Unsure of “a” (60%)."),
        (Reason(doubt=doubt(0.999)), {}, "Likely “a” (99%). It is here for variety"),
        (Reason(doubt=doubt(0.99)), {"retrain": "manual"}, "at the last retrain"),
        (Reason(doubt=doubt(0.99)), {"strategy": "uncertainty"}, "in an earlier ranking"),
        (Reason(doubt=doubt(0.6)), {"strategy": "random"}, "The strategy is random"),
        (Reason(reach=0.1, other_score=0.25), {}, "Another model's score for it is 0.25"),
        (Reason(reach=0.1), {}, "to cover the data"),
        (Reason(), {}, "Just ranked"),
    ],
)
def test_a_rank_is_explained_by_what_holds_for_it(reason, options, words):
    assert words in why_ranked(reason, Options(**options), names_question=False)


def test_a_task_that_the_model_is_sure_of_is_not_called_unsure(service, simulated, read):
    simulated.label([*range(0, 60, 2), *range(1, 21, 2)])
    guesses = simulated.learner.guesses(range(60, 120))
    by_confidence = sorted(guesses, key=lambda task_id: guesses[task_id]["q"].confidence)
    surest = {guesses[task_id]["q"].label: task_id for task_id in by_confidence}
    serve(service, [by_confidence[5], surest["b"], surest["a"]])
    simulated.review()

    doubted, rare, common = (task["why"] for task in read.status()["next_tasks"])
    assert re.fullmatch(
        r"Likely .*, but the model is surer of [89]\d% of the unlabelled.*", doubted
    )
    assert re.fullmatch(r"Likely “b” .*, a class that has few labels so far.", rare)
    assert re.fullmatch(r"Likely “a” .* for variety.*", common)
    assert common in read.page()


def test_a_task_that_no_ranking_placed_says_so(service, simulated, read):
    serve(service, [1, 2])
    service.store.slots(7).mark_random({1: True})
    service.store.slots(7).set_reserve({2: shunned_priority(2)})

    assert re.search("Drawn at random.*People skip it", read.page())


def test_the_model_is_offered_once_there_is_one(simulated, read):
    simulated.label([0, 2])
    simulated.review()
    assert "Download CSV JSON" in read.page()
    assert "CSV with predictions Model" not in read.page()

    simulated.label(range(120))
    simulated.review()
    assert "CSV with predictions Model" in read.page()


def test_images_are_shown_and_their_addresses_are_not(service, read):
    config = f'<View><Image name="t" value="$image"/>{choices("q", "ab")}</View>'
    service.session = Session("http://label-studio.invalid", "token")  # Inline images need no call.
    inline, large = images(1).items[0], f"{ATTACHED}1"
    service.store.projects.change(7, label_config=config)
    addresses = [inline, large, "/data/upload/7/cat.png"]
    tasks = [ReadTask(i, True, {"image": each}, None, []) for i, each in enumerate(addresses)]
    tasks[1] = replace(tasks[1], attachments={large: inline.encode()})
    service.store.tasks(7).save(tasks)
    serve(service, [0, 1, 2])

    page = read.client.get("/admin/projects/7").text
    sources = re.findall(r'<img [^>]*src="([^"]+)"', page)

    assert sources == [f"/admin/projects/7/tasks/{task_id}/images/0" for task_id in range(3)]
    assert [read.client.get(source).mimetype for source in sources[:2]] == ["image/png"] * 2
    assert "cat.png" not in page

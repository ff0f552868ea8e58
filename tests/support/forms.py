"""A form with every kind of question, tasks for it with known truth, and simulated annotators."""

import random
import re

from tests.support.examples import TOPICS
from tests.support.results import region

SUBTOPICS = {"sport": ["team", "solo", "fans"], "food": ["sweet", "savoury", "drink"]}
TAGS = ["urgent", "long", "polite", "foreign", "repeat"]
PATHS = ["World > Europe", "World > Asia", "Home > North", "Home > South"]
NAMES = {"Anna": "person", "Boris": "person", "Chen": "person", "Oslo": "place", "Lima": "place"}


def _options(names, tag="Choice"):
    return "".join(f'<{tag} value="{name}"/>' for name in names)


def _sub_question(topic):
    shown = f'visibleWhen="choice-selected" whenTagName="topic" whenChoiceValue="{topic}"'
    return f'<Choices name="{topic}" toName="t" {shown}>{_options(SUBTOPICS[topic])}</Choices>'


CONTROLS = {
    "topic": f'<Choices name="topic" toName="t">{_options(TOPICS)}</Choices>',
    "sport": _sub_question("sport"),
    "food": _sub_question("food"),
    "tags": f'<Choices name="tags" toName="t" choice="multiple">{_options(TAGS)}</Choices>',
    "stars": '<Rating name="stars" toName="t" maxRating="5"/>',
    "where": '<Taxonomy name="where" toName="t" maxUsages="1">'
    f'<Choice value="World">{_options(["Europe", "Asia"])}</Choice>'
    f'<Choice value="Home">{_options(["North", "South"])}</Choice></Taxonomy>',
    "names": f'<Labels name="names" toName="t">{_options(["person", "place"], "Label")}</Labels>',
}


def config_of(questions):
    controls = "".join(CONTROLS[name] for name in questions)
    return f'<View><Text name="t" value="$text"/>{controls}</View>'


def made_up_task(pick: random.Random):
    """A text, and its true labels as the export writes them, but with spans as tuples."""
    topic, tags = pick.choice(list(TOPICS)), sorted(pick.sample(TAGS, pick.choice([0, 1, 1, 2])))
    where, stars = pick.choice(PATHS), pick.randint(1, 5)
    subtopics = {
        name: pick.choice(own) if name == topic else None for name, own in SUBTOPICS.items()
    }
    words = [*pick.sample(TOPICS[topic].split(), 4), *tags, *pick.sample(list(NAMES), 2)]
    words += [where.split()[-1], f"{stars}stars", subtopics.get(topic) or "misc"]
    text = " ".join(pick.sample(words, len(words)))
    names = [(*found.span(), NAMES[found[0]]) for found in re.finditer("|".join(NAMES), text)]
    labels = {"topic": topic, "tags": tags, "stars": stars, "where": where, "names": names}
    return text, labels | subtopics


def with_slips(truth, pick: random.Random, accuracy):
    """The labels of a simulated annotator who gets each question right with this chance."""

    def given(name, wrong):
        return truth[name] if pick.random() < accuracy else wrong

    def other(name, options):
        return pick.choice([option for option in options if option != truth[name]])

    topic = given("topic", other("topic", TOPICS))
    labels = {"topic": topic, "stars": given("stars", other("stars", range(1, 6)))}
    for name, options in SUBTOPICS.items():
        labels[name] = (given(name, None) or other(name, options)) if name == topic else None
    labels["where"] = given("where", other("where", PATHS))
    labels["tags"] = given("tags", sorted(set(truth["tags"]) ^ {pick.choice(TAGS)}))
    kept, (start, end, kind) = pick.sample(truth["names"], 2)
    mistaken = [
        [],
        [(start, end - 1, kind)],
        [(start, end, "place" if kind == "person" else "person")],
    ]
    labels["names"] = given("names", sorted([kept, *pick.choice(mistaken)]))
    return labels


def result_of(labels, questions):
    """What the editor submits for these labels."""
    regions = []
    for name in questions:
        label = labels[name]
        if name == "names":
            regions += [region(name, labels=[kind], start=a, end=b) for a, b, kind in label]
        elif name == "stars":
            regions.append(region(name, rating=label))
        elif name == "where":
            regions.append(region(name, taxonomy=[label.split(" > ")]))
        elif label:
            regions.append(region(name, choices=label if name == "tags" else [label]))
    return regions


def comparable(name, exported):
    """An exported label in the form that `made_up_task` gives."""
    if name != "names" or exported is None:
        return exported
    return [(span["start"], span["end"], span["label"]) for span in exported]


def majority_is_right(votes, truth):
    """The chance that the commonest of these labels is the truth, with ties broken by lot."""
    most = max(map(votes.count, votes))
    leading = [vote for vote in votes if votes.count(vote) == most]
    return leading.count(truth) / len(leading)

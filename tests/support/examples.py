"""Data that the tests make for themselves."""

import random

from sklearn.datasets import load_digits, make_blobs

from label_ranker.demo.data import Examples, digit_image

TOPICS = {
    "sport": "goal match coach league striker referee stadium tournament penalty keeper",
    "food": "recipe oven garlic butter simmer dough pepper dessert roast salad",
    "money": "loan interest invoice budget mortgage salary refund savings tax credit",
    "travel": "flight hotel passport luggage airport beach ticket cruise visa tour",
}


def texts(count, seed=0):
    """Short texts on four topics, some of which borrow words from another."""
    pick = random.Random(seed)
    everything = " ".join(TOPICS.values()).split()
    labels = pick.choices(list(TOPICS), k=count)
    items = [
        " ".join(pick.sample(TOPICS[label].split(), 4) + pick.sample(everything, 2))
        for label in labels
    ]
    return Examples("Texts", items, labels)


def images(count, seed=0):
    """Some of the demo's 1,797 handwritten digits, as PNG data URIs."""
    digits = load_digits()
    rows = random.Random(seed).sample(range(len(digits.target)), count)
    items = [digit_image(digits.images[row]) for row in rows]
    return Examples("Images", items, [str(digits.target[row]) for row in rows], are_images=True)


def table(count, seed=0):
    """Rows of four numbers and a category, in five overlapping classes."""
    points, classes = make_blobs(count, 4, centers=5, cluster_std=4, random_state=seed)
    items = [
        {"a": a, "b": b * 1000, "c": str(c), "d": d, "side": "left" if a < 0 else "right"}
        for a, b, c, d in points.round(3).tolist()
    ]
    return Examples("Table", items, [f"class {number}" for number in classes])

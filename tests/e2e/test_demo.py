import sys

from tests.support.demo import check_demo


def test_the_demo_runs_with_simulated_annotators_and_stops_cleanly(tmp_path):
    check_demo([sys.executable, "-m", "label_ranker", "demo", "--annotators", "3"], tmp_path)

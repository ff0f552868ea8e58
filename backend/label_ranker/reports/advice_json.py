"""Advice as a JSON document. Scores and gains are shares of 1."""

from typing import Any

from label_ranker.reports.advice_report import AdviceReport


def advice_document(report: AdviceReport) -> dict[str, Any]:
    advice = report.advice
    estimators, similarities, impact = advice.estimators, advice.similarities, advice.impact
    return {
        "file": report.file_name,
        "estimator": estimators.choice._asdict(),
        "similarity": similarities.choice._asdict(),
        "options": report.options,
        "caveats": list(report.caveats()),
        "labelled_rows": len(report.labelled),
        "rows_used": len(report.used),
        "estimators": {
            name: {
                "calibration_error": bins.weighted_mse,
                "unweighted_error": bins.mse,
                "accuracy": estimators.accuracy[name],
                "macro_f1": estimators.macro_f1[name],
                "bins": {field: values.tolist() for field, values in bins._asdict().items()},
            }
            for name, bins in estimators.reliability.items()
        },
        "similarities": {
            name: {"ap_snr": ratio, "map": similarities.mean_average_precision[name]}
            for name, ratio in similarities.ap_snr.items()
        },
        "factorial": {
            "beats_guessing": impact.learnt,
            "variation": impact.shares._asdict(),
            "estimator_gain": impact.estimator_gain._asdict(),
            "similarity_gain": impact.similarity_gain._asdict(),
            "gain_over_random": impact.gain_over_random._asdict(),
            "splits": impact.plan.splits,
            "pool_rows": impact.plan.pool_rows,
            "batch": impact.plan.batch,
        },
    }

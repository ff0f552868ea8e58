"""The types of options that people write in more than one way."""

import re
from datetime import datetime, time, timedelta
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

MOST_VOTES = 50  # Far above any real crowd's; it only catches a slip of the hand.
_POLICY = re.compile(r"live|manual|every:[1-9][0-9]{0,8}|daily:([01]?[0-9]|2[0-3]):[0-5][0-9]")


def percentage(share: float) -> str:
    """Write 0.999 as 99.9%."""
    return f"{100 * share:.10g}%"


def retrain_is_due(policy: str, *, new_labels: int, last: datetime, now: datetime) -> bool:
    """Tell whether the policy asks for a deep retrain, given what happened since the last one."""
    kind, _, argument = policy.partition(":")
    if kind == "every":
        return new_labels >= int(argument)
    if kind == "daily":
        hour, minute = map(int, argument.split(":"))
        today = datetime.combine(now.date(), time(hour, minute))
        return last < (today if today <= now else today - timedelta(days=1))
    return False


def _addresses(given: Any) -> str:
    text = " ".join(map(str, given)) if isinstance(given, list) else str(given)
    return ", ".join(sorted(set(re.findall(r"[^\s,;]+", text.lower()))))


def _share(given: Any) -> float | None:
    text = str(given).strip().replace(",", ".")
    if text.lower() in ("none", ""):
        return None
    try:
        number = float(text.removesuffix("%"))
    except ValueError:
        raise ValueError("should be a share such as 0.9, or a percentage such as 90%") from None
    # Rounded, as 99.9 / 100 is 0.9990000000000001.
    return round(number / 100, 12) if text.endswith("%") or number > 1 else number


def _votes(given: Any) -> Any:
    if given in ("adaptive", "project"):
        return given
    if str(given) not in map(str, range(1, MOST_VOTES + 1)):
        raise ValueError(f"should be a number from 1 to {MOST_VOTES}, adaptive or project")
    return int(given)


def _policy(given: str) -> str:
    if not _POLICY.fullmatch(given):
        raise ValueError("should be live, every:N, daily:HH:MM or manual")
    return given


ShareOrPercentage = BeforeValidator(_share)
EmailAddresses = Annotated[str, BeforeValidator(_addresses)]
Votes = int | Literal["adaptive"]
VoteCount = Annotated[Votes | Literal["project"], BeforeValidator(_votes)]
RetrainPolicy = Annotated[str, AfterValidator(_policy)]
# The number is tried first, so that "0.5" as typed in a form or a shell is one.
NumberOrName = Annotated[float | str, Field(union_mode="left_to_right")]

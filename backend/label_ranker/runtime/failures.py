"""Says of a failed job what it takes to get going again."""

from label_ranker.errors import Problem, explained
from label_ranker.label_studio.client import NoSuchProject
from label_ranker.label_studio.session import Unreachable

KEEPS_TRYING = " The backend keeps trying."


def failure_message(error: Exception, project_id: int) -> str:
    """Tell the admin why a job failed, and that it is tried again if the fault may pass."""
    if isinstance(error, NoSuchProject):
        return (
            f"Label Studio has no project {project_id} any more. "
            f"Run `label-ranker disconnect {project_id}` to forget it here too."
        )
    may_pass = isinstance(error, Unreachable) or not isinstance(error, Problem)
    return explained(error) + (KEEPS_TRYING if may_pass else "")

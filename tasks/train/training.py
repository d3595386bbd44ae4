"""The train step. It loads the trainer only once it knows that there is something to learn."""

from kotovec.model.evaluation.sets import read_set
from kotovec.storage.workspace import Workspace
from kotovec.tasks.train.outcome import Outcome
from kotovec.word2vec.engines.cuda_check import check_engine


def train(workspace: Workspace, *, full: bool = False, flow_run_id: str | None = None) -> Outcome:
    from kotovec.tasks.train.plan import make_plan

    for path in workspace.settings.train.evaluation_files:
        read_set(workspace.locate(path))  # A bad file should fail now, not after training.
    with workspace.lock("train"), workspace.lake.snapshot() as snapshot:
        workspace.registry.settle()
        plan = make_plan(workspace, snapshot, full)
        if isinstance(plan, str):
            return Outcome(plan)
        check_engine(workspace.settings.train)
        from kotovec.tasks.train.version import make_version

        return make_version(workspace, plan, flow_run_id)

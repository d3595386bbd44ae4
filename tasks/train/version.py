"""Carries out a plan: train, judge, publish."""

import time
from dataclasses import replace

from kotovec.config.train import TrainSettings
from kotovec.model.manifest import VersionManifest
from kotovec.storage.checkpoints import Checkpoints
from kotovec.storage.versions import publish
from kotovec.storage.workspace import Workspace
from kotovec.tasks.report.card import render_card
from kotovec.tasks.train.blame import most_disruptive, unnatural_text
from kotovec.tasks.train.fitting import learn
from kotovec.tasks.train.gate import Gate
from kotovec.tasks.train.lesson import Lesson, prepare
from kotovec.tasks.train.outcome import Facts, Outcome
from kotovec.tasks.train.plan import Plan
from kotovec.tasks.train.spellings import seen_spellings
from kotovec.word2vec.serving import serve
from kotovec.word2vec.update.alignment import align, steadied_frame
from kotovec.word2vec.update.measures import Learner
from kotovec.word2vec.weights import Weights


def make_version(workspace: Workspace, plan: Plan, flow_run_id: str | None) -> Outcome:
    registry, checkpoints = workspace.registry, Checkpoints(workspace.checkpoints)
    start = time.perf_counter()
    lesson = prepare(workspace, plan)
    recipe = workspace.settings.train
    weights, position = learn(plan, lesson, recipe, checkpoints)
    seconds = time.perf_counter() - start

    manifest = _describe(workspace, plan, lesson, flow_run_id, position.losses)
    candidate = _judge(workspace, plan, _derive(plan, lesson, weights, recipe, manifest))
    manifest = candidate.model.manifest

    new_words = lesson.lexicon.vocabulary.filter(lesson.parent_rows < 0).to_pylist()
    facts = Facts(dict(plan.new_documents), new_words, _verdict(plan, manifest))
    card = render_card(candidate.model, plan.parent.model if plan.parent else None, facts)
    publish(registry, candidate, lesson.lexicon, card)
    checkpoints.clear()
    registry.prune(workspace.settings.retention.versions)

    message = facts.verdict
    if registry.champion() == manifest.version:
        size = f"{len(candidate.model):,} words, {len(new_words):,} new"
        message = f"{manifest.version} is champion: {size}."
    elif not manifest.rejections:
        message += f" It is not champion, as {registry.champion()} was chosen while it trained."
    return Outcome(message, manifest.version, bool(manifest.rejections), card, seconds)


def _describe(
    workspace: Workspace,
    plan: Plan,
    lesson: Lesson,
    flow_run_id: str | None,
    losses: tuple[float, ...],
) -> VersionManifest:
    parent = plan.parent.model.manifest if plan.parent else None
    anchor = plan.lineage.anchor.model.manifest if plan.lineage else None
    return VersionManifest(
        version=workspace.registry.next_version(),
        parent=parent.version if parent else None,
        anchor=anchor.version if anchor else None,
        kind=plan.kind,
        imported=bool(parent and parent.imported and plan.lineage),
        flow_run_id=flow_run_id,
        tokenizer=plan.spec,
        compounds=lesson.compounds,
        settings=workspace.settings.model_dump(mode="json", include={"preset", "train", "update"}),
        batches=tuple(sorted(plan.text.batches)),
        losses=losses,
        metrics={
            "words": lesson.lexicon.size,
            "new_words": int((lesson.parent_rows < 0).sum()),
            "tokens": int(lesson.lexicon.counts.sum()),
            "new_tokens": plan.new_tokens.total(),
            **({"loss": losses[-1]} if losses else {}),
        },
    )


def _derive(
    plan: Plan, lesson: Lesson, weights: Weights, recipe: TrainSettings, manifest: VersionManifest
) -> Learner:
    """The served model, in the parent's coordinates."""
    words, parent = lesson.lexicon.vocabulary, plan.parent
    frame = None
    if parent and manifest.imported:  # Imported vectors are served as they came.
        frame, recipe = parent.model.frame, recipe.model_copy(update={"characters": 0})
    elif plan.lineage:
        anchor = plan.lineage.anchor
        frame = steadied_frame(weights.input, anchor.model, anchor.rows_of(words))
    model = serve(words, lesson.counts, weights, recipe, manifest, frame)
    if parent and plan.kind == "full" and parent.model.dim == recipe.dim:
        align(weights, model, parent.model, lesson.parent_rows)
        del model
        model = serve(words, lesson.counts, weights, recipe, manifest)
    return Learner(replace(model, seen=seen_spellings(plan, lesson)))


def _judge(workspace: Workspace, plan: Plan, candidate: Learner) -> Learner:
    """The candidate, with the gate's findings in its manifest."""
    files = [workspace.locate(path) for path in workspace.settings.train.evaluation_files]
    gate = Gate(plan, candidate, workspace.settings.gate, files)
    gate.judge()
    rejections, suspects = gate.harms + gate.decay, list[int]()
    if unnatural := list(unnatural_text(plan)):
        for batches, fault in unnatural:
            rejections.append(f"the text of batch {_listed(batches)} {fault}")
            suspects += batches
    elif gate.harms and plan.parent and plan.anchor:
        suspects = most_disruptive(plan, plan.parent, candidate)
    manifest = candidate.model.manifest
    findings = {
        "metrics": {**manifest.metrics, **gate.metrics},
        "rejections": tuple(rejections),
        "suspects": tuple(suspects),
    }
    return replace(
        candidate, model=replace(candidate.model, manifest=manifest.model_copy(update=findings))
    )


def _verdict(plan: Plan, manifest: VersionManifest) -> str:
    if not manifest.rejections:
        return f"{manifest.version} passed the gate."
    verdict = f"{manifest.version} was rejected: {'; '.join(manifest.rejections)}."
    if manifest.parent:
        verdict += f" {manifest.parent} stays champion."
    if manifest.suspects:
        sources = ", ".join(sorted(set(map(plan.source_of, manifest.suspects))))
        verdict += (
            f" The likely cause is the source {sources}. Its batch {_listed(manifest.suspects)} "
            "is in quarantine, and `kotovec train` goes on without it."
        )
    elif plan.kind == "update":
        verdict += " Many updates have added up to this; `kotovec train --full` starts afresh."
    return f"{verdict} To use it anyway, run `kotovec models promote {manifest.version}`."


def _listed(batches: list[int] | tuple[int, ...]) -> str:
    return ", ".join(map(str, batches[:8])) + (" and more" if len(batches) > 8 else "")

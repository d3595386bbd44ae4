from pydantic import BaseModel

from kotovec.word2vec.schedule import Schedule


class Position(BaseModel, frozen=True):
    """How far a run has come. With the weights, it is all that resuming needs."""

    epoch: int = 0
    place: int = 0
    """Blocks done in this epoch."""
    losses: tuple[float, ...] = ()
    """Of each finished epoch: the mean loss of a true pair together with its negatives."""
    loss_sum: float = 0
    pairs: float = 0
    fraction: float = 0

    def after(self, schedule: Schedule, blocks: int, loss: float, pairs: float) -> "Position":
        place, loss, pairs = self.place + blocks, self.loss_sum + loss, self.pairs + pairs
        fraction = schedule.fraction(self.epoch, place)
        if place == schedule.blocks:
            losses = (*self.losses, loss / max(pairs, 1))
            return Position(epoch=self.epoch + 1, losses=losses, fraction=fraction)
        reached = {"place": place, "loss_sum": loss, "pairs": pairs, "fraction": fraction}
        return self.model_copy(update=reached)

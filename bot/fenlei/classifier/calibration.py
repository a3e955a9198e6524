"""Turning scores into probabilities that mean what they say.

Before an example is learned, it is a fair test of the layer. The layer keeps the log loss that
each sharpness would have had on those trials, and believes the best in proportion to the evidence.
"""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from fenlei.classifier.records import Floats

# What scores may be multiplied by, and what the vector's evidence may be before it joins them.
SHARPNESSES = np.geomspace(0.6, 6, 18)
SAYS = np.array([0, 0.03, 0.07, 0.12, 0.18, 0.25, 0.35, 0.5, 0.7])

USUAL_SHARPNESS = 3.2
_SHARPNESS_SPREAD = 0.25
_MISLABELLED = 0.02  # So that a few wrong labels cannot make a layer unsure of everything.
_REMEMBERED_TRIALS = 1500
# A teacher who mostly corrects mistakes makes a good layer fail most of its trials. Between these
# hit rates, the trials go from saying nothing about the sharpness to settling it.
_TRUSTED_HIT_RATES = (0.5, 0.7)


@dataclass(frozen=True, slots=True)
class Trial:
    """Each category's lead over the right one, by an example's words and by its vector."""

    words: Floats
    meaning: Floats | None


@dataclass(frozen=True, slots=True)
class Calibration:
    hits: float = 0
    trials: float = 0
    words: Floats = field(default_factory=lambda: np.zeros(len(SHARPNESSES)))
    blended: Floats = field(default_factory=lambda: np.zeros((len(SAYS), len(SHARPNESSES))))

    def __add__(self, other: "Calibration") -> "Calibration":
        hits, trials = self.hits + other.hits, self.trials + other.trials
        return Calibration(hits, trials, self.words + other.words, self.blended + other.blended)

    def after(self, trials: Sequence[Trial], examples: int) -> "Calibration":
        if not trials:
            return self
        words = np.array([trial.words for trial in trials])
        both = [t.words + SAYS[:, None] * t.meaning for t in trials if t.meaning is not None]
        blended = _losses(np.array(both)) if both else np.zeros_like(self.blended)
        hits = int(np.count_nonzero(words.max(axis=1) <= 0))
        # A young layer changes fast, so it soon forgets its trials.
        kept = (1 - 1 / min(_REMEMBERED_TRIALS, 30 + examples / 3)) ** len(trials)
        return self._faded(kept) + Calibration(hits, len(trials), _losses(words), blended)

    def sharpness(self) -> float:
        """For scores from words alone."""
        return self._sharpness(_posterior(self.words))

    def blend(self) -> tuple[float, float]:
        """The sharpness and the vector's say, for scores from both."""
        posterior = _posterior(self.blended)
        return self._sharpness(posterior.sum(axis=0)), float(posterior.sum(axis=1) @ SAYS)

    def _faded(self, kept: float) -> "Calibration":
        hits, trials = kept * self.hits, kept * self.trials
        return Calibration(hits, trials, kept * self.words, kept * self.blended)

    def _sharpness(self, posterior: Floats) -> float:
        trust = np.interp(self.hits / (self.trials + 1), _TRUSTED_HIT_RATES, (0, 1))
        fitted = np.exp(posterior @ np.log(SHARPNESSES))
        return float(fitted**trust * USUAL_SHARPNESS ** (1 - trust))


def _losses(leads: Floats) -> Floats:
    """The log loss at each sharpness, summed over the trials."""
    sharpened = leads.astype(np.float32)[..., None, :] * SHARPNESSES.astype(np.float32)[:, None]
    odds = np.exp(sharpened.clip(-30, 30))
    return np.asarray(
        -np.log(1 / odds.sum(axis=-1) + _MISLABELLED / leads.shape[-1]).sum(axis=0), np.float64
    )


def _posterior(losses: Floats) -> Floats:
    losses = losses + (np.log(SHARPNESSES / USUAL_SHARPNESS) / _SHARPNESS_SPREAD) ** 2 / 2
    odds: Floats = np.exp(losses.min() - losses)
    return np.asarray(odds / odds.sum())

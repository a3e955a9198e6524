"""Vectors that carry a text's meaning. The libraries behind them load only when they are used."""

from fenlei.vectors.encoder import Encoder
from fenlei.vectors.loading import SENTENCE_MODEL, load_encoder

__all__ = ["SENTENCE_MODEL", "Encoder", "load_encoder"]

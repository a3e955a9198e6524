"""Vectors that carry a text's meaning."""

from fenlei.vectors.encoder import Encoder

__all__ = ["Encoder"]

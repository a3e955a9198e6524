"""The one async service that joins the classifier and the moderation policy to storage."""

from fenlei.service.facade import Service
from fenlei.service.teaching import Taught

__all__ = ["Service", "Taught"]

"""Checking an installation. Each finding comes with its cure, and a running bot notices nothing."""

from fenlei.doctor.examination import examine
from fenlei.doctor.findings import Finding, Level

__all__ = ["Finding", "Level", "examine"]

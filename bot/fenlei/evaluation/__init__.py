"""Measuring how well Fenlei labels: by cross-validation, and by its record while learning."""

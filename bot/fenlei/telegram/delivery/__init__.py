"""Calls to Telegram and long jobs: stored with the update that asked for them, then carried out."""

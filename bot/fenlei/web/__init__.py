"""The HTTP side. Its libraries are slow to import, so nothing imports it until it is wanted."""

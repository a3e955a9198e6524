"""Settings for a bot that listens on loopback, and a client to talk to it."""

import socket

import httpx

KEY = "a-key-for-tests"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def webhook_settings():
    port = free_port()
    return {"webhook_url": f"http://127.0.0.1:{port}/telegram", "webhook_listen": str(port)}


def http_settings():
    return {"http_listen": str(free_port()), "http_key": KEY}


def mode_settings(mode):
    return webhook_settings() if mode == "webhook" else {}


def client_for(port, **options):
    # It only speaks plain HTTP, and loading the certificates takes longer than most tests.
    return httpx.AsyncClient(base_url=f"http://127.0.0.1:{port}", verify=False, **options)


def api_client(settings):
    return client_for(settings["http_listen"], headers={"Authorization": f"Bearer {KEY}"})

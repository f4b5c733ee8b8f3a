"""The JSON API. It is loaded by its first request: see `api.middleware`."""

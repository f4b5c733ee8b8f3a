"""Drawing a mission from the seven tables of `story/tables/`."""

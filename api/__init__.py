"""For other programs: tokens, the JSON API and Discord."""

"""The house rules page: its form, the file that carries the settings, and what a change would do."""

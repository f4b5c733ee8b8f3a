"""The house rules page: its form, and what a change would do."""

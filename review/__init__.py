"""Reading the log again: filters, replay, recap, debrief, numbers and the memorial."""

"""Files in and out: spreadsheets, missions, campaigns, house rules and backups."""

"""Files in and out: spreadsheets, campaigns, house rules and backups."""

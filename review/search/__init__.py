"""The campaign's search: `files` says what is searched, `results` what is found, and `hits` how it is shown."""

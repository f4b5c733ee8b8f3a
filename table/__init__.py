"""The live pages: the state of the table, what each viewer sees of it, and its regions."""

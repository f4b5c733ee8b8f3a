"""What all moves share: their declaration, their transaction, and the entries that they write."""

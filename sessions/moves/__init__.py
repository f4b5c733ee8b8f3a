"""Everything that can happen in a campaign, by subject. A module holds its moves and the entries that they write."""

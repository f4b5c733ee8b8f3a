"""Everything that can happen in a campaign, one function each. All take a `Move` and return a log entry."""

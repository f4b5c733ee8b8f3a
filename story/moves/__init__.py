"""The story's moves. Playing is logged and can be undone. Drafting writes no entry."""

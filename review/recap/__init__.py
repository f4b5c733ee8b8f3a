"""“Previously…”: a mission so far, read by `past` and told by `telling`, or by the GM in their own words."""

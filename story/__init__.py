"""The GM's story: scenes, dossiers and clocks, and the moves that write and play them."""

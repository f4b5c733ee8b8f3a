"""A whole campaign as a story. `reader` reads it into `values`, of which `book` makes a PDF and `vault` a zip."""

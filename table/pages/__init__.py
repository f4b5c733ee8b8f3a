"""The live pages, each as a function from what its viewer sees of the table to a tree of regions."""

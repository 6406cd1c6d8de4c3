"""One module for each framework. Each imports its framework, which is installed separately."""

"""The op records, one module for each family."""

"""The op records, one module for each group of ops."""

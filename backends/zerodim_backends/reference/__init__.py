"""The C++ reference: the source of exact values, and a backend like any other."""

"""Stored results, and everything that is rendered from them."""

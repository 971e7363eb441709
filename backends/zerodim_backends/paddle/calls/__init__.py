"""How Paddle spells the ops, and the sides that it takes: one module for each group of ops."""

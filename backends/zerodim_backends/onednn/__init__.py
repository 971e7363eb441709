"""Real oneDNN primitives, called through the C API."""

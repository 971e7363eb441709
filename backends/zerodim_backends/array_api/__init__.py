"""Any library with the array API, by the name of its module."""

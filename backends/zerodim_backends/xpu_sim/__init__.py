"""A simulated accelerator, its vendor library, and the glue that a vendor would write."""

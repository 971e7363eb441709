"""A small tensor framework on a device library that has no rank 0: `onednn` and `xpu-sim`."""

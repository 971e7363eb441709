"""The backends: how a case is translated into a framework's own call, and run."""

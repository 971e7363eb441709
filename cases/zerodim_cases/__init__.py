"""What to test and what to expect: ops, their cases, and the rules that state results."""

"""Runs CPython 3.13's own tests through noexec, reading them from the interpreter that runs this."""

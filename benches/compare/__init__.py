"""Times noexec beside `exec` and its peers. Run it through benches/run."""

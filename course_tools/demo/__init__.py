"""A simulated class, for `course demo`, the benchmarks and the tests."""

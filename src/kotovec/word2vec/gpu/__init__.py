"""The cuda engine's kernels and transfers. Only this package imports Triton."""

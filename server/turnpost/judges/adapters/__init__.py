"""Scripts that speak the judges' protocol for a well-known program, each with its `NAME.toml`."""

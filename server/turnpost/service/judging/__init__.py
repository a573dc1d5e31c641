"""Games whose steps a judge works out: running it, and the files that go in and come out."""

"""The club's members: importing them, the directory, and what each has played."""

"""Making a game, and running it as its host or by consent."""

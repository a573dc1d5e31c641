"""All that goes out: mail and webhook calls."""

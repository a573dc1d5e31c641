"""Mail that comes in. It is stored first, and then acted on by the worker."""

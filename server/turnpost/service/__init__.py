"""What the server does, one transaction for each act. The API, pages and mail all come here."""

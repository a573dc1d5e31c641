# `docker compose up` serves Turnpost at http://localhost:8000, and catches its mail at
# http://localhost:8025. For real mail, copy .env.example to .env and fill it in.
services:
  server:
    build: .
    # The trial's address and sender go only with the mail catcher. Real mail needs your own.
    command:
      - sh
      - -c
      - |
        if [ -z "$$TURNPOST_SMTP_URL" ]; then
          export TURNPOST_SMTP_URL=smtp+plain://mail:1025
          export TURNPOST_PUBLIC_URL="$${TURNPOST_PUBLIC_URL:-http://localhost:8000}"
          export TURNPOST_MAIL_FROM="$${TURNPOST_MAIL_FROM:-turns@club.example}"
        fi
        exec turnpost serve --host 0.0.0.0
    restart: unless-stopped
    # The server gives requests in flight 30 seconds to finish.
    stop_grace_period: 40s
    # A judge has no sandbox here, so this keeps one that forks without end from filling the machine.
    pids_limit: 2000
    depends_on:
      postgres:
        condition: service_healthy
    ports:
      - "127.0.0.1:8000:8000"
    networks: [default, database]
    volumes:
      - data:/data
    environment:
      TURNPOST_DATABASE_URL: postgresql://turnpost@postgres/turnpost
      # Apart from the URL, so that it may hold any character.
      PGPASSWORD: &password ${POSTGRES_PASSWORD:-turnpost}
      # For the links that `docker compose exec` commands print.
      TURNPOST_LISTEN_URL: http://localhost:8000
      # Those without a value come from .env, if they are there.
      TURNPOST_ADMIN_EMAIL:
      TURNPOST_ADMIN_TOKEN:
      TURNPOST_IMAP_PASSWORD:
      TURNPOST_IMAP_POLL_SECONDS:
      TURNPOST_IMAP_URL:
      TURNPOST_INBOUND_SECRET:
      TURNPOST_JUDGES_DIR:
      TURNPOST_KEEP_FILES:
      TURNPOST_RULES_SECONDS:
      TURNPOST_LOG_JSON:
      TURNPOST_MAIL_FROM:
      TURNPOST_MAX_FILE_MB:
      TURNPOST_OPEN_SIGN_UP:
      TURNPOST_PRIVATE_WEBHOOKS:
      TURNPOST_PUBLIC_URL:
      TURNPOST_RATE_LIMIT:
      TURNPOST_REPLY_ADDRESS:
      TURNPOST_SMTP_CONNECTIONS:
      TURNPOST_SMTP_PASSWORD:
      TURNPOST_SMTP_URL:
      TURNPOST_VACATION_DAYS:
      FORWARDED_ALLOW_IPS:
      SSL_CERT_FILE:

  # It publishes no port, and shares a network with the server alone.
  postgres:
    image: postgres:17
    restart: unless-stopped
    networks: [database]
    volumes:
      - postgres:/var/lib/postgresql/data
    environment:
      POSTGRES_USER: turnpost
      POSTGRES_PASSWORD: *password
    healthcheck:
      # Over TCP, since the first start runs a passing server on the socket alone.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "turnpost"]
      interval: 3s
      retries: 20

  # For trying things out: whoever reads this mail can sign in as any player.
  mail:
    image: axllent/mailpit:v1.31.3
    restart: unless-stopped
    ports:
      - "127.0.0.1:8025:8025"

networks:
  database:
    internal: true

volumes:
  data:
  postgres:

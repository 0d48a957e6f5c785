# Carryover on this machine alone: only its loopback address is published, and Postgres not at all.
services:
  carryover:
    build: .
    environment:
      DATABASE_URL: postgres://carryover:${POSTGRES_PASSWORD:-carryover}@postgres/carryover
      CARRYOVER_PUBLIC_URL: ${CARRYOVER_PUBLIC_URL:-http://127.0.0.1:${CARRYOVER_PORT:-8080}}
      CARRYOVER_DATABASE_CONNECTIONS: ${CARRYOVER_DATABASE_CONNECTIONS:-}
      CARRYOVER_DATA_DIR: /data
      CARRYOVER_CLOCK_START: ${CARRYOVER_CLOCK_START:-}
      CARRYOVER_SECRET: ${CARRYOVER_SECRET:-}
      CARRYOVER_PRIVATE_PEERS: ${CARRYOVER_PRIVATE_PEERS:-}
      CARRYOVER_TRUSTED_PROXIES: ${CARRYOVER_TRUSTED_PROXIES:-}
      CARRYOVER_RATE_LIMITS: ${CARRYOVER_RATE_LIMITS:-}
      CARRYOVER_STORAGE_LIMIT_MB: ${CARRYOVER_STORAGE_LIMIT_MB:-}
      CARRYOVER_LOG_FORMAT: ${CARRYOVER_LOG_FORMAT:-}
      CARRYOVER_OAUTH_CLIENTS: ${CARRYOVER_OAUTH_CLIENTS:-}
      CARRYOVER_OAUTH_CHALLENGE: ${CARRYOVER_OAUTH_CHALLENGE:-}
      CARRYOVER_RETENTION_DAYS: ${CARRYOVER_RETENTION_DAYS:-}
      CARRYOVER_IMPORT_LIMIT_MB: ${CARRYOVER_IMPORT_LIMIT_MB:-}
      CARRYOVER_SMTP_URL: ${CARRYOVER_SMTP_URL:-}
      CARRYOVER_MAIL_FROM: ${CARRYOVER_MAIL_FROM:-}
      CARRYOVER_TENDER_FEEDS: ${CARRYOVER_TENDER_FEEDS:-}
      CARRYOVER_FIND_A_TENDER_URL: ${CARRYOVER_FIND_A_TENDER_URL:-}
      CARRYOVER_CONTRACTS_FINDER_URL: ${CARRYOVER_CONTRACTS_FINDER_URL:-}
      CARRYOVER_PACE_MS: ${CARRYOVER_PACE_MS:-}
      CARRYOVER_CHOOSER: ${CARRYOVER_CHOOSER:-}
      CARRYOVER_CHOOSER_MODEL: ${CARRYOVER_CHOOSER_MODEL:-}
      AWS_REGION: ${AWS_REGION:-}
      AWS_ENDPOINT_URL_BEDROCK_RUNTIME: ${AWS_ENDPOINT_URL_BEDROCK_RUNTIME:-}
      AWS_BEARER_TOKEN_BEDROCK: ${AWS_BEARER_TOKEN_BEDROCK:-}
      AWS_ACCESS_KEY_ID: ${AWS_ACCESS_KEY_ID:-}
      AWS_SECRET_ACCESS_KEY: ${AWS_SECRET_ACCESS_KEY:-}
      AWS_SESSION_TOKEN: ${AWS_SESSION_TOKEN:-}
    volumes:
      - secret:/data
    ports:
      - 127.0.0.1:${CARRYOVER_PORT:-8080}:8080
    depends_on:
      postgres:
        condition: service_healthy
    read_only: true
    cap_drop: [ALL]
    restart: unless-stopped

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_USER: carryover
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-carryover}
    volumes:
      - data:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the image's first-run set-up already answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=carryover]
      interval: 2s
      retries: 30
    restart: unless-stopped

  # Catches all email, and shows it at http://127.0.0.1:8025: see docs/reference/notifications.md.
  mailpit:
    image: axllent/mailpit:v1.30
    profiles: [mail]
    ports:
      - 127.0.0.1:8025:8025
    restart: unless-stopped

volumes:
  data:
  secret:

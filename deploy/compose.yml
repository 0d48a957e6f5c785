# Carryover on one public server: see docs/operating/hosting.md. Variables come from .env in this folder.
name: carryover-production

x-hardened: &hardened
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  restart: unless-stopped
  logging:
    driver: local
    options: { max-size: 20m, max-file: "5" }

x-replica: &replica
  <<: *hardened
  image: ${CARRYOVER_IMAGE:-carryover}
  # Not .env, which holds the superuser's password.
  env_file:
    - { path: settings.env, required: false }
  environment:
    DATABASE_URL: postgres://carryover:${CARRYOVER_DATABASE_PASSWORD:?set it in .env}@postgres/carryover
    CARRYOVER_PUBLIC_URL: https://${CARRYOVER_DOMAIN:?set it in .env}
    CARRYOVER_SECRET: ${CARRYOVER_SECRET:?set it in .env}
    CARRYOVER_LISTEN: 0.0.0.0:8080
    CARRYOVER_METRICS_LISTEN: 0.0.0.0:9090
    CARRYOVER_TRUSTED_PROXIES: &proxy-subnet ${PROXY_SUBNET:-10.203.80.0/24}
    CARRYOVER_LOG_FORMAT: json
    CARRYOVER_DATA_DIR: /data
  networks: [proxy, database]
  mem_limit: 1g
  depends_on:
    postgres: { condition: service_healthy }

services:
  caddy:
    <<: *hardened
    image: caddy:2.11
    cap_add: [NET_BIND_SERVICE]
    environment:
      CARRYOVER_DOMAIN: ${CARRYOVER_DOMAIN:?set it in .env}
    ports:
      - ${HTTP_PORT:-80}:80
      - ${HTTPS_PORT:-443}:443
      - ${HTTPS_PORT:-443}:443/udp
    networks: [proxy]
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    tmpfs: [/config, /draining]

  # Two services rather than one scaled to two, so that each can be replaced by name.
  carryover-a:
    <<: *replica
    volumes: [imports-a:/data]

  carryover-b:
    <<: *replica
    volumes: [imports-b:/data]

  postgres:
    <<: *hardened
    image: &postgres-image postgres:17-bookworm
    user: postgres
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      POSTGRES_INITDB_ARGS: --data-checksums
      CARRYOVER_DATABASE_PASSWORD: ${CARRYOVER_DATABASE_PASSWORD:?set it in .env}
    # By default an error's detail is logged too, and it can quote a row.
    command: [postgres, -c, log_error_verbosity=terse]
    networks: [database]
    volumes:
      - ./postgres/init.sql:/docker-entrypoint-initdb.d/carryover.sql:ro
      - data:/var/lib/postgresql/data
    tmpfs: [/tmp, "/var/run/postgresql:uid=999,gid=999"]
    shm_size: 256m
    stop_grace_period: 1m
    healthcheck:
      # Over TCP, since the image's first-run set-up already answers on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
      interval: 5s
      start_period: 2m

  backup:
    <<: *hardened
    image: *postgres-image
    # The folder on the host may belong to anyone.
    cap_add: [DAC_OVERRIDE]
    entrypoint: []
    command: [backup, schedule]
    environment:
      # As the superuser, since row-level security hides every row from the tables' owner.
      PGHOST: postgres
      PGUSER: postgres
      PGPASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
      BACKUP_EVERY_HOURS: ${BACKUP_EVERY_HOURS:-24}
      BACKUP_KEEP_DAYS: ${BACKUP_KEEP_DAYS:-14}
    networks: [database]
    working_dir: /backups
    volumes:
      - ./postgres/backup:/usr/local/bin/backup:ro
      - ./postgres/restore:/usr/local/bin/restore:ro
      - ${BACKUP_DIR:-./backups}:/backups
    # Or the image would leave an unnamed volume behind at each run.
    tmpfs: [/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, backup, check]
      interval: 10s
      start_period: 10m
    depends_on:
      postgres: { condition: service_healthy }

networks:
  proxy:
    ipam:
      config:
        - subnet: *proxy-subnet
  database:
    internal: true

volumes:
  certificates:
  data:
  imports-a:
  imports-b:

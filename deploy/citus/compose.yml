# Carryover on a Citus coordinator and two workers, all on this machine: see docs/operating/citus.md.
# Variables come from .env in this folder.
name: carryover-citus

x-node: &node
  image: &citus-image ${CITUS_IMAGE:-citusdata/citus:14.1.0-pg17}
  environment:
    POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    CARRYOVER_DATABASE_PASSWORD: ${CARRYOVER_DATABASE_PASSWORD:?set it in .env}
  # A shard moves by logical replication, while it takes writes.
  command: [postgres, -c, hba_file=/etc/pg_hba.conf, -c, wal_level=logical, -c, log_error_verbosity=terse]
  configs:
    - { source: access, target: /etc/pg_hba.conf }
    - { source: roles, target: /docker-entrypoint-initdb.d/carryover.sql }
  networks: [cluster]
  shm_size: 256m
  restart: unless-stopped
  healthcheck:
    # Over TCP, since the image's first-run set-up already answers on the socket.
    test: [CMD, pg_isready, --host=127.0.0.1, --username=postgres]
    interval: 2s
    start_period: 2m

x-script: &script
  image: *citus-image
  entrypoint: [psql, --host=coordinator, --username=postgres, --dbname=carryover, --file]
  networks: [cluster]
  # Or the image would leave an unnamed volume behind at each run.
  tmpfs: [/var/lib/postgresql/data]
  healthcheck: { disable: true }

x-carryover: &carryover
  image: ${CARRYOVER_IMAGE:-carryover}
  env_file:
    - { path: settings.env, required: false }
  environment:
    DATABASE_URL: postgres://carryover:${CARRYOVER_DATABASE_PASSWORD:?set it in .env}@coordinator/carryover?sslmode=disable
    CARRYOVER_PUBLIC_URL: ${CARRYOVER_PUBLIC_URL:-http://127.0.0.1:${CARRYOVER_PORT:-8080}}
    CARRYOVER_SECRET: ${CARRYOVER_SECRET:?set it in .env}
    CARRYOVER_DATA_DIR: /data
  read_only: true
  cap_drop: [ALL]

services:
  coordinator:
    <<: *node
    networks: [cluster, default]
    volumes: [coordinator:/var/lib/postgresql/data]

  worker-a:
    <<: *node
    volumes: [worker-a:/var/lib/postgresql/data]

  worker-b:
    <<: *node
    volumes: [worker-b:/var/lib/postgresql/data]

  # These three run at every start, in turn, and skip what is done already.
  join:
    <<: *script
    command: [/join.sql]
    volumes: [./join.sql:/join.sql:ro]
    depends_on:
      coordinator: { condition: service_healthy }
      worker-a: { condition: service_healthy }
      worker-b: { condition: service_healthy }

  migrate:
    <<: *carryover
    command: [migrate]
    healthcheck: { disable: true }
    depends_on:
      join: { condition: service_completed_successfully }

  distribute:
    <<: *script
    command: [/citus.sql]
    volumes: [../citus.sql:/citus.sql:ro]
    depends_on:
      migrate: { condition: service_completed_successfully }

  carryover:
    <<: *carryover
    volumes: [imports:/data]
    ports:
      - 127.0.0.1:${CARRYOVER_PORT:-8080}:8080
    restart: unless-stopped
    depends_on:
      distribute: { condition: service_completed_successfully }

configs:
  access: { file: ./pg_hba.conf }
  roles: { file: ../postgres/init.sql }

networks:
  # pg_hba.conf trusts this subnet, so nothing but Citus's own image may join it.
  cluster:
    internal: true
    ipam:
      config:
        - subnet: 10.203.82.0/24

volumes:
  coordinator:
  worker-a:
  worker-b:
  imports:

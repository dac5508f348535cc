# POSTGRES_PASSWORD=… DMH_ADMIN_KEY=… docker compose up --scale worker=3
name: dmh

x-dmh: &dmh
  build: ..
  restart: unless-stopped
  stop_grace_period: 30s
  read_only: true
  cap_drop: [ALL]
  depends_on:
    postgres: { condition: service_healthy }

x-database: &database
  DMH_DATABASE_URL: postgres://dmh@postgres/dmh
  PGPASSWORD: ${POSTGRES_PASSWORD}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    command: [postgres, -c, max_wal_size=4GB, -c, max_connections=300]
    environment:
      POSTGRES_USER: dmh
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=dmh]
      interval: 2s
      retries: 30

  api:
    <<: *dmh
    mem_limit: 4g
    environment:
      <<: *database
      DMH_ADMIN_KEY: ${DMH_ADMIN_KEY:?choose an admin key}
      DMH_WORKERS: "0"
    volumes: [/tmp] # for zip and xlsx uploads, and sorted exports
    ports: ["127.0.0.1:8080:8080"]

  worker:
    <<: *dmh
    command: [worker, --metrics-listen=:8080]
    mem_limit: 4g
    environment: *database

  prometheus:
    image: prom/prometheus:v3.5.0
    restart: unless-stopped
    volumes: [./prometheus:/etc/prometheus:ro, prometheus:/prometheus]
    ports: ["127.0.0.1:9090:9090"]

volumes:
  postgres:
  prometheus:

# POSTGRES_PASSWORD=… DMH_ADMIN_KEY=… docker compose up
name: dmh

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: dmh
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a database password}
    volumes: [postgres:/var/lib/postgresql/data]
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=dmh]
      interval: 2s
      retries: 30

  api:
    build: ..
    restart: unless-stopped
    stop_grace_period: 30s
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      DMH_DATABASE_URL: postgres://dmh@postgres/dmh
      PGPASSWORD: ${POSTGRES_PASSWORD}
      DMH_ADMIN_KEY: ${DMH_ADMIN_KEY:?choose an admin key}
    ports: ["127.0.0.1:8080:8080"]

volumes:
  postgres:

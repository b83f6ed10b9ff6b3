# Laureate on PostgreSQL and Redis, for a reverse proxy on this machine. See docs/running.md.
name: laureate

x-laureate: &laureate
  build: .
  init: true
  restart: unless-stopped
  environment:
    DATABASE_URL: postgres://laureate:${POSTGRES_PASSWORD:?Set it in .env}@postgres/laureate
    REDIS_URL: redis://redis:6379/0
    LAUREATE_PUBLIC_URL: ${LAUREATE_PUBLIC_URL:-http://localhost:8000}
    LAUREATE_WEB_PROCESSES: ${LAUREATE_WEB_PROCESSES:-2}
  env_file: .env
  volumes:
    - data:/data
  depends_on:
    postgres:
      condition: service_healthy
    redis:
      condition: service_started

services:
  web:
    <<: *laureate
    command: up --only web --host 0.0.0.0
    ports:
      - 127.0.0.1:8000:8000
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://localhost:8000/health/live/')"]

  worker:
    <<: *laureate
    command: up --only worker

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: laureate
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, localhost, --username, laureate]
      interval: 2s
      retries: 30

  redis:
    image: redis:8
    restart: unless-stopped
    # Messages only wake workers, so Redis keeps nothing worth saving.
    command: [redis-server, --save, ""]

volumes:
  data:
  postgres:

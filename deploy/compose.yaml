# An API, two workers and PostgreSQL. From the repository's root:
#
#   printf 'POSTGRES_PASSWORD=%s\nITERALIGN_API_KEYS=%s\n' $(openssl rand -hex 24) $(openssl rand -hex 24) >deploy/.env
#   docker compose -f deploy/compose.yaml up --build
name: iteralign

x-iteralign: &iteralign
  build: ..
  restart: unless-stopped
  read_only: true
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  mem_limit: 4g
  # Five seconds more than ITERALIGN_DRAIN_SECONDS.
  stop_grace_period: 65s
  depends_on:
    postgres:
      condition: service_healthy

x-settings: &settings
  # Three quarters of a worker's limit. The API needs it too, to refuse the jobs that no worker can run.
  ITERALIGN_JOB_MEMORY: 3GiB
  ITERALIGN_DRAIN_SECONDS: "60"
  ITERALIGN_DATABASE: postgres://iteralign@postgres/iteralign
  # Apart from the URL, so that no character of it needs escaping.
  PGPASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}

services:
  api:
    <<: *iteralign
    command: [serve, --workers, "0"]
    environment:
      <<: *settings
      ITERALIGN_API_KEYS: ${ITERALIGN_API_KEYS:?choose one or more keys, separated by commas}
    ports:
      - 127.0.0.1:8080:8080

  worker:
    <<: *iteralign
    # The port is for the image's health check.
    command: [worker, --metrics-listen, "127.0.0.1:8080"]
    environment: *settings
    deploy:
      replicas: 2

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: iteralign
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?choose a password for the database}
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, iteralign]
      interval: 2s
      retries: 30
    volumes:
      - postgres:/var/lib/postgresql/data

volumes:
  postgres:

# Set POSTGRES_PASSWORD, and PROJECT to a checkout that the user with id 1000 can write.
name: threadkeep

x-node: &node
  build:
    context: ../..
    dockerfile: examples/deploy/Dockerfile
  restart: unless-stopped
  depends_on:
    postgres:
      condition: service_healthy
  environment:
    THREADKEEP_STORE: postgres://threadkeep@postgres/threadkeep
    PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: threadkeep
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, threadkeep]
      interval: 2s
      retries: 30

  api:
    <<: *node
    command: [serve, --no-runner, --no-link, --host, 0.0.0.0, --port, "7420"]
    ports:
      - 127.0.0.1:7420:7420

  worker:
    <<: *node
    command: [worker, --drain, 60s]
    # The drain time, and then time to stop the agents that are left.
    stop_grace_period: 90s
    volumes:
      - ${PROJECT:?Set PROJECT to a checkout}:/workspace
      # Agents' logins and sessions.
      - home:/home/node

volumes:
  database:
  home:

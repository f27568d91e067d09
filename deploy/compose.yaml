# A hub and its database on one machine. See docs/hub-operation.md.
name: agent-memory

services:
  database:
    image: pgvector/pgvector:pg18
    restart: unless-stopped
    shm_size: 1gb
    environment:
      POSTGRES_DB: hub
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    volumes:
      - database:/var/lib/postgresql
    healthcheck:
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "postgres"]
      interval: 5s

  hub:
    build:
      context: ..
      dockerfile: deploy/Dockerfile
    restart: unless-stopped
    environment:
      AGENT_MEMORY_HUB_DATABASE: postgresql://postgres@database/hub
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    ports:
      - 127.0.0.1:7435:7435
    depends_on:
      database:
        condition: service_healthy

volumes:
  database:

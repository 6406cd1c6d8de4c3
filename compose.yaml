# Put SLUICE_SECRET and POSTGRES_PASSWORD in a .env file beside this one, then: docker compose up --build
services:
  sluice:
    build: .
    restart: unless-stopped
    ports:
      - 127.0.0.1:3000:3000
    environment:
      DATABASE_URL: postgres://sluice@postgres/sluice
      PGPASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
      SLUICE_SECRET: ${SLUICE_SECRET:?set SLUICE_SECRET in .env, for example from openssl rand -hex 32}
      SLUICE_PUBLIC_URL:
      SLUICE_TRUSTED_PROXIES:
      SLUICE_ALLOW_HOSTS:
      SLUICE_ADMIN_EMAIL:
      SLUICE_ADMIN_PASSWORD:
      SLUICE_ADMIN_TOKEN:
      SLUICE_METRICS_TOKEN:
    read_only: true
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    stop_grace_period: 30s
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: sluice
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set POSTGRES_PASSWORD in .env}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host=127.0.0.1, --username=sluice]
      interval: 2s
      retries: 30

volumes:
  postgres:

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
      SLUICE_OIDC_ISSUER:
      SLUICE_OIDC_CLIENT_ID:
      SLUICE_OIDC_CLIENT_SECRET:
      SLUICE_OIDC_NAME:
      SLUICE_OIDC_TRUST_EMAILS:
      SLUICE_DATABASE_CONNECTIONS:
      SLUICE_LOG_LEVEL:
      SLUICE_METRICS_TOKEN:
      OTEL_EXPORTER_OTLP_ENDPOINT:
      OTEL_EXPORTER_OTLP_HEADERS:
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT:
      OTEL_EXPORTER_OTLP_TRACES_HEADERS:
      OTEL_TRACES_SAMPLER:
      OTEL_TRACES_SAMPLER_ARG:
      OTEL_SERVICE_NAME:
      OTEL_RESOURCE_ATTRIBUTES:
      HTTPS_PROXY:
      HTTP_PROXY:
      NO_PROXY:
      https_proxy:
      http_proxy:
      no_proxy:
    # For a private certificate authority, add NODE_EXTRA_CA_CERTS: /etc/sluice/ca.pem above, and:
    # volumes: [./ca.pem:/etc/sluice/ca.pem:ro]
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

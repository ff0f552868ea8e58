# Copy .env.example to .env and fill it in; docs/guides/deploying.md has the steps.
name: label-ranker

services:
  label-ranker:
    build: .
    init: true
    restart: unless-stopped
    environment: &settings
      LABEL_STUDIO_URL: ${LABEL_STUDIO_URL:?set it in .env}
      LABEL_STUDIO_API_KEY: ${LABEL_STUDIO_API_KEY:?set it in .env}
      LABEL_RANKER_BACKEND_URL: ${LABEL_RANKER_BACKEND_URL:?set it in .env}
      # These are passed on only if they are set.
      LABEL_RANKER_LABEL_STUDIO_LINK:
      LABEL_RANKER_DATABASE_URL:
      LABEL_RANKER_REDIS_URL:
      LABEL_RANKER_SECRET:
      LABEL_RANKER_ADMIN_PASSWORD:
      LABEL_RANKER_TEXT_MODEL:
      LABEL_RANKER_IMAGE_MODEL:
      LABEL_RANKER_MEDIA_HOSTS:
      LABEL_RANKER_MEDIA_MEGABYTES:
      LABEL_RANKER_MEDIA_SECONDS:
      LABEL_RANKER_RESERVE:
      LABEL_RANKER_BACK_OFF:
      LABEL_RANKER_POLL_SECONDS:
      TZ:
    ports:
      - ${LABEL_RANKER_LISTEN:-127.0.0.1:9090}:9090
    networks:
      default:
        # Label Studio makes no webhook to a host name without a dot.
        aliases: [ranker.internal]
      shared:
    extra_hosts:
      - host.docker.internal:host-gateway
    volumes:
      - label-ranker:/data
    depends_on: &shared-servers
      ranker-postgres: {condition: service_healthy, required: false}
      redis: {condition: service_healthy, required: false}

  # The three below start only with the profile `workers`; docs/guides/deploying.md has the steps.
  worker:
    profiles: [workers]
    build: .
    init: true
    restart: unless-stopped
    command: [label-ranker, worker]
    environment: *settings
    deploy:
      replicas: 2
    networks: [default, shared]
    extra_hosts:
      - host.docker.internal:host-gateway
    depends_on: *shared-servers
    # The image's check is of the web server. The command restarts a worker that ends.
    healthcheck:
      test: [CMD, "true"]
      interval: 10s

  ranker-postgres:
    profiles: [workers]
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${RANKER_POSTGRES_PASSWORD:-}
    networks: [shared]
    volumes:
      - ranker-postgres:/var/lib/postgresql/data
    healthcheck: &postgres-is-ready
      # Over TCP, because the server that sets up a new database listens only on a socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, postgres]
      interval: 5s
      start_period: 1m

  redis:
    profiles: [workers]
    image: redis:8
    restart: unless-stopped
    # All that it holds is made again within a poll.
    command: [redis-server, --save, ""]
    networks: [shared]
    healthcheck:
      test: [CMD, redis-cli, ping]
      interval: 5s

  # The two below start only with the profile `label-studio`. They check their own passwords,
  # because Compose would ask for a required variable even when they are left out.
  label-studio:
    profiles: [label-studio]
    image: heartexlabs/label-studio:1.23.2
    init: true
    restart: unless-stopped
    command:
      - sh
      - -c
      - >-
        : "$${LABEL_STUDIO_USERNAME:?set it in .env}" "$${LABEL_STUDIO_PASSWORD:?set it in .env}"
        && exec label-studio start --no-browser
    environment:
      # The first start makes this account and gives it the backend's token. Only a legacy token
      # can be chosen beforehand. Everyone else needs an invitation.
      LABEL_STUDIO_USERNAME: ${LABEL_STUDIO_USERNAME:-}
      LABEL_STUDIO_PASSWORD: ${LABEL_STUDIO_PASSWORD:-}
      LABEL_STUDIO_USER_TOKEN: ${LABEL_STUDIO_API_KEY:-}
      LABEL_STUDIO_ENABLE_LEGACY_API_TOKEN: "true"
      DISABLE_SIGNUP_WITHOUT_LINK: "true"
      # Behind a proxy with TLS, the address that browsers use. They are passed on only if set.
      LABEL_STUDIO_HOST:
      CSRF_TRUSTED_ORIGINS:
      # The backend has a private address.
      ML_BLOCK_LOCAL_IP: "false"
      SSRF_PROTECTION_ENABLED: "false"
      COLLECT_ANALYTICS: "false"
      LATEST_VERSION_CHECK: "false"
      SENTRY_DSN: ""
      FRONTEND_SENTRY_DSN: ""
      # On SQLite, people who label at the same time are served the same task.
      DJANGO_DB: default
      POSTGRE_HOST: postgres
      POSTGRE_PORT: "5432"
      POSTGRE_NAME: postgres
      POSTGRE_USER: postgres
      POSTGRE_PASSWORD: ${POSTGRES_PASSWORD:-}
    ports:
      - ${LABEL_STUDIO_LISTEN:-127.0.0.1:8080}:8080
    networks: [default, database]
    volumes:
      - label-studio:/label-studio/data
    depends_on:
      postgres:
        condition: service_healthy
    healthcheck:
      test:
        - CMD
        - python3
        - -c
        - >-
          import http.client as h; c = h.HTTPConnection('127.0.0.1', 8080);
          c.request('GET', '/health'); assert c.getresponse().status == 200
      interval: 10s
      timeout: 5s
      # The first start migrates the database.
      start_period: 5m

  postgres:
    profiles: [label-studio]
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-}
    networks: [database]
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck: *postgres-is-ready

networks:
  shared:
    internal: true
  database:
    internal: true

volumes:
  label-ranker:
  label-studio:
  postgres:
  ranker-postgres:

# Two servers that share a Valkey, sixteen bots, and Prometheus (http://127.0.0.1:9090). Stop or kill
# `server`, and its fights go on at `standby`. Every secret is made on the first run, and stays in a volume.
x-server: &server
  build: .
  entrypoint: [aggro, serve]
  read_only: true
  stop_grace_period: 40s
  depends_on:
    secrets:
      condition: service_completed_successfully
    valkey:
      condition: service_healthy
  healthcheck:
    test:
      - CMD
      - bash
      - -ec
      - exec 3<>/dev/tcp/127.0.0.1/4480; printf 'GET /healthz HTTP/1.0\r\n\r\n' >&3; grep -q ' 200 ' <&3
    interval: 2s
    timeout: 2s

x-settings: &settings
  AGGRO_STORE: redis://valkey:6379
  AGGRO_TOKEN_KEYS: /state/join.key
  AGGRO_ADMIN_TOKEN_FILE: /state/admin-token
  AGGRO_DRAIN_SECONDS: "30"

services:
  secrets:
    build: .
    entrypoint: [sh, -ec]
    command:
      - for key in join.key admin-token; do test -f $$key || aggro token --new-key $$key; done
    volumes:
      - state:/state
    read_only: true

  # It holds the rooms' seeds, and so has no published port.
  valkey:
    image: docker.io/valkey/valkey:8.1
    command: [valkey-server, --appendonly, "yes", --maxmemory, 512mb, --maxmemory-policy, noeviction]
    volumes:
      - store:/data
    healthcheck:
      test: [CMD, valkey-cli, ping]
      interval: 1s

  server:
    <<: *server
    environment:
      <<: *settings
      AGGRO_ADVERTISE: server:4433
    ports:
      - 127.0.0.1:4433:4433/udp
      - 127.0.0.1:4480:4480
    volumes:
      - state:/state

  # It has a certificate of its own, which the bots trust only on the first server's word.
  standby:
    <<: *server
    environment:
      <<: *settings
      AGGRO_ADVERTISE: standby:4433
      AGGRO_STATE_DIR: /state/standby
    ports:
      - 127.0.0.1:4481:4480
    volumes:
      - state:/state

  bots:
    build: .
    entrypoint: [aggro-bots, run]
    command: --server server:4433 --cert cert.pem --token-key join.key --players 16 --seconds 600
    volumes:
      - state:/state:ro
    read_only: true
    restart: unless-stopped
    depends_on:
      server:
        condition: service_healthy

  # It runs as the same user as the servers, and so can read the admin token.
  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - state:/state:ro
    depends_on:
      secrets:
        condition: service_completed_successfully

volumes:
  state:
  store:

# A server, sixteen bots and Prometheus (http://127.0.0.1:9090). The certificate, the token key and
# the admin token are made on the first run, and stay in the `state` volume.
services:
  server:
    build: .
    entrypoint: [sh, -ec]
    command:
      - test -f join.key || aggro token --new-key join.key; exec aggro serve --token-keys join.key
    ports:
      - 127.0.0.1:4433:4433/udp
      - 127.0.0.1:4480:4480
    volumes:
      - state:/state
    read_only: true
    stop_grace_period: 40s
    environment:
      AGGRO_DRAIN_SECONDS: "30"
    healthcheck:
      test:
        - CMD
        - bash
        - -ec
        - exec 3<>/dev/tcp/127.0.0.1/4480; printf 'GET /healthz HTTP/1.0\r\n\r\n' >&3; grep -q ' 200 ' <&3
      interval: 2s
      timeout: 2s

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

  # It runs as the same user as the server, and so can read the admin token.
  prometheus:
    image: docker.io/prom/prometheus:v3.5.0
    ports:
      - 127.0.0.1:9090:9090
    volumes:
      - ./deploy/prometheus.yml:/etc/prometheus/prometheus.yml:ro
      - state:/state:ro
    depends_on:
      server:
        condition: service_healthy

volumes:
  state:

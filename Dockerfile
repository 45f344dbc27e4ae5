FROM docker.io/library/rust:1.95-slim-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked --package aggro --bins \
    && mkdir /out \
    && install --strip target/release/aggro target/release/aggro-bots /out

FROM docker.io/library/debian:bookworm-slim
COPY --from=build /out/ /usr/local/bin/
RUN install -d -o 65534 -g 65534 /state
USER 65534:65534
WORKDIR /state
# Off loopback the server wants AGGRO_TOKEN_KEYS or AGGRO_ALLOW_ANONYMOUS, and makes an admin token.
ENV AGGRO_LISTEN=0.0.0.0:4433 \
    AGGRO_ADMIN=0.0.0.0:4480 \
    AGGRO_STATE_DIR=/state \
    AGGRO_LOG_FORMAT=json
EXPOSE 4433/udp 4480/tcp
ENTRYPOINT ["aggro"]
CMD ["serve"]

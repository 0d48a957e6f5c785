FROM rust:1.95-bookworm AS build
WORKDIR /src

# Dependencies first, against empty sources, so that this layer outlives changes to the code.
COPY Cargo.toml Cargo.lock ./
COPY service/Cargo.toml service/
COPY service/between-protocol service/between-protocol
COPY tests/Cargo.toml tests/
COPY tests/load/Cargo.toml tests/load/
RUN mkdir service/src \
    && echo 'fn main() {}' > service/src/main.rs \
    && touch service/src/lib.rs \
    && cargo build --release --locked

COPY migrations migrations
COPY service service
RUN touch service/src/main.rs service/src/lib.rs && cargo build --release --locked

FROM debian:bookworm-slim
COPY --from=build /src/target/release/carryover /usr/local/bin/carryover
# For a volume that keeps the secret. It is not the default, since a secret must outlive its container.
RUN install -d -o 10001 -g 10001 -m 700 /data
USER 10001:10001
ENV CARRYOVER_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=6s --start-period=30s CMD ["carryover", "healthcheck"]
ENTRYPOINT ["carryover"]

# The manifests alone, with empty sources, so that the dependencies' layer outlives changes to the code.
FROM rust:1.95-bookworm AS skeleton
WORKDIR /src
COPY Cargo.toml Cargo.lock ./
COPY tests tests
COPY service service
RUN find service ! -type d ! -name Cargo.toml -delete \
    && find service -type d -empty -delete \
    && find service -name Cargo.toml -printf '%h/src/lib.rs\n' | xargs -n 1 install -D /dev/null \
    && echo 'fn main() {}' > service/src/main.rs

FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY --from=skeleton /src .
RUN cargo build --release --locked

COPY migrations migrations
COPY service service
RUN find service -name '*.rs' -exec touch {} + && cargo build --release --locked

FROM debian:bookworm-slim
COPY --from=build /src/target/release/carryover /usr/local/bin/carryover
# For a volume that keeps the secret. It is not the default, since a secret must outlive its container.
RUN install -d -o 10001 -g 10001 -m 700 /data
USER 10001:10001
ENV CARRYOVER_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=6s --start-period=30s CMD ["carryover", "healthcheck"]
ENTRYPOINT ["carryover"]

FROM rust:1.95-bookworm AS build
WORKDIR /src

# Dependencies first, against empty sources, so that this layer outlives changes to the code.
COPY Cargo.toml Cargo.lock ./
COPY service/Cargo.toml service/
COPY tests/Cargo.toml tests/
RUN mkdir service/src \
    && echo 'fn main() {}' > service/src/main.rs \
    && touch service/src/lib.rs \
    && cargo build --release --locked

COPY migrations migrations
COPY service service
RUN touch service/src/main.rs service/src/lib.rs && cargo build --release --locked

FROM debian:bookworm-slim
COPY --from=build /src/target/release/carryover /usr/local/bin/carryover
USER 10001:10001
ENV CARRYOVER_LISTEN=0.0.0.0:8080
EXPOSE 8080
HEALTHCHECK --interval=5s --timeout=6s --start-period=30s CMD ["carryover", "healthcheck"]
ENTRYPOINT ["carryover"]

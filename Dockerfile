FROM rust:1.95-bookworm AS build
WORKDIR /src
COPY . .
RUN cargo build --release --locked

FROM debian:bookworm-slim
RUN apt-get update \
    && apt-get install -y --no-install-recommends ca-certificates curl \
    && rm -rf /var/lib/apt/lists/* \
    && useradd --system --uid 10001 jobwire \
    && install -d -o jobwire -m 700 /data
COPY --from=build /src/target/release/jobwire /usr/local/bin/
USER jobwire
ENV JOBWIRE_DATA_DIR=/data JOBWIRE_LISTEN=0.0.0.0:3104
VOLUME /data
WORKDIR /data
EXPOSE 3104
HEALTHCHECK --interval=10s CMD curl -fsS "http://127.0.0.1:${JOBWIRE_LISTEN##*:}/readyz"
ENTRYPOINT ["jobwire"]
CMD ["serve"]

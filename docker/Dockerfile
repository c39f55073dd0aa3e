# Build from the top of the checkout: docker build -f docker/Dockerfile -t saunter .
FROM debian:bookworm-slim AS build
WORKDIR /src
COPY . .
RUN scripts/package

FROM debian:bookworm-slim
COPY --from=build /src/build/saunter_*.deb /tmp/
# curl is for health checks.
RUN apt-get update \
 && apt-get install --yes --no-install-recommends /tmp/saunter_*.deb curl \
 && rm -rf /tmp/saunter_*.deb /var/lib/apt/lists/* \
 && install -d -o 1000 -g 1000 /data
USER 1000:1000
WORKDIR /data
ENTRYPOINT ["saunter"]

# A simulated X, and a crawl of it into ./data/crawl.db:
#   SAUNTER_USER=$(id -u):$(id -g) docker compose up --build --abort-on-container-exit
name: saunter

x-saunter: &saunter
  build:
    context: ..
    dockerfile: docker/Dockerfile
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

services:
  mock:
    <<: *saunter
    command: [mock, --api, twitter, --graph, "social:100000", --listen, "0.0.0.0:8080", --latency, "20", --window, "5"]
    healthcheck:
      test: [CMD, curl, --fail, --silent, --noproxy, "*", "http://127.0.0.1:8080/_mock/health"]
      interval: 2s
      timeout: 2s
      retries: 30

  crawler:
    <<: *saunter
    command: [run, /etc/saunter/crawl.toml]
    depends_on:
      mock:
        condition: service_healthy
    # The owner of ./data, so that the host's sqlite3 can open the database.
    user: ${SAUNTER_USER:-1000:1000}
    environment:
      SAUNTER_TOKEN: the-mock-takes-any-token
      no_proxy: mock
    volumes:
      - ./crawl.toml:/etc/saunter/crawl.toml:ro
      - ./data:/data

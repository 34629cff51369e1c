# The three services, the explorer, a Prefect server and a worker on one machine. See docs/deployment.md.
name: polyseme

x-container: &container
  image: polyseme-cpu:local
  pull_policy: never
  restart: unless-stopped
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]

x-no-telemetry: &no-telemetry
  DO_NOT_TRACK: "1"
  HF_HUB_DISABLE_TELEMETRY: "1"
  ORT_DISABLE_TELEMETRY: "1"
  PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY: "false"
  PREFECT_SERVER_ANALYTICS_ENABLED: "false"
  PREFECT_TELEMETRY_ENABLE_RESOURCE_METRICS: "false"

x-secrets:
  - &token ${POLYSEME_TOKEN:?run deploy/new-secrets.sh deploy/.env}
  - &password ${PREFECT_API_AUTH_STRING:?run deploy/new-secrets.sh deploy/.env}

x-grpc-service: &grpc-service
  <<: *container
  environment:
    <<: *no-telemetry
    POLYSEME_TOKEN: *token
  networks: [services]
  # Longer than --grace.
  stop_grace_period: 60s
  healthcheck:
    test: [CMD, grpc-ready, "127.0.0.1:50060"]
    interval: 10s
    start_period: 5m

services:
  embedder:
    <<: *grpc-service
    # The others use the same image.
    build:
      context: ..
      dockerfile: deploy/Dockerfile
      args:
        TORCH_INDEX: ${TORCH_INDEX:-}
    command: >-
      polyseme serve embedder --host 0.0.0.0 --port 50051 --health-port 50060 --grace 45
      --allow-model google-bert/bert-base-uncased
      --allow-model FacebookAI/roberta-base
    ports: ["127.0.0.1:50051:50051"]
    volumes: ["store:/store", "models:/models"]

  analyzer:
    <<: *grpc-service
    command: polyseme serve analyzer --host 0.0.0.0 --port 50052 --health-port 50060 --grace 45
    ports: ["127.0.0.1:50052:50052"]
    volumes: ["store:/store"]

  generator:
    <<: *grpc-service
    command: >-
      polyseme serve generator --host 0.0.0.0 --port 50053 --health-port 50060 --grace 45
      --allow-model HuggingFaceTB/SmolLM2-360M-Instruct
      --allow-model MoritzLaurer/DeBERTa-v3-base-mnli-fever-anli
      --allow-model MoritzLaurer/mDeBERTa-v3-base-xnli-multilingual-nli-2mil7
      --allow-model google/flan-t5-base
    ports: ["127.0.0.1:50053:50053"]
    volumes: ["store:/store", "models:/models"]

  # A client of the embedder and the analyzer. Its page asks for the token.
  explorer:
    <<: *container
    command: >-
      polyseme explore --host 0.0.0.0 --port 8770 --no-browser --edits /work/edits
      --embedder embedder:50051 --analyzer analyzer:50052
    environment:
      <<: *no-telemetry
      POLYSEME_TOKEN: *token
    networks: [services]
    ports: ["127.0.0.1:8770:8770"]
    volumes: ["work:/work"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:8770/health")
      interval: 10s
      start_period: 5m
    depends_on:
      analyzer: { condition: service_healthy }
      embedder: { condition: service_healthy }

  # Whoever can use this API can run any code on the worker. So it has a password even on
  # loopback, where any web page could reach it, and a network that the services are not on.
  prefect:
    <<: *container
    command: prefect server start --host 0.0.0.0 --port 4200
    environment:
      <<: *no-telemetry
      PREFECT_HOME: /prefect
      PREFECT_SERVER_API_AUTH_STRING: *password
      PREFECT_SERVER_API_CORS_ALLOWED_ORIGINS: http://127.0.0.1:4200
      PREFECT_SERVER_UI_API_URL: /api
    networks: [prefect]
    ports: ["127.0.0.1:4200:4200"]
    volumes: ["prefect:/prefect"]
    healthcheck:
      test:
        - CMD
        - python
        - -c
        - import urllib.request as web; web.urlopen("http://127.0.0.1:4200/api/ready")
      interval: 10s
      start_period: 5m

  # Also turns on the heartbeats by which Prefect notices the runs of a killed worker.
  register:
    <<: *container
    command: polyseme deploy --pool polyseme
    restart: "no"
    environment: &prefect-client
      <<: *no-telemetry
      PREFECT_API_AUTH_STRING: *password
      PREFECT_API_URL: http://prefect:4200/api
    networks: [prefect]
    depends_on:
      prefect: { condition: service_healthy }

  worker:
    <<: *container
    command: prefect worker start --pool polyseme --type process --limit 2 --install-policy never
    environment:
      <<: *prefect-client
      POLYSEME_ANALYZER: analyzer:50052
      POLYSEME_EMBEDDER: embedder:50051
      POLYSEME_GENERATOR: generator:50053
      POLYSEME_TOKEN: *token
    networks: [prefect, services]
    volumes: ["store:/store", "work:/work"]
    stop_grace_period: 60s
    depends_on:
      analyzer: { condition: service_healthy }
      embedder: { condition: service_healthy }
      generator: { condition: service_healthy }
      register: { condition: service_completed_successfully }

networks:
  prefect:
  services:

volumes:
  models:
  prefect:
  store:
  work:

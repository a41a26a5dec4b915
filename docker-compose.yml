# Probative in cluster mode on one machine: docker compose up --build --wait
# Read the first API key with: docker compose logs key
name: probative

x-service: &service
  build: .
  init: true
  read_only: true
  restart: unless-stopped
  stop_grace_period: 30s
  environment: &environment
    DATABASE_URL: postgres://probative:${POSTGRES_PASSWORD:-probative}@postgres:5432/probative
    KAFKA_BROKERS: kafka:19092
    PROBATIVE_SPEECH_KEY_FILE: /speech/speech.key
    PROBATIVE_CHECKPOINTS_DIR: /checkpoints
  volumes: ['speech:/speech:ro', 'checkpoints:/checkpoints:ro']
  depends_on: &prerequisites
    key: { condition: service_completed_successfully }

services:
  # Runs once and exits. The others listen beyond loopback, which they refuse to do until a key exists.
  key:
    <<: *service
    command: [keys, create, first, --scope, all, --if-none]
    restart: 'no'
    healthcheck: { disable: true }
    depends_on:
      speech-key: { condition: service_completed_successfully }

  # Creates the master key at the first start, and exits. It alone may change it:
  # docker compose run --rm speech-key keys rotate-speech
  speech-key:
    <<: *service
    command: [keys, rotate-speech, --if-none]
    restart: 'no'
    healthcheck: { disable: true }
    volumes: ['speech:/speech']
    depends_on:
      postgres: { condition: service_healthy }
      kafka: { condition: service_healthy }

  # These three take their health check from the Dockerfile.
  api:
    <<: *service
    command: [serve, --only, api]
    ports: ['127.0.0.1:4000:4000']
    environment:
      <<: *environment
      PROBATIVE_SIGNING_KEY_FILE: /data/signing.key
      PROBATIVE_WITNESSES: ${PROBATIVE_WITNESSES:-}
    volumes: ['signing:/data:ro', 'speech:/speech:ro', 'checkpoints:/checkpoints']
    # An export's results wait here until its events are sent.
    tmpfs: [/tmp]
    depends_on:
      <<: *prerequisites
      signing-key: { condition: service_completed_successfully }

  ingest:
    <<: *service
    command: [serve, --only, ingest]
    ports: ['127.0.0.1:4001:4000']

  # It publishes no port, so `--scale projector=3` works.
  projector:
    <<: *service
    command: [serve, --only, 'projector,findings']

  # Creates the API's signing key at the first start, and exits.
  signing-key:
    build: .
    read_only: true
    command: [keys, rotate, --if-none]
    environment:
      PROBATIVE_SIGNING_KEY_FILE: /data/signing.key
    volumes: ['signing:/data']
    healthcheck: { disable: true }

  postgres:
    image: postgres:17
    restart: unless-stopped
    shm_size: 256mb
    environment:
      POSTGRES_USER: probative
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-probative}
      POSTGRES_DB: probative
    volumes: ['postgres:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, because the server that sets up a new database listens on a socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=probative]
      interval: 5s
      start_period: 30s

  kafka:
    image: apache/kafka:4.1.1
    restart: unless-stopped
    ports: ['127.0.0.1:9092:9092']
    environment:
      KAFKA_NODE_ID: '1'
      KAFKA_PROCESS_ROLES: broker,controller
      KAFKA_LISTENERS: INTERNAL://:19092,HOST://:9092,CONTROLLER://localhost:9093
      KAFKA_ADVERTISED_LISTENERS: INTERNAL://kafka:19092,HOST://127.0.0.1:9092
      KAFKA_LISTENER_SECURITY_PROTOCOL_MAP: INTERNAL:PLAINTEXT,HOST:PLAINTEXT,CONTROLLER:PLAINTEXT
      KAFKA_INTER_BROKER_LISTENER_NAME: INTERNAL
      KAFKA_CONTROLLER_LISTENER_NAMES: CONTROLLER
      KAFKA_CONTROLLER_QUORUM_VOTERS: 1@localhost:9093
      KAFKA_LOG_DIRS: /var/lib/kafka/data
      KAFKA_AUTO_CREATE_TOPICS_ENABLE: 'false'
      KAFKA_OFFSETS_TOPIC_REPLICATION_FACTOR: '1'
      KAFKA_TRANSACTION_STATE_LOG_REPLICATION_FACTOR: '1'
      KAFKA_TRANSACTION_STATE_LOG_MIN_ISR: '1'
      KAFKA_GROUP_INITIAL_REBALANCE_DELAY_MS: '0'
      # With no second replica, only the disk can keep an acknowledged event through a power cut.
      KAFKA_LOG_FLUSH_INTERVAL_MESSAGES: '1'
    volumes: ['kafka:/var/lib/kafka/data']
    healthcheck:
      test: [CMD, /opt/kafka/bin/kafka-broker-api-versions.sh, --bootstrap-server, 'kafka:19092']
      interval: 15s
      timeout: 15s
      start_period: 60s

volumes:
  signing:
  checkpoints:
  speech:
  postgres:
  kafka:

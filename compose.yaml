# A local broker for those who have Docker: `docker compose up`, then ITEMWISE_KAFKA_BROKERS=127.0.0.1:9092.
# Untested: the project's own tests run the broker from its jars, as `npm run kafka` does.
services:
  kafka:
    image: apache/kafka:4.1.1
    ports:
      - "127.0.0.1:9092:9092"

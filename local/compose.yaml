name: likes
services:
  localstack:
    # Later tags need an account.
    image: localstack/localstack:4.14.0
    environment: {SERVICES: "sqs,dynamodb", SQS_ENDPOINT_STRATEGY: "off"}
    ports: ["127.0.0.1:4566:4566"]
  valkey:
    image: valkey/valkey:8
networks:
  default: {name: likes}
